/* Small models to bake: a rack of cloths, each a grid of triangles with a material of its own. */
#ifndef TESTS_BAKE_RACK_H
#define TESTS_BAKE_RACK_H

#include "core/base/memory.h"
#include "support/test.h"

#include <sartor/outfit.h>

enum {
    RACK_ROOM = 24,
    CLOTH_QUADS = 4, /* Along a side. */
    CLOTH_VERTICES = (CLOTH_QUADS + 1) * (CLOTH_QUADS + 1),
    CLOTH_TRIANGLES = 2 * CLOTH_QUADS * CLOTH_QUADS
};

/* Cloth i covers the unit square at z = i. It has two joints and a morph target. */
typedef struct cloth {
    sartor_material *material;
    sartor_primitive *primitive;
    uint32_t indices[3 * CLOTH_TRIANGLES];
    sartor_vec3 positions[CLOTH_VERTICES], normals[CLOTH_VERTICES], moves[CLOTH_VERTICES];
    sartor_vec4 tangents[CLOTH_VERTICES], colors[CLOTH_VERTICES]; /* Unused until pointed to. */
    sartor_vec2 uvs[2][CLOTH_VERTICES];
    uint16_t joints[2 * CLOTH_VERTICES];
    float weights[2 * CLOTH_VERTICES];
    uint32_t moved[CLOTH_VERTICES];
    sartor_morph morph;
} cloth;

typedef struct rack {
    sr_arena arena;
    sr_random random;
    test_host host;
    cloth cloths[RACK_ROOM];
    sartor_material materials[RACK_ROOM];
    sartor_primitive primitives[RACK_ROOM];
    sartor_model_image images[SARTOR_MAP_COUNT * RACK_ROOM];
    uint32_t cloth_count, image_count;

    sartor_model *source, *baked;
    float scale;
} rack;

/* For cmocka. */
int rack_begin(void **state);
int rack_end(void **state);
#define RACK_TEST(test) cmocka_unit_test_setup_teardown(test, rack_begin, rack_end)

/* Both UV sets run from 0 to 1. */
cloth *rack_add_cloth(rack *self);
void cloth_span_uvs(cloth *self, uint32_t set, sartor_vec2 low, sartor_vec2 high);

/* Each returns a texture of a new image. Noise shows a slip of one texel; waves are smooth and
 * repeat without a seam, so they bear resampling; bumps are waves as a normal map. */
sartor_texture rack_noise(rack *self, uint32_t width, uint32_t height);
sartor_texture rack_waves(rack *self, uint32_t width, uint32_t height);
sartor_texture rack_bumps(rack *self, uint32_t width, uint32_t height);
sartor_texture rack_plain(rack *self, uint32_t side, sartor_color color);

void rack_build(rack *self);
/* Builds and bakes. A `max_size` of 0 is the default. */
void rack_bake(rack *self, uint32_t max_size);

uint32_t rack_draw_calls(const rack *self);
/* Of the first baked material; NULL if it has no such map. */
const sartor_image *rack_page(const rack *self, sartor_map map);

#endif
