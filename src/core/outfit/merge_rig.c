/* The outfit's nodes and its one skin.
 *
 * A skin may list a node only once, and with one inverse bind matrix. So where parts were bound in
 * different poses, each further pose of a bone gets a stand-in: a child that sits exactly on it. */
#include "core/outfit/merge.h"

#include <string.h>

#define GRAFT_TOLERANCE 1e-5F

typedef struct joint_use {
    uint32_t next; /* Another joint of the same bone, or SARTOR_NONE. */
    uint32_t part; /* The last that was given this joint, or SARTOR_NONE. */
} joint_use;

typedef struct rigger {
    sr_merger *merger;
    /* Each has room for the skeleton's joints and every binding. */
    uint32_t *joints;
    sartor_mat4 *binds;
    joint_use *uses;
    uint32_t joint_count;
    uint32_t *first_joints; /* For each bone. */
    uint32_t root;          /* Above all other bones, if one had to be made. */
} rigger;

sartor_status sr_merger_add_node(sr_merger *merger, sartor_node node, uint32_t *out)
{
    *out = (uint32_t)merger->nodes.count;
    if (sr_is_named(node.name)) {
        node.name = sr_namer_take(&merger->arena, &merger->node_names, node.name);
        if (!node.name) {
            return SR_FAIL_MEMORY(merger->error);
        }
    }
    return SR_PUSH(&merger->arena, &merger->nodes, node) ? SARTOR_OK
                                                         : SR_FAIL_MEMORY(merger->error);
}

/* Grafts ------------------------------------------------------------------------------------- */

/* A cloak and its clasp that bring the same bone, in the same place, share it. `earlier` has the
 * grafts so far by parent and name. */
static sartor_status add_grafts(sr_merger *merger, sr_wearing *worn, sr_name_map *earlier)
{
    size_t first_own = merger->nodes.count;
    for (size_t i = 0; i < worn->part->grafts.count; i++) {
        sartor_node graft = worn->part->grafts.items[i];
        graft.parent = sr_worn_bone(worn, graft.parent);
        const char *key =
            sr_arena_format(&merger->scratch, "%u/%s", graft.parent, graft.name ? graft.name : "");
        if (!key) {
            return SR_FAIL_MEMORY(merger->error);
        }
        uint32_t twin = sr_is_named(graft.name) ? sr_name_map_get(earlier, key) : SARTOR_NONE;
        if (twin < first_own &&
            sr_nodes_rest_alike(&merger->nodes.items[twin], &graft, GRAFT_TOLERANCE)) {
            worn->grafts[i] = twin;
            continue;
        }
        SR_TRY(sr_merger_add_node(merger, graft, &worn->grafts[i]));
        if (!sr_name_map_put(&merger->scratch, earlier, key, worn->grafts[i])) {
            return SR_FAIL_MEMORY(merger->error);
        }
    }
    return SARTOR_OK;
}

/* Joints ------------------------------------------------------------------------------------- */

static sartor_status need_root(rigger *self)
{
    if (self->root != SARTOR_NONE) {
        return SARTOR_OK;
    }
    sartor_node root = sartor_node_default();
    root.name = "OutfitRoot";
    SR_TRY(sr_merger_add_node(self->merger, root, &self->root));
    for (uint32_t i = 0; i < self->root; i++) {
        sartor_node *node = &self->merger->nodes.items[i];
        node->parent = node->parent == SARTOR_NONE ? self->root : node->parent;
    }
    return SARTOR_OK;
}

static uint32_t add_joint(rigger *self, uint32_t node, uint32_t bone, const sartor_mat4 *bind)
{
    uint32_t joint = self->joint_count++;
    self->joints[joint] = node;
    self->merger->joint_bones[joint] = bone;
    self->binds[joint] = *bind;
    self->uses[joint] = (joint_use){self->first_joints[bone], SARTOR_NONE};
    self->first_joints[bone] = joint;
    return joint;
}

static sartor_status add_stand_in(rigger *self, uint32_t bone, uint32_t *out)
{
    sr_merger *merger = self->merger;
    const char *name = merger->nodes.items[bone].name;
    sartor_node node = sartor_node_default();
    node.parent = bone;
    node.name = sr_arena_format(&merger->arena, "%s_bind", name ? name : "bone");
    return node.name ? sr_merger_add_node(merger, node, out) : SR_FAIL_MEMORY(merger->error);
}

/* One part never gets a joint twice, as a vertex may not list a joint twice. */
static uint32_t find_joint(const rigger *self, uint32_t part, uint32_t bone,
                           const sartor_mat4 *bind)
{
    uint32_t joint = self->first_joints[bone];
    while (joint != SARTOR_NONE &&
           (self->uses[joint].part == part ||
            !sr_binds_agree(self->merger->skeleton, &self->binds[joint], bind))) {
        joint = self->uses[joint].next;
    }
    return joint;
}

static sartor_status take_joint(rigger *self, uint32_t part, const sr_binding *binding,
                                uint16_t *out)
{
    uint32_t bone = sr_worn_bone(&self->merger->worn[part], binding->bone);
    bone = bone == SARTOR_NONE ? self->root : bone;
    uint32_t first = self->first_joints[bone];
    uint32_t joint = find_joint(self, part, bone, &binding->inverse_bind);
    if (joint == SARTOR_NONE && first != SARTOR_NONE && self->uses[first].part == SARTOR_NONE) {
        joint = first; /* No part wants it in the skeleton's pose. */
        self->binds[joint] = binding->inverse_bind;
    } else if (joint == SARTOR_NONE) {
        uint32_t node = bone;
        if (first != SARTOR_NONE) {
            SR_TRY(add_stand_in(self, bone, &node));
        }
        joint = add_joint(self, node, bone, &binding->inverse_bind);
    }
    self->uses[joint].part = part;
    *out = (uint16_t)joint;
    return SARTOR_OK;
}

