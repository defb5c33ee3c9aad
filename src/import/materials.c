/* Phong materials, and the PBR ones that exporters tuck into them, as glTF's. */
#include "import/images.h"

#include <assimp/material.h>
#include <string.h>

enum { RED, GREEN, BLUE, ALPHA };

typedef struct conversion {
    import_scene *scene;
    const struct aiMaterial *source;
    bool asked[AI_TEXTURE_TYPE_MAX + 1];
    sartor_material out;
} conversion;

/* A picture, and how the material lays it on. */
typedef struct layer {
    import_picture picture;
    sartor_texture texture;
} layer;

static float number(const conversion *work, const char *key, uint32_t type, uint32_t index,
                    float fallback)
{
    float value;
    bool found =
        aiGetMaterialFloatArray(work->source, key, type, index, &value, NULL) == AI_SUCCESS;
    return found && isfinite(value) ? value : fallback;
}

static float unit_range(float value)
{
    return value > 0 ? SR_MIN(value, 1) : 0;
}

static sartor_vec3 color(const conversion *work, const char *key, uint32_t type, uint32_t index,
                         sartor_vec3 fallback)
{
    struct aiColor4D value;
    if (aiGetMaterialColor(work->source, key, type, index, &value) != AI_SUCCESS) {
        return fallback;
    }
    return (sartor_vec3){unit_range(value.r), unit_range(value.g), unit_range(value.b)};
}

static sartor_wrap wrap_of(float mode)
{
    if (mode == aiTextureMapMode_Wrap) {
        return SARTOR_WRAP_REPEAT;
    }
    return mode == aiTextureMapMode_Mirror ? SARTOR_WRAP_MIRROR : SARTOR_WRAP_CLAMP;
}

static sartor_texture placing_of(const conversion *work, enum aiTextureType type)
{
    sartor_texture texture = sartor_texture_default();
    float set = number(work, AI_MATKEY_UVWSRC(type, 0), 0);
    texture.uv_set = set > 0 && set < SARTOR_MAX_VERTEX_SETS ? (uint32_t)set : 0;
    texture.wrap_u = wrap_of(number(work, AI_MATKEY_MAPPINGMODE_U(type, 0), aiTextureMapMode_Wrap));
    texture.wrap_v = wrap_of(number(work, AI_MATKEY_MAPPINGMODE_V(type, 0), aiTextureMapMode_Wrap));
    struct aiUVTransform moved;
    if (aiGetMaterialUVTransform(work->source, AI_MATKEY_UVTRANSFORM(type, 0), &moved) ==
        AI_SUCCESS) {
        /* The file's v runs up. */
        texture.scale = (sartor_vec2){moved.mScaling.x, moved.mScaling.y};
        texture.offset =
            (sartor_vec2){moved.mTranslation.x, 1 - moved.mScaling.y - moved.mTranslation.y};
        if (moved.mRotation != 0) {
            IMPORT_SKIPPED(work->scene->report, "material \"%s\": a texture's rotation is left out",
                           work->out.name);
        }
    }
    return texture;
}

/* Of the first of two types that the material has. */
static layer find_layer(conversion *work, enum aiTextureType type, enum aiTextureType otherwise)
{
    work->asked[type] = work->asked[otherwise] = true;
    type = aiGetMaterialTextureCount(work->source, type) > 0 ? type : otherwise;
    struct aiString name;
    if (type == aiTextureType_NONE ||
        aiGetMaterialString(work->source, AI_MATKEY_TEXTURE(type, 0), &name) != AI_SUCCESS ||
        name.length == 0) {
        return (layer){0};
    }
    return (layer){import_find_picture(work->scene, name.data), placing_of(work, type)};
}

/* Whether there was a picture to set. */
static bool set_map(conversion *work, sartor_map map, layer found)
{
    if (found.picture.key) {
        work->out.maps[map] = found.texture;
        work->out.maps[map].image = import_add_picture(work->scene, found.picture);
    }
    return found.picture.key != NULL;
}

static bool is_same(layer a, layer b)
{
    return a.picture.key && b.picture.key && strcmp(a.picture.key, b.picture.key) == 0;
}

static layer with_channel(const conversion *work, layer base, uint32_t channel, layer extra,
                          uint32_t extra_channel)
{
    return (layer){
        import_with_channel(work->scene, base.picture, channel, extra.picture, extra_channel),
        base.picture.key ? base.texture : extra.texture};
}

/* Exporters disagree on whether a transparency of 1 is clear or solid. */
static float opacity_of(const conversion *work)
{
    float opacity = unit_range(number(work, AI_MATKEY_OPACITY, 1));
    if (opacity == 0) {
        sr_notify(&work->scene->report->arena.host, SARTOR_NOTICE_REPAIRED,
                  "material \"%s\" would be invisible, and is made opaque", work->out.name);
    }
    return opacity > 0 ? opacity : 1;
}

