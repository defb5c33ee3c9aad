/* An atlas: sprites on one or more pages. Pack one from images, or build one from plain arrays. */
#ifndef SARTOR_ATLAS_H
#define SARTOR_ATLAS_H

#include <sartor/sprite.h>

SARTOR_BEGIN_DECLS

typedef struct sartor_atlas sartor_atlas;

SARTOR_API void sartor_atlas_destroy(sartor_atlas *atlas);

/* NULL for an unknown name. Takes constant time. */
SARTOR_API const sartor_sprite *sartor_atlas_find(const sartor_atlas *atlas, const char *name);

SARTOR_END_DECLS

#endif
