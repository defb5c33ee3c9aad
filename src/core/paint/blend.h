/* One ball on the samples of one tile: raises the coverage of texels, and blends them anew. */
#ifndef SR_PAINT_BLEND_H
#define SR_PAINT_BLEND_H

#include "core/paint/brush.h"
#include "core/paint/canvas.h"
#include "core/paint/samples.h"

typedef struct sr_blend {
    const sr_canvas *canvas;
    const sartor_brush *brush;
    const sr_ball *ball;
    uint32_t tile;
    const uint16_t *strengths; /* For each face, the coverage of a weight of 1. */
    bool changed;              /* Set if a texel changes. */
} sr_blend;

/* Both are false when memory runs out. */
bool sr_blend_samples(sr_blend *blend, const sr_samples *samples);

/* The same for one sample with a weight from 0 to 1, and a colour of its own. */
bool sr_blend_color(sr_blend *blend, uint32_t tag, float weight, sartor_color color);

/* The weight of each point's texel, up to SR_FULL_COVERAGE. A test compares the two paths. */
void sr_weigh_points(const sr_blend *blend, const sr_point_block *blocks, uint32_t count,
                     bool use_avx2, int32_t *weights);
void sr_weigh_shards(const sr_blend *blend, const sr_shard_block *blocks, uint32_t count,
                     bool use_avx2, int32_t *weights);

#endif
