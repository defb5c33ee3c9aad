/* Sorting materials into classes and recipes, and triangles into facets. */
#include "core/base/hash.h"
#include "core/base/name_map.h"
#include "core/image/image.h"
#include "core/model/model.h"
#include "core/outfit/bake/baker.h"
#include "core/outfit/bake/chart.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* Below this, scaling alpha down to a shared cutoff would leave it too few steps. */
#define LEAST_SHARED_CUTOFF 0.2F
/* In texels: the most that is spent on laying out the repeats under one triangle. */
#define LARGEST_FACET_AREA (4096.0 * 4096.0)

typedef struct image_survey {
    bool done;
    uint32_t varying_bits; /* Of a sartor_color. */
} image_survey;

typedef struct candidate {
    sartor_material material;
    sr_layer layers[SARTOR_MAP_COUNT];
    bool used, stays_apart;
    uint32_t draw_class;
} candidate;

typedef struct sorter {
    sr_baker *baker;
    candidate *candidates; /* Indexed as sr_baker.recipe_of. */
    uint32_t count;
    image_survey *surveys;
    sr_name_map classes, recipes;
} sorter;

static bool has_json(const char *json)
{
    return json && strcmp(json, "{}") != 0;
}

static const char *name_of(const sartor_material *material)
{
    return material->name ? material->name : "";
}

