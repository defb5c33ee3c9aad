/* What all views of a picture share: the posed triangles, and their materials ready to sample. */
#ifndef SR_RENDER_SCENE_H
#define SR_RENDER_SCENE_H

#include "core/image/sampler.h"

#include <sartor/render.h>

typedef struct sr_finish {
    sartor_material material;
    sr_sampler samplers[SARTOR_MAP_COUNT]; /* `mipmaps` is NULL for a map that is not drawn. */
} sr_finish;

typedef struct sr_scene {
    const sartor_surface *surface;
    const sr_finish **finishes; /* For each patch. */
    uint32_t *patch_of;         /* For each triangle. */
} sr_scene;

/* Borrows the model and the surface. `unlit` makes every material so. */
sartor_status sr_scene_prepare(sr_arena *arena, const sartor_model *model,
                               const sartor_surface *surface, bool unlit, sr_scene *out,
                               sartor_error *error);

static inline const sr_finish *sr_scene_finish(const sr_scene *scene, uint32_t triangle)
{
    return scene->finishes[scene->patch_of[triangle]];
}

#endif
