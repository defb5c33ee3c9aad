#include "core/outfit/bake/shade.h"

#include "core/geometry/triangle.h"
#include "core/image/image.h"
#include "core/outfit/bake/chart.h"

#include <string.h>

/* Filtering blurs a little in itself, so a footprint is taken smaller than it is. */
#define SHARPNESS 0.75F

static const uint8_t (*make_tables(sr_arena *arena, const sr_layer *layer,
                                   sr_encoding encoding))[256]
{
    uint8_t(*tables)[256] = sr_arena_alloc_raw(arena, 4, sizeof *tables);
    for (uint32_t i = 0; tables && i < 256; i++) {
        uint8_t byte = (uint8_t)i;
        sr_linear texel = sr_color_decode((sartor_color){byte, byte, byte, byte}, encoding);
        sartor_color color = sr_layer_encode(layer, sr_layer_value(layer, texel), encoding);
        tables[0][i] = color.r;
        tables[1][i] = color.g;
        tables[2][i] = color.b;
        tables[3][i] = color.a;
    }
    return (const uint8_t(*)[256])tables;
}

static sartor_status make_shader(sr_baker *baker, const sr_recipe *recipe, sartor_map map,
                                 uint32_t step, sr_mipmaps *mipmaps, sr_shader *out)
{
    const sartor_texture *texture = &out->layer->texture;
    const sartor_image *image = &baker->source->images[texture->image].pixels;
    sr_encoding encoding = sr_map_encoding(map);
    sr_mipmaps *levels = &mipmaps[2 * (size_t)texture->image + encoding];
    if (levels->level_count == 0 && baker->scale < 1) {
        SR_TRY(sr_mipmaps_build(&baker->scratch, image, encoding, levels, baker->error));
    } else if (levels->level_count == 0) {
        *levels = (sr_mipmaps){encoding, 1, {*image}};
    }
    out->sampler = (sr_sampler){levels, (sr_wrap)texture->wrap_u, (sr_wrap)texture->wrap_v,
                                texture->mag_filter == SARTOR_TEXTURE_FILTER_NEAREST};
    sr_point tile = sr_recipe_tile(baker, recipe);
    if (recipe->aligned && !out->layer->normalize && image->width * step == tile.x &&
        image->height * step == tile.y) {
        out->tables = make_tables(&baker->scratch, out->layer, encoding);
        return out->tables ? SARTOR_OK : SR_FAIL_MEMORY(baker->error);
    }
    return SARTOR_OK;
}

sartor_status sr_shaders_make(sr_baker *baker, sartor_map map, uint32_t step, sr_mipmaps *mipmaps,
                              sr_shader **out)
{
    sr_shader *shaders = *out = SR_NEW(&baker->scratch, sr_shader, baker->recipes.count);
    if (!shaders) {
        return SR_FAIL_MEMORY(baker->error);
    }
    for (size_t i = 0; i < baker->recipes.count; i++) {
        const sr_recipe *recipe = &baker->recipes.items[i];
        shaders[i].layer = &recipe->layers[map];
        if (sr_layer_is_textured(shaders[i].layer)) {
            SR_TRY(make_shader(baker, recipe, map, step, mipmaps, &shaders[i]));
        }
    }
    return SARTOR_OK;
}

/* Islands ------------------------------------------------------------------------------------ */

static sr_nearest nearest_point(const sr_point at[3], sr_point point)
{
    sartor_vec3 corners[3];
    for (size_t i = 0; i < 3; i++) {
        corners[i] = (sartor_vec3){(float)(at[i].x - point.x), (float)(at[i].y - point.y), 0};
    }
    return sr_triangle_nearest(corners[0], corners[1], corners[2], (sartor_vec3){0, 0, 0});
}

uint32_t *sr_nearest_facets(const sartor_host *host, const sr_baker *baker, const sr_region *region,
                            uint32_t step)
{
    int32_t side = (int32_t)(baker->cell / step);
    sartor_box box = {0, 0, region->box.width * side, region->box.height * side};
    size_t count = (size_t)box.width * (size_t)box.height;
    uint32_t *facets = sr_alloc_raw(host, count, sizeof(uint32_t) + sizeof(float));
    if (!facets) {
        return NULL;
    }
    float *distances = (float *)(facets + count);
    for (size_t i = 0; i < count; i++) {
        facets[i] = region->facets.items[0];
        distances[i] = INFINITY;
    }
    for (size_t i = 0; i < region->facets.count; i++) {
        sr_point corners[3];
        sr_facet_corners(&baker->facets.items[region->facets.items[i]], step,
                         (sr_point){region->box.x * side, region->box.y * side}, corners);
        sr_raster raster = sr_raster_begin(corners, SR_RASTER_TOUCH, 1.5 * side, box);
        for (int32_t y = raster.top; y < raster.bottom; y++) {
            sr_run run = sr_raster_row(&raster, y);
            for (int32_t x = run.first; x < run.end; x++) {
                size_t at = (size_t)y * (size_t)box.width + (size_t)x;
                float distance =
                    distances[at] > 1e-6F
                        ? nearest_point(corners, (sr_point){x + 0.5, y + 0.5}).distance_squared
                        : INFINITY;
                if (distance < distances[at]) {
                    distances[at] = distance;
                    facets[at] = region->facets.items[i];
                }
            }
        }
    }
    return facets;
}

