/* Reaching, copying and measuring the pixels of an image. */
#ifndef SR_IMAGE_IMAGE_H
#define SR_IMAGE_IMAGE_H

#include "core/base/memory.h"

#include <sartor/image.h>
#include <string.h>

/* Whole words vectorise where single channels do not. Every target of Sartor is little-endian, so
 * red is the lowest byte. */
static inline uint32_t sr_color_word(const sartor_color *color)
{
    uint32_t word;
    memcpy(&word, color, sizeof word);
    return word;
}

/* The greatest word of a colour with this alpha. */
static inline uint32_t sr_last_word_with_alpha(uint8_t alpha)
{
    return (uint32_t)alpha << 24 | 0xFFFFFF;
}

static inline sartor_color *sr_image_row(const sartor_image *image, uint32_t y)
{
    return (sartor_color *)(image->pixels + y * image->stride);
}

static inline sartor_box sr_image_box(const sartor_image *image)
{
    return (sartor_box){0, 0, (int32_t)image->width, (int32_t)image->height};
}

/* Shares the pixels. `box` lies inside the image. */
static inline sartor_image sr_image_view(const sartor_image *image, sartor_box box)
{
    return (sartor_image){(uint8_t *)(sr_image_row(image, (uint32_t)box.y) + box.x),
                          (uint32_t)box.width, (uint32_t)box.height, image->stride};
}

/* Width and height are 0 if the boxes share no pixel. */
sartor_box sr_box_intersect(sartor_box a, sartor_box b);
/* An empty box adds nothing. */
sartor_box sr_box_union(sartor_box a, sartor_box b);
bool sr_box_contains(sartor_box outer, sartor_box inner);

/* Refuses a size that is empty or too large. */
sartor_status sr_image_check_size(uint32_t width, uint32_t height, sartor_error *error);

/* Refuses a caller's image that is empty, too large, or has too short a stride. */
sartor_status sr_image_check(const sartor_image *image, sartor_error *error);

/* As sartor_image_create, but the arena owns the pixels. */
sartor_status sr_image_alloc(sr_arena *arena, uint32_t width, uint32_t height, sartor_image *out,
                             sartor_error *error);
sartor_status sr_image_clone(sr_arena *arena, const sartor_image *image, sartor_image *out,
                             sartor_error *error);

/* The images have the same size. */
void sr_image_copy(const sartor_image *to, const sartor_image *from);
void sr_image_fill(const sartor_image *image, sartor_color color);
bool sr_image_equal(const sartor_image *a, const sartor_image *b);
uint64_t sr_image_hash(const sartor_image *image);

/* The box of the pixels whose alpha is above `threshold`; all zero if there are none. */
sartor_box sr_image_visible_box(const sartor_image *image, uint8_t threshold);
/* The same for the pixels that are not 0,0,0,0, which includes colour under an alpha of 0. */
sartor_box sr_image_used_box(const sartor_image *image);

#endif
