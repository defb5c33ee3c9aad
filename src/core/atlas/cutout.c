#include "core/atlas/cutout.h"

#include "core/base/error.h"
#include "core/geometry/raster.h"
#include "core/image/image.h"

#include <string.h>

void sr_entry_choose_form(sr_entry *entry, const sartor_pack_opts *opts)
{
    sartor_sprite *sprite = &entry->sprite;
    bool bordered = sr_sprite_is_sliced(sprite);
    sprite->tight = opts->shape == SARTOR_SHAPE_TIGHT && !bordered;
    if (bordered || !opts->trim) {
        sprite->trim =
            (sartor_box){0, 0, (int32_t)sprite->source_width, (int32_t)sprite->source_height};
    } else {
        /* Engines take an empty frame for a missing one, so a blank sprite keeps a clear pixel. */
        sprite->trim = entry->box.width > 0 ? entry->box : (sartor_box){0, 0, 1, 1};
    }
}

/* The visible pixels' box within the trimmed rectangle. */
static sartor_box inner_box(const sr_entry *entry)
{
    sartor_box box = entry->box;
    sartor_box trim = entry->sprite.trim;
    return box.width > 0 ? (sartor_box){box.x - trim.x, box.y - trim.y, box.width, box.height}
                         : box;
}

static bool same_place(const sartor_sprite *a, const sartor_sprite *b)
{
    return a->page == b->page && a->page_x == b->page_x && a->page_y == b->page_y &&
           a->rotated == b->rotated;
}

bool sr_entries_can_share(const sr_entry *first, const sr_entry *later)
{
    const sartor_sprite *a = &first->sprite;
    const sartor_sprite *b = &later->sprite;
    sartor_box inner_a = inner_box(first);
    sartor_box inner_b = inner_box(later);
    return first->hash == later->hash && a->tight == b->tight &&
           sr_sprite_is_sliced(a) == sr_sprite_is_sliced(b) && a->trim.width == b->trim.width &&
           a->trim.height == b->trim.height && inner_a.x == inner_b.x && inner_a.y == inner_b.y &&
           (!later->fixed || (first->fixed && same_place(a, b))) &&
           sr_image_equal(&first->pixels, &later->pixels);
}

static bool make_visible_mask(sr_arena *arena, const sr_entry *entry, sr_mask *out)
{
    sartor_box trim = entry->sprite.trim;
    sartor_box inner = inner_box(entry);
    sr_mask cropped;
    if (!sr_mask_from_alpha(arena, &entry->pixels, 0, &cropped)) {
        return false;
    }
    if (inner.width == trim.width && inner.height == trim.height) {
        *out = cropped;
        return true;
    }
    if (!sr_mask_alloc(arena, (uint32_t)trim.width, (uint32_t)trim.height, out)) {
        return false;
    }
    for (uint32_t y = 0; y < cropped.height; y++) {
        for (uint32_t x = 0; (x = sr_mask_find(&cropped, y, x, true)) < cropped.width;) {
            uint32_t end = sr_mask_find(&cropped, y, x, false);
            sr_mask_set_run(out, y + (uint32_t)inner.y, x + (uint32_t)inner.x,
                            end + (uint32_t)inner.x);
            x = end;
        }
    }
    return true;
}

static void mark_triangle(const sr_mask *mask, const sr_point corners[3])
{
    sartor_box clip = {0, 0, (int32_t)mask->width, (int32_t)mask->height};
    sr_raster raster = sr_raster_begin(corners, SR_RASTER_OVERLAP, 0, clip);
    for (int32_t y = raster.top; y < raster.bottom; y++) {
        sr_run run = sr_raster_row(&raster, y);
        sr_mask_set_run(mask, (uint32_t)y, (uint32_t)run.first, (uint32_t)run.end);
    }
}

static bool make_footprint(sr_arena *arena, sr_cutout *cutout)
{
    if (!sr_mask_alloc(arena, cutout->visible.width, cutout->visible.height, &cutout->footprint)) {
        return false;
    }
    for (uint32_t i = 0; i < cutout->mesh.index_count; i += 3) {
        sr_point corners[3];
        for (uint32_t k = 0; k < 3; k++) {
            sr_corner corner = cutout->mesh.corners[cutout->mesh.indices[i + k]];
            corners[k] = (sr_point){corner.x, corner.y};
        }
        mark_triangle(&cutout->footprint, corners);
    }
    return true;
}

static bool keep_mesh(sr_arena *arena, const sartor_sprite *sprite, sr_tight_mesh *out)
{
    *out = (sr_tight_mesh){
        SR_NEW(arena, sr_corner, sprite->vertex_count),
        sr_arena_copy(arena, sprite->indices, sprite->index_count, sizeof(uint32_t)),
        sprite->vertex_count, sprite->index_count};
    for (uint32_t i = 0; out->corners && i < sprite->vertex_count; i++) {
        out->corners[i] = (sr_corner){(int32_t)sprite->vertices[i].x - sprite->trim.x,
                                      (int32_t)sprite->vertices[i].y - sprite->trim.y};
    }
    return out->corners && out->indices;
}

