/* Vectors and matrices. 3D follows glTF: right-handed, y up, metres, counter-clockwise fronts. */
#ifndef SARTOR_GEOMETRY_H
#define SARTOR_GEOMETRY_H

#include <sartor/base.h>

SARTOR_BEGIN_DECLS

typedef struct sartor_vec2 {
    float x, y;
} sartor_vec2;

typedef struct sartor_vec3 {
    float x, y, z;
} sartor_vec3;

/* Also a quaternion, with w as its real part. */
typedef struct sartor_vec4 {
    float x, y, z, w;
} sartor_vec4;

/* Column-major: m[12], m[13] and m[14] are the translation. */
typedef struct sartor_mat4 {
    float m[16];
} sartor_mat4;

/* Scales, then rotates, then translates. */
typedef struct sartor_transform {
    sartor_vec3 translation;
    sartor_vec4 rotation;
    sartor_vec3 scale;
} sartor_transform;

/* For an engine that keeps matrices. Returns false if the matrix has shear, which is lost. */
SARTOR_API bool sartor_mat4_decompose(const sartor_mat4 *matrix, sartor_transform *out);

SARTOR_END_DECLS

#endif
