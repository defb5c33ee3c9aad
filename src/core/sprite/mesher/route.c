#include "core/sprite/mesher/route.h"

/* The cheapest known way to a stop. With a cap, a stop has one for each number of edges. */
typedef struct sr_way {
    int64_t cost;
    uint32_t previous; /* A stop. */
} way;

/* The corners that an edge would replace, as seen from its start. */
typedef struct view {
    sr_corner leftmost, rightmost, latest;
    int64_t swept; /* Twice the signed area of the fan to them. */
} view;

/* False once the corners surround the start, so that no edge has them all on its right. */
static inline bool widen_view(view *seen, sr_corner ray)
{
    seen->swept += sr_corner_cross(seen->latest, ray);
    seen->latest = ray;
    if (seen->leftmost.x == 0 && seen->leftmost.y == 0) {
        seen->leftmost = seen->rightmost = ray;
        return true;
    }
    int64_t past_left = sr_corner_cross(ray, seen->leftmost);
    int64_t past_right = sr_corner_cross(seen->rightmost, ray);
    if (past_left >= 0 && past_right >= 0) {
        return past_left == 0 && past_right == 0 && sr_corner_dot(ray, seen->leftmost) >= 0;
    }
    seen->leftmost = past_left > 0 ? ray : seen->leftmost;
    seen->rightmost = past_right > 0 ? ray : seen->rightmost;
    return true;
}

static bool edge_covers(const view *seen, sr_corner edge)
{
    /* The third test refuses an edge that runs backwards, and so would take area away. */
    return sr_corner_cross(edge, seen->leftmost) >= 0 &&
           sr_corner_cross(edge, seen->rightmost) >= 0 &&
           sr_corner_cross(edge, seen->latest) >= seen->swept && (edge.x != 0 || edge.y != 0);
}

static way *ways_to(const sr_router *self, uint32_t stop)
{
    return self->ways.items + (size_t)stop * (self->max_vertices + 1);
}

/* The ways to a stop that are worth going on from, by their numbers of edges. */
typedef struct way_range {
    uint32_t first, end;
} way_range;

static inline void take_edge(way *ways, uint32_t max_vertices, way_range worthy, uint32_t from,
                             uint32_t to, int64_t cost)
{
    const way *before = ways + (size_t)from * (max_vertices + 1);
    way *after = ways + (size_t)to * (max_vertices + 1) + (max_vertices > 0);
    for (uint32_t edges = worthy.first; edges < worthy.end; edges++) {
        if (before[edges].cost != INT64_MAX && before[edges].cost + cost < after[edges].cost) {
            after[edges] = (way){before[edges].cost + cost, from};
        }
    }
}

/* Inlined, so that the usual search, without a cap, gets a loop of its own. */
static SR_ALWAYS_INLINE void try_edges(const sr_router *self, const sr_corner *contour,
                                       uint32_t from, uint32_t max_vertices, way_range worthy)
{
    const sr_stop *stops = self->stops.items, start = stops[from];
    uint32_t to = from + 1, end = SR_MIN((uint32_t)self->stops.count, to + self->window);
    while (to < end && stops[to].slot == start.slot) {
        to++;
    }
    way *ways = self->ways.items;
    int64_t price = self->price;
    view seen = {0};
    for (uint32_t passed = start.slot; to < end; to++) {
        while (passed < stops[to].slot) {
            if (!widen_view(&seen, sr_corner_step(start.at, contour[++passed]))) {
                return;
            }
        }
        sr_corner edge = sr_corner_step(start.at, stops[to].at);
        if (edge_covers(&seen, edge) && !stops[to].banned) {
            take_edge(ways, max_vertices, worthy, from, to,
                      price + sr_corner_cross(start.at, edge));
        }
    }
}

/* The number of edges of the cheapest way to a stop; without a cap, always 0. */
static uint32_t best_way(const sr_router *self, uint32_t stop)
{
    const way *ways = ways_to(self, stop);
    uint32_t best = 0;
    for (uint32_t edges = 1; edges <= self->max_vertices; edges++) {
        best = ways[edges].cost < ways[best].cost ? edges : best;
    }
    return best;
}

