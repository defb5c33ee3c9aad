/* Convex polygons with UVs, cut by half-planes (Sutherland and Hodgman, 1974). A cut never leaves
 * the polygon, so it cannot reach a neighbour on the page. */
#ifndef SR_SPRITE_CLIP_H
#define SR_SPRITE_CLIP_H

#include "core/geometry/raster.h"

/* A quad gains a corner from each of the four cuts of a slice and the two of a fill. The rest is
 * room for slivers that rounding has made concave. */
enum { SR_CLIP_MAX_CORNERS = 16 };

typedef struct sr_clip_corner {
    double x, y, u, v;
} sr_clip_corner;

typedef struct sr_clip_polygon {
    uint32_t count;
    sr_clip_corner corners[SR_CLIP_MAX_CORNERS];
} sr_clip_polygon;

typedef struct sr_half_plane {
    sr_point origin; /* On its edge. */
    sr_point inward;
} sr_half_plane;

/* Negative outside. */
static inline double sr_half_plane_depth(const sr_half_plane *plane, double x, double y)
{
    return (x - plane->origin.x) * plane->inward.x + (y - plane->origin.y) * plane->inward.y;
}

/* Keeps what is inside all the planes. False if that has no area. */
bool sr_clip(sr_clip_polygon *polygon, const sr_half_plane *planes, uint32_t plane_count);

#endif
