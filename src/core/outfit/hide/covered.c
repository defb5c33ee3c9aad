/* What is covered: at rest, with each bone bent each way, and at both ends of each morph. */
#include "core/base/host.h"
#include "core/geometry/matrix.h"
#include "core/model/model.h"
#include "core/outfit/hide/scene.h"

/* The sine and cosine of half a bend of 60 degrees. */
#define BEND_SINE 0.5F
#define BEND_COSINE 0.8660254F

#define EVERYWHERE ((sr_bounds){{-INFINITY, -INFINITY, -INFINITY}, {INFINITY, INFINITY, INFINITY}})

enum { BEND_COUNT = 6 };

typedef struct search {
    sr_hider *hider;
    sartor_pose *pose;
    sartor_surface *rest;
    sr_hide_scene scene;
    float *turns; /* For each node: 1 or -1 for a bone, which bends against its parent; or 0. */
    uint32_t trial, most_trials;
} search;

/* Around all that is not where it rests, as far as cloth reaches. */
static sr_bounds find_changes(const search *self, const sartor_surface *posed)
{
    sr_bounds bounds = sr_bounds_empty();
    sr_triangles before = sr_surface_triangles(self->rest), after = sr_surface_triangles(posed);
    for (uint32_t i = 0; i < before.count; i++) {
        sartor_vec3 corners[6];
        sr_triangle_corners(&before, i, corners);
        sr_triangle_corners(&after, i, corners + 3);
        bool moved = false;
        for (size_t j = 0; j < 3; j++) {
            sartor_vec3 move = sr_subtract(corners[j], corners[j + 3]);
            moved |= sr_dot(move, move) > 0;
        }
        for (size_t j = 0; moved && j < SR_COUNT_OF(corners); j++) {
            bounds = sr_bounds_add(bounds, corners[j]);
        }
    }
    return sr_bounds_grow(bounds, self->scene.reach);
}

/* Tries the pose as it stands, and puts it back at rest. */
static sartor_status try_pose(search *self)
{
    const sartor_host *host = &self->hider->scratch.host;
    sartor_error *error = self->hider->error;
    sartor_surface *surface;
    SR_TRY(sr_progress(host, (float)++self->trial / (float)self->most_trials, error));
    sartor_pose_update(self->pose);
    SR_TRY(sartor_surface_create(host, self->pose, &surface, error));
    sartor_status status =
        sr_hide_probe(&self->scene, surface, find_changes(self, surface), self->trial);
    sartor_surface_destroy(surface);
    sartor_pose_animate(self->pose, SARTOR_NONE, 0);
    return status;
}

/* A chain zigzags, since one that curled up would hide itself. */
static bool find_turns(search *self)
{
    const sartor_model *model = self->hider->model;
    self->turns = SR_NEW(&self->hider->scratch, float, model->node_count);
    for (uint32_t i = 0; self->turns && i < model->skins->joint_count; i++) {
        self->turns[self->hider->owner->joint_bones[i]] = 1;
    }
    for (uint32_t i = 0; self->turns && i < model->node_count; i++) {
        uint32_t node = model->node_order[i], parent = model->nodes[node].parent;
        if (parent != SARTOR_NONE && self->turns[parent] > 0) {
            self->turns[node] = -self->turns[node];
        }
    }
    return self->turns != NULL;
}

static sartor_status try_bends(search *self)
{
    static const sartor_vec3 axes[BEND_COUNT] = {{1, 0, 0},  {0, 1, 0},  {0, 0, 1},
                                                 {-1, 0, 0}, {0, -1, 0}, {0, 0, -1}};
    if (!find_turns(self)) {
        return SR_FAIL_MEMORY(self->hider->error);
    }
    for (size_t i = 0; i < BEND_COUNT; i++) {
        for (uint32_t node = 0; node < self->hider->model->node_count; node++) {
            sartor_vec3 axis = sr_scale(axes[i], self->turns[node] * BEND_SINE);
            sartor_vec4 *rotation = &self->pose->locals[node].rotation;
            if (self->turns[node] != 0) {
                *rotation =
                    sr_quat_multiply(*rotation, (sartor_vec4){axis.x, axis.y, axis.z, BEND_COSINE});
            }
        }
        SR_TRY(try_pose(self));
    }
    return SARTOR_OK;
}

static sartor_status try_morphs(search *self, uint32_t node)
{
    for (uint32_t i = 0; i < sr_node_morph_count(self->hider->model, node); i++) {
        for (int end = 0; end <= 1; end++) {
            float *weight = &self->pose->morph_weights[node][i];
            if (*weight != (float)end) {
                *weight = (float)end;
                SR_TRY(try_pose(self));
            }
        }
    }
    return SARTOR_OK;
}

static sartor_status run(search *self)
{
    sr_hider *hider = self->hider;
    uint32_t node = hider->owner->outfit.node;
    SR_TRY(sartor_pose_create(&hider->scratch.host, hider->model, &self->pose, hider->error));
    SR_TRY(sartor_surface_create(&hider->scratch.host, self->pose, &self->rest, hider->error));
    SR_TRY(sr_hide_scene_make(hider, self->rest, &self->scene));
    if (self->scene.probes.count == 0) {
        return SARTOR_OK;
    }
    self->most_trials = 1 + BEND_COUNT + 2 * sr_node_morph_count(hider->model, node);
    SR_TRY(sr_hide_probe(&self->scene, self->rest, EVERYWHERE, 0));
    SR_TRY(try_bends(self));
    SR_TRY(try_morphs(self, node));
    return sr_hide_choose(&self->scene, self->rest);
}

sartor_status sr_hide_covered(sr_hider *hider)
{
    search self = {.hider = hider};
    sartor_status status = run(&self);
    sartor_surface_destroy(self.rest);
    sartor_pose_destroy(self.pose);
    return status;
}