/* A way with more edges than the cheapest has no advantage, and one at the cap cannot go on. */
static way_range worthy_ways(const sr_router *self, uint32_t stop)
{
    way_range worthy = {0, SR_MIN(best_way(self, stop) + 1, self->max_vertices)};
    while (ways_to(self, stop)[worthy.first].cost == INT64_MAX) {
        worthy.first++;
    }
    return worthy;
}

static void search(sr_router *self, const sr_corner *contour)
{
    for (size_t i = 0; i < self->ways.count; i++) {
        self->ways.items[i].cost = i == 0 && !self->stops.items[0].banned ? 0 : INT64_MAX;
    }
    for (uint32_t i = 0; i < self->stops.count; i++) {
        self->cost = ways_to(self, i)[best_way(self, i)].cost;
        if (self->cost == INT64_MAX) {
            continue;
        }
        if (self->max_vertices == 0) {
            try_edges(self, contour, i, 0, (way_range){0, 1});
        } else {
            try_edges(self, contour, i, self->max_vertices, worthy_ways(self, i));
        }
    }
}

/* Whether the line from a stop to corner `end` of the contour meets sides [first, last). */
static bool spoke_is_blocked(const sr_corner *contour, const sr_stop *stop, uint32_t end,
                             uint32_t first, uint32_t last)
{
    if (sr_corner_equal(stop->at, contour[stop->slot])) {
        return false;
    }
    sr_corner where;
    for (uint32_t i = first; i < last; i++) {
        if (sr_segments_meet(stop->at, contour[end], contour[i], contour[i + 1], &where)) {
            return true;
        }
    }
    return false;
}

/* The pocket between an edge and the corners that it replaces must not cross itself, or part of it
 * would count against the cover. That is rare and slow to test, so only chosen edges are tested.
 * Bans the stops at fault, and says whether there were any. */
static bool ban_twisted_ends(const sr_corner *contour, sr_stop *from, sr_stop *to)
{
    uint32_t first = from->slot + 1, last = to->slot;
    if (first == last) {
        return false;
    }
    sr_corner where;
    bool spokes_meet = !sr_corner_equal(to->at, contour[last]) &&
                       sr_segments_meet(from->at, contour[first], contour[last], to->at, &where);
    from->banned |= spoke_is_blocked(contour, from, first, first + 1, last);
    to->banned |= spokes_meet || spoke_is_blocked(contour, to, last, first, last - 1);
    return from->banned || to->banned;
}

/* False if that bans a stop of the route. */
static bool read_route(sr_router *self, const sr_corner *contour)
{
    sr_stop *stops = self->stops.items, *route = self->route.items;
    uint32_t to = (uint32_t)self->stops.count - 1, edges = best_way(self, to);
    size_t count = 0;
    bool twisted = false;
    for (; to != 0; edges -= edges > 0) {
        uint32_t from = ways_to(self, to)[edges].previous;
        twisted |= ban_twisted_ends(contour, &stops[from], &stops[to]);
        route[count++] = stops[from];
        to = from;
    }
    for (size_t i = 0; i < count / 2; i++) {
        sr_stop swapped = route[i];
        route[i] = route[count - 1 - i];
        route[count - 1 - i] = swapped;
    }
    self->route.count = count;
    return !twisted;
}

bool sr_find_route(sr_arena *arena, sr_router *self, const sr_corner *contour)
{
    size_t way_count = self->stops.count * (self->max_vertices + 1);
    if (!SR_RESERVE(arena, &self->ways, way_count) ||
        !SR_RESERVE(arena, &self->route, self->stops.count)) {
        return false;
    }
    self->ways.count = way_count;
    do {
        search(self, contour);
    } while (self->cost != INT64_MAX && !read_route(self, contour));
    return true;
}
