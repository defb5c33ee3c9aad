/* Exact arithmetic on polygons with whole coordinates, which lie within 16,384 of each other.
 * "Clockwise" and "right" are as seen with y down. */
#ifndef SR_GEOMETRY_POLYGON_H
#define SR_GEOMETRY_POLYGON_H

#include <stdbool.h>
#include <stdint.h>

typedef struct sr_corner {
    int32_t x, y;
} sr_corner;

/* Corners [first, first + count) of an array, joined in a loop. */
typedef struct sr_ring {
    uint32_t first, count;
} sr_ring;

static inline bool sr_corner_equal(sr_corner a, sr_corner b)
{
    return a.x == b.x && a.y == b.y;
}

static inline sr_corner sr_corner_step(sr_corner from, sr_corner to)
{
    return (sr_corner){to.x - from.x, to.y - from.y};
}

static inline int64_t sr_corner_cross(sr_corner a, sr_corner b)
{
    return (int64_t)a.x * b.y - (int64_t)a.y * b.x;
}

static inline int64_t sr_corner_dot(sr_corner a, sr_corner b)
{
    return (int64_t)a.x * b.x + (int64_t)a.y * b.y;
}

static inline int64_t sr_corner_distance_squared(sr_corner a, sr_corner b)
{
    return sr_corner_dot(sr_corner_step(a, b), sr_corner_step(a, b));
}

/* Twice the triangle's area: positive if it is clockwise, that is, if c is right of a to b. */
static inline int64_t sr_turn(sr_corner a, sr_corner b, sr_corner c)
{
    return sr_corner_cross(sr_corner_step(a, b), sr_corner_step(a, c));
}

/* The index of the corner that follows corner `index`. */
static inline uint32_t sr_ring_next(sr_ring ring, uint32_t index)
{
    return index + 1 < ring.first + ring.count ? index + 1 : ring.first;
}

/* Positive if the ring is clockwise. */
int64_t sr_ring_double_area(const sr_corner *corners, sr_ring ring);

/* How often the ring goes clockwise around `point`, which is not on it. */
int32_t sr_ring_winding(const sr_corner *corners, sr_ring ring, sr_corner point);

/* The least and the greatest coordinates of a ring that has corners. */
void sr_ring_bounds(const sr_corner *corners, sr_ring ring, sr_corner *low, sr_corner *high);

/* Whether segments a-b and c-d share any point, ends included. If so, `*where` is such a point,
 * rounded. */
bool sr_segments_meet(sr_corner a, sr_corner b, sr_corner c, sr_corner d, sr_corner *where);

#endif
