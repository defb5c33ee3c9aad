#include "core/outfit/extract.h"

#include "core/base/error.h"

/* Returns how many nodes stay. */
static uint32_t number_bones(const sr_bones *bones, uint32_t *places)
{
    const sartor_model *model = bones->model;
    for (uint32_t i = model->node_count; i-- > 0;) {
        uint32_t node = model->node_order[i], parent = model->nodes[node].parent;
        if (bones->nodes[node].is_bone || places[node] != SARTOR_NONE) {
            places[node] = 0;
            if (parent != SARTOR_NONE) {
                places[parent] = 0;
            }
        }
    }
    uint32_t count = 0;
    for (uint32_t node = 0; node < model->node_count; node++) {
        if (places[node] != SARTOR_NONE) {
            places[node] = count++;
        }
    }
    return count;
}

static sartor_skin *renumber_skins(sr_arena *arena, const sartor_model *model,
                                   const uint32_t *places)
{
    sartor_skin *skins = sr_arena_copy(arena, model->skins, model->skin_count, sizeof *skins);
    for (uint32_t i = 0; skins && i < model->skin_count; i++) {
        uint32_t *joints = SR_NEW(arena, uint32_t, skins[i].joint_count);
        if (!joints) {
            return NULL;
        }
        for (uint32_t j = 0; j < skins[i].joint_count; j++) {
            joints[j] = places[skins[i].joints[j]];
        }
        skins[i].joints = joints;
    }
    return skins;
}

sartor_node sr_bare_node(const sartor_node *node, uint32_t parent)
{
    sartor_node bare = *node;
    bare.parent = parent;
    bare.mesh = bare.skin = SARTOR_NONE;
    bare.morph_weights = NULL;
    bare.outside_scene = false;
    return bare;
}

sartor_status sr_extract_bones(sr_arena *arena, const sr_bones *bones, sartor_model *out,
                               uint32_t **places, sartor_error *error)
{
    const sartor_model *model = bones->model;
    uint32_t *map = *places = sr_new_index_map(arena, model->node_count);
    if (!map) {
        return SR_FAIL_MEMORY(error);
    }
    uint32_t count = number_bones(bones, map);
    sartor_node *nodes = SR_NEW(arena, sartor_node, count);
    const sartor_skin *skins = renumber_skins(arena, model, map);
    if (!nodes || !skins) {
        return SR_FAIL_MEMORY(error);
    }
    for (uint32_t node = 0; node < model->node_count; node++) {
        uint32_t parent = model->nodes[node].parent;
        if (map[node] != SARTOR_NONE) {
            nodes[map[node]] =
                sr_bare_node(&model->nodes[node], parent == SARTOR_NONE ? parent : map[parent]);
        }
    }
    *out = (sartor_model){.struct_size = sizeof *out,
                          .node_count = count,
                          .nodes = nodes,
                          .skin_count = model->skin_count,
                          .skins = skins,
                          .name = model->name,
                          .copyright = model->copyright,
                          .extras = model->extras,
                          .scene_extras = model->scene_extras,
                          .asset_extras = model->asset_extras};
    return SARTOR_OK;
}

/* Returns how many channels stay. `out` may be NULL. */
static uint32_t renumber_channels(const sartor_animation *animation, const uint32_t *moved,
                                  const uint32_t *morphed, sartor_channel *out)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < animation->channel_count; i++) {
        const sartor_channel *channel = &animation->channels[i];
        const uint32_t *map = channel->property == SARTOR_PROPERTY_WEIGHTS ? morphed : moved;
        if (!map || map[channel->node] == SARTOR_NONE) {
            continue;
        }
        if (out) {
            out[count] = *channel;
            out[count].node = map[channel->node];
        }
        count++;
    }
    return count;
}

sartor_status sr_extract_clips(sr_arena *arena, const sartor_model *model, const uint32_t *moved,
                               const uint32_t *morphed, sr_clips *out, sartor_error *error)
{
    *out = (sr_clips){.items = SR_NEW(arena, sartor_animation, model->animation_count),
                      .keys = SR_NEW(arena, const char *, model->animation_count)};
    if (!out->items || !out->keys) {
        return SR_FAIL_MEMORY(error);
    }
    for (uint32_t i = 0; i < model->animation_count; i++) {
        sartor_animation clip = model->animations[i];
        uint32_t count = renumber_channels(&clip, moved, morphed, NULL);
        if (count == 0) {
            continue;
        }
        sartor_channel *channels = SR_NEW(arena, sartor_channel, count);
        const char *key = sr_is_named(clip.name) ? clip.name : sr_arena_format(arena, "#%u", i);
        if (!channels || !key) {
            return SR_FAIL_MEMORY(error);
        }
        clip.channel_count = renumber_channels(&clip, moved, morphed, channels);
        clip.channels = channels;
        out->items[out->count] = clip;
        out->keys[out->count++] = key;
    }
    return SARTOR_OK;
}
