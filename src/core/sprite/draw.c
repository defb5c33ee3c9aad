/* Writing a placed sprite's triangles into the caller's buffers. */
#include "core/base/error.h"
#include "core/sprite/fill.h"
#include "core/sprite/pieces.h"

#include <string.h>

/* Writes while there is room, and counts on after that. */
typedef struct mesh_writer {
    sartor_draw_buffers to; /* With no stride left 0. */
    uint64_t vertex_count, index_count;
    sr_stretch to_uv;
    bool mirrored;
} mesh_writer;

static mesh_writer writer_begin(const sartor_sprite *sprite, const sr_placement *placement,
                                const sartor_draw_buffers *buffers)
{
    mesh_writer writer = {*buffers, buffers->vertex_count, buffers->index_count,
                          sr_sprite_uv_stretch(sprite, placement->opts.v_up), placement->mirrored};
    sartor_draw_buffers *to = &writer.to;
    to->position_stride = to->position_stride ? to->position_stride : sizeof *to->positions;
    to->uv_stride = to->uv_stride ? to->uv_stride : sizeof *to->uvs;
    to->color_stride = to->color_stride ? to->color_stride : sizeof *to->colors;
    return writer;
}

static bool everything_fits(const mesh_writer *writer)
{
    return writer->vertex_count <= writer->to.vertex_capacity &&
           writer->index_count <= writer->to.index_capacity;
}

static char *element(void *array, uint32_t stride, size_t index)
{
    return (char *)array + index * stride;
}

/* Stretches the pair of floats that lies `field` bytes into each vertex. */
static void write_pairs(char *to, uint32_t stride, const sartor_sprite *sprite, size_t field,
                        sr_stretch stretch)
{
    const sartor_sprite_vertex *vertex = sprite->vertices;
    for (uint32_t left = sprite->vertex_count; left > 0; left--, vertex++, to += stride) {
        sartor_vec2 pair;
        memcpy(&pair, (const char *)vertex + field, sizeof pair);
        pair = sr_stretch_apply(stretch, pair.x, pair.y);
        memcpy(to, &pair, sizeof pair);
    }
}

static void write_indices(uint32_t *restrict to, const uint32_t *restrict from, size_t count,
                          uint32_t base, bool mirrored)
{
    if (mirrored) {
        /* Reading the list backwards turns every triangle over. */
        for (size_t i = 0; i < count; i++) {
            to[i] = from[count - 1 - i] + base;
        }
    } else {
        for (size_t i = 0; i < count; i++) {
            to[i] = from[i] + base;
        }
    }
}

static void write_whole_mesh(mesh_writer *writer, const sartor_sprite *sprite, sr_stretch to_screen)
{
    const sartor_draw_buffers *to = &writer->to;
    writer->vertex_count += sprite->vertex_count;
    writer->index_count += sprite->index_count;
    if (!everything_fits(writer)) {
        return;
    }
    write_pairs(element(to->positions, to->position_stride, to->vertex_count), to->position_stride,
                sprite, offsetof(sartor_sprite_vertex, x), to_screen);
    if (to->uvs) {
        write_pairs(element(to->uvs, to->uv_stride, to->vertex_count), to->uv_stride, sprite,
                    offsetof(sartor_sprite_vertex, u), writer->to_uv);
    }
    write_indices(to->indices + to->index_count, sprite->indices, sprite->index_count,
                  to->vertex_count, writer->mirrored);
}

static void write_piece(void *context, const sr_clip_polygon *piece)
{
    mesh_writer *writer = context;
    const sartor_draw_buffers *to = &writer->to;
    uint32_t base = (uint32_t)writer->vertex_count;
    size_t first_index = (size_t)writer->index_count;
    writer->vertex_count += piece->count;
    writer->index_count += (uint64_t)(piece->count - 2) * 3;
    if (!everything_fits(writer)) {
        return;
    }
    for (uint32_t i = 0; i < piece->count; i++) {
        sr_clip_corner corner = piece->corners[writer->mirrored ? piece->count - 1 - i : i];
        sartor_vec2 position = {(float)corner.x, (float)corner.y};
        memcpy(element(to->positions, to->position_stride, base + i), &position, sizeof position);
        if (to->uvs) {
            sartor_vec2 uv = sr_stretch_apply(writer->to_uv, (float)corner.u, (float)corner.v);
            memcpy(element(to->uvs, to->uv_stride, base + i), &uv, sizeof uv);
        }
    }
    uint32_t *index = to->indices + first_index;
    for (uint32_t i = 2; i < piece->count; i++) {
        *index++ = base;
        *index++ = base + i - 1;
        *index++ = base + i;
    }
}

static void write_mesh(mesh_writer *writer, const sartor_sprite *sprite,
                       const sr_placement *placement)
{
    if (placement->empty || sprite->index_count == 0) {
        return;
    }
    if (placement->whole && sr_fill_hides_nothing(&placement->opts)) {
        write_whole_mesh(writer, sprite, sr_placement_stretch(placement));
    } else {
        sr_sprite_for_each_piece(sprite, placement, write_piece, writer);
    }
}

static void write_colors(const mesh_writer *writer, sartor_color color)
{
    const sartor_draw_buffers *to = &writer->to;
    uint32_t stride = to->color_stride;
    char *next = element(to->colors, stride, to->vertex_count);
    for (uint64_t left = writer->vertex_count - to->vertex_count; left > 0; left--) {
        memcpy(next, &color, sizeof color);
        next += stride;
    }
}

sartor_status sartor_sprite_draw(const sartor_sprite *sprite, const sartor_rect *rect,
                                 const sartor_draw_opts *opts, sartor_draw_buffers *buffers,
                                 sartor_error *error)
{
    if (!buffers || (!buffers->positions && buffers->vertex_capacity > 0) ||
        (!buffers->indices && buffers->index_capacity > 0)) {
        return SR_FAIL(error, SARTOR_ERROR_ARGUMENT, "the buffers lack positions or indices");
    }
    sr_placement placement;
    SR_TRY(sr_place(sprite, rect, opts, &placement, error));
    mesh_writer writer = writer_begin(sprite, &placement, buffers);
    write_mesh(&writer, sprite, &placement);
    if (!everything_fits(&writer)) {
        return SR_FAIL(error, SARTOR_ERROR_CAPACITY,
                       "%s: the buffers hold %u vertices and %u indices, but need %.0f and %.0f",
                       sr_sprite_name(sprite), buffers->vertex_capacity, buffers->index_capacity,
                       (double)writer.vertex_count, (double)writer.index_count);
    }
    if (buffers->colors) {
        write_colors(&writer, placement.opts.color);
    }
    buffers->vertex_count = (uint32_t)writer.vertex_count;
    buffers->index_count = (uint32_t)writer.index_count;
    return SARTOR_OK;
}

sartor_status sartor_sprite_count(const sartor_sprite *sprite, const sartor_rect *rect,
                                  const sartor_draw_opts *opts, uint32_t *vertex_count,
                                  uint32_t *index_count, sartor_error *error)
{
    *vertex_count = 0;
    *index_count = 0;
    sr_placement placement;
    SR_TRY(sr_place(sprite, rect, opts, &placement, error));
    mesh_writer writer = writer_begin(sprite, &placement, &(sartor_draw_buffers){0});
    write_mesh(&writer, sprite, &placement);
    *vertex_count = (uint32_t)writer.vertex_count;
    *index_count = (uint32_t)writer.index_count;
    return SARTOR_OK;
}
