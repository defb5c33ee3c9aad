/* Whole characters to one skeleton and a part for each mesh, which merge back into them. */
#ifndef SR_OUTFIT_SPLIT_H
#define SR_OUTFIT_SPLIT_H

#include "core/outfit/extract.h"
#include "core/outfit/palette.h"

/* A character made ready for splitting: every bone has a name of its own, and every mesh is on a
 * node that has no children and does not move by itself. */
typedef struct sr_character {
    const char *name; /* For notices. */
    sartor_model *model;
    sr_bones bones;
    sr_image_key *image_keys;
} sr_character;

/* Borrows `source`. The arena owns all but `out->model`, which the caller destroys whatever this
 * returns. */
sartor_status sr_character_prepare(sr_arena *arena, const sartor_model *source, const char *name,
                                   sr_character *out, sartor_error *error);

/* The first character's bones and clips, and those of the others that it lacks. */
sartor_status sr_split_skeleton(const sartor_host *host, const sr_character *characters,
                                size_t count, sartor_model **out, sartor_error *error);

/* Whether the node is in the scene and has triangles. */
bool sr_is_split_part(const sartor_model *model, uint32_t node);

/* One mesh node with the bones, and only the skin, materials and channels that are its own. */
sartor_status sr_split_part(sr_arena *arena, const sr_character *character, uint32_t node,
                            sartor_model **out, sartor_error *error);

#endif
