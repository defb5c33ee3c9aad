#include "core/image/image.h"
#include "core/outfit/bake/chart.h"

#include <math.h>

/* In cells. It is as far as filtering reaches in the mipmap whose texels are cells. */
#define GUTTER 0.5

typedef struct cutter {
    sr_baker *baker;
    const sr_chart *chart;
    sartor_box box;
    sr_mask touched;
    uint32_t *labels; /* For each cell: its region plus 1, or 0. */
    SR_ARRAY(uint32_t) patch;
} cutter;

sartor_box sr_chart_box(const sr_baker *baker, const sr_chart *chart, double unit)
{
    sr_extent extent = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
    for (size_t i = 0; i < chart->count; i++) {
        const sartor_vec2 *corners = baker->facets.items[chart->facets[i]].corners;
        for (size_t k = 0; k < 3; k++) {
            extent = sr_extent_add(extent, (sr_point){corners[k].x, corners[k].y});
        }
    }
    int32_t x = (int32_t)floor(extent.low.x / unit) - 1,
            y = (int32_t)floor(extent.low.y / unit) - 1;
    return (sartor_box){x, y, (int32_t)floor(extent.high.x / unit) + 2 - x,
                        (int32_t)floor(extent.high.y / unit) + 2 - y};
}

static void corners_in_box(const cutter *self, uint32_t facet, sr_point out[3])
{
    sr_facet_corners(&self->baker->facets.items[facet], self->baker->cell,
                     (sr_point){self->box.x, self->box.y}, out);
}

static void mark_facet(const cutter *self, uint32_t facet)
{
    sr_point corners[3];
    corners_in_box(self, facet, corners);
    sr_raster raster = sr_raster_begin(corners, SR_RASTER_TOUCH, GUTTER,
                                       (sartor_box){0, 0, self->box.width, self->box.height});
    for (int32_t y = raster.top; y < raster.bottom; y++) {
        sr_run run = sr_raster_row(&raster, y);
        if (run.first < run.end) {
            sr_mask_set_run(&self->touched, (uint32_t)y, (uint32_t)run.first, (uint32_t)run.end);
        }
    }
}

static bool reach(cutter *self, int32_t x, int32_t y, uint32_t label)
{
    uint32_t cell = (uint32_t)(y * self->box.width + x);
    if (!sr_mask_get(&self->touched, x, y) || self->labels[cell] != 0) {
        return true;
    }
    self->labels[cell] = label;
    return SR_PUSH(&self->baker->attempt, &self->patch, cell);
}

/* Labels the cells that are joined to (x, y), lists them in `patch`, and gives their box. */
static bool flood(cutter *self, int32_t x, int32_t y, uint32_t label, sartor_box *box)
{
    *box = (sartor_box){x, y, 1, 1};
    self->patch.count = 0;
    bool done = reach(self, x, y, label);
    for (size_t i = 0; done && i < self->patch.count; i++) {
        x = (int32_t)self->patch.items[i] % self->box.width;
        y = (int32_t)self->patch.items[i] / self->box.width;
        *box = sr_box_union(*box, (sartor_box){x, y, 1, 1});
        done = reach(self, x - 1, y, label) && reach(self, x + 1, y, label) &&
               reach(self, x, y - 1, label) && reach(self, x, y + 1, label);
    }
    return done;
}

static bool add_region(cutter *self, int32_t x, int32_t y)
{
    sr_baker *baker = self->baker;
    const sr_recipe *recipe = &baker->recipes.items[self->chart->recipe];
    sr_region region = {.recipe = self->chart->recipe};
    sartor_box box;
    if (!flood(self, x, y, (uint32_t)baker->regions.count + 1, &box) ||
        !sr_mask_alloc(&baker->attempt, (uint32_t)box.width, (uint32_t)box.height, &region.cells)) {
        return false;
    }
    for (size_t i = 0; i < self->patch.count; i++) {
        int32_t cell = (int32_t)self->patch.items[i];
        sr_mask_set(&region.cells, (uint32_t)(cell % self->box.width - box.x),
                    (uint32_t)(cell / self->box.width - box.y));
    }
    region.box = (sartor_box){self->box.x + box.x, self->box.y + box.y, box.width, box.height};
    for (size_t map = 0; map < SARTOR_MAP_COUNT; map++) {
        region.density[map] = self->chart->density[map];
        region.values[map] = recipe->layers[map].bias;
    }
    return SR_PUSH(&baker->attempt, &baker->regions, region);
}

static bool assign_facet(cutter *self, uint32_t index)
{
    sr_baker *baker = self->baker;
    sr_point corners[3];
    corners_in_box(self, index, corners);
    int32_t x = (int32_t)corners[0].x, y = (int32_t)corners[0].y;
    const uint32_t *label = &self->labels[y * self->box.width + x];
    if (*label == 0 && !add_region(self, x, y)) {
        return false;
    }
    baker->facets.items[index].region = *label - 1;
    return baker->recipes.items[self->chart->recipe].aligned ||
           SR_PUSH(&baker->attempt, &baker->regions.items[*label - 1].facets, index);
}

sartor_status sr_chart_cut(sr_baker *baker, const sr_chart *chart)
{
    cutter self = {.baker = baker, .chart = chart, .box = sr_chart_box(baker, chart, baker->cell)};
    uint32_t width = (uint32_t)self.box.width, height = (uint32_t)self.box.height;
    self.labels = SR_NEW(&baker->attempt, uint32_t, (size_t)width * height);
    if (!self.labels || !sr_mask_alloc(&baker->attempt, width, height, &self.touched)) {
        return SR_FAIL_MEMORY(baker->error);
    }
    for (size_t i = 0; i < chart->count; i++) {
        mark_facet(&self, chart->facets[i]);
    }
    for (size_t i = 0; i < chart->count; i++) {
        if (!assign_facet(&self, chart->facets[i])) {
            return SR_FAIL_MEMORY(baker->error);
        }
    }
    sr_arena_free(&baker->attempt, self.labels);
    sr_arena_free(&baker->attempt, self.touched.words);
    sr_arena_free(&baker->attempt, self.patch.items);
    return SARTOR_OK;
}
