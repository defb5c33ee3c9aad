/* A sprite: a named image on an atlas page, drawn through a mesh. */
#ifndef SARTOR_SPRITE_H
#define SARTOR_SPRITE_H

#include <sartor/geometry.h>
#include <sartor/image.h>

SARTOR_BEGIN_DECLS

/* Whole numbers are pixel corners, and y points down. */
typedef struct sartor_sprite_vertex {
    float x, y; /* Pixels of the untrimmed source. */
    float u, v; /* Pixels of the page. */
} sartor_sprite_vertex;

/* The edges that nine-slicing does not stretch, in pixels of the source. All 0: none. */
typedef struct sartor_borders {
    uint32_t left, top, right, bottom;
} sartor_borders;

/* A sprite that an atlas returns always has a mesh: a quad if it was packed as a rectangle, and no
 * triangles if nothing of it is visible. Draw through the mesh. `page_x`, `page_y` and `rotated`
 * are there for formats that want a rectangle. */
typedef struct sartor_sprite {
    uint32_t struct_size;
    uint32_t page;
    const char *name;
    const sartor_sprite_vertex *vertices;
    const uint32_t *indices; /* Three for each triangle. */
    uint32_t vertex_count, index_count;
    uint32_t page_width, page_height;
    uint32_t source_width, source_height; /* The canvas before trimming. */
    sartor_box trim;                      /* The part of the canvas that the page holds. */
    int32_t page_x, page_y;               /* The top left corner of that part's box on the page. */
    sartor_vec2 pivot;                    /* 0,0 is the canvas's top left; 1,1 its bottom right. */
    sartor_borders borders;
    float pixel_size; /* UI units for each texel. */
    bool rotated;     /* Turned 90 degrees clockwise on the page. */
    bool tight;       /* The mesh follows the outline, so the box may hold other sprites too. */
    bool added;       /* Came by sartor_atlas_add, and not with the first pack. */
} sartor_sprite;

SARTOR_END_DECLS

#endif
