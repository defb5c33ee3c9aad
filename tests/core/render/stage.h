/* A few squares before a camera, for tests of what is drawn. */
#ifndef TESTS_RENDER_STAGE_H
#define TESTS_RENDER_STAGE_H

#include "support/test.h"

#include <sartor/render.h>

enum { STAGE_SIDE = 32, STAGE_SQUARES = 4 };

/* The camera looks from +z without perspective, and shows x and y from -1 to 1. */
typedef struct stage {
    uint32_t count, image_count;
    sartor_vec3 corners[STAGE_SQUARES][4]; /* Counter-clockwise from the bottom left. */
    sartor_primitive squares[STAGE_SQUARES];
    sartor_material materials[STAGE_SQUARES];
    sartor_model_image images[STAGE_SQUARES];
    sartor_node node;
    sartor_render_opts opts;
    sartor_framing used;
    sartor_error error;
    sartor_color pixels[STAGE_SIDE][STAGE_SIDE];
} stage;

void stage_init(stage *self);

/* An unlit square that faces the camera, `reach` from its middle to each side, showing the whole of
 * a texture. Returns its own material. */
sartor_material *stage_square(stage *self, float reach, float z, sartor_vec4 color);

/* Borrows the texels. */
sartor_texture stage_texture(stage *self, sartor_color *texels, uint32_t width, uint32_t height);

sartor_status stage_render(const sartor_host *host, void *self);

/* Renders, and returns one pixel. */
sartor_color stage_pixel(stage *self, int x, int y);

#define assert_color(actual, ...)                                                                  \
    do {                                                                                           \
        sartor_color got = (actual), wanted = {__VA_ARGS__};                                       \
        assert_memory_equal(&got, &wanted, sizeof got);                                            \
    } while (0)

#endif
