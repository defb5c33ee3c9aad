#include "io/atlas/frame.h"

static void write_box(sr_writer *out, const char *key, sartor_box box)
{
    sr_write_format(out, "\"%s\":{\"x\":%d,\"y\":%d,\"w\":%d,\"h\":%d}", key, box.x, box.y,
                    box.width, box.height);
}

static void write_floats(sr_writer *out, const char *opening, float first, const char *between,
                         float second, const char *closing)
{
    sr_write_text(out, opening);
    sr_write_float(out, first);
    sr_write_text(out, between);
    sr_write_float(out, second);
    sr_write_text(out, closing);
}

/* PixiJS reads "borders", and Phaser "scale9Borders". */
static void write_borders(sr_writer *out, const sartor_sprite *sprite)
{
    sartor_borders sides = sprite->borders;
    sr_write_format(out, ",\"borders\":{\"left\":%u,\"top\":%u,\"right\":%u,\"bottom\":%u},",
                    sides.left, sides.top, sides.right, sides.bottom);
    write_box(out, "scale9Borders",
              (sartor_box){(int32_t)sides.left, (int32_t)sides.top,
                           (int32_t)(sprite->source_width - sides.left - sides.right),
                           (int32_t)(sprite->source_height - sides.top - sides.bottom)});
}

static void write_mesh(sr_writer *out, const sartor_sprite *sprite)
{
    sr_write_text(out, ",\"vertices\":[");
    for (uint32_t i = 0; i < sprite->vertex_count; i++) {
        write_floats(out, i > 0 ? ",[" : "[", sprite->vertices[i].x, ",", sprite->vertices[i].y,
                     "]");
    }
    sr_write_text(out, "],\"verticesUV\":[");
    for (uint32_t i = 0; i < sprite->vertex_count; i++) {
        write_floats(out, i > 0 ? ",[" : "[", sprite->vertices[i].u, ",", sprite->vertices[i].v,
                     "]");
    }
    sr_write_text(out, "],\"triangles\":[");
    for (uint32_t i = 0; i < sprite->index_count; i++) {
        const char *opening = i > 0 ? "],[" : "[";
        sr_write_text(out, i % 3 == 0 ? opening : ",");
        sr_write_integer(out, sprite->indices[i]);
    }
    sr_write_text(out, sprite->index_count > 0 ? "]]" : "]");
}

void sr_frame_write(sr_writer *out, const sartor_sprite *sprite)
{
    sartor_box trim = sprite->trim;
    bool trimmed = (uint32_t)trim.width != sprite->source_width ||
                   (uint32_t)trim.height != sprite->source_height;
    write_box(out, "frame", (sartor_box){sprite->page_x, sprite->page_y, trim.width, trim.height});
    sr_write_format(out, ",\"rotated\":%s,\"trimmed\":%s,", sprite->rotated ? "true" : "false",
                    trimmed ? "true" : "false");
    write_box(out, "spriteSourceSize", trim);
    sr_write_format(out, ",\"sourceSize\":{\"w\":%u,\"h\":%u}", sprite->source_width,
                    sprite->source_height);
    if (sprite->exact_size.x > 0) {
        write_floats(out, ",\"exactSize\":{\"w\":", sprite->exact_size.x,
                     ",\"h\":", sprite->exact_size.y, "}");
    }
    write_floats(out, ",\"pivot\":{\"x\":", sprite->pivot.x, ",\"y\":", sprite->pivot.y, "}");
    /* An anchor overrides PixiJS's own default, so it stands only where somebody chose one. */
    if (sprite->has_pivot) {
        write_floats(out, ",\"anchor\":{\"x\":", sprite->pivot.x, ",\"y\":", sprite->pivot.y, "}");
    }
    if (sprite->borders.left | sprite->borders.top | sprite->borders.right |
        sprite->borders.bottom) {
        write_borders(out, sprite);
    }
    if (sprite->added) {
        sr_write_text(out, ",\"added\":true");
    }
    if (sprite->tight) {
        write_mesh(out, sprite);
    }
}
