/* A small sprite on a page of its own, in each of the ways that an atlas may hold it. */
#ifndef TESTS_CORE_SPRITE_SPECIMEN_H
#define TESTS_CORE_SPRITE_SPECIMEN_H

#include "core/image/image.h"

#include <sartor/sprite.h>

typedef enum specimen_kind {
    SPECIMEN_PLAIN,
    SPECIMEN_TRIMMED,
    SPECIMEN_ROTATED,
    SPECIMEN_TIGHT,
    SPECIMEN_TIGHT_ROTATED,
    SPECIMEN_CUT_APART, /* Every other triangle lies elsewhere on the page, turned. */
    SPECIMEN_KINDS
} specimen_kind;

/* Fills the page wherever the sprite's mesh does not reach. */
#define NEIGHBOUR ((sartor_color){255, 0, 255, 255})

typedef struct specimen {
    sr_arena arena;
    sartor_image source; /* No two visible pixels are alike. */
    sartor_image page;
    sartor_sprite sprite;
} specimen;

/* A ring, an island and a notched bar on a canvas of 24 x 18 pixels times `zoom`, which is at most
 * 10. It has borders. Free it by clearing its arena. */
specimen specimen_make(specimen_kind kind, uint32_t zoom);

/* A sprite of 16 x 16 pixels that has a mesh and no pixels. */
sartor_sprite sprite_of_mesh(const sartor_sprite_vertex *vertices, uint32_t vertex_count,
                             const uint32_t *indices, uint32_t index_count);

/* Puts each pixel of the source on one UI unit. */
sartor_rect canvas_rect(const sartor_sprite *sprite);

bool same_color(sartor_color a, sartor_color b);

#endif
