/* Binding a mesh by its own weights. */
#include "core/geometry/matrix.h"
#include "core/outfit/fit/bind.h"

/* Joints ------------------------------------------------------------------------------------- */

static sartor_status list_joints(sr_binder *self)
{
    sr_fitting *fitting = self->fitting;
    for (uint32_t i = 0; i < self->skin->joint_count; i++) {
        uint32_t node = self->skin->joints[i];
        sr_skin_joint joint = {
            .node = node, .bone = fitting->shared[node], .bind = self->skin->inverse_binds[i]};
        if (fitting->corrections) {
            joint.bind = sr_mat4_multiply(&fitting->corrections[node], &joint.bind);
        }
        if (!SR_PUSH(&fitting->scratch, &self->joints, joint)) {
            return SR_FAIL_MEMORY(fitting->error);
        }
    }
    return SARTOR_OK;
}

/* The list grows as it is walked, so heirs get heirs too. */
static sartor_status list_heirs(sr_binder *self)
{
    sr_fitting *fitting = self->fitting;
    for (size_t i = 0; i < self->joints.count && self->joints.count < UINT16_MAX; i++) {
        sr_skin_joint *giver = &self->joints.items[i];
        uint32_t bone = giver->bone == SARTOR_NONE ? SARTOR_NONE : fitting->heirs[giver->bone];
        if (bone == SARTOR_NONE) {
            continue;
        }
        sartor_mat4 step = sr_between_bones(fitting, giver->bone, bone);
        sr_skin_joint heir = {
            .node = SARTOR_NONE, .bone = bone, .bind = sr_mat4_multiply(&step, &giver->bind)};
        giver->heir = (uint16_t)self->joints.count;
        if (!SR_PUSH(&fitting->scratch, &self->joints, heir)) {
            return SR_FAIL_MEMORY(fitting->error);
        }
    }
    return SARTOR_OK;
}

/* The skeleton's own inverse bind matrix for the joint, or NULL. */
static const sartor_mat4 *usual_bind(const sr_binder *self, const sr_skin_joint *joint)
{
    const sr_bone *bones = self->fitting->part->skeleton->bones.nodes;
    return joint->bone != SARTOR_NONE && bones[joint->bone].is_joint ? &bones[joint->bone].bind
                                                                     : NULL;
}

static bool is_usual(const sr_binder *self, const sartor_mat4 *usual, const sartor_mat4 *bind)
{
    const sartor_skeleton *skeleton = self->fitting->part->skeleton;
    return self->fitting->corrections ? sr_binds_nearly_agree(skeleton, usual, bind)
                                      : sr_binds_agree(skeleton, usual, bind);
}

/* Exporters fold a mesh's own transform, units or quantisation into every inverse bind matrix.
 * Finds that transform, if it is all that tells the skin's bind pose from the skeleton's. */
static bool find_bind_shape(const sr_binder *self, sartor_mat4 *shape, sartor_mat4 *inverse)
{
    bool found = false;
    for (size_t i = 0; i < self->joints.count; i++) {
        const sartor_mat4 *usual = usual_bind(self, &self->joints.items[i]);
        const sartor_mat4 *own = &self->joints.items[i].bind;
        if (!usual) {
            continue;
        }
        if (!found) {
            if (is_usual(self, usual, own) || !sr_invert_soundly(usual, shape)) {
                return false;
            }
            *shape = sr_mat4_multiply(shape, own);
            found = sr_invert_soundly(shape, inverse);
        }
        sartor_mat4 bare = found ? sr_mat4_multiply(own, inverse) : *own;
        if (!found || !is_usual(self, usual, &bare)) {
            return false;
        }
    }
    return found;
}

/* So that the part shares the skeleton's joints wherever it can. */
static sartor_status take_usual_binds(sr_binder *self)
{
    sartor_mat4 shape, inverse;
    bool moves = find_bind_shape(self, &shape, &inverse);
    for (size_t i = 0; i < self->joints.count; i++) {
        sr_skin_joint *joint = &self->joints.items[i];
        const sartor_mat4 *usual = usual_bind(self, joint);
        joint->bind = moves ? sr_mat4_multiply(&joint->bind, &inverse) : joint->bind;
        joint->bind = usual && is_usual(self, usual, &joint->bind) ? *usual : joint->bind;
    }
    return moves ? sr_binder_move(self, &shape, false, false) : SARTOR_OK;
}

static sartor_status bind_skin_joint(sr_binder *self, uint32_t index)
{
    sr_skin_joint *joint = &self->joints.items[index];
    if (joint->bound > 0) {
        return SARTOR_OK;
    }
    uint32_t bone = joint->bone;
    if (joint->node == SARTOR_NONE) {
        self->fitting->reconciled.heir = bone;
    } else {
        SR_TRY(sr_fitting_bone(self->fitting, joint->node, &bone));
    }
    return sr_bind_joint(self->fitting, bone, &joint->bind, &joint->bound);
}

/* Weights ------------------------------------------------------------------------------------ */

typedef struct influence {
    uint16_t joint;
    float weight;
} influence;

/* Lists the influences that have weight, and returns how many. */
static uint32_t read_influences(const sartor_primitive *primitive, size_t vertex, influence *out)
{
    uint32_t count = 0;
    size_t first = vertex * primitive->influence_count;
    for (size_t i = first; i < first + primitive->influence_count; i++) {
        if (primitive->weights[i] > 0) {
            out[count++] = (influence){primitive->joints[i], primitive->weights[i]};
        }
    }
    return count;
}

