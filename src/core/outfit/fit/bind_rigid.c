/* Binding a whole mesh to one bone: its carrier, or an attachment's mount. */
#include "core/geometry/bounds.h"
#include "core/geometry/matrix.h"
#include "core/outfit/fit/bind.h"

/* About how far the mesh lies from the origin once `placement` has moved it. */
static float measure_extent(const sr_binder *self, const sartor_mat4 *placement)
{
    float most = 0;
    for (uint32_t i = 0; i < self->mesh->primitive_count; i++) {
        const sartor_primitive *primitive = &self->primitives[i];
        for (uint32_t vertex = 0; vertex < primitive->vertex_count; vertex++) {
            sartor_vec3 point = sr_mat4_point(placement, primitive->positions[vertex]);
            most = SR_MAX(most, sr_dot(point, point));
        }
    }
    return sqrtf(most);
}

static sartor_vec3 find_middle(const sr_binder *self)
{
    sr_bounds bounds = sr_bounds_empty();
    for (uint32_t i = 0; i < self->mesh->primitive_count; i++) {
        const sartor_primitive *primitive = &self->primitives[i];
        for (uint32_t vertex = 0; vertex < primitive->vertex_count; vertex++) {
            bounds = sr_bounds_add(bounds, primitive->positions[vertex]);
        }
    }
    return sr_lerp(bounds.low, bounds.high, 0.5F);
}

/* With a `joint` of 0, they get no influences. */
static sartor_status weigh_rigidly(const sr_binder *self, uint16_t joint)
{
    sr_arena *arena = &self->fitting->part->arena;
    for (uint32_t i = 0; i < self->mesh->primitive_count; i++) {
        sartor_primitive *primitive = &self->primitives[i];
        primitive->influence_count = joint > 0 ? SR_INFLUENCE_GROUP : 0;
        size_t total = (size_t)primitive->vertex_count * primitive->influence_count;
        uint16_t *joints = SR_NEW(arena, uint16_t, total);
        float *weights = SR_NEW(arena, float, total);
        if (!joints || !weights) {
            return SR_FAIL_MEMORY(self->fitting->error);
        }
        for (size_t at = 0; at < total; at += SR_INFLUENCE_GROUP) {
            joints[at] = joint;
            weights[at] = 1;
        }
        primitive->joints = joint > 0 ? joints : NULL;
        primitive->weights = joint > 0 ? weights : NULL;
    }
    return SARTOR_OK;
}

/* Moves the mesh to `placement` in a bone's space, and from there into the bone's usual bind pose,
 * so that it needs no joint of its own. A bone of no size has no such pose to offer. */
static sartor_status fix_to_bone(const sr_binder *self, uint32_t bone,
                                 const sartor_mat4 *usual_bind, const sartor_mat4 *placement,
                                 bool mirrored)
{
    sartor_mat4 bind = *usual_bind, from_bone;
    if (!sr_invert_soundly(&bind, &from_bone) ||
        !(sr_mat4_greatest_shift(&bind) <= SR_MAX_DISTORTION * measure_extent(self, placement))) {
        bind = from_bone = SR_MAT4_IDENTITY;
    }
    sartor_mat4 matrix = sr_mat4_multiply(&from_bone, placement);
    /* glTF turns a mirrored node's triangles round, but not a skinned mesh's. */
    bool flip = mirrored != sr_fitting_bone_mirrored(self->fitting, bone);
    uint16_t joint;
    SR_TRY(sr_binder_move(self, &matrix, false, flip));
    SR_TRY(sr_bind_joint(self->fitting, bone, &bind, &joint));
    return weigh_rigidly(self, joint);
}

sartor_status sr_bind_rigid(const sr_binder *self, uint32_t node)
{
    sr_fitting *fitting = self->fitting;
    const sr_lineage *lineage = &fitting->lineages[node];
    uint32_t bone;
    SR_TRY(sr_fitting_bone(fitting, lineage->carrier, &bone));
    sartor_mat4 placement = lineage->placement, to_bone, bind = SR_MAT4_IDENTITY;
    bool mirrored = lineage->mirrored;
    sartor_vec3 middle = sr_mat4_point(&placement, find_middle(self));
    if (sr_fitting_rehang(fitting, lineage->carrier, middle, &bone, &to_bone)) {
        placement = sr_mat4_multiply(&to_bone, &placement);
        mirrored = mirrored != (sr_mat4_determinant(&to_bone) < 0);
    }
    if (bone < fitting->part->skeleton->model->node_count) {
        bind = fitting->part->skeleton->bones.nodes[bone].bind;
    } else if (bone != SARTOR_NONE) {
        bind = fitting->own.nodes[lineage->carrier].bind;
    }
    return fix_to_bone(self, bone, &bind, &placement, mirrored);
}

/* Attachments -------------------------------------------------------------------------------- */

static sartor_status freeze_at_rest(const sr_binder *self)
{
    sr_fitting *fitting = self->fitting;
    sartor_mat4 *matrices = SR_NEW(&fitting->scratch, sartor_mat4, self->skin->joint_count);
    if (!matrices) {
        return SR_FAIL_MEMORY(fitting->error);
    }
    for (uint32_t i = 0; i < self->skin->joint_count; i++) {
        matrices[i] = sr_mat4_multiply(&fitting->own.nodes[self->skin->joints[i]].world,
                                       &self->skin->inverse_binds[i]);
    }
    SR_TRY(sr_binder_move(self, matrices, true, false));
    sr_arena_free(&fitting->scratch, matrices);
    return SARTOR_OK;
}

/* The pose that the mount is a joint in already, so that the attachment adds none. */
static sartor_mat4 usual_mount_bind(const sartor_part *part)
{
    if (!part->bearer) {
        return part->skeleton->bones.nodes[part->mount].bind;
    }
    for (size_t i = 0; i < part->bearer->bindings.count; i++) {
        if (part->bearer->bindings.items[i].bone == part->mount) {
            return part->bearer->bindings.items[i].inverse_bind;
        }
    }
    return SR_MAT4_IDENTITY;
}

sartor_status sr_bind_attached(const sr_binder *self, uint32_t node)
{
    const sartor_part *part = self->fitting->part;
    sartor_mat4 world = self->fitting->own.nodes[node].world;
    bool mirrored = self->fitting->own.nodes[node].mirrored;
    if (self->skin) {
        SR_TRY(freeze_at_rest(self));
        world = SR_MAT4_IDENTITY;
        mirrored = false;
    }
    if (part->keep_apart) {
        SR_TRY(sr_binder_move(self, &world, false, mirrored));
        return weigh_rigidly(self, 0);
    }
    sartor_mat4 offset = sr_mat4_from_transform(&part->offset);
    sartor_mat4 placement = sr_mat4_multiply(&offset, &world);
    sartor_mat4 bind = usual_mount_bind(part);
    return fix_to_bone(self, part->mount, &bind, &placement,
                       mirrored != sr_transform_mirrors(&part->offset));
}
