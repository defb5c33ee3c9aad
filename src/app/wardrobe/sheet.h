/* A contact sheet: pictures of one size in a near-square grid, row by row, with no gaps. */
#ifndef SR_APP_WARDROBE_SHEET_H
#define SR_APP_WARDROBE_SHEET_H

#include "core/base/memory.h"

#include <sartor/image.h>

typedef struct sr_sheet {
    sartor_image image;
    uint32_t columns, rows;
    uint32_t cell_width, cell_height;
    uint32_t divisor; /* Pictures shrink by a whole factor where the sheet would be too large. */
} sr_sheet;

sartor_status sr_sheet_begin(sr_arena *arena, uint32_t count, uint32_t width, uint32_t height,
                             sr_sheet *out, sartor_error *error);

void sr_sheet_put(const sr_sheet *sheet, uint32_t index, const sartor_image *picture);

#endif
