/* Painting the pages: the regions, and then the space between them. */
#include "core/base/host.h"
#include "core/image/alpha.h"
#include "core/image/image.h"
#include "core/outfit/bake/shade.h"

enum {
    BAND_CELLS = 8,        /* Rows of cells in one task. */
    LONGEST_STRETCH = 512, /* In texels. */
    COARSEST_STEP = 4,
    SMALL_PAGE = 128 /* In texels a side: not worth making coarser. */
};

typedef struct band {
    uint32_t region, first, end; /* Rows of its cells. */
} band;

typedef struct painter {
    sr_baker *baker;
    SR_ARRAY(band) bands;
    sr_mipmaps *mipmaps;
    sartor_image owners; /* A pixel for each cell of the page: see find_owners. */

    /* Of the page in hand. */
    sr_page_kind kind;
    uint32_t step, side; /* Chart texels along one of its texels; its texels along a cell. */
    sr_shader *shaders[SARTOR_MAP_COUNT];
} painter;

/* Where a region's texel goes on a page that has `side` texels along a cell. */
static sartor_color *texel_on_page(const sartor_image *page, const sr_region *region, uint32_t side,
                                   uint32_t x, uint32_t y)
{
    uint32_t left = (uint32_t)region->spot.x * side, top = (uint32_t)region->spot.y * side;
    return region->spot.rotated
               ? &sr_image_row(page, top + x)[left + region->cells.height * side - 1 - y]
               : &sr_image_row(page, top + y)[left + x];
}

static void shade(const painter *self, sartor_map map, const sr_stretch *stretch, sartor_color *out)
{
    sr_shade_stretch(self->baker, &self->shaders[map][stretch->region->recipe], map, stretch, out);
}

static void shade_page(const painter *self, const sr_stretch *stretch, sartor_color *out)
{
    static const sartor_map MAPS[] = {SARTOR_MAP_BASE_COLOR, SARTOR_MAP_NORMAL,
                                      SARTOR_MAP_METALLIC_ROUGHNESS, SARTOR_MAP_EMISSIVE};
    shade(self, MAPS[self->kind], stretch, out);
    if (self->kind == SR_PAGE_ORM) {
        sartor_color occlusion[LONGEST_STRETCH];
        shade(self, SARTOR_MAP_OCCLUSION, stretch, occlusion);
        for (uint32_t i = 0; i < stretch->count; i++) {
            out[i].r = occlusion[i].r;
        }
    }
}

/* Texels [first, end) of row y of the region's box. */
static void paint_run(const painter *self, const sr_region *region, const uint32_t *facets,
                      uint32_t y, uint32_t first, uint32_t end)
{
    const sartor_image *page = &self->baker->pages[self->kind];
    int32_t side = (int32_t)self->side;
    for (uint32_t x = first; x < end; x += LONGEST_STRETCH) {
        sr_stretch stretch = {
            .region = region,
            .x = region->box.x * side + (int32_t)x,
            .y = region->box.y * side + (int32_t)y,
            .count = SR_MIN(end - x, LONGEST_STRETCH),
            .step = self->step,
            .facets = facets ? &facets[(size_t)y * region->cells.width * self->side + x] : NULL};
        sartor_color *to = texel_on_page(page, region, self->side, x, y), turned[LONGEST_STRETCH];
        shade_page(self, &stretch, region->spot.rotated ? turned : to);
        for (size_t i = 0; region->spot.rotated && i < stretch.count; i++) {
            to[i * page->width] = turned[i];
        }
    }
}

static float density_on_page(const sr_region *region, sr_page_kind kind)
{
    float most = 0;
    for (sartor_map map = 0; map < SARTOR_MAP_COUNT; map++) {
        most = sr_page_of(map) == kind ? SR_MAX(most, region->density[map]) : most;
    }
    return most;
}

static sartor_status paint_band(const sartor_host *host, void *context, uint32_t index,
                                sartor_error *error)
{
    const painter *self = context;
    band rows = self->bands.items[index];
    const sr_region *region = &self->baker->regions.items[rows.region];
    const sr_mask *cells = &region->cells;
    uint32_t *facets = NULL, side = self->side;
    if (region->facets.count > 0 && density_on_page(region, self->kind) > 0) {
        facets = sr_nearest_facets(host, self->baker, region, self->step);
        if (!facets) {
            return SR_FAIL_MEMORY(error);
        }
    }
    for (uint32_t y = rows.first * side; y < rows.end * side; y++) {
        for (uint32_t x = sr_mask_find(cells, y / side, 0, true); x < cells->width;) {
            uint32_t end = sr_mask_find(cells, y / side, x, false);
            paint_run(self, region, facets, y, x * side, end * side);
            x = sr_mask_find(cells, y / side, end, true);
        }
    }
    sr_free(host, facets);
    return SARTOR_OK;
}

static sartor_status make_bands(painter *self)
{
    sr_baker *baker = self->baker;
    for (uint32_t i = 0; i < baker->regions.count; i++) {
        const sr_region *region = &baker->regions.items[i];
        uint32_t height = region->cells.height;
        uint32_t rows = region->facets.count > 0 ? height : BAND_CELLS;
        for (uint32_t y = 0; y < height; y += rows) {
            if (!SR_PUSH(&baker->scratch, &self->bands, (band){i, y, SR_MIN(y + rows, height)})) {
                return SR_FAIL_MEMORY(baker->error);
            }
        }
    }
    return SARTOR_OK;
}

