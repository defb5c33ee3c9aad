#include "app/wardrobe/sheet.h"

#include "core/image/image.h"

#include <math.h>

enum { LONGEST_SIDE = 4096 };

static uint32_t divide_up(uint32_t value, uint32_t divisor)
{
    return (value + divisor - 1) / divisor;
}

sartor_status sr_sheet_begin(sr_arena *arena, uint32_t count, uint32_t width, uint32_t height,
                             sr_sheet *out, sartor_error *error)
{
    uint32_t columns = SR_MIN((uint32_t)ceil(sqrt((double)count * height / width)), count);
    *out = (sr_sheet){.rows = divide_up(count, columns)};
    out->columns = divide_up(count, out->rows);
    do {
        out->divisor++;
        out->cell_width = divide_up(width, out->divisor);
        out->cell_height = divide_up(height, out->divisor);
    } while (out->divisor < SR_MAX(width, height) &&
             SR_MAX(out->cell_width * out->columns, out->cell_height * out->rows) > LONGEST_SIDE);
    return sr_image_alloc(arena, out->cell_width * out->columns, out->cell_height * out->rows,
                          &out->image, error);
}

/* Weighted by alpha, so that edges get no dark fringe. */
static sartor_color average(const sartor_image *block)
{
    uint64_t r = 0, g = 0, b = 0, a = 0;
    for (uint32_t y = 0; y < block->height; y++) {
        const sartor_color *row = sr_image_row(block, y);
        for (uint32_t x = 0; x < block->width; x++) {
            uint64_t weight = row[x].a;
            r += row[x].r * weight;
            g += row[x].g * weight;
            b += row[x].b * weight;
            a += weight;
        }
    }
    if (a == 0) {
        return (sartor_color){0};
    }
    uint64_t area = (uint64_t)block->width * block->height;
    return (sartor_color){(uint8_t)((r + a / 2) / a), (uint8_t)((g + a / 2) / a),
                          (uint8_t)((b + a / 2) / a), (uint8_t)((a + area / 2) / area)};
}

void sr_sheet_put(const sr_sheet *sheet, uint32_t index, const sartor_image *picture)
{
    int32_t width = (int32_t)sheet->cell_width;
    int32_t height = (int32_t)sheet->cell_height;
    sartor_box place = {(int32_t)(index % sheet->columns) * width,
                        (int32_t)(index / sheet->columns) * height, width, height};
    sartor_image cell = sr_image_view(&sheet->image, place);
    if (sheet->divisor == 1) {
        sr_image_copy(&cell, picture);
        return;
    }
    int32_t side = (int32_t)sheet->divisor;
    for (int32_t y = 0; y < height; y++) {
        for (int32_t x = 0; x < width; x++) {
            sartor_box box = {x * side, y * side, side, side};
            sartor_image block =
                sr_image_view(picture, sr_box_intersect(box, sr_image_box(picture)));
            sr_image_row(&cell, (uint32_t)y)[x] = average(&block);
        }
    }
}
