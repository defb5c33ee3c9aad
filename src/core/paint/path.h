/* From the dabs that a caller gives to points on the surface: casts rays, and spaces a path. */
#ifndef SR_PAINT_PATH_H
#define SR_PAINT_PATH_H

#include "core/geometry/bvh.h"
#include "core/paint/brush.h"

/* A dab, and where it landed. */
typedef struct sr_landing {
    sartor_dab dab;
    bool on_surface;
    sartor_vec3 position, normal;
} sr_landing;

typedef sartor_status sr_landing_fn(void *context, const sr_landing *landing, sartor_error *error);

/* Set the first four members, and zero the rest, at the start of a stroke. */
typedef struct sr_path {
    const sr_bvh *bvh;
    float step; /* The distance between landings; 0 for one at each dab. */
    sr_landing_fn *paint;
    void *context;
    sr_landing last;
    float ahead; /* How far beyond `last` the next landing lies. */
} sr_path;

sartor_status sr_path_add(sr_path *path, const sartor_dab *dab, sartor_error *error);

#endif
