#include "core/outfit/split.h"

#include "core/base/error.h"
#include "core/model/model.h"
#include "core/outfit/palette.h"

bool sr_is_split_part(const sartor_model *model, uint32_t node)
{
    uint32_t mesh = sr_shows_mesh(&model->nodes[node]) ? model->nodes[node].mesh : SARTOR_NONE;
    for (uint32_t i = 0; mesh != SARTOR_NONE && i < model->meshes[mesh].primitive_count; i++) {
        if (model->meshes[mesh].primitives[i].triangle_count > 0) {
            return true;
        }
    }
    return false;
}

/* `lasting` is the character's arena, where its images' keys are kept for the next part. */
static sartor_status take_mesh(sr_arena *arena, sr_arena *lasting, const sr_character *character,
                               const sartor_mesh *source, sartor_model *out, sartor_error *error)
{
    sartor_mesh *mesh = sr_arena_copy(arena, source, 1, sizeof *mesh);
    sartor_primitive *primitives =
        sr_arena_copy(arena, source->primitives, source->primitive_count, sizeof *primitives);
    if (!mesh || !primitives) {
        return SR_FAIL_MEMORY(error);
    }
    sr_palette palette = {0};
    for (uint32_t i = 0; i < source->primitive_count; i++) {
        if (primitives[i].material == SARTOR_NONE) {
            continue;
        }
        sr_keyed_material keyed = {.material = character->model->materials[primitives[i].material],
                                   .images = character->model->images,
                                   .image_keys = character->image_keys};
        /* Materials that differ in name alone stay apart here, so that each can be tinted. */
        keyed.key = sr_material_make_key(lasting, &keyed)
                        ? sr_arena_format(arena, "%u", primitives[i].material)
                        : NULL;
        SR_TRY(keyed.key ? sr_palette_add(arena, &palette, &keyed, &primitives[i].material, error)
                         : SR_FAIL_MEMORY(error));
    }
    sr_palette_describe(&palette, out);
    mesh->primitives = primitives;
    out->meshes = mesh;
    out->mesh_count = 1;
    return SARTOR_OK;
}

static sartor_status describe_part(sr_arena *arena, sr_arena *lasting,
                                   const sr_character *character, uint32_t index, sartor_model *out,
                                   sartor_error *error)
{
    const sartor_model *model = character->model;
    sartor_node node = model->nodes[index];
    uint32_t *places;
    SR_TRY(sr_extract_bones(arena, &character->bones, out, &places, error));
    SR_TRY(take_mesh(arena, lasting, character, &model->meshes[node.mesh], out, error));
    sartor_node *nodes = SR_NEW(arena, sartor_node, (size_t)out->node_count + 1);
    uint32_t *morphed = sr_new_index_map(arena, model->node_count);
    if (!nodes || !morphed) {
        return SR_FAIL_MEMORY(error);
    }
    for (uint32_t i = 0; i < out->node_count; i++) {
        nodes[i] = out->nodes[i];
        nodes[i].camera = nodes[i].light = NULL; /* The skeleton has them. */
    }
    out->skin_count = node.skin != SARTOR_NONE;
    out->skins += node.skin == SARTOR_NONE ? 0 : node.skin;
    node.skin = node.skin == SARTOR_NONE ? SARTOR_NONE : 0;
    node.parent = node.parent == SARTOR_NONE ? SARTOR_NONE : places[node.parent];
    node.mesh = 0;
    nodes[morphed[index] = out->node_count++] = node;
    out->nodes = nodes;
    sr_clips clips;
    SR_TRY(sr_extract_clips(arena, model, NULL, morphed, &clips, error));
    out->animations = clips.items;
    out->animation_count = clips.count;
    return SARTOR_OK;
}

sartor_status sr_split_part(sr_arena *arena, const sr_character *character, uint32_t node,
                            sartor_model **out, sartor_error *error)
{
    *out = NULL;
    sr_arena own = sr_arena_make(&arena->host);
    sartor_model description;
    sartor_status status = describe_part(&own, arena, character, node, &description, error);
    if (status == SARTOR_OK) {
        status = sr_model_adopt_trusted(&own, &description, out, error);
    }
    sr_arena_clear(&own);
    return status;
}
