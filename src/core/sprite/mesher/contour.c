#include "core/sprite/mesher/contour.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const double DENT_AREA = 0.25;  /* Of the price. */
static const double STAIR_DEPTH = 0.6; /* Pixels. Stairs are half a pixel deep on average. */
static const double DENT_DEPTH = 0.03; /* Of the price's square root. */
/* Of the price. An arc's area goes with its length cubed, so an edge spans about three bends. */
static const double BEND_AREA = 1.0 / 32;
enum { LONGEST_SEARCH = 128 }; /* In corners. Keeps the search for bends linear on a spiral. */

/* `swept` is scratch, for the shoelace sum of the ring up to each kept corner. */
static uint32_t fill_dents(const sr_corner *ring, uint32_t count, double price, sr_corner *kept,
                           int64_t *swept)
{
    double depth = fmax(STAIR_DEPTH, DENT_DEPTH * sqrt(price));
    uint32_t top = 0;
    int64_t sum = 0;
    kept[0] = ring[0];
    swept[0] = 0;
    for (uint32_t i = 1; i <= count; i++) {
        sr_corner next = ring[i < count ? i : 0];
        sum += sr_corner_cross(ring[i - 1], next);
        for (; top > 0 && sr_turn(kept[top - 1], kept[top], next) <= 0; top--) {
            sr_corner from = kept[top - 1];
            double area = (double)(sr_corner_cross(from, next) - (sum - swept[top - 1])) / 2;
            double length_squared = (double)sr_corner_distance_squared(from, next);
            bool slight =
                area <= DENT_AREA * price && area * area <= depth * depth * length_squared;
            if (!slight && sr_turn(from, kept[top], next) < 0) {
                break;
            }
        }
        kept[++top] = next;
        swept[top] = sum;
    }
    return top;
}

/* Douglas and Peucker's splitting, measured by area. A thin spike counts by its length. */
static void mark_bends(sr_contour *contour, uint32_t first, uint32_t last, int64_t least)
{
    const sr_corner *corners = contour->corners.items;
    int64_t chord_squared = sr_corner_distance_squared(corners[first], corners[last]);
    uint32_t sharpest = first;
    int64_t most = least;
    for (uint32_t i = first + 1; i < last; i++) {
        int64_t area = llabs(sr_turn(corners[first], corners[i], corners[last]));
        int64_t overshoot = sr_corner_dot(sr_corner_step(corners[i], corners[first]),
                                          sr_corner_step(corners[i], corners[last]));
        area = overshoot > chord_squared ? SR_MAX(area, overshoot) : area;
        if (area > most) {
            most = area;
            sharpest = i;
        }
    }
    if (sharpest != first) {
        contour->bends.items[sharpest] = true;
        mark_bends(contour, first, sharpest, least);
        mark_bends(contour, sharpest, last, least);
    }
}

bool sr_contour_prepare(sr_arena *arena, const sr_corner *corners, sr_ring ring, double price,
                        sr_contour *out)
{
    int64_t *swept = sr_arena_alloc_raw(arena, ring.count + 1, sizeof *swept);
    if (!swept || !SR_RESERVE(arena, &out->corners, 2 * (size_t)ring.count + 1) ||
        !SR_RESERVE(arena, &out->bends, ring.count)) {
        return false;
    }
    sr_ring_bounds(corners, ring, &out->low, &out->high);
    sr_corner *kept = out->corners.items;
    out->count = fill_dents(corners + ring.first, ring.count, price, kept, swept);
    sr_arena_free(arena, swept);
    memcpy(kept + out->count + 1, kept + 1, out->count * sizeof *kept);

    /* A speck far smaller than the price still needs a few bends. */
    double area = fabs((double)sr_ring_double_area(kept, (sr_ring){0, out->count})) / 2;
    int64_t least = (int64_t)(2 * BEND_AREA * fmin(price, area / 6));
    memset(out->bends.items, 0, out->count * sizeof(bool));
    for (uint32_t first = 0; first < out->count; first += LONGEST_SEARCH) {
        out->bends.items[first] = true;
        mark_bends(out, first, SR_MIN(first + LONGEST_SEARCH, out->count), least);
    }
    return true;
}
