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
    bool banned;   /* By the search. */
} sr_stop;

typedef SR_ARRAY(sr_stop) sr_stop_list;

typedef struct sr_router {
    /* In order of slot. The last is the first again, one lap on. */
    sr_stop_list stops;
    int64_t price;         /* Of a vertex, in half pixels. */
    uint32_t window;       /* An edge passes over fewer stops than this. */
    uint32_t max_vertices; /* Or 0. The search takes up to this many times as long. */

    sr_stop_list route; /* The result, without the last stop, */
    int64_t cost;       /* and its cost in half pixels, or INT64_MAX if there is none. */
    SR_ARRAY(struct sr_way) ways;
} sr_router;

/* False when memory runs out. */
bool sr_find_route(sr_arena *arena, sr_router *self, const sr_corner *contour);

#endif
