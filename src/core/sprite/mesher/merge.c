#include "core/sprite/mesher/merge.h"

#include "core/base/bits.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Lengths, as multiples of the side of a square that costs as much as one vertex. */
static const double NARROW_GAP = 0.25; /* About what two outlines stray from their pixels anyway. */
static const double SPECK_SIZE = 2.5;
static const double SPECK_REACH = 1.4; /* From further off, a speck's own triangle is cheaper. */

static void fill_row_gaps(const sr_mask *mask, uint32_t widest)
{
    for (uint32_t y = 0; y < mask->height; y++) {
        for (uint32_t run = sr_mask_find(mask, y, 0, true); run < mask->width;) {
            uint32_t gap = sr_mask_find(mask, y, run, false);
            run = sr_mask_find(mask, y, gap, true);
            if (run < mask->width && run - gap <= widest) {
                sr_mask_set_run(mask, y, gap, run);
            }
        }
    }
}

/* `gap_tops` has a zero for each column, and keeps the row where its latest gap began. */
static void fill_column_gaps(const sr_mask *mask, uint32_t tallest, uint32_t *gap_tops)
{
    for (uint32_t y = 1; y < mask->height; y++) {
        const uint64_t *above = sr_mask_row(mask, y - 1), *row = sr_mask_row(mask, y);
        for (uint32_t i = 0; i < mask->row_words; i++) {
            for (uint64_t changes = above[i] ^ row[i]; changes != 0; changes &= changes - 1) {
                uint32_t bit = sr_trailing_zeros(changes), x = i * 64 + bit;
                if (!(row[i] >> bit & 1)) {
                    gap_tops[x] = y;
                } else if (gap_tops[x] > 0 && y - gap_tops[x] <= tallest) {
                    for (uint32_t fill = gap_tops[x]; fill < y; fill++) {
                        sr_mask_set(mask, x, fill);
                    }
                }
            }
        }
    }
}

static bool fill_gaps(sr_arena *arena, const sr_mask *mask, uint32_t widest)
{
    if (widest == 0) {
        return true;
    }
    uint32_t *gap_tops = SR_NEW(arena, uint32_t, mask->width);
    if (!gap_tops) {
        return false;
    }
    fill_row_gaps(mask, widest);
    fill_column_gaps(mask, widest, gap_tops);
    sr_arena_free(arena, gap_tops);
    return true;
}

void sr_draw_link(const sr_mask *mask, sr_corner from, sr_corner to)
{
    sr_corner step = sr_corner_step(from, to);
    int32_t length = SR_MAX(1, SR_MAX(abs(step.x), abs(step.y)));
    for (int32_t i = 0; i <= length; i++) {
        uint32_t x = (uint32_t)(from.x + step.x * i / length);
        uint32_t y = (uint32_t)(from.y + step.y * i / length);
        sr_mask_set(mask, SR_MIN(x, mask->width - 1), SR_MIN(y, mask->height - 1));
    }
}

/* The nearest set pixels around a speck's box, one in each quarter. */
typedef struct neighbours {
    sr_corner low, high, centre;
    sr_corner nearest[4];
    int64_t distances[4]; /* Squared. */
} neighbours;

static void offer_run(neighbours *around, int32_t y, int32_t first, int32_t end)
{
    if (first >= end) {
        return;
    }
    sr_corner at = {SR_CLAMP(around->centre.x, first, end - 1), y};
    sr_corner on_box = {SR_CLAMP(at.x, around->low.x, around->high.x - 1),
                        SR_CLAMP(at.y, around->low.y, around->high.y - 1)};
    int64_t distance = sr_corner_distance_squared(at, on_box);
    sr_corner step = sr_corner_step(around->centre, at);
    int quarter = 2 * (step.x > step.y) + (step.x > -step.y);
    if (distance < around->distances[quarter]) {
        around->distances[quarter] = distance;
        around->nearest[quarter] = at;
    }
}

static void search_row(const sr_mask *mask, neighbours *around, int32_t y, int32_t reach)
{
    /* A narrower view of the same rows stops each search at the edge of the reach. */
    sr_mask near = *mask;
    near.width = SR_MIN(mask->width, (uint32_t)(around->high.x + reach));
    bool beside = around->low.y <= y && y < around->high.y;
    uint32_t end = (uint32_t)SR_MAX(0, around->low.x - reach);
    while (end < near.width) {
        uint32_t first = sr_mask_find(&near, (uint32_t)y, end, true);
        end = sr_mask_find(&near, (uint32_t)y, first, false);
        if (beside) {
            offer_run(around, y, (int32_t)first, SR_MIN((int32_t)end, around->low.x));
            offer_run(around, y, SR_MAX((int32_t)first, around->high.x), (int32_t)end);
        } else {
            offer_run(around, y, (int32_t)first, (int32_t)end);
        }
    }
}

/* Looks in `before`, draws in `mask`, and says whether it drew. */
static bool link_speck(const sr_mask *before, const sr_mask *mask, sr_corner on_speck,
                       neighbours *around, int32_t reach)
{
    int64_t too_far = (int64_t)reach * reach + 1;
    around->centre =
        (sr_corner){(around->low.x + around->high.x) / 2, (around->low.y + around->high.y) / 2};
    for (int quarter = 0; quarter < 4; quarter++) {
        around->distances[quarter] = too_far;
    }
    int32_t bottom = SR_MIN(around->high.y + reach, (int32_t)mask->height);
    for (int32_t y = SR_MAX(0, around->low.y - reach); y < bottom; y++) {
        search_row(before, around, y, reach);
    }
    bool linked = false;
    for (int quarter = 0; quarter < 4; quarter++) {
        if (around->distances[quarter] < too_far) {
            sr_draw_link(mask, on_speck, around->centre);
            sr_draw_link(mask, around->centre, around->nearest[quarter]);
            linked = true;
        }
    }
    return linked;
}

static bool link_specks(const sr_mask *before, const sr_mask *mask, const sr_shape *contours,
                        double unit)
{
    const sr_corner *corners = contours->corners.items;
    bool linked = false;
    for (size_t i = 0; i < contours->rings.count; i++) {
        sr_ring ring = contours->rings.items[i];
        neighbours around;
        sr_ring_bounds(corners, ring, &around.low, &around.high);
        sr_corner size = sr_corner_step(around.low, around.high);
        if (SR_MAX(size.x, size.y) <= SPECK_SIZE * unit && sr_ring_double_area(corners, ring) > 0) {
            linked |= link_speck(before, mask, corners[ring.first], &around,
                                 (int32_t)(SPECK_REACH * unit) + 1);
        }
    }
    return linked;
}

bool sr_merge_pieces(sr_arena *arena, const sr_mask *mask, double price, sr_shape *contours)
{
    double unit = sqrt(price);
    if (!fill_gaps(arena, mask, (uint32_t)(NARROW_GAP * unit)) ||
        !sr_trace_pieces(arena, mask, price, contours)) {
        return false;
    }
    if (contours->rings.count < 2) {
        return true;
    }
    sr_mask before;
    if (!sr_mask_clone(arena, mask, &before)) {
        return false;
    }
    bool linked = link_specks(&before, mask, contours, unit);
    sr_arena_free(arena, before.words);
    return !linked || sr_trace_pieces(arena, mask, price, contours);
}
