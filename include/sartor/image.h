/* Images in memory: 8-bit RGBA with straight alpha, the top row first. */
#ifndef SARTOR_IMAGE_H
#define SARTOR_IMAGE_H

#include <sartor/base.h>

SARTOR_BEGIN_DECLS

typedef struct sartor_color {
    uint8_t r, g, b, a;
} sartor_color;

/* A rectangle of whole pixels. */
typedef struct sartor_box {
    int32_t x, y, width, height;
} sartor_box;

/* A view of pixels. Point one at your own memory, or have sartor_image_create allocate it. */
typedef struct sartor_image {
    uint8_t *pixels;
    uint32_t width, height;
    size_t stride; /* Bytes from one row to the next: at least 4 * width. */
} sartor_image;

/* Every pixel starts as 0,0,0,0. */
SARTOR_API sartor_status sartor_image_create(const sartor_host *host, uint32_t width,
                                             uint32_t height, sartor_image *out,
                                             sartor_error *error);

/* For images that Sartor allocated, with the host that did so. Leaves `*image` zeroed. */
SARTOR_API void sartor_image_destroy(const sartor_host *host, sartor_image *image);

SARTOR_END_DECLS

#endif