void sr_bake_keep_json(const sr_baker *baker, const char **kept, const char *json, const char *noun,
                       const char *name)
{
    if (has_json(json) && !*kept) {
        *kept = json;
    } else if (has_json(json) && strcmp(*kept, json) != 0) {
        sr_notify(&baker->kept.host, SARTOR_NOTICE_SKIPPED,
                  "the %s \"%s\" are left out, as the atlas has those of another", noun,
                  name ? name : "");
    }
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
static sartor_status make_layers(sorter *self, candidate *member, float cutoff)
{
    for (sartor_map map = 0; map < SARTOR_MAP_COUNT; map++) {
        sr_layer *layer = &member->layers[map];
        *layer = sr_layer_make(&member->material, map, cutoff);
        if (!sr_layer_is_textured(layer)) {
            continue;
        }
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

/* An atlas cannot repeat, so each repeat under a triangle takes texels of its own. */
static bool repeats_too_often(const sr_layer *layer, const sr_recipe *recipe,
                              const sartor_primitive *primitive)
{
    for (uint32_t i = 0; sr_layer_is_textured(layer) && i < primitive->triangle_count; i++) {
        sr_point corners[3];
        sr_texture_corners(&layer->texture, primitive, i, corners);
        sr_extent extent = sr_extent_of(corners);
        double across = extent.high.x - extent.low.x, down = extent.high.y - extent.low.y;
        double width = across * recipe->width, height = down * recipe->height;
        bool is_small = width <= SR_LONGEST_FACET && height <= SR_LONGEST_FACET &&
                        width * height <= LARGEST_FACET_AREA;
        if (!is_small && !(across <= 1.5 && down <= 1.5)) {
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
            keep_apart(self, member, "its extensions have textures, which cannot be baked");
            return SARTOR_OK;
        }
        SR_TRY(make_layers(self, member, material->alpha_cutoff));
    }
    if (member->stays_apart) {
        return SARTOR_OK;
    }
    sr_recipe recipe = draft_recipe(model, member);
    for (size_t map = 0; map < SARTOR_MAP_COUNT && !member->stays_apart; map++) {
        if (repeats_too_often(&recipe.layers[map], &recipe, primitive)) {
            keep_apart(self, member, "a texture repeats too often within one triangle");
        }
    }
    return SARTOR_OK;
}

/* Classes and recipes ------------------------------------------------------------------------ */

/* NULL when memory runs out. */
static const char *class_key(sorter *self, const sartor_material *material, bool blocky)
{
    const char *extensions = material->extras.extensions;
    return sr_arena_format(&self->baker->scratch, "%d%d%d%d%s", (int)material->alpha_mode,
                           material->double_sided, material->unlit, blocky,
                           has_json(extensions) ? extensions : "");
}

static sr_draw_class class_like(const sartor_material *material, bool blocky)
{
    sr_draw_class made = {.material = sartor_material_default(),
                          .blocky = blocky,
                          .least_cutoff = material->alpha_cutoff,
                          .most_cutoff = material->alpha_cutoff};
    made.material.alpha_mode = material->alpha_mode;
    made.material.double_sided = material->double_sided;
    made.material.unlit = material->unlit;
    if (has_json(material->extras.extensions)) {
        made.material.name = material->name;
        made.material.extras.extensions = material->extras.extensions;
    }
    return made;
}

static sartor_status join_class(sorter *self, candidate *member)
{
    sr_baker *baker = self->baker;
    const sartor_material *material = &member->material;
    const sartor_texture *texture = first_texture(member);
    /* A swatch looks the same through either filter, so it tries for a blocky class first. */
    bool blocky = !texture || texture->mag_filter == SARTOR_TEXTURE_FILTER_NEAREST;
    const char *key = class_key(self, material, blocky);
    if (key && !texture && sr_name_map_get(&self->classes, key) == SARTOR_NONE) {
        blocky = false;
        key = class_key(self, material, blocky);
    }
    if (!key) {
        return SR_FAIL_MEMORY(baker->error);
    }
    member->draw_class = sr_name_map_get(&self->classes, key);
    if (member->draw_class == SARTOR_NONE) {
        member->draw_class = (uint32_t)baker->classes.count;
        if (!SR_PUSH(&baker->scratch, &baker->classes, class_like(material, blocky)) ||
            !sr_name_map_put(&baker->scratch, &self->classes, key, member->draw_class)) {
            return SR_FAIL_MEMORY(baker->error);
        }
    }
    sr_draw_class *joined = &baker->classes.items[member->draw_class];
    joined->least_cutoff = SR_MIN(joined->least_cutoff, material->alpha_cutoff);
    joined->most_cutoff = SR_MAX(joined->most_cutoff, material->alpha_cutoff);
    sr_bake_keep_json(baker, &joined->material.extras.extras, material->extras.extras,
                      "extras of the material", material->name);
    if (joined->material.extras.extensions) {
        sr_notify(&baker->kept.host, SARTOR_NOTICE_NOTE,
                  "the material \"%s\" is drawn apart, as its extensions cannot be baked: %s",
                  name_of(material), material->extras.extensions);
    }
    return SARTOR_OK;
}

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
    sr_draw_class *joined = &baker->classes.items[member->draw_class];
    joined->material.alpha_cutoff = joined->least_cutoff == joined->most_cutoff
                                        ? joined->least_cutoff
                                        : SR_CLAMP(joined->least_cutoff, LEAST_SHARED_CUTOFF, 1);
    SR_TRY(make_layers(self, member, joined->material.alpha_cutoff));
    sr_recipe recipe = draft_recipe(baker->source, member);
    const char *key = sr_arena_format(&baker->scratch, "%" PRIx64, hash_recipe(&recipe));
    if (!key) {
        return SR_FAIL_MEMORY(baker->error);
    }
    *out = sr_name_map_get(&self->recipes, key);
    if (*out != SARTOR_NONE) {
        return SARTOR_OK;
    }
    *out = (uint32_t)baker->recipes.count;
    return SR_PUSH(&baker->scratch, &baker->recipes, recipe) &&
                   sr_name_map_put(&baker->scratch, &self->recipes, key, *out)
               ? SARTOR_OK
               : SR_FAIL_MEMORY(baker->error);
}

static sartor_status join_classes(sorter *self, bool textured)
{
    for (uint32_t i = 0; i < self->count; i++) {
        candidate *member = &self->candidates[i];
        if (member->used && !member->stays_apart && (first_texture(member) != NULL) == textured) {
            SR_TRY(join_class(self, member));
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
    baker->recipe_of = SR_NEW(&baker->scratch, uint32_t, self.count);
    if (!self.candidates || !self.surveys || !baker->recipe_of) {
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
