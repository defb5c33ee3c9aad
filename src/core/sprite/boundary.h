/* The edges of a sprite's mesh that have the mesh on one side only. They are found by position,
 * so it does not matter whether triangles share vertices, how they wind, or that a corner of one
 * lies along an edge of another, as happens where a sprite is cut into pieces. */
#ifndef SR_SPRITE_BOUNDARY_H
#define SR_SPRITE_BOUNDARY_H

#include "core/base/memory.h"

#include <sartor/sprite.h>

/* Corners are rounded to this many steps for each pixel, which makes the arithmetic exact. */
enum { SR_BOUNDARY_STEPS = 256 };

typedef struct sr_boundary_point {
    int64_t x, y;
} sr_boundary_point;

/* With y down, the mesh is on its right. */
typedef struct sr_boundary_edge {
    sr_boundary_point from, to;
} sr_boundary_edge;

typedef SR_ARRAY(sr_boundary_edge) sr_boundary;

static inline sr_boundary_point sr_boundary_direction(sr_boundary_edge edge)
{
    return (sr_boundary_point){edge.to.x - edge.from.x, edge.to.y - edge.from.y};
}

static inline int64_t sr_boundary_cross(sr_boundary_point a, sr_boundary_point b)
{
    return a.x * b.y - a.y * b.x;
}

static inline int sr_boundary_compare(sr_boundary_point a, sr_boundary_point b)
{
    return a.x != b.x ? SR_COMPARE(a.x, b.x) : SR_COMPARE(a.y, b.y);
}

/* Edges along one line are joined. As many edges leave each point as arrive at it. */
sartor_status sr_sprite_boundary(sr_arena *arena, const sartor_sprite *sprite, sr_boundary *out,
                                 sartor_error *error);

#endif
