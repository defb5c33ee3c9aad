#include "core/paint/samples.h"

#include "core/geometry/triangle.h"

typedef struct sampling {
    sr_gatherer *gatherer;
    const sr_sample_site *site;
    const sr_face *face;
    uint32_t face_tag;
} sampling;

static size_t blocks_for(size_t samples)
{
    return (samples + SR_SAMPLE_LANES - 1) / SR_SAMPLE_LANES;
}

static void put_point(sr_gatherer *gatherer, uint32_t tag, sartor_vec3 point)
{
    sr_point_block *block = &gatherer->points.items[gatherer->point_count / SR_SAMPLE_LANES];
    size_t lane = gatherer->point_count++ % SR_SAMPLE_LANES;
    sr_set_lane(&block->points, lane, point);
    block->tags[lane] = tag;
}

static void put_shard(sr_gatherer *gatherer, uint32_t tag, sartor_vec3 a, sartor_vec3 b,
                      sartor_vec3 c)
{
    sr_shard_block *block = &gatherer->shards.items[gatherer->shard_count / SR_SAMPLE_LANES];
    size_t lane = gatherer->shard_count++ % SR_SAMPLE_LANES;
    sr_set_lane(&block->corners[0], lane, a);
    sr_set_lane(&block->corners[1], lane, b);
    sr_set_lane(&block->corners[2], lane, c);
    block->tags[lane] = tag;
}

/* Gives a texel the part of the face that lies in a window. */
static bool add_part(const sampling *self, int32_t texel, sr_window window)
{
    sr_gatherer *gatherer = self->gatherer;
    sr_face_part part;
    sr_face_clip(self->face, &window, &part);
    if (!SR_RESERVE(gatherer->arena, &gatherer->shards,
                    blocks_for(gatherer->shard_count + part.count))) {
        return false;
    }
    for (uint32_t i = 2; i < part.count; i++) {
        put_shard(gatherer, self->face_tag | (uint32_t)texel, part.points[0], part.points[i - 1],
                  part.points[i]);
    }
    return true;
}

static void add_inside(const sampling *self)
{
    sr_raster raster = sr_raster_begin(self->face->texels, SR_RASTER_CENTRE, 0, self->site->box);
    sr_face_plane plane = sr_face_plane_of(self->face);
    for (int32_t y = raster.top; y < raster.bottom; y++) {
        sr_run run = sr_raster_row(&raster, y);
        for (int32_t x = run.first; x < run.end; x++) {
            put_point(self->gatherer, self->face_tag | (uint32_t)(y * SR_TILE + x),
                      sr_face_plane_at(&plane, x, y));
        }
    }
}

static bool add_touched(const sampling *self)
{
    sr_raster raster =
        sr_raster_begin(self->face->texels, SR_RASTER_TOUCH, SR_GAP_TIE, self->site->box);
    for (int32_t y = raster.top; y < raster.bottom; y++) {
        sr_run run = sr_raster_row(&raster, y);
        for (int32_t x = run.first; x < run.end; x++) {
            sr_point centre = {x + 0.5, y + 0.5};
            if (!add_part(self, y * SR_TILE + x, sr_window_around(&centre, 1, 0.5 + SR_GAP_TIE))) {
                return false;
            }
        }
    }
    return true;
}

static bool add_bleed(const sampling *self, bool thin)
{
    const sr_gutter *gutter = self->site->gutter;
    const sr_gutter_scan *scan = &self->gatherer->scan;
    const sr_point *t = self->face->texels;
    int32_t furthest = self->site->layout->bleed * SR_GAP_STEPS;
    sr_gutter_scan_face(gutter, self->face, self->site->layout->bleed, &self->gatherer->scan);
    for (uint32_t i = 0; i < scan->count; i++) {
        int32_t texel = scan->texels[i];
        if (scan->gaps[i] >
            SR_MIN(furthest, gutter->gaps[texel] + (int32_t)(SR_GAP_TIE * SR_GAP_STEPS))) {
            continue;
        }
        float v = scan->v[i];
        float w = scan->w[i];
        if (!thin) {
            put_point(self->gatherer, self->face_tag | (uint32_t)texel,
                      sr_triangle_point(self->face->points, (sartor_vec3){1 - v - w, v, w}));
            continue;
        }
        sr_point nearest = {t[0].x + (t[1].x - t[0].x) * v + (t[2].x - t[0].x) * w,
                            t[0].y + (t[1].y - t[0].y) * v + (t[2].y - t[0].y) * w};
        if (!add_part(self, texel, sr_window_around(&nearest, 1, 0.5))) {
            return false;
        }
    }
    return true;
}

