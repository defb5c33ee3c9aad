/* The .atlas text of libGDX and Spine. Older readers need exactly these fields in this order, so
 * those that they lack (pma, scale, origin) are written only where they say something. */
#include "io/atlas/frame.h"
#include "io/export/export.h"

#include <math.h>
#include <string.h>

/* A name is a bare line, which readers trim, and take for a field if it has a colon. */
static const char *name_rule(const char *name)
{
    if (strpbrk(name, "\r\n")) {
        return "a line break";
    }
    if ((unsigned char)name[0] <= ' ' || (unsigned char)name[strlen(name) - 1] <= ' ') {
        return "a space at either end";
    }
    return strchr(name, ':') ? "a colon" : NULL;
}

static void write_region(sr_writer *out, const sartor_sprite *sprite)
{
    sartor_box trim = sprite->trim;
    sartor_borders sides = sprite->borders;
    sr_write_format(out, "%s\n  rotate: %s\n  xy: %d, %d\n  size: %d, %d\n", sprite->name,
                    sprite->rotated ? "true" : "false", sprite->page_x, sprite->page_y, trim.width,
                    trim.height);
    if (sr_frame_is_sliced(sprite)) {
        sr_write_format(out, "  split: %u, %u, %u, %u\n", sides.left, sides.right, sides.top,
                        sides.bottom);
    }
    sr_write_format(out, "  orig: %u, %u\n  offset: %d, %d\n  index: -1\n", sprite->source_width,
                    sprite->source_height, trim.x,
                    (int32_t)sprite->source_height - trim.y - trim.height);
    if (sprite->has_pivot) {
        /* Readers keep a field of one's own only as whole numbers. */
        sr_write_pair(out, "  origin: ", roundf(sprite->pivot.x * (float)sprite->source_width),
                      ", ", roundf((1 - sprite->pivot.y) * (float)sprite->source_height), "\n");
    }
}

static void write_page(sr_writer *out, const sartor_atlas_desc *atlas, const sr_export_page *page)
{
    sr_write_format(out,
                    "%s\nsize: %u, %u\nformat: RGBA8888\nfilter: Linear, Linear\nrepeat: none\n",
                    page->image, page->width, page->height);
    sr_write_text(out, atlas->opts->premultiply ? "pma: true\n" : "");
    if (atlas->pixel_size != 1) {
        sr_write_text(out, "scale: ");
        sr_write_float(out, 1 / atlas->pixel_size);
        sr_write_text(out, "\n");
    }
    for (size_t i = 0; i < page->sprites.count; i++) {
        write_region(out, &page->sprites.items[i]);
    }
}

sartor_status sr_export_libgdx(sr_export *export, sartor_error *error)
{
    SR_TRY(sr_export_check_names(export, name_rule, error));
    sr_writer out = {.arena = export->arena};
    for (uint32_t i = 0; i < export->atlas->page_count; i++) {
        sr_write_text(&out, i > 0 ? "\n" : "");
        write_page(&out, export->atlas, &export->pages[i]);
    }
    return sr_export_add(export, export->first_name, &out, error);
}
