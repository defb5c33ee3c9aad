/* Whole characters to one skeleton and a part for each mesh, which merge back into them. */
#ifndef SR_OUTFIT_SPLIT_H
#define SR_OUTFIT_SPLIT_H

#include "core/outfit/extract.h"
#include "core/outfit/palette.h"

#include <sartor/outfit.h>

/* A character made ready for splitting: every bone has a name of its own, and every mesh is on a
 * node that has no children and does not move by itself. */
typedef struct sr_character {
    const char *name;  /* For notices. */
    const char *title; /* Tells its items and clips from others'. Starts as `name`. */
    bool is_skeleton;  /* It gives only its bones and clips. */
    bool is_outdated;  /* The characters before it replace its clips of the same names. */
    sartor_model *model;
    sr_bones bones;
    sr_image_key *image_keys;
} sr_character;

/* Borrows `source`. The arena owns all but `out->model`, which the caller destroys whatever this
 * returns. */
sartor_status sr_character_prepare(sr_arena *arena, const sartor_model *source, const char *name,
                                   sr_character *out, sartor_error *error);

/* Gives its bones the skeleton's names, which it borrows, and axes. */
sartor_status sr_character_conform(sr_arena *arena, sr_character *character,
                                   const sartor_skeleton *skeleton, sartor_error *error);

/* The first character's bones and clips, and those of the others that it lacks. Their bones are
 * matched as a merge does, and are given the skeleton's names and axes, so split them after this.
 * `arena` is the characters'. */
sartor_status sr_split_skeleton(sr_arena *arena, sr_character *characters, size_t count,
                                sartor_model **out, sartor_error *error);

/* Whether the node is in the scene and has triangles. */
bool sr_is_split_part(const sartor_model *model, uint32_t node);

/* One mesh node with the bones, and only the skin, materials and channels that are its own. */
sartor_status sr_split_part(sr_arena *arena, const sr_character *character, uint32_t node,
                            sartor_model **out, sartor_error *error);

#endif
