/* Turning materials into recipes, unless they must stay apart, and triangles into facets. */
#include "core/base/duplicates.h"
#include "core/base/hash.h"
#include "core/image/image.h"
#include "core/model/model.h"
#include "core/outfit/bake/chart.h"
#include "core/outfit/bake/classes.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* An atlas cannot repeat, so repeats take texels of their own. They may take this many, or else
 * so many times the image's own. */
#define AFFORDABLE_TEXELS (4096.0 * 4096.0)
#define AFFORDABLE_TILES 2.25

typedef struct image_survey {
    bool done;
    uint32_t varying_bits; /* Of a sartor_color. */
} image_survey;

typedef struct candidate {
    sartor_material material;
    sr_layer layers[SARTOR_MAP_COUNT];
    double covered[SARTOR_MAP_COUNT]; /* Texels under its triangles so far, with every repeat. */
    bool used, stays_apart;
    uint32_t draw_class;
} candidate;

typedef struct sorter {
    sr_baker *baker;
    candidate *candidates; /* Indexed as sr_baker.recipe_of. */
    uint32_t count;
    image_survey *surveys;
    const uint32_t *originals; /* For each image. Those that are one file share their texels. */
    sr_name_map recipes_by_key;
} sorter;

static const char *name_of(const sartor_material *material)
{
    return material->name ? material->name : "";
}

/* Layers ------------------------------------------------------------------------------------- */

static uint32_t varying_bits(const sartor_image *image)
{
    uint32_t first, varying = 0;
    memcpy(&first, image->pixels, sizeof first);
    for (uint32_t y = 0; y < image->height; y++) {
        const sartor_color *row = sr_image_row(image, y);
        for (uint32_t x = 0; x < image->width; x++) {
            uint32_t texel;
            memcpy(&texel, &row[x], sizeof texel);
            varying |= texel ^ first;
        }
    }
    return varying;
}

/* An image that is the same all over costs no texels. */
static sartor_status make_layers(sorter *self, candidate *member)
{
    for (sartor_map map = 0; map < SARTOR_MAP_COUNT; map++) {
        sr_layer *layer = &member->layers[map];
        *layer = sr_layer_make(&member->material, map);
        if (!sr_layer_is_textured(layer)) {
            continue;
        }
        layer->texture.image = self->originals[layer->texture.image];
        const sartor_model_image *image = &self->baker->source->images[layer->texture.image];
        if (!image->pixels.pixels) {
            return SR_FAIL(self->baker->error, SARTOR_ERROR_ARGUMENT,
                           "image %u of the material \"%s\" has no pixels; decode it first",
                           layer->texture.image, name_of(&member->material));
        }
        image_survey *survey = &self->surveys[layer->texture.image];
        if (!survey->done) {
            *survey = (image_survey){true, varying_bits(&image->pixels)};
        }
        if ((survey->varying_bits & sr_layer_bits(layer)) == 0) {
            sartor_color texel = *sr_image_row(&image->pixels, 0);
            sr_layer_flatten(layer, sr_color_decode(texel, sr_map_encoding(map)));
        }
    }
    return SARTOR_OK;
}

/* NULL if it has none. */
static const sartor_texture *first_texture(const candidate *member)
{
    for (size_t map = 0; map < SARTOR_MAP_COUNT; map++) {
        if (sr_layer_is_textured(&member->layers[map])) {
            return &member->layers[map].texture;
        }
    }
    return NULL;
}

static sr_recipe draft_recipe(const sartor_model *model, const candidate *member)
{
    sr_recipe recipe = {.draw_class = member->draw_class, .aligned = true};
    const sartor_texture *first = first_texture(member);
    for (size_t map = 0; map < SARTOR_MAP_COUNT; map++) {
        const sartor_texture *texture = &member->layers[map].texture;
        recipe.layers[map] = member->layers[map];
        if (first && texture->image != SARTOR_NONE) {
            recipe.width = SR_MAX(recipe.width, model->images[texture->image].pixels.width);
            recipe.height = SR_MAX(recipe.height, model->images[texture->image].pixels.height);
            recipe.aligned &=
                texture->uv_set == first->uv_set && texture->wrap_u == first->wrap_u &&
                texture->wrap_v == first->wrap_v && texture->offset.x == first->offset.x &&
                texture->offset.y == first->offset.y && texture->scale.x == first->scale.x &&
                texture->scale.y == first->scale.y && texture->rotation == first->rotation;
        }
    }
    return recipe;
}