/* The space between regions ------------------------------------------------------------------ */

/* Gives each cell of a region its own place, 12 bits to an axis, as an opaque colour. Bleeding
 * copies colours and never mixes them, so each other cell learns the place of one nearby. */
static sartor_status find_owners(painter *self)
{
    sr_baker *baker = self->baker;
    SR_TRY(sr_image_alloc(&baker->scratch, baker->size.width, baker->size.height, &self->owners,
                          baker->error));
    for (size_t i = 0; i < baker->regions.count; i++) {
        const sr_region *region = &baker->regions.items[i];
        for (uint32_t y = 0; y < region->cells.height; y++) {
            for (uint32_t x = 0; x < region->cells.width; x++) {
                if (sr_mask_get(&region->cells, (int32_t)x, (int32_t)y)) {
                    texel_on_page(&self->owners, region, 1, x, y)->a = 255;
                }
            }
        }
    }
    for (uint32_t y = 0; y < self->owners.height; y++) {
        sartor_color *row = sr_image_row(&self->owners, y);
        for (uint32_t x = 0; x < self->owners.width; x++) {
            row[x] =
                (sartor_color){(uint8_t)x, (uint8_t)y, (uint8_t)(x >> 8 | y >> 8 << 4), row[x].a};
        }
    }
    return sr_image_bleed(&baker->scratch.host, &self->owners, baker->error);
}

/* An empty cell takes the nearest texel of its owner, for the mipmaps that gutters do not cover. */
static void fill_empty_cells(void *job, uint32_t first, uint32_t end, uint32_t worker)
{
    (void)worker;
    const painter *self = job;
    const sartor_image *page = &self->baker->pages[self->kind];
    uint32_t side = self->side;
    for (uint32_t y = first; y < end; y++) {
        for (uint32_t x = 0; x < self->owners.width; x++) {
            sartor_color owner = sr_image_row(&self->owners, y)[x];
            if (owner.a > 0) {
                continue;
            }
            uint32_t left = (owner.r | (owner.b & 15U) << 8) * side;
            uint32_t top = (owner.g | (uint32_t)owner.b >> 4 << 8) * side;
            const sartor_color *row = sr_image_row(page, SR_CLAMP(y * side, top, top + side - 1));
            sartor_image cell = {(uint8_t *)&sr_image_row(page, y * side)[(size_t)x * side], side,
                                 side, page->stride};
            sr_image_fill(&cell, row[SR_CLAMP(x * side, left, left + side - 1)]);
        }
    }
}

/* Pages -------------------------------------------------------------------------------------- */

/* A page is as coarse as its finest image allows, while a cell keeps two texels a side. */
static uint32_t choose_step(const sr_baker *baker, sr_page_kind kind)
{
    float density = 0;
    for (size_t i = 0; i < baker->regions.count; i++) {
        density = SR_MAX(density, density_on_page(&baker->regions.items[i], kind));
    }
    uint32_t longest = SR_MAX(baker->size.width, baker->size.height) * baker->cell, step = 1;
    while (2 * step <= SR_MIN(COARSEST_STEP, baker->cell / 2) && longest / step > SMALL_PAGE &&
           density * 2 * (float)step <= 1.001F) {
        step *= 2;
    }
    return step;
}

static bool is_read(const sr_baker *baker, sr_page_kind kind)
{
    for (size_t i = 0; i < baker->classes.count; i++) {
        for (sartor_map map = 0; map < SARTOR_MAP_COUNT; map++) {
            if (baker->classes.items[i].reads[map] && sr_page_of(map) == kind) {
                return true;
            }
        }
    }
    return false;
}

static sartor_status paint_page(painter *self, sr_page_kind kind)
{
    sr_baker *baker = self->baker;
    self->kind = kind;
    self->step = choose_step(baker, kind);
    self->side = baker->cell / self->step;
    for (sartor_map map = 0; map < SARTOR_MAP_COUNT; map++) {
        if (sr_page_of(map) == kind) {
            SR_TRY(sr_shaders_make(baker, map, self->step, self->mipmaps, &self->shaders[map]));
        }
    }
    SR_TRY(sr_image_alloc(&baker->kept, baker->size.width * self->side,
                          baker->size.height * self->side, &baker->pages[kind], baker->error));
    SR_TRY(sr_parallel_tasks(&baker->kept.host, paint_band, self, (uint32_t)self->bands.count,
                             baker->error));
    sr_parallel_for(&baker->kept.host, fill_empty_cells, self, baker->size.height);
    return SARTOR_OK;
}

sartor_status sr_bake_paint(sr_baker *baker)
{
    if (baker->regions.count == 0) {
        return SARTOR_OK;
    }
    painter self = {.baker = baker};
    self.mipmaps = SR_NEW(&baker->scratch, sr_mipmaps, 2 * (size_t)baker->source->image_count);
    if (!self.mipmaps) {
        return SR_FAIL_MEMORY(baker->error);
    }
    SR_TRY(make_bands(&self));
    SR_TRY(find_owners(&self));
    for (sr_page_kind kind = 0; kind < SR_PAGE_COUNT; kind++) {
        SR_TRY(
            sr_progress(&baker->kept.host, (float)(kind + 1) / (SR_PAGE_COUNT + 1), baker->error));
        SR_TRY(is_read(baker, kind) ? paint_page(&self, kind) : SARTOR_OK);
    }
    return SARTOR_OK;
}
