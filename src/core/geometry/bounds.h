/* Boxes in 3D: along the axes, or turned. */
#ifndef SR_GEOMETRY_BOUNDS_H
#define SR_GEOMETRY_BOUNDS_H

#include "core/base/compiler.h"
#include "core/geometry/vector.h"

typedef struct sr_bounds {
    sartor_vec3 low, high;
} sr_bounds;

static inline sr_bounds sr_bounds_empty(void)
{
    return (sr_bounds){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
}

/* A coordinate of `b` that is not a number adds nothing. */
static inline sr_bounds sr_bounds_union(sr_bounds a, sr_bounds b)
{
    return (sr_bounds){
        {SR_MIN(b.low.x, a.low.x), SR_MIN(b.low.y, a.low.y), SR_MIN(b.low.z, a.low.z)},
        {SR_MAX(b.high.x, a.high.x), SR_MAX(b.high.y, a.high.y), SR_MAX(b.high.z, a.high.z)}};
}

static inline sr_bounds sr_bounds_add(sr_bounds bounds, sartor_vec3 point)
{
    return sr_bounds_union(bounds, (sr_bounds){point, point});
}

static inline sr_bounds sr_bounds_add_finite(sr_bounds bounds, sartor_vec3 point)
{
    return sr_is_finite(point) ? sr_bounds_add(bounds, point) : bounds;
}

static inline sr_bounds sr_bounds_grow(sr_bounds bounds, float margin)
{
    sartor_vec3 step = {margin, margin, margin};
    return (sr_bounds){sr_subtract(bounds.low, step), sr_add(bounds.high, step)};
}

/* 0 inside the box, and infinite if it is empty. */
static inline float sr_bounds_distance_squared(const sr_bounds *bounds, sartor_vec3 point)
{
    sartor_vec3 below = sr_subtract(bounds->low, point);
    sartor_vec3 above = sr_subtract(point, bounds->high);
    sartor_vec3 gap = {SR_MAX(below.x, above.x), SR_MAX(below.y, above.y),
                       SR_MAX(below.z, above.z)};
    gap = (sartor_vec3){SR_MAX(gap.x, 0), SR_MAX(gap.y, 0), SR_MAX(gap.z, 0)};
    return sr_dot(gap, gap);
}

/* A box along three axes of its own, which have length 1 and are at right angles. Each array has
 * a lane for each axis and one that is spare, so that loops over them vectorise. */
typedef struct sr_turned_box {
    float x[4], y[4], z[4]; /* The axes' components. */
    float low[4], high[4];
} sr_turned_box;

/* A point or a direction, along one of the box's axes. */
static inline float sr_turned_box_project(const sr_turned_box *box, size_t axis, sartor_vec3 vector)
{
    return vector.x * box->x[axis] + vector.y * box->y[axis] + vector.z * box->z[axis];
}

static inline sartor_vec3 sr_turned_box_local(const sr_turned_box *box, sartor_vec3 vector)
{
    return (sartor_vec3){sr_turned_box_project(box, 0, vector),
                         sr_turned_box_project(box, 1, vector),
                         sr_turned_box_project(box, 2, vector)};
}

/* The box in its own axes. */
static inline sr_bounds sr_turned_box_bounds(const sr_turned_box *box)
{
    return (sr_bounds){{box->low[0], box->low[1], box->low[2]},
                       {box->high[0], box->high[1], box->high[2]}};
}

/* More than rounding can move a point when it is taken to a box's axes. */
static inline float sr_turning_error(sartor_vec3 point)
{
    return (fabsf(point.x) + fabsf(point.y) + fabsf(point.z)) * 0x1p-20F;
}

#endif