/* The skin starts as the skeleton's. A bone stays in the skeleton's pose if any part wants that. */
static void add_skeleton_joints(rigger *self)
{
    const sr_merger *merger = self->merger;
    const sartor_skeleton *skeleton = merger->skeleton;
    for (size_t i = 0; i < skeleton->joints.count; i++) {
        uint32_t bone = skeleton->joints.items[i];
        add_joint(self, bone, bone, &skeleton->bones.nodes[bone].bind);
    }
    for (uint32_t i = 0; i < merger->worn_count; i++) {
        const sartor_part *part = merger->worn[i].part;
        for (size_t j = 0; j < part->bindings.count; j++) {
            const sr_binding *binding = &part->bindings.items[j];
            uint32_t joint = binding->bone < skeleton->model->node_count
                                 ? find_joint(self, i, binding->bone, &binding->inverse_bind)
                                 : SARTOR_NONE;
            if (joint != SARTOR_NONE) {
                self->uses[joint].part = merger->worn_count; /* Wanted, but not yet given. */
            }
        }
    }
}

/* glTF wants a skin's joints in one tree. */
static sartor_status unite_trees(rigger *self)
{
    sr_merger *merger = self->merger;
    bool *in_tree = SR_NEW(&merger->scratch, bool, merger->nodes.count);
    if (!in_tree) {
        return SR_FAIL_MEMORY(merger->error);
    }
    for (uint32_t i = 0; i < self->joint_count; i++) {
        uint32_t node = self->joints[i];
        for (; node != SARTOR_NONE && !in_tree[node]; node = merger->nodes.items[node].parent) {
            in_tree[node] = true;
        }
        if (node == SARTOR_NONE && i > 0) {
            return need_root(self);
        }
    }
    return SARTOR_OK;
}

static sartor_status bind_parts(rigger *self)
{
    sr_merger *merger = self->merger;
    add_skeleton_joints(self);
    for (uint32_t i = 0; i < merger->worn_count; i++) {
        const sr_wearing *worn = &merger->worn[i];
        for (size_t j = 0; j < worn->part->bindings.count; j++) {
            SR_TRY(take_joint(self, i, &worn->part->bindings.items[j], &worn->joints[j + 1]));
        }
        if (self->joint_count > SARTOR_MAX_JOINTS) {
            return SR_FAIL(merger->error, SARTOR_ERROR_LIMIT,
                           "the outfit needs more than %d joints; bind its parts in one pose",
                           SARTOR_MAX_JOINTS);
        }
    }
    return unite_trees(self);
}

static sartor_status make_skin(sr_merger *merger, size_t binding_count)
{
    size_t most = merger->skeleton->joints.count + binding_count;
    rigger self = {.merger = merger,
                   .joints = sr_arena_alloc_raw(&merger->arena, most, sizeof(uint32_t)),
                   .binds = sr_arena_alloc_raw(&merger->arena, most, sizeof(sartor_mat4)),
                   .uses = SR_NEW(&merger->scratch, joint_use, most),
                   .first_joints = sr_new_index_map(&merger->scratch, merger->nodes.count + 1),
                   .root = SARTOR_NONE};
    sartor_skin *skin = SR_NEW(&merger->arena, sartor_skin, 1);
    merger->joint_bones = sr_arena_alloc_raw(&merger->arena, most, sizeof(uint32_t));
    if (!self.joints || !self.binds || !self.uses || !self.first_joints || !skin ||
        !merger->joint_bones) {
        return SR_FAIL_MEMORY(merger->error);
    }
    /* What hangs from the scene follows a root, which is the last place in `first_joints`. */
    for (uint32_t i = 0; i < merger->worn_count; i++) {
        const sartor_part *part = merger->worn[i].part;
        for (size_t j = 0; j < part->bindings.count; j++) {
            if (part->bindings.items[j].bone == SARTOR_NONE) {
                SR_TRY(need_root(&self));
            }
        }
    }
    SR_TRY(bind_parts(&self));
    if (merger->model.skin_count > 0) {
        *skin = merger->model.skins[0];
    }
    skin->joint_count = self.joint_count;
    skin->joints = self.joints;
    skin->inverse_binds = self.binds;
    merger->model.skins = skin;
    merger->model.skin_count = 1;
    return SARTOR_OK;
}

sartor_status sr_merge_rig(sr_merger *merger)
{
    const sartor_model *bones = merger->skeleton->model;
    if (!SR_RESERVE(&merger->arena, &merger->nodes, (size_t)bones->node_count + 1)) {
        return SR_FAIL_MEMORY(merger->error);
    }
    memcpy(merger->nodes.items, bones->nodes, bones->node_count * sizeof *bones->nodes);
    merger->nodes.count = bones->node_count;
    merger->node_names.reserved = &merger->skeleton->bones.by_name;
    sr_name_map grafts = {0};
    size_t binding_count = 0;
    for (uint32_t i = 0; i < merger->worn_count; i++) {
        SR_TRY(add_grafts(merger, &merger->worn[i], &grafts));
        binding_count += merger->worn[i].part->bindings.count;
    }
    return binding_count > 0 ? make_skin(merger, binding_count) : SARTOR_OK;
}
