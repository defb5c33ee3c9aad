#include "core/sprite/pieces.h"

#include "core/sprite/fill.h"
#include "core/sprite/triangle.h"

#include <string.h>

typedef struct cutter {
    const sartor_sprite *sprite;
    sr_clip_polygon quad; /* The whole mesh, or no corners if it is not a quad. */
    sr_fill fill;
    sr_piece_fn *visit;
    void *context;
} cutter;

static sr_clip_corner corner_of(sartor_sprite_vertex vertex)
{
    return (sr_clip_corner){vertex.x, vertex.y, vertex.u, vertex.v};
}

/* Exact at both ends, so that spans meet without cracks. */
static double to_screen(const sr_span *span, double source)
{
    double share = (source - span->source_start) / (span->source_end - span->source_start);
    return span->screen_start * (1 - share) + span->screen_end * share;
}

static void cut_polygon(const cutter *self, sr_clip_polygon *polygon, const sr_span *column,
                        const sr_span *row)
{
    sr_point start = {column->source_start, row->source_start};
    sr_point end = {column->source_end, row->source_end};
    const sr_half_plane sides[] = {
        {start, {1, 0}}, {end, {-1, 0}}, {start, {0, 1}}, {end, {0, -1}}};
    if (!sr_clip(polygon, sides, SR_COUNT_OF(sides))) {
        return;
    }
    for (uint32_t i = 0; i < polygon->count; i++) {
        polygon->corners[i].x = to_screen(column, polygon->corners[i].x);
        polygon->corners[i].y = to_screen(row, polygon->corners[i].y);
    }
    for (uint32_t i = 0; i < self->fill.region_count; i++) {
        const sr_fill_region *region = &self->fill.regions[i];
        sr_clip_polygon piece;
        piece.count = polygon->count;
        memcpy(piece.corners, polygon->corners, polygon->count * sizeof *polygon->corners);
        if (sr_clip(&piece, region->planes, region->plane_count)) {
            self->visit(self->context, &piece);
        }
    }
}

/* Most triangles miss most cells, and this is much quicker than clipping them away. */
static bool reaches(const sr_span *span, float a, float b, float c)
{
    return SR_MAX(SR_MAX(a, b), c) > span->source_start &&
           SR_MIN(SR_MIN(a, b), c) < span->source_end;
}

static void cut_cell(const cutter *self, const sr_span *column, const sr_span *row)
{
    sr_clip_polygon polygon;
    if (self->quad.count > 0) {
        polygon = self->quad;
        cut_polygon(self, &polygon, column, row);
        return;
    }
    for (uint32_t i = 0; i < self->sprite->index_count / 3; i++) {
        sr_sprite_triangle triangle;
        const sartor_sprite_vertex *at = triangle.corners;
        if (sr_sprite_triangle_read(self->sprite, i, &triangle) &&
            reaches(column, at[0].x, at[1].x, at[2].x) && reaches(row, at[0].y, at[1].y, at[2].y)) {
            for (polygon.count = 0; polygon.count < 3; polygon.count++) {
                polygon.corners[polygon.count] = corner_of(at[polygon.count]);
            }
            cut_polygon(self, &polygon, column, row);
        }
    }
}

static bool has_length(const sr_span *span)
{
    return span->screen_start != span->screen_end;
}

void sr_sprite_for_each_piece(const sartor_sprite *sprite, const sr_placement *placement,
                              sr_piece_fn *visit, void *context)
{
    cutter self = {
        .sprite = sprite, .fill = sr_fill_make(placement), .visit = visit, .context = context};
    /* Cut as one polygon, a quad gives a slice or a tile 4 vertices and not up to 8. */
    sartor_sprite_vertex at[4];
    if (sr_sprite_quad_read(sprite, at)) {
        self.quad = (sr_clip_polygon){
            4, {corner_of(at[0]), corner_of(at[1]), corner_of(at[2]), corner_of(at[3])}};
    }
    for (uint32_t y = 0; y < sr_span_count(&placement->y); y++) {
        sr_span row = sr_span_at(&placement->y, y);
        for (uint32_t x = 0; x < sr_span_count(&placement->x) && has_length(&row); x++) {
            sr_span column = sr_span_at(&placement->x, x);
            if (has_length(&column) && !(placement->hollow && column.middle && row.middle)) {
                cut_cell(&self, &column, &row);
            }
        }
    }
}
