#include "core/sprite/mesher/cover.h"

/* Toggles, in each row that the edge passes, the first pixel wholly to the right of it. False if
 * the edge cuts through a set pixel. */
static bool mark_edge(const sr_mask *mask, const sr_mask *toggles, sr_corner a, sr_corner b)
{
    sr_corner top = a.y < b.y ? a : b, step = sr_corner_step(top, a.y < b.y ? b : a);
    for (int32_t row = 0; row < step.y; row++) {
        /* Where the edge enters and leaves the row, times its height. */
        int32_t enters = top.x * step.y + step.x * row, leaves = enters + step.x;
        int32_t end = (SR_MAX(enters, leaves) + step.y - 1) / step.y;
        for (int32_t x = SR_MIN(enters, leaves) / step.y; x < end; x++) {
            if (sr_mask_get(mask, x, top.y + row)) {
                return false;
            }
        }
        if ((uint32_t)end < mask->width) {
            sr_mask_row(toggles, (uint32_t)(top.y + row))[end / 64] ^= (uint64_t)1 << (end % 64);
        }
    }
    return true;
}

static bool mark_edges(const sr_mask *mask, const sr_mask *toggles, const sr_shape *outlines)
{
    const sr_corner *corners = outlines->corners.items;
    for (size_t r = 0; r < outlines->rings.count; r++) {
        sr_ring ring = outlines->rings.items[r];
        for (uint32_t i = ring.first; i < ring.first + ring.count; i++) {
            if (!mark_edge(mask, toggles, corners[i], corners[sr_ring_next(ring, i)])) {
                return false;
            }
        }
    }
    return true;
}

/* A pixel is inside if the toggles up to it in its row are odd in number. */
static bool all_inside(const sr_mask *mask, const sr_mask *toggles)
{
    for (uint32_t y = 0; y < mask->height; y++) {
        uint64_t inside = 0;
        for (uint32_t i = 0; i < mask->row_words; i++) {
            inside = sr_mask_row(toggles, y)[i] ^ inside >> 63;
            for (uint32_t shift = 1; shift < 64; shift *= 2) {
                inside ^= inside << shift;
            }
            if (sr_mask_row(mask, y)[i] & ~inside) {
                return false;
            }
        }
    }
    return true;
}

bool sr_test_cover(sr_arena *arena, const sr_shape *outlines, const sr_mask *mask, bool *covers)
{
    sr_mask toggles;
    if (!sr_mask_alloc(arena, mask->width, mask->height, &toggles)) {
        return false;
    }
    *covers = mark_edges(mask, &toggles, outlines) && all_inside(mask, &toggles);
    sr_arena_free(arena, toggles.words);
    return true;
}
