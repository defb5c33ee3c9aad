#include "core/image/image.h"
#include "core/model/intake.h"

#include <float.h>
#include <math.h>

sartor_status sr_intake_image(sr_intake *intake, sartor_model_image *image,
                              const sartor_model_image *original)
{
    SR_TRY(sr_intake_text(intake, &image->name));
    if (original != image) {
        *image =
            (sartor_model_image){image->name, original->bytes, original->size, original->pixels};
        return SARTOR_OK;
    }
    if (!image->bytes || image->size == 0) {
        image->bytes = NULL;
        image->size = 0;
    }
    SR_TRY(sr_intake_keep(intake, &image->bytes, image->size, 1));
    sartor_image given = image->pixels;
    if (!given.pixels) {
        image->pixels = (sartor_image){0};
        return SARTOR_OK;
    }
    SR_TRY(sr_image_check(&given, intake->error));
    return intake->copies ? sr_image_clone(intake->arena, &given, &image->pixels, intake->error)
                          : SARTOR_OK;
}

static bool is_filter(sartor_texture_filter filter, bool with_mipmaps)
{
    return filter == SARTOR_TEXTURE_FILTER_ANY || filter == SARTOR_TEXTURE_FILTER_NEAREST ||
           filter == SARTOR_TEXTURE_FILTER_LINEAR ||
           (with_mipmaps && filter >= SARTOR_TEXTURE_FILTER_NEAREST_MIPMAP_NEAREST &&
            filter <= SARTOR_TEXTURE_FILTER_LINEAR_MIPMAP_LINEAR);
}

static sartor_status take_texture(sr_intake *intake, sartor_texture *texture)
{
    const sartor_model *model = intake->model;
    SR_TRY(sr_intake_link(intake, "image", texture->image, model->image_count));
    if (texture->image == SARTOR_NONE ||
        (!model->images[texture->image].bytes && !model->images[texture->image].pixels.pixels)) {
        *texture = sartor_texture_default();
        return SARTOR_OK;
    }
    SR_TRY(sr_intake_index(intake, "UV set", texture->uv_set, SARTOR_MAX_VERTEX_SETS));
    SR_TRY(sr_intake_index(intake, "wrap", texture->wrap_u, SARTOR_WRAP_MIRROR + 1));
    SR_TRY(sr_intake_index(intake, "wrap", texture->wrap_v, SARTOR_WRAP_MIRROR + 1));
    if (!is_filter(texture->mag_filter, false)) {
        texture->mag_filter = SARTOR_TEXTURE_FILTER_ANY;
    }
    if (!is_filter(texture->min_filter, true)) {
        texture->min_filter = SARTOR_TEXTURE_FILTER_ANY;
    }
    if (!isfinite(texture->offset.x + texture->offset.y + texture->scale.x + texture->scale.y +
                  texture->rotation)) {
        return SR_REFUSE(intake, "a texture's transform is NaN or infinite");
    }
    return SARTOR_OK;
}

static sartor_status take_factors(sr_intake *intake, sartor_material *material)
{
    const struct {
        float *value;
        float low, high;
    } factors[] = {
        {&material->base_color.x, 0, 1},       {&material->base_color.y, 0, 1},
        {&material->base_color.z, 0, 1},       {&material->base_color.w, 0, 1},
        {&material->emissive.x, 0, 1},         {&material->emissive.y, 0, 1},
        {&material->emissive.z, 0, 1},         {&material->metallic, 0, 1},
        {&material->roughness, 0, 1},          {&material->occlusion_strength, 0, 1},
        {&material->alpha_cutoff, 0, FLT_MAX}, {&material->normal_scale, -FLT_MAX, FLT_MAX},
    };
    bool clamped = false;
    for (size_t i = 0; i < SR_COUNT_OF(factors); i++) {
        float given = *factors[i].value;
        if (!isfinite(given)) {
            return SR_REFUSE(intake, "a factor is NaN or infinite");
        }
        *factors[i].value = SR_CLAMP(given, factors[i].low, factors[i].high);
        clamped |= *factors[i].value != given;
    }
    if (clamped) {
        sr_intake_repaired(intake, SR_REPAIR_FACTORS);
    }
    return SARTOR_OK;
}

sartor_status sr_intake_material(sr_intake *intake, sartor_material *material)
{
    SR_TRY(take_factors(intake, material));
    SR_TRY(sr_intake_index(intake, "alpha mode", material->alpha_mode, SARTOR_ALPHA_BLEND + 1));
    for (size_t i = 0; i < SARTOR_MAP_COUNT; i++) {
        SR_TRY(take_texture(intake, &material->maps[i]));
    }
    sartor_texture *textures;
    SR_TRY(sr_intake_edit(intake, &material->extension_textures, material->extension_texture_count,
                          sizeof *textures, &textures));
    for (uint32_t i = 0; i < material->extension_texture_count; i++) {
        SR_TRY(take_texture(intake, &textures[i]));
    }
    return sr_intake_labels(intake, &material->name, &material->extras);
}
