/* Reading an image as a GPU reads a texture: wrapped, filtered in linear light, and mipmapped. */
#ifndef SR_IMAGE_SAMPLER_H
#define SR_IMAGE_SAMPLER_H

#include "core/base/memory.h"
#include "core/image/srgb.h"

/* The values are those of sartor_wrap, which belongs to a later module. */
typedef enum sr_wrap { SR_WRAP_REPEAT = 0, SR_WRAP_CLAMP = 1, SR_WRAP_MIRROR = 2 } sr_wrap;

enum { SR_MAX_MIP_LEVELS = 15 }; /* From SARTOR_MAX_IMAGE_SIDE down to 1. */

/* Each level is half as large as the one before, rounded down. A single level will do. */
typedef struct sr_mipmaps {
    sr_encoding encoding;
    uint32_t level_count;
    sartor_image levels[SR_MAX_MIP_LEVELS];
} sr_mipmaps;

/* The first level borrows `image`, and the arena owns the others. Uses its host's threads. */
sartor_status sr_mipmaps_build(sr_arena *arena, const sartor_image *image, sr_encoding encoding,
                               sr_mipmaps *out, sartor_error *error);

typedef struct sr_sampler {
    const sr_mipmaps *mipmaps;
    sr_wrap wrap_u, wrap_v;
    bool blocky; /* Magnified texels stay squares. */
} sr_sampler;

/* The linear colour around (u, v), which may be any numbers. `footprint` is the width of the area
 * to average, in texels of the first level; up to 1, that level alone is read. */
sr_linear sr_sample(const sr_sampler *sampler, float u, float v, float footprint);

#endif
