#include "core/geometry/polygon.h"

#include "core/base/compiler.h"

#include <math.h>

int64_t sr_ring_double_area(const sr_corner *corners, sr_ring ring)
{
    int64_t area = 0;
    for (uint32_t i = ring.first; i < ring.first + ring.count; i++) {
        area += sr_corner_cross(corners[i], corners[sr_ring_next(ring, i)]);
    }
    return area;
}

int32_t sr_ring_winding(const sr_corner *corners, sr_ring ring, sr_corner point)
{
    int32_t winding = 0;
    for (uint32_t i = ring.first; i < ring.first + ring.count; i++) {
        sr_corner from = corners[i], to = corners[sr_ring_next(ring, i)];
        if (from.y <= point.y && point.y < to.y) {
            winding += sr_turn(from, to, point) > 0;
        } else if (to.y <= point.y && point.y < from.y) {
            winding -= sr_turn(from, to, point) < 0;
        }
    }
    return winding;
}

void sr_ring_bounds(const sr_corner *corners, sr_ring ring, sr_corner *low, sr_corner *high)
{
    *low = *high = corners[ring.first];
    for (uint32_t i = ring.first + 1; i < ring.first + ring.count; i++) {
        *low = (sr_corner){SR_MIN(low->x, corners[i].x), SR_MIN(low->y, corners[i].y)};
        *high = (sr_corner){SR_MAX(high->x, corners[i].x), SR_MAX(high->y, corners[i].y)};
    }
}

static bool lies_on(sr_corner point, sr_corner a, sr_corner b)
{
    return sr_turn(a, b, point) == 0 &&
           sr_corner_dot(sr_corner_step(point, a), sr_corner_step(point, b)) <= 0;
}

bool sr_segments_meet(sr_corner a, sr_corner b, sr_corner c, sr_corner d, sr_corner *where)
{
    int64_t side_a = sr_turn(c, d, a), side_b = sr_turn(c, d, b);
    if (side_a * side_b > 0 || sr_turn(a, b, c) * sr_turn(a, b, d) > 0) {
        return false;
    }
    if (side_a != side_b) {
        double share = (double)side_a / (double)(side_a - side_b);
        *where = (sr_corner){a.x + (int32_t)lround(share * (b.x - a.x)),
                             a.y + (int32_t)lround(share * (b.y - a.y))};
        return true;
    }
    /* They lie on one line, so if they overlap, one holds an end of the other. */
    *where = lies_on(c, a, b) ? c : d;
    if (!lies_on(*where, a, b)) {
        *where = a;
        return lies_on(a, c, d);
    }
    return true;
}
