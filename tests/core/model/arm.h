/* A description for tests to change: one triangle, on a shoulder and an elbow at x = 1. */
#ifndef TESTS_MODEL_ARM_H
#define TESTS_MODEL_ARM_H

#include "support/test.h"

#include "core/geometry/matrix.h"
#include "core/model/model.h"

enum { ARM_MESH, ARM_ELBOW, ARM_SHOULDER, ARM_NODES };

typedef struct arm {
    sartor_model model;
    sartor_node nodes[ARM_NODES]; /* The elbow comes before its parent. */
    sartor_mesh mesh;
    sartor_primitive primitive;
    sartor_material material;
    sartor_skin skin;
    sartor_animation animation;
    sartor_channel channels[2];
    sartor_morph morph; /* Lifts the last vertex by 1. */
    sartor_vec3 positions[3], normals[3], lift;
    uint32_t indices[3], skin_joints[2], lifted;
    uint16_t joints[6];
    float weights[6];
    sartor_mat4 inverse_binds[2];
    float times[2], values[24]; /* The elbow turns a quarter round z, from time 1 to 3. */
} arm;

/* The vertices are 0,0,0 on the shoulder, 2,0,0 on the elbow, and 2,1,0 on both alike. */
void arm_init(arm *self);

#define assert_vec3(actual, ...)                                                                   \
    assert_float_equal(sr_length(sr_subtract(actual, (sartor_vec3){__VA_ARGS__})), 0, 1e-5F)

#endif
