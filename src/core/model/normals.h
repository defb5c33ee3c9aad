/* Normals for triangles that come without them. */
#ifndef SR_MODEL_NORMALS_H
#define SR_MODEL_NORMALS_H

#include <sartor/model.h>

/* For each vertex of `primitive`, placed at `positions`, the mean of its faces' normals by area.
 * Zero where it has no face with an area. */
void sr_smooth_normals(const sartor_primitive *primitive, const sartor_vec3 *positions,
                       sartor_vec3 *out);

#endif