/* Just beyond its edge, a triangle's UVs carry on, as filtering reads there. Farther out they
 * stop, lest they stray onto something else. */
static sr_point uv_near_facet(const sr_facet *facet, const sartor_texture *texture, uint32_t step,
                              sr_point point)
{
    sr_point at[3], uvs[3];
    sr_facet_corners(facet, step, (sr_point){0, 0}, at);
    sr_texture_corners(texture, facet->primitive, facet->triangle, uvs);
    sr_nearest nearest = nearest_point(at, point);
    double v = nearest.v, w = nearest.w, area = sr_double_area(at);
    if (nearest.distance_squared < 2 && fabs(area) > 1) {
        v = sr_double_area((sr_point[]){at[0], point, at[2]}) / area;
        w = sr_double_area((sr_point[]){at[0], at[1], point}) / area;
    }
    return (sr_point){uvs[0].x + (uvs[1].x - uvs[0].x) * v + (uvs[2].x - uvs[0].x) * w,
                      uvs[0].y + (uvs[1].y - uvs[0].y) * v + (uvs[2].y - uvs[0].y) * w};
}

/* Stretches ---------------------------------------------------------------------------------- */

static void copy_stretch(const sr_shader *shader, const sr_stretch *stretch, sartor_color *out)
{
    const sartor_image *image = shader->sampler.mipmaps->levels;
    const sartor_texture *texture = &shader->layer->texture;
    const uint8_t(*tables)[256] = shader->tables;
    const sartor_color *row =
        sr_image_row(image, sr_wrap_texel(stretch->y, image->height, texture->wrap_v));
    uint32_t width = image->width;
    for (uint32_t i = 0, count = stretch->count; i < count; i++) {
        int32_t x = stretch->x + (int32_t)i;
        sartor_color texel =
            row[(uint32_t)x < width ? (uint32_t)x : sr_wrap_texel(x, width, texture->wrap_u)];
        out[i] = (sartor_color){tables[0][texel.r], tables[1][texel.g], tables[2][texel.b],
                                tables[3][texel.a]};
    }
}

static void sample_stretch(const sr_baker *baker, const sr_shader *shader, sartor_map map,
                           const sr_stretch *stretch, sartor_color *out)
{
    const sr_layer *layer = shader->layer;
    sr_point tile = sr_recipe_tile(baker, &baker->recipes.items[stretch->region->recipe]);
    sr_point pitch = {stretch->step / tile.x, stretch->step / tile.y};
    sr_encoding encoding = sr_map_encoding(map);
    float footprint = stretch->region->density[map] * (float)stretch->step * SHARPNESS;
    for (uint32_t i = 0; i < stretch->count; i++) {
        sr_point point = {stretch->x + 0.5 + i, stretch->y + 0.5};
        sr_point uv = stretch->facets ? uv_near_facet(&baker->facets.items[stretch->facets[i]],
                                                      &layer->texture, stretch->step, point)
                                      : (sr_point){point.x * pitch.x, point.y * pitch.y};
        sr_linear texel = sr_sample(&shader->sampler, (float)uv.x, (float)uv.y, footprint);
        out[i] = sr_layer_encode(layer, sr_layer_value(layer, texel), encoding);
    }
}

void sr_shade_stretch(const sr_baker *baker, const sr_shader *shader, sartor_map map,
                      const sr_stretch *stretch, sartor_color *out)
{
    if (stretch->region->density[map] == 0) {
        sartor_color color =
            sr_layer_encode(shader->layer, stretch->region->values[map], sr_map_encoding(map));
        for (uint32_t i = 0, count = stretch->count; i < count; i++) {
            out[i] = color;
        }
    } else if (shader->tables) {
        copy_stretch(shader, stretch, out);
    } else {
        sample_stretch(baker, shader, map, stretch, out);
    }
}
