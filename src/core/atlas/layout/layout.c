#include "core/atlas/layout.h"

#include "core/base/error.h"

#include <math.h>
#include <stdlib.h>

static uint32_t round_side(uint32_t side, const sr_layout_opts *opts)
{
    uint32_t rounded = 1;
    while (rounded < side) {
        rounded *= 2;
    }
    side = opts->power_of_two ? rounded : side;
    return (side + opts->multiple - 1) / opts->multiple * opts->multiple;
}

static uint32_t longest_side(const sr_layout_opts *opts)
{
    uint32_t side = opts->max_size;
    while (side > 0 && round_side(side, opts) != side) {
        side--;
    }
    return side;
}

bool sr_layout_fits(const sr_piece *piece, const sr_layout_opts *opts)
{
    return SR_MAX(piece->width, piece->height) + 2 * (uint64_t)opts->margin <= longest_side(opts);
}

static int taller_first(const void *left, const void *right)
{
    const sr_piece *a = *(sr_piece *const *)left;
    const sr_piece *b = *(sr_piece *const *)right;
    return a->height != b->height ? SR_COMPARE(b->height, a->height) : SR_COMPARE(a, b);
}

sartor_status sr_layout(sr_arena *arena, sr_piece *pieces, uint32_t count,
                        const sr_layout_opts *opts, sr_page_sizes *pages, sartor_error *error)
{
    sr_piece **order = SR_NEW(arena, sr_piece *, count);
    if (!order) {
        return SR_FAIL_MEMORY(error);
    }
    uint32_t loose = 0;
    double area = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (!pieces[i].fixed) {
            if (!sr_layout_fits(&pieces[i], opts)) {
                return SR_FAIL(error, SARTOR_ERROR_LIMIT, "a piece is larger than a page");
            }
            order[loose++] = &pieces[i];
            area += (double)(pieces[i].width + opts->padding) * (pieces[i].height + opts->padding);
        }
    }
    qsort(order, loose, sizeof(sr_piece *), taller_first);
    uint32_t end = longest_side(opts) - opts->margin;
    uint32_t right = SR_MIN(end, (uint32_t)sqrt(area) + opts->margin);
    uint32_t x = end;
    uint32_t y = end;
    uint32_t next_y = end;
    for (uint32_t i = 0; i < loose; i++) {
        sr_piece *piece = order[i];
        if (x + piece->width > right) {
            x = opts->margin;
            y = next_y;
            if (y + piece->height > end) {
                y = opts->margin;
                if (!SR_PUSH(arena, pages, (sr_page_size){0})) {
                    return SR_FAIL_MEMORY(error);
                }
            }
            next_y = y + piece->height + opts->padding;
        }
        piece->spot = (sr_spot){(uint32_t)pages->count - 1, (int32_t)x, (int32_t)y, false};
        sr_page_size *page = &pages->items[pages->count - 1];
        page->width = SR_MAX(page->width, round_side(x + piece->width + opts->margin, opts));
        page->height = SR_MAX(page->height, round_side(y + piece->height + opts->margin, opts));
        x += piece->width + opts->padding;
    }
    return SARTOR_OK;
}