/* Under a clamp, each texel of the image's edge also shows all that lies beyond it. */
static bool add_overhang(const sampling *self, int axis, bool at_end)
{
    const sr_cell *across = &self->site->cells[1 - axis];
    const int32_t size[2] = {self->site->box.width, self->site->box.height};
    const int32_t step[2] = {1, SR_TILE};
    sr_window window;
    window.low[axis] = at_end ? size[axis] + SR_GAP_TIE : -HUGE_VAL;
    window.high[axis] = at_end ? HUGE_VAL : -SR_GAP_TIE;
    sr_window extent = sr_window_around(self->face->texels, 3, 0);
    if (extent.high[axis] <= window.low[axis] || extent.low[axis] >= window.high[axis]) {
        return true;
    }
    int32_t edge_texel = at_end ? (size[axis] - 1) * step[axis] : 0;
    int32_t last = size[1 - axis] - 1;
    for (int32_t i = 0; i <= last; i++) {
        window.low[1 - axis] = i == 0 && isinf(across->low) ? -HUGE_VAL : i;
        window.high[1 - axis] = i == last && isinf(across->high) ? HUGE_VAL : i + 1;
        if (!add_part(self, edge_texel + i * step[1 - axis], window)) {
            return false;
        }
    }
    return true;
}

bool sr_gatherer_add(sr_gatherer *gatherer, const sr_sample_site *site, const sr_face *face,
                     bool thin, uint32_t number)
{
    sampling self = {gatherer, site, face, number << SR_TAG_FACE_SHIFT};
    /* A texel is inside or in the gutter, so a face gives it at most one point. */
    if (!SR_RESERVE(gatherer->arena, &gatherer->points,
                    blocks_for(gatherer->point_count + SR_TILE_TEXELS))) {
        return false;
    }
    if (!thin) {
        add_inside(&self);
    }
    bool added = (!thin || add_touched(&self)) && add_bleed(&self, thin);
    for (int axis = 0; axis < 2; axis++) {
        added = added && (!isinf(site->cells[axis].low) || add_overhang(&self, axis, false)) &&
                (!isinf(site->cells[axis].high) || add_overhang(&self, axis, true));
    }
    return added;
}

sr_samples sr_gatherer_take(sr_gatherer *gatherer)
{
    while (gatherer->point_count % SR_SAMPLE_LANES) {
        const sr_point_block *last =
            &gatherer->points.items[gatherer->point_count / SR_SAMPLE_LANES];
        size_t lane = (gatherer->point_count - 1) % SR_SAMPLE_LANES;
        put_point(gatherer, last->tags[lane], sr_lane(&last->points, lane));
    }
    while (gatherer->shard_count % SR_SAMPLE_LANES) {
        const sr_shard_block *last =
            &gatherer->shards.items[gatherer->shard_count / SR_SAMPLE_LANES];
        size_t lane = (gatherer->shard_count - 1) % SR_SAMPLE_LANES;
        put_shard(gatherer, last->tags[lane], sr_lane(&last->corners[0], lane),
                  sr_lane(&last->corners[1], lane), sr_lane(&last->corners[2], lane));
    }
    sr_samples samples = {gatherer->points.items, gatherer->shards.items,
                          (uint32_t)blocks_for(gatherer->point_count),
                          (uint32_t)blocks_for(gatherer->shard_count)};
    gatherer->point_count = gatherer->shard_count = 0;
    return samples;
}
