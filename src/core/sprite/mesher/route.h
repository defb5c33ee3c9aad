/* The cheapest loop around a contour through given stops, by dynamic programming.
 *
 * A stop is a possible vertex that stands outside one side of the contour, its slot. Putting it
 * between that side's ends can only add area. An edge from one stop to a later one then replaces
 * the corners between their slots, which adds area too if all of them lie on its right. So a loop
 * of such edges covers what the contour does. Its cost, area plus a price for each vertex, is a sum
 * over its edges by the shoelace formula, and the cheapest loop is a shortest path. */
#ifndef SR_SPRITE_MESHER_ROUTE_H
#define SR_SPRITE_MESHER_ROUTE_H

#include "core/base/memory.h"
#include "core/geometry/polygon.h"

typedef struct sr_stop {
    sr_corner at;
    uint32_t slot; /* The side from this corner of the contour to the next. */
    /* The search's own, zero at first. */
    uint32_t previous; /* Where the cheapest way here comes from. */
    int64_t cost;      /* Of that way, in half pixels. */
    bool banned;
} sr_stop;

typedef SR_ARRAY(sr_stop) sr_stop_list;

/* Searches from the first stop to the last, which is the same place one lap on. The stops are in
 * order of slot, and an edge passes over fewer than `window` of them. Returns the cost, or
 * INT64_MAX if there is no way; the way is read backwards from the last stop. `price` is in half
 * pixels. */
int64_t sr_find_route(const sr_corner *contour, sr_stop *stops, uint32_t stop_count,
                      uint32_t window, int64_t price);

#endif
