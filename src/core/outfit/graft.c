/* Taking over the bones that a part has and its skeleton lacks. */
#include "core/outfit/part.h"

static uint32_t known_bone(const sr_fitting *fitting, uint32_t node)
{
    return SR_MIN(fitting->shared[node], fitting->grafted[node]);
}

bool sr_fitting_bone_mirrored(const sr_fitting *fitting, uint32_t bone)
{
    const sr_bones *skeleton = &fitting->part->skeleton->bones;
    uint32_t first_graft = skeleton->model->node_count;
    if (bone < first_graft) {
        return skeleton->nodes[bone].mirrored;
    }
    return bone != SARTOR_NONE && fitting->graft_mirrored.items[bone - first_graft];
}

/* The node's parent, if it has one, is a bone already. */
static sartor_status graft(sr_fitting *fitting, uint32_t node)
{
    sartor_part *part = fitting->part;
    const sartor_node *source = &part->model->nodes[node];
    uint32_t parent =
        source->parent == SARTOR_NONE ? SARTOR_NONE : known_bone(fitting, source->parent);
    bool mirrored =
        sr_fitting_bone_mirrored(fitting, parent) != sr_transform_mirrors(&source->transform);
    fitting->grafted[node] = part->skeleton->model->node_count + (uint32_t)part->grafts.count;
    bool added = SR_PUSH(&part->arena, &part->grafts, sr_bare_node(source, parent)) &&
                 SR_PUSH(&fitting->scratch, &fitting->graft_mirrored, mirrored);
    return added ? SARTOR_OK : SR_FAIL_MEMORY(fitting->error);
}

sartor_status sr_fitting_bone(sr_fitting *fitting, uint32_t node, uint32_t *out)
{
    SR_ARRAY(uint32_t) chain = {0};
    for (uint32_t at = node; at != SARTOR_NONE && known_bone(fitting, at) == SARTOR_NONE;
         at = fitting->own.model->nodes[at].parent) {
        if (!SR_PUSH(&fitting->scratch, &chain, at)) {
            return SR_FAIL_MEMORY(fitting->error);
        }
    }
    while (chain.count > 0) {
        SR_TRY(graft(fitting, chain.items[--chain.count]));
    }
    *out = node == SARTOR_NONE ? SARTOR_NONE : known_bone(fitting, node);
    return SARTOR_OK;
}

sartor_status sr_fitting_graft_offshoots(sr_fitting *fitting)
{
    const sartor_model *model = fitting->own.model;
    /* Grafts that hang from no joint of the skeleton are the trunk of some other rig, whose limbs
     * are of no use. */
    bool *on_rig = SR_NEW(&fitting->scratch, bool, model->node_count);
    if (!on_rig) {
        return SR_FAIL_MEMORY(fitting->error);
    }
    for (uint32_t i = 0; i < model->node_count; i++) {
        uint32_t node = model->node_order[i], parent = model->nodes[node].parent;
        if (parent == SARTOR_NONE) {
            continue;
        }
        on_rig[node] =
            on_rig[parent] || fitting->shared[node] != SARTOR_NONE ||
            (fitting->shared[parent] != SARTOR_NONE && fitting->own.nodes[parent].is_joint);
        if (on_rig[parent] && fitting->grafted[parent] != SARTOR_NONE &&
            fitting->own.nodes[node].is_bone && known_bone(fitting, node) == SARTOR_NONE) {
            SR_TRY(graft(fitting, node));
        }
    }
    sr_arena_free(&fitting->scratch, on_rig);
    return SARTOR_OK;
}