static void take_base_color(conversion *work)
{
    layer base = find_layer(work, aiTextureType_BASE_COLOR, aiTextureType_DIFFUSE);
    layer opacity = find_layer(work, aiTextureType_OPACITY, aiTextureType_NONE);
    /* In these formats a texture takes the place of the colour. */
    sartor_vec3 tint = {1, 1, 1};
    if (!base.picture.key) {
        tint = color(work, AI_MATKEY_BASE_COLOR, color(work, AI_MATKEY_COLOR_DIFFUSE, tint));
    }
    float alpha = opacity.picture.key ? 1 : opacity_of(work);
    bool blends = alpha < 1;
    if (opacity.picture.key) {
        bool has_alpha = import_mean_color(work->scene, opacity.picture).w < 1;
        blends = has_alpha;
        if (!is_same(base, opacity)) {
            base = with_channel(work, base, ALPHA, opacity, has_alpha ? ALPHA : GREEN);
            blends = true;
        }
    }
    set_map(work, SARTOR_MAP_BASE_COLOR, base);
    work->out.base_color = (sartor_vec4){tint.x, tint.y, tint.z, alpha};
    work->out.alpha_mode = blends ? SARTOR_ALPHA_BLEND : SARTOR_ALPHA_OPAQUE;
}

/* Blender writes metal as an FBX's reflectivity, and roughness as its shininess. */
static void take_finish(conversion *work)
{
    bool disguised = work->scene->from_blender && work->scene->format == IMPORT_FBX;
    float shininess = fmaxf(number(work, AI_MATKEY_SHININESS, 0), 0);
    float roughness = number(work, AI_MATKEY_ROUGHNESS_FACTOR, sqrtf(sqrtf(2 / (shininess + 2))));
    float metallic = number(work, AI_MATKEY_METALLIC_FACTOR,
                            disguised ? number(work, AI_MATKEY_REFLECTIVITY, 0) : 0);
    layer rough = find_layer(work, aiTextureType_DIFFUSE_ROUGHNESS,
                             disguised ? aiTextureType_SHININESS : aiTextureType_NONE);
    layer metal = find_layer(work, aiTextureType_METALNESS, aiTextureType_NONE);
    work->out.roughness = rough.picture.key ? 1 : unit_range(roughness);
    work->out.metallic = metal.picture.key ? 1 : unit_range(metallic);
    if (metal.picture.key && !is_same(rough, metal)) {
        rough = with_channel(work, rough, BLUE, metal, BLUE);
    } else if (rough.picture.key && !metal.picture.key && work->out.metallic > 0) {
        /* Its blue would otherwise weaken the metal. */
        rough = with_channel(work, (layer){0}, GREEN, rough, GREEN);
    }
    set_map(work, SARTOR_MAP_METALLIC_ROUGHNESS, rough);
}

/* A bump map may hold normals, which are mostly blue, or heights, which are grey. */
static void take_normals(conversion *work)
{
    if (set_map(work, SARTOR_MAP_NORMAL,
                find_layer(work, aiTextureType_NORMALS, aiTextureType_NORMAL_CAMERA))) {
        return;
    }
    layer bump = find_layer(work, aiTextureType_HEIGHT, aiTextureType_NONE);
    if (bump.picture.key) {
        sartor_vec4 mean = import_mean_color(work->scene, bump.picture);
        bool holds_normals = mean.z > mean.x + 0.2F && mean.z > mean.y + 0.2F;
        work->asked[aiTextureType_HEIGHT] = holds_normals && set_map(work, SARTOR_MAP_NORMAL, bump);
    }
}

static void take_glow(conversion *work)
{
    bool is_mapped =
        set_map(work, SARTOR_MAP_EMISSIVE,
                find_layer(work, aiTextureType_EMISSION_COLOR, aiTextureType_EMISSIVE));
    work->out.emissive = is_mapped ? (sartor_vec3){1, 1, 1}
                                   : color(work, AI_MATKEY_COLOR_EMISSIVE, (sartor_vec3){0, 0, 0});
}

static void warn_of_other_textures(const conversion *work)
{
    for (enum aiTextureType type = aiTextureType_DIFFUSE; type <= AI_TEXTURE_TYPE_MAX; type++) {
        uint32_t count = aiGetMaterialTextureCount(work->source, type);
        /* Assimp repeats an FBX's textures under the unknown type. */
        if (type != aiTextureType_UNKNOWN && count > (work->asked[type] ? 1 : 0)) {
            IMPORT_SKIPPED(work->scene->report,
                           "material \"%s\": glTF has no place for %s %s texture", work->out.name,
                           work->asked[type] ? "a second" : "its", aiTextureTypeToString(type));
        }
    }
}

uint32_t import_material(import_scene *scene, uint32_t source_index)
{
    if (source_index >= scene->source->mNumMaterials) {
        return SARTOR_NONE;
    }
    if (scene->material_of[source_index] == 0) {
        conversion work = {.scene = scene,
                           .source = scene->source->mMaterials[source_index],
                           .out = sartor_material_default()};
        struct aiString name = {0};
        aiGetMaterialString(work.source, AI_MATKEY_NAME, &name);
        work.out.name =
            import_held(scene->report, sr_arena_string(&scene->report->arena, name.data));
        /* FBX and OBJ do not say, and modelling programs show both sides. */
        work.out.double_sided = number(&work, AI_MATKEY_TWOSIDED, 1) != 0;
        take_base_color(&work);
        take_finish(&work);
        take_normals(&work);
        take_glow(&work);
        set_map(&work, SARTOR_MAP_OCCLUSION,
                find_layer(&work, aiTextureType_AMBIENT_OCCLUSION, aiTextureType_NONE));
        warn_of_other_textures(&work);
        IMPORT_PUSH(scene->report, &scene->materials, work.out);
        scene->material_of[source_index] = (uint32_t)scene->materials.count;
    }
    return scene->material_of[source_index] - 1;
}
