/* Many edits to an atlas for the price of one layout, and asking what an edit would do. */
#ifndef SR_ATLAS_CHANGE_H
#define SR_ATLAS_CHANGE_H

#include <sartor/atlas.h>

/* New borders, a new pivot or both. */
typedef struct sr_sprite_tweak {
    const char *name;
    sartor_borders borders;
    sartor_vec2 pivot;
    bool sets_borders, sets_pivot;
} sr_sprite_tweak;

/* Returns whether the borders had to shrink to fit the sprite. */
bool sr_sprite_apply_tweak(sartor_sprite *sprite, const sr_sprite_tweak *tweak);

/* Names that the atlas lacks are passed over. */
typedef struct sr_atlas_change {
    const sartor_source *sources;
    const char *const *removed;
    const sr_sprite_tweak *tweaks; /* Only their borders count, as only they shape the layout. */
    size_t source_count, removed_count, tweak_count;
    const sartor_pack_opts *opts; /* Checked, and with the atlas's scale. NULL keeps its own. */
    sartor_relayout relayout;     /* New options move every sprite regardless. */
} sr_atlas_change;

/* Lays the atlas out again if the change calls for it, and otherwise leaves it as it is. The
 * sprites of an atlas that had none do not count as `added`. */
sartor_status sr_atlas_lay_out_change(sartor_atlas *atlas, const sr_atlas_change *change,
                                      sartor_error *error);

/* Whether, packed with `opts`, the source would give just what its namesake in the atlas gives. */
sartor_status sr_atlas_holds_source(const sartor_host *host, const sartor_atlas *atlas,
                                    const sartor_source *source, const sartor_pack_opts *opts,
                                    bool *out, sartor_error *error);

#endif