/* What stays apart --------------------------------------------------------------------------- */

/* An aligned recipe's triangles share one chart, so only the largest of them counts. */
static bool repeats_too_often(const sartor_model *model, const sr_recipe *recipe, sartor_map map,
                              const sartor_primitive *primitive, double *covered)
{
    const sartor_texture *texture = &recipe->layers[map].texture;
    const sartor_image *image = &model->images[texture->image].pixels;
    sr_point tile = recipe->aligned ? (sr_point){recipe->width, recipe->height}
                                    : (sr_point){image->width, image->height};
    double affordable = SR_MAX(AFFORDABLE_TEXELS, AFFORDABLE_TILES * tile.x * tile.y);
    for (uint32_t i = 0; i < primitive->triangle_count; i++) {
        sr_point corners[3];
        sr_texture_corners(texture, primitive, i, corners);
        sr_extent extent = sr_extent_of(corners);
        double width = (extent.high.x - extent.low.x) * tile.x;
        double height = (extent.high.y - extent.low.y) * tile.y;
        *covered += fabs(sr_double_area(corners)) / 2 * tile.x * tile.y;
        bool fits = width <= SR_MAX(SR_LONGEST_FACET, tile.x) &&
                    height <= SR_MAX(SR_LONGEST_FACET, tile.y) && isfinite(*covered) &&
                    (recipe->aligned ? width * height : *covered) <= affordable;
        if (!fits) {
            return true;
        }
    }
    return false;
}

static void keep_apart(const sorter *self, candidate *member, const char *reason)
{
    member->stays_apart = true;
    sr_notify(&self->baker->kept.host, SARTOR_NOTICE_NOTE,
              "the material \"%s\" stays out of the atlas and is drawn apart, as %s",
              name_of(&member->material), reason);
}

static sartor_status consider(sorter *self, const sartor_primitive *primitive)
{
    const sartor_model *model = self->baker->source;
    candidate *member = &self->candidates[sr_material_slot(model, primitive)];
    if (!member->used) {
        sartor_material *material = &member->material;
        *material = sr_model_material(model, primitive->material);
        member->used = true;
        if (material->alpha_mode == SARTOR_ALPHA_MASK && material->alpha_cutoff == 0) {
            material->alpha_mode = SARTOR_ALPHA_OPAQUE;
        }
        if (material->extension_texture_count > 0) {
            const char *json = material->extras.extensions;
            keep_apart(self, member,
                       json && strstr(json, "\"SARTOR_masks\"")
                           ? "it has a painted mask, which needs its own UVs"
                           : "its extensions have textures, which cannot be baked");
            return SARTOR_OK;
        }
        SR_TRY(make_layers(self, member));
    }
    if (member->stays_apart) {
        return SARTOR_OK;
    }
    sr_recipe recipe = draft_recipe(model, member);
    for (sartor_map map = 0; map < SARTOR_MAP_COUNT && !member->stays_apart; map++) {
        if (sr_layer_is_textured(&recipe.layers[map]) &&
            repeats_too_often(model, &recipe, map, primitive, &member->covered[map])) {
            keep_apart(self, member, "a texture repeats too often to be laid out flat");
        }
    }
    return SARTOR_OK;
}

/* Recipes and facets ------------------------------------------------------------------------- */

static uint64_t hash_recipe(const sr_recipe *recipe)
{
    uint64_t hash = recipe->draw_class;
    for (size_t map = 0; map < SARTOR_MAP_COUNT; map++) {
        const sr_layer *layer = &recipe->layers[map];
        hash = sr_hash_bytes(hash, &layer->texture, sizeof layer->texture);
        hash = sr_hash_bytes(hash, &layer->scale, sizeof layer->scale);
        hash = sr_hash_bytes(hash, &layer->bias, sizeof layer->bias);
    }
    return hash;
}

