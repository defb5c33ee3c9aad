#include "core/image/image.h"
#include "core/outfit/bake/chart.h"

#include <math.h>
#include <string.h>

/* A whole number to take from the coordinates of a triangle that spans `low` to `high`, which
 * brings it near the image and changes nothing that it shows. */
static double fold(double low, double high, sartor_wrap wrap)
{
    if (wrap == SARTOR_WRAP_CLAMP) {
        return low > 2 ? floor(low) - 2 : SR_MIN(ceil(high) + 1, 0);
    }
    double period = wrap == SARTOR_WRAP_MIRROR ? 2 : 1;
    return floor((low + high) / 2 / period) * period;
}

static void place_facet(sr_facet *facet, const sartor_texture *texture, sr_point size)
{
    sr_point uvs[3];
    sr_texture_corners(texture, facet->primitive, facet->triangle, uvs);
    sr_extent extent = sr_extent_of(uvs);
    double u = fold(extent.low.x, extent.high.x, texture->wrap_u);
    double v = fold(extent.low.y, extent.high.y, texture->wrap_v);
    for (size_t i = 0; i < 3; i++) {
        facet->corners[i] =
            (sartor_vec2){(float)((uvs[i].x - u) * size.x), (float)((uvs[i].y - v) * size.y)};
    }
}

static bool texels_match(const sartor_image *image, const sr_layer *layer, sartor_box box,
                         sartor_color color)
{
    uint32_t wanted, bits = sr_layer_bits(layer);
    memcpy(&wanted, &color, sizeof wanted);
    for (int32_t y = box.y; y < box.y + box.height; y++) {
        const sartor_color *row =
            sr_image_row(image, sr_wrap_texel(y, image->height, layer->texture.wrap_v));
        for (int32_t x = box.x; x < box.x + box.width; x++) {
            uint32_t texel;
            memcpy(&texel, &row[sr_wrap_texel(x, image->width, layer->texture.wrap_u)],
                   sizeof texel);
            if ((texel ^ wanted) & bits) {
                return false;
            }
        }
    }
    return true;
}

/* The texels that filtering reads under some cells of one row. `step` is a cell in texels. */
static sartor_box texels_under(int32_t first, int32_t end, int32_t y, sr_point step)
{
    int32_t left = (int32_t)floor(first * step.x - 0.5), top = (int32_t)floor(y * step.y - 0.5);
    return (sartor_box){left, top, (int32_t)ceil(end * step.x + 0.5) - left,
                        (int32_t)ceil((y + 1) * step.y + 0.5) - top};
}

/* Notes it if a textured map has one value all over the region. `size` is the chart's of a tile. */
static void try_flat(const sr_baker *baker, sr_region *region, sartor_map map, sr_point size)
{
    const sr_layer *layer = &baker->recipes.items[region->recipe].layers[map];
    const sartor_image *image = &baker->source->images[layer->texture.image].pixels;
    const sr_mask *cells = &region->cells;
    sr_point step = {baker->cell * image->width / size.x, baker->cell * image->height / size.y};
    sartor_color color = {0};
    for (uint32_t y = 0; y < cells->height; y++) {
        uint32_t first = sr_mask_find(cells, y, 0, true);
        for (bool is_first = y == 0; first < cells->width; is_first = false) {
            uint32_t end = sr_mask_find(cells, y, first, false);
            sartor_box box =
                texels_under(region->box.x + (int32_t)first, region->box.x + (int32_t)end,
                             region->box.y + (int32_t)y, step);
            if (is_first) {
                uint32_t row = sr_wrap_texel(box.y, image->height, layer->texture.wrap_v);
                color = sr_image_row(
                    image, row)[sr_wrap_texel(box.x, image->width, layer->texture.wrap_u)];
            }
            if (!texels_match(image, layer, box, color)) {
                return;
            }
            first = sr_mask_find(cells, y, end, true);
        }
    }
    region->density[map] = 0;
    region->values[map] = sr_layer_value(layer, sr_color_decode(color, sr_map_encoding(map)));
}

static void find_flat_maps(const sr_baker *baker, sr_region *region, sr_point size)
{
    region->is_swatch = true;
    for (sartor_map map = 0; map < SARTOR_MAP_COUNT; map++) {
        if (region->density[map] > 0) {
            try_flat(baker, region, map, size);
        }
        region->is_swatch &= region->density[map] == 0;
    }
    if (region->is_swatch) {
        region->box.width = region->box.height = 1;
        region->cells = (sr_mask){region->cells.words, 1, 1, 1};
        region->cells.words[0] = 1;
    }
}

sartor_status sr_chart_aligned(sr_baker *baker, uint32_t index)
{
    const sr_recipe *recipe = &baker->recipes.items[index];
    sr_point size = sr_recipe_tile(baker, recipe);
    sr_chart chart = {index, recipe->facets.items, recipe->facets.count, {0}};
    const sartor_texture *texture = NULL;
    for (size_t map = 0; map < SARTOR_MAP_COUNT; map++) {
        if (sr_layer_is_textured(&recipe->layers[map])) {
            texture = &recipe->layers[map].texture;
            const sartor_image *image = &baker->source->images[texture->image].pixels;
            chart.density[map] = (float)SR_MAX(image->width / size.x, image->height / size.y);
        }
    }
    for (size_t i = 0; texture && i < chart.count; i++) {
        place_facet(&baker->facets.items[chart.facets[i]], texture, size);
    }
    size_t first = baker->regions.count;
    SR_TRY(sr_chart_cut(baker, &chart));
    for (size_t i = first; i < baker->regions.count; i++) {
        find_flat_maps(baker, &baker->regions.items[i], size);
    }
    return SARTOR_OK;
}
