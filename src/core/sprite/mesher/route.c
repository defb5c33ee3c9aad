#include "core/sprite/mesher/route.h"

/* The corners that an edge would replace, as seen from its start. */
typedef struct view {
    sr_corner leftmost, rightmost, latest;
    int64_t swept; /* Twice the signed area of the fan to them. */
} view;

/* False once the corners surround the start, so that no edge has them all on its right. */
static bool widen_view(view *seen, sr_corner ray)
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

static void try_edges(const sr_corner *contour, sr_stop *stops, uint32_t from, uint32_t end,
                      int64_t price)
{
    const sr_stop start = stops[from];
    view seen = {0};
    uint32_t passed = start.slot, to = from + 1;
    while (to < end && stops[to].slot == start.slot) {
        to++;
    }
    for (; to < end; to++) {
        sr_stop *stop = &stops[to];
        while (passed < stop->slot) {
            if (!widen_view(&seen, sr_corner_step(start.at, contour[++passed]))) {
                return;
            }
        }
        sr_corner edge = sr_corner_step(start.at, stop->at);
        if (edge_covers(&seen, edge)) {
            int64_t cost = start.cost + price + sr_corner_cross(start.at, edge);
            if (cost < stop->cost) {
                stop->cost = cost;
                stop->previous = from;
            }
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

static int64_t search(const sr_corner *contour, sr_stop *stops, uint32_t stop_count,
                      uint32_t window, int64_t price)
{
    for (uint32_t i = 0; i < stop_count; i++) {
        stops[i].cost = i == 0 ? 0 : INT64_MAX;
    }
    for (uint32_t i = 0; i < stop_count; i++) {
        if (stops[i].banned) {
            stops[i].cost = INT64_MAX;
        } else if (stops[i].cost != INT64_MAX) {
            try_edges(contour, stops, i, SR_MIN(stop_count, i + 1 + window), price);
        }
    }
    return stops[stop_count - 1].cost;
}

int64_t sr_find_route(const sr_corner *contour, sr_stop *stops, uint32_t stop_count,
                      uint32_t window, int64_t price)
{
    for (;;) {
        int64_t cost = search(contour, stops, stop_count, window, price);
        bool twisted = false;
        for (uint32_t i = stop_count - 1; cost != INT64_MAX && i != 0; i = stops[i].previous) {
            twisted |= ban_twisted_ends(contour, &stops[stops[i].previous], &stops[i]);
        }
        if (!twisted) {
            return cost;
        }
    }
}
