/* Covers a mask with rectangles, one for each run of set columns in each band of rows. */
#include "core/sprite/mesher.h"

#include "core/base/error.h"

#include <string.h>

typedef SR_ARRAY(sartor_box) box_array;

static bool cover_bands(sr_arena *scratch, const sr_mask *mask, uint32_t band, box_array *boxes)
{
    sr_mask any;
    if (!sr_mask_alloc(scratch, mask->width, 1, &any)) {
        return false;
    }
    for (uint32_t top = 0; top < mask->height; top += band) {
        uint32_t rows = SR_MIN(band, mask->height - top);
        memset(any.words, 0, any.row_words * sizeof *any.words);
        for (uint32_t i = 0; i < rows * any.row_words; i++) {
            any.words[i % any.row_words] |= sr_mask_row(mask, top)[i];
        }
        for (uint32_t x = sr_mask_find(&any, 0, 0, true); x < mask->width;) {
            uint32_t end = sr_mask_find(&any, 0, x, false);
            sartor_box box = {(int32_t)x, (int32_t)top, (int32_t)(end - x), (int32_t)rows};
            if (!SR_PUSH(scratch, boxes, box)) {
                return false;
            }
            x = sr_mask_find(&any, 0, end, true);
        }
    }
    return true;
}

static bool mesh_boxes(sr_arena *arena, const box_array *boxes, sr_tight_mesh *out)
{
    static const uint32_t quad[] = {0, 1, 2, 0, 2, 3};
    *out = (sr_tight_mesh){SR_NEW(arena, sr_corner, boxes->count * 4),
                           SR_NEW(arena, uint32_t, boxes->count * 6), 0, 0};
    if (!out->corners || !out->indices) {
        return false;
    }
    for (size_t i = 0; i < boxes->count; i++) {
        sartor_box box = boxes->items[i];
        for (size_t k = 0; k < 6; k++) {
            out->indices[out->index_count++] = out->corner_count + quad[k];
        }
        out->corners[out->corner_count++] = (sr_corner){box.x, box.y};
        out->corners[out->corner_count++] = (sr_corner){box.x + box.width, box.y};
        out->corners[out->corner_count++] = (sr_corner){box.x + box.width, box.y + box.height};
        out->corners[out->corner_count++] = (sr_corner){box.x, box.y + box.height};
    }
    return true;
}

sartor_status sr_mesh_mask(sr_arena *arena, const sr_mask *mask, const sr_mesher_opts *opts,
                           sr_tight_mesh *out, sartor_error *error)
{
    sr_arena scratch = sr_arena_make(&arena->host);
    box_array boxes = {0};
    bool done = cover_bands(&scratch, mask, SR_MAX(3, mask->height / 24), &boxes);
    if (done && boxes.count > 0 && opts->max_vertices && boxes.count * 4 > opts->max_vertices) {
        boxes.items[0] = (sartor_box){0, 0, (int32_t)mask->width, (int32_t)mask->height};
        boxes.count = 1;
    }
    done = done && mesh_boxes(arena, &boxes, out);
    sr_arena_clear(&scratch);
    return done ? SARTOR_OK : SR_FAIL_MEMORY(error);
}
