/* What one or more entries with equal pixels become on a page. */
#ifndef SR_ATLAS_CUTOUT_H
#define SR_ATLAS_CUTOUT_H

#include "core/atlas/entry.h"
#include "core/atlas/layout.h"
#include "core/sprite/mesher.h"

typedef struct sr_cutout {
    sr_entry *entry; /* The first of them. Its arena holds the mesh and the masks. */
    sr_tight_mesh mesh;
    sr_mask visible, footprint;
    uint32_t extrude;
    uint64_t visible_area;
} sr_cutout;

/* Sets the trimmed rectangle and `tight` of a loaded entry that is not fixed. */
void sr_entry_choose_form(sr_entry *entry, const sartor_pack_opts *opts);

/* Whether both can show the same pixels of a page. */
bool sr_entries_can_share(const sr_entry *first, const sr_entry *later);

/* Makes the mesh and the masks, and describes the cutout to the packer. */
sartor_status sr_cutout_shape(sr_cutout *cutout, const sartor_pack_opts *opts, sr_piece *piece,
                              sartor_error *error);

/* Puts an entry's sprite where its cutout went, and gives it a mesh in `arena` if it is tight. */
sartor_status sr_cutout_place(sr_arena *arena, const sr_cutout *cutout, sr_spot spot,
                              sartor_sprite *sprite, sartor_error *error);

/* Writes the visible pixels only, so that neighbours keep theirs. `sprite` is placed. */
void sr_cutout_draw(const sr_cutout *cutout, const sartor_sprite *sprite, const sartor_image *page);

#endif