static sartor_status shape_tight(sr_cutout *cutout, const sartor_pack_opts *opts,
                                 sartor_error *error)
{
    sr_entry *entry = cutout->entry;
    if (!make_visible_mask(&entry->arena, entry, &cutout->visible)) {
        return SR_FAIL_MEMORY(error);
    }
    if (!entry->fixed) {
        sr_mesher_opts mesher = {opts->detail, opts->max_vertices, opts->effort};
        SR_TRY(sr_mesh_mask(&entry->arena, &cutout->visible, &mesher, &cutout->mesh, error));
    } else if (!keep_mesh(&entry->arena, &entry->sprite, &cutout->mesh)) {
        return SR_FAIL_MEMORY(error);
    }
    return make_footprint(&entry->arena, cutout) ? SARTOR_OK : SR_FAIL_MEMORY(error);
}

static uint64_t count_visible(const sartor_image *image)
{
    uint64_t total = 0;
    for (uint32_t y = 0; y < image->height; y++) {
        const sartor_color *row = sr_image_row(image, y);
        uint32_t count = 0;
        for (uint32_t x = 0; x < image->width; x++) {
            count += row[x].a != 0;
        }
        total += count;
    }
    return total;
}

sartor_status sr_cutout_shape(sr_cutout *cutout, const sartor_pack_opts *opts, sr_piece *piece,
                              sartor_error *error)
{
    const sartor_sprite *sprite = &cutout->entry->sprite;
    cutout->visible_area = count_visible(&cutout->entry->pixels);
    cutout->extrude = sprite->tight ? 0 : opts->extrude;
    int32_t rim = (int32_t)cutout->extrude;
    *piece = (sr_piece){.width = (uint32_t)(sprite->trim.width + 2 * rim),
                        .height = (uint32_t)(sprite->trim.height + 2 * rim),
                        .may_rotate = opts->rotate && !sr_sprite_is_sliced(sprite),
                        .fixed = cutout->entry->fixed};
    if (piece->fixed) {
        piece->spot =
            (sr_spot){sprite->page, sprite->page_x - rim, sprite->page_y - rim, sprite->rotated};
    }
    if (sprite->tight && cutout->visible_area > 0) {
        SR_TRY(shape_tight(cutout, opts, error));
        piece->footprint = &cutout->footprint;
        piece->visible = &cutout->visible;
    }
    return SARTOR_OK;
}

sartor_status sr_cutout_place(sr_arena *arena, const sr_cutout *cutout, sr_spot spot,
                              sartor_sprite *sprite, sartor_error *error)
{
    sprite->page = spot.page;
    sprite->page_x = spot.x + (int32_t)cutout->extrude;
    sprite->page_y = spot.y + (int32_t)cutout->extrude;
    sprite->rotated = spot.rotated;
    if (!sprite->tight) {
        return SARTOR_OK;
    }
    const sr_tight_mesh *mesh = &cutout->mesh;
    sartor_sprite_vertex *vertices = SR_NEW(arena, sartor_sprite_vertex, mesh->corner_count);
    sprite->indices = sr_arena_copy(arena, mesh->indices, mesh->index_count, sizeof(uint32_t));
    if (!vertices || !sprite->indices) {
        return SR_FAIL_MEMORY(error);
    }
    for (uint32_t i = 0; i < mesh->corner_count; i++) {
        vertices[i] = sr_sprite_vertex_at(sprite, sprite->trim.x + mesh->corners[i].x,
                                          sprite->trim.y + mesh->corners[i].y);
    }
    sprite->vertices = vertices;
    sprite->vertex_count = mesh->corner_count;
    sprite->index_count = mesh->index_count;
    return SARTOR_OK;
}

static void extrude_edges(const sartor_image *page, sartor_box box, uint32_t rim)
{
    uint32_t left = (uint32_t)box.x, right = left + (uint32_t)box.width - 1;
    uint32_t top = (uint32_t)box.y, bottom = top + (uint32_t)box.height - 1;
    for (uint32_t y = top; y <= bottom; y++) {
        sartor_color *row = sr_image_row(page, y);
        for (uint32_t i = 1; i <= rim; i++) {
            row[left - i] = row[left];
            row[right + i] = row[right];
        }
    }
    size_t size = ((size_t)box.width + 2 * (size_t)rim) * sizeof(sartor_color);
    for (uint32_t i = 1; i <= rim; i++) {
        memcpy(sr_image_row(page, top - i) + left - rim, sr_image_row(page, top) + left - rim,
               size);
        memcpy(sr_image_row(page, bottom + i) + left - rim, sr_image_row(page, bottom) + left - rim,
               size);
    }
}

void sr_cutout_draw(const sr_cutout *cutout, const sartor_sprite *sprite, const sartor_image *page)
{
    const sartor_image *pixels = &cutout->entry->pixels;
    sartor_box box = cutout->entry->box;
    ptrdiff_t step = sprite->rotated ? (ptrdiff_t)(page->stride / sizeof(sartor_color)) : 1;
    for (uint32_t y = 0; y < pixels->height; y++) {
        /* Turned, a pixel's bottom left corner becomes its top left. */
        sartor_sprite_vertex start =
            sr_sprite_vertex_at(sprite, box.x, box.y + (int32_t)y + sprite->rotated);
        sartor_color *to = sr_image_row(page, (uint32_t)start.v) + (uint32_t)start.u;
        const sartor_color *from = sr_image_row(pixels, y);
        for (ptrdiff_t x = 0; x < box.width; x++) {
            if (from[x].a != 0) {
                to[x * step] = from[x];
            }
        }
    }
    if (cutout->extrude > 0) {
        extrude_edges(page, sr_sprite_page_box(sprite), cutout->extrude);
    }
}
