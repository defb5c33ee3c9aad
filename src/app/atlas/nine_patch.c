#include "app/atlas/nine_patch.h"

#include "core/atlas/atlas.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/image/image.h"

#include <string.h>

static const sartor_color MARK = {0, 0, 0, 255};

bool sr_is_nine_patch_name(const char *name)
{
    return sr_text_ends_with_any_case(name, ".9.png");
}

static bool is_color(sartor_color pixel, sartor_color color)
{
    return memcmp(&pixel, &color, sizeof pixel) == 0;
}

/* Android also allows a white frame, and red marks for optical bounds. */
static bool is_blank(sartor_color pixel)
{
    return pixel.a == 0 || is_color(pixel, (sartor_color){255, 255, 255, 255}) ||
           is_color(pixel, (sartor_color){255, 0, 0, 255});
}

static sartor_status read_side(const sartor_image *framed, bool top, uint32_t *before,
                               uint32_t *after, bool *has_gaps, sartor_error *error)
{
    uint32_t length = (top ? framed->width : framed->height) - 2;
    uint32_t marks = 0;
    for (uint32_t i = 0; i < length; i++) {
        uint32_t x = top ? i + 1 : 0, y = top ? 0 : i + 1;
        sartor_color pixel = sr_image_row(framed, y)[x];
        if (is_color(pixel, MARK)) {
            *before = marks++ == 0 ? i : *before;
            *after = length - 1 - i;
        } else if (!is_blank(pixel)) {
            return SR_FAIL(
                error, SARTOR_ERROR_DATA,
                "pixel %u,%u of a nine-patch's frame must be clear or pure black; mend it, "
                "or take .9 out of the name",
                x, y);
        }
    }
    *has_gaps |= marks > 0 && *before + marks + *after != length;
    return SARTOR_OK;
}

sartor_status sr_nine_patch_read(const sartor_image *framed, sr_nine_patch *out,
                                 sartor_error *error)
{
    if (framed->width < 3 || framed->height < 3) {
        return SR_FAIL(error, SARTOR_ERROR_DATA,
                       "a nine-patch needs at least 3 x 3 px, with its frame");
    }
    sartor_box inside = {1, 1, (int32_t)framed->width - 2, (int32_t)framed->height - 2};
    *out = (sr_nine_patch){.inside = sr_image_view(framed, inside)};
    SR_TRY(read_side(framed, true, &out->borders.left, &out->borders.right, &out->has_gaps, error));
    return read_side(framed, false, &out->borders.top, &out->borders.bottom, &out->has_gaps, error);
}

bool sr_nine_patch_has_frame(const sartor_image *canvas, sartor_borders borders)
{
    sr_nine_patch patch;
    return !sr_has_borders(borders) && sr_nine_patch_read(canvas, &patch, NULL) == SARTOR_OK &&
           sr_has_borders(patch.borders);
}

sartor_status sr_nine_patch_make(const sartor_host *host, const sartor_image *inside,
                                 sartor_borders borders, sartor_image *out, sartor_error *error)
{
    SR_TRY(sartor_image_create(host, inside->width + 2, inside->height + 2, out, error));
    sartor_image view =
        sr_image_view(out, (sartor_box){1, 1, (int32_t)inside->width, (int32_t)inside->height});
    sr_image_copy(&view, inside);
    for (uint32_t x = borders.left; x < inside->width - borders.right; x++) {
        sr_image_row(out, 0)[x + 1] = MARK;
    }
    for (uint32_t y = borders.top; y < inside->height - borders.bottom; y++) {
        sr_image_row(out, y + 1)[0] = MARK;
    }
    return SARTOR_OK;
}