/* Materials that differ in name alone get one recipe, and so share their texels. */
static sartor_status add_recipe(sorter *self, candidate *member, uint32_t *out)
{
    sr_baker *baker = self->baker;
    sr_class_adapt(baker, member->draw_class, &member->material);
    SR_TRY(make_layers(self, member));
    sr_recipe recipe = draft_recipe(baker->source, member);
    const char *key = sr_arena_format(&baker->scratch, "%" PRIx64, hash_recipe(&recipe));
    if (!key) {
        return SR_FAIL_MEMORY(baker->error);
    }
    *out = sr_name_map_get(&self->recipes_by_key, key);
    if (*out != SARTOR_NONE) {
        return SARTOR_OK;
    }
    *out = (uint32_t)baker->recipes.count;
    return SR_PUSH(&baker->scratch, &baker->recipes, recipe) &&
                   sr_name_map_put(&baker->scratch, &self->recipes_by_key, key, *out)
               ? SARTOR_OK
               : SR_FAIL_MEMORY(baker->error);
}

static sartor_status join_classes(sorter *self, bool textured)
{
    for (uint32_t i = 0; i < self->count; i++) {
        candidate *member = &self->candidates[i];
        if (!member->used || member->stays_apart) {
            continue;
        }
        const sartor_texture *texture = first_texture(member);
        if ((texture != NULL) == textured) {
            SR_TRY(sr_class_join(self->baker, &member->material, texture, &member->draw_class));
        }
    }
    return SARTOR_OK;
}

static sartor_status add_facets(sorter *self, const sartor_primitive *primitive)
{
    sr_baker *baker = self->baker;
    uint32_t recipe = baker->recipe_of[sr_material_slot(baker->source, primitive)];
    for (uint32_t i = 0; recipe != SARTOR_NONE && i < primitive->triangle_count; i++) {
        sr_facet_list *members = &baker->recipes.items[recipe].facets;
        if (!SR_PUSH(&baker->scratch, members, (uint32_t)baker->facets.count) ||
            !SR_PUSH(&baker->scratch, &baker->facets,
                     (sr_facet){.primitive = primitive, .triangle = i})) {
            return SR_FAIL_MEMORY(baker->error);
        }
    }
    return SARTOR_OK;
}

typedef sartor_status primitive_fn(sorter *self, const sartor_primitive *primitive);

static sartor_status visit_primitives(sorter *self, primitive_fn *visit)
{
    const sartor_model *model = self->baker->source;
    for (uint32_t mesh = 0; mesh < model->mesh_count; mesh++) {
        for (uint32_t i = 0; i < model->meshes[mesh].primitive_count; i++) {
            const sartor_primitive *primitive = &model->meshes[mesh].primitives[i];
            SR_TRY(primitive->triangle_count > 0 ? visit(self, primitive) : SARTOR_OK);
        }
    }
    return SARTOR_OK;
}

sartor_status sr_bake_sort(sr_baker *baker)
{
    sorter self = {.baker = baker, .count = baker->source->material_count + 1};
    self.candidates = SR_NEW(&baker->scratch, candidate, self.count);
    self.surveys = SR_NEW(&baker->scratch, image_survey, baker->source->image_count);
    self.originals =
        SR_IMAGE_ORIGINALS(&baker->scratch, baker->source->images, baker->source->image_count);
    baker->recipe_of = SR_NEW(&baker->scratch, uint32_t, self.count);
    if (!self.candidates || !self.surveys || !self.originals || !baker->recipe_of) {
        return SR_FAIL_MEMORY(baker->error);
    }
    SR_TRY(visit_primitives(&self, consider));
    SR_TRY(join_classes(&self, true));
    SR_TRY(join_classes(&self, false));
    for (uint32_t i = 0; i < self.count; i++) {
        candidate *member = &self.candidates[i];
        baker->recipe_of[i] = SARTOR_NONE;
        if (member->used && !member->stays_apart) {
            SR_TRY(add_recipe(&self, member, &baker->recipe_of[i]));
        }
    }
    return visit_primitives(&self, add_facets);
}
