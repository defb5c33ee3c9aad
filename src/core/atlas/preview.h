/* A picture of an atlas for people. */
#ifndef SR_ATLAS_PREVIEW_H
#define SR_ATLAS_PREVIEW_H

#include "core/base/memory.h"

#include <sartor/atlas.h>

/* The atlas's own pages side by side on a chequerboard, with the meshes over them. Very large
 * atlases are drawn smaller. The arena owns the result. */
sartor_status sr_atlas_preview(sr_arena *arena, const sartor_atlas *atlas, sartor_image *out,
                               sartor_error *error);

/* Whether a picture is opaque, and has the outlines of a preview. */
bool sr_looks_like_preview(const sartor_image *picture);

#endif