/* Gives heirs their shares of a vertex. The list has room for the most influences. Returns how many
 * there are now. */
static uint32_t share_with_heirs(const sr_binder *self, sartor_vec3 position, influence *list,
                                 uint32_t count)
{
    const sartor_mat4 *pose = self->fitting->part->skeleton->bind_pose;
    for (uint32_t i = 0; i < count && count < SARTOR_MAX_INFLUENCES;) {
        const sr_skin_joint *joint = &self->joints.items[list[i].joint];
        float share = 0;
        if (joint->heir > 0) {
            sartor_vec3 local = sr_mat4_point(&joint->bind, position);
            share =
                sr_heir_share(self->fitting, joint->bone, sr_mat4_point(&pose[joint->bone], local));
        }
        float taken = share * list[i].weight;
        if (taken == list[i].weight) {
            list[i].joint = joint->heir;
            continue;
        }
        if (taken > 0) {
            list[i].weight -= taken;
            list[count++] = (influence){joint->heir, taken};
        }
        i++;
    }
    return count;
}

static void sort_strongest_first(influence *list, uint32_t count)
{
    for (uint32_t i = 1; i < count; i++) {
        influence item = list[i];
        uint32_t at = i;
        for (; at > 0 && list[at - 1].weight < item.weight; at--) {
            list[at] = list[at - 1];
        }
        list[at] = item;
    }
}

/* `joints` and `weights` start as zeros. Two joints of the skin may have become one. Returns how
 * many it wrote. */
static uint32_t write_influences(const sr_binder *self, const influence *list, uint32_t count,
                                 uint16_t *joints, float *weights)
{
    uint32_t written = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint16_t joint = self->joints.items[list[i].joint].bound;
        uint32_t at = 0;
        while (at < written && joints[at] != joint) {
            at++;
        }
        written += at == written;
        joints[at] = joint;
        weights[at] += list[i].weight;
    }
    return written;
}

static void normalise(float *weights, uint32_t count)
{
    double sum = 0;
    for (uint32_t i = 0; i < count; i++) {
        sum += weights[i];
    }
    for (uint32_t i = 0; i < count; i++) {
        weights[i] = (float)(weights[i] / sum);
    }
}

static uint32_t most_influences(const sartor_primitive *primitive)
{
    if (primitive->influence_count <= SR_INFLUENCE_GROUP) {
        return primitive->influence_count;
    }
    influence list[SARTOR_MAX_INFLUENCES];
    uint32_t most = 0;
    for (size_t i = 0; i < primitive->vertex_count; i++) {
        uint32_t count = read_influences(primitive, i, list);
        most = SR_MAX(most, count);
    }
    return most;
}

static sartor_status reweigh(sr_binder *self, sartor_primitive *primitive)
{
    sr_fitting *fitting = self->fitting;
    bool has_heirs = self->joints.count > self->skin->joint_count;
    uint32_t most = most_influences(primitive), limit = fitting->opts.max_influences;
    /* Heirs never take a mesh past the four influences that every engine can draw. */
    most = has_heirs ? SR_MAX(most, (uint32_t)SR_INFLUENCE_GROUP) : most;
    most = limit > 0 ? SR_MIN(most, limit) : most;
    size_t width =
        (most + SR_INFLUENCE_GROUP - 1) / SR_INFLUENCE_GROUP * (size_t)SR_INFLUENCE_GROUP;
    sr_arena *arena = &fitting->part->arena;
    uint16_t *joints = sr_arena_alloc(arena, primitive->vertex_count, width * sizeof *joints);
    float *weights = sr_arena_alloc(arena, primitive->vertex_count, width * sizeof *weights);
    if (!joints || !weights) {
        return SR_FAIL_MEMORY(fitting->error);
    }
    influence list[SARTOR_MAX_INFLUENCES];
    for (size_t vertex = 0; vertex < primitive->vertex_count; vertex++) {
        uint32_t all = read_influences(primitive, vertex, list);
        fitting->weakened_count += all > most;
        all = has_heirs ? share_with_heirs(self, primitive->positions[vertex], list, all) : all;
        uint32_t count = SR_MIN(all, most);
        if (count < all) {
            sort_strongest_first(list, all);
        }
        for (uint32_t i = 0; i < count; i++) {
            SR_TRY(bind_skin_joint(self, list[i].joint));
        }
        size_t at = vertex * width;
        count = write_influences(self, list, count, &joints[at], &weights[at]);
        if (count < all) {
            normalise(&weights[at], count);
        }
    }
    primitive->influence_count = (uint32_t)width;
    primitive->joints = joints;
    primitive->weights = weights;
    return SARTOR_OK;
}

sartor_status sr_bind_skinned(sr_binder *self)
{
    sr_fitting *fitting = self->fitting;
    SR_TRY(list_joints(self));
    SR_TRY(list_heirs(self));
    SR_TRY(take_usual_binds(self));
    for (uint32_t i = 0; i < self->mesh->primitive_count; i++) {
        SR_TRY(reweigh(self, &self->primitives[i]));
    }
    /* Engines take only joints for bones, so grafts stay joints even without weight. */
    for (uint32_t i = 0; i < self->skin->joint_count; i++) {
        if (sr_fitting_wants_graft(fitting, self->skin->joints[i])) {
            SR_TRY(bind_skin_joint(self, i));
        }
    }
    sr_arena_free(&fitting->scratch, self->joints.items);
    return SARTOR_OK;
}
