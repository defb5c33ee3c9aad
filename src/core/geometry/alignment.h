/* The rotation that best turns some vectors onto others. After Horn, "Closed-form solution of
 * absolute orientation using unit quaternions", 1987. */
#ifndef SR_GEOMETRY_ALIGNMENT_H
#define SR_GEOMETRY_ALIGNMENT_H

#include "core/geometry/matrix.h"

/* Starts as zeros. */
typedef struct sr_alignment {
    double sums[3][3];
} sr_alignment;

/* Asks that `from` be turned towards `to`. Only their directions count. */
void sr_alignment_add(sr_alignment *self, sartor_vec3 from, sartor_vec3 to, float weight);

/* Vectors that lie along one line leave the twist about it open, and no vectors leave all open.
 * What is open is taken from `guess`, and the result is then false. They count as one line unless
 * they stray from it by `spread` radians. */
bool sr_alignment_solve(const sr_alignment *self, const sartor_mat4 *guess, float spread,
                        sartor_mat4 *out);

/* In radians, of the rotation that takes one to the other; or half a turn if only one mirrors. */
float sr_angle_between_rotations(const sartor_mat4 *a, const sartor_mat4 *b);

/* In radians. It is 0 if either is a zero vector. */
float sr_angle_between_vectors(sartor_vec3 a, sartor_vec3 b);

#endif
