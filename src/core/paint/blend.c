#include "core/paint/blend.h"

#include "core/geometry/triangle.h"
#include "core/image/image.h"

#include <string.h>

enum { BATCH_BLOCKS = 32, BATCH = BATCH_BLOCKS * SR_SAMPLE_LANES };

typedef struct falloff {
    sartor_vec3 centre;
    float per_radius, inner, per_fade;
} falloff;

static falloff falloff_of(const sr_blend *blend)
{
    float inner = (1 - blend->brush->focal_shift) / 2;
    return (falloff){blend->ball->centre, 1 / blend->ball->radius, inner,
                     inner < 1 ? 1 / (1 - inner) : 0};
}

static SR_ALWAYS_INLINE int32_t weight_at(falloff self, float distance_squared)
{
    float distance = sqrtf(distance_squared) * self.per_radius;
    float t = sr_clamp_share((distance - self.inner) * self.per_fade, 1);
    float weight = distance < 1 ? 1 - t * t * (3 - 2 * t) : 0;
    return (int32_t)(weight * SR_FULL_COVERAGE + 0.5F);
}

/* The compiler vectorises these two loops, once for any processor and once for AVX2. */
static SR_ALWAYS_INLINE void weigh_points(falloff shape, const sr_point_block *restrict blocks,
                                          uint32_t count, int32_t *restrict weights)
{
    for (const sr_point_block *block = blocks; block < blocks + count; block++) {
        SR_KEEP_LOOP
        for (size_t i = 0; i < SR_SAMPLE_LANES; i++) {
            sartor_vec3 offset = sr_subtract(sr_lane(&block->points, i), shape.centre);
            weights[i] = weight_at(shape, sr_dot(offset, offset));
        }
        weights += SR_SAMPLE_LANES;
    }
}

static SR_ALWAYS_INLINE void weigh_shards(falloff shape, const sr_shard_block *restrict blocks,
                                          uint32_t count, int32_t *restrict weights)
{
    for (const sr_shard_block *block = blocks; block < blocks + count; block++) {
        SR_KEEP_LOOP
        for (size_t i = 0; i < SR_SAMPLE_LANES; i++) {
            sr_nearest nearest =
                sr_triangle_nearest(sr_lane(&block->corners[0], i), sr_lane(&block->corners[1], i),
                                    sr_lane(&block->corners[2], i), shape.centre);
            weights[i] = weight_at(shape, nearest.distance_squared);
        }
        weights += SR_SAMPLE_LANES;
    }
}

SR_TARGET_AVX2 static void weigh_points_avx2(falloff shape, const sr_point_block *blocks,
                                             uint32_t count, int32_t *weights)
{
    weigh_points(shape, blocks, count, weights);
}

SR_TARGET_AVX2 static void weigh_shards_avx2(falloff shape, const sr_shard_block *blocks,
                                             uint32_t count, int32_t *weights)
{
    weigh_shards(shape, blocks, count, weights);
}

void sr_weigh_points(const sr_blend *blend, const sr_point_block *blocks, uint32_t count,
                     bool use_avx2, int32_t *weights)
{
    if (use_avx2) {
        weigh_points_avx2(falloff_of(blend), blocks, count, weights);
    } else {
        weigh_points(falloff_of(blend), blocks, count, weights);
    }
}

void sr_weigh_shards(const sr_blend *blend, const sr_shard_block *blocks, uint32_t count,
                     bool use_avx2, int32_t *weights)
{
    if (use_avx2) {
        weigh_shards_avx2(falloff_of(blend), blocks, count, weights);
    } else {
        weigh_shards(falloff_of(blend), blocks, count, weights);
    }
}

static uint32_t word_of(const void *color)
{
    uint32_t word;
    memcpy(&word, color, sizeof word);
    return word;
}

/* Bytes 0 and 2 of a word, each with room for a product. */
static uint64_t spread(uint32_t word)
{
    return (word & 0xFF) | (uint64_t)(word & 0xFF0000) << 16;
}

static uint32_t mix_two_bytes(uint32_t from, uint32_t to, uint32_t coverage)
{
    const uint64_t halves = (uint64_t)SR_FULL_COVERAGE / 2 * 0x100000001U;
    uint64_t mixed =
        (spread(from) * (SR_FULL_COVERAGE - coverage) + spread(to) * coverage + halves) /
        SR_FULL_COVERAGE;
    return (uint32_t)((mixed & 0xFF) | (mixed >> 16 & 0xFF0000));
}

static uint32_t channel_bits(uint32_t channels)
{
    uint8_t bytes[4];
    for (int i = 0; i < 4; i++) {
        bytes[i] = channels >> i & 1 ? UINT8_MAX : 0;
    }
    return word_of(bytes);
}

/* Blends texels from their value before the stroke, by their coverage so far. */
static void repaint(sr_blend *blend, const uint16_t *texels, uint32_t count, sartor_color color)
{
    const sr_canvas *canvas = blend->canvas;
    const sr_tile tile = canvas->tiles[blend->tile];
    sartor_image image =
        sr_image_view(&canvas->image, sr_grid_tile_box(&canvas->grid, blend->tile));
    uint32_t painted_bits = channel_bits(blend->brush->channels);
    bool erase = blend->brush->erase;
    uint32_t changes = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t texel = texels[i];
        uint32_t coverage = tile.coverage[texel];
        uint32_t from = word_of(&tile.before->texels[texel]);
        uint32_t to = erase ? word_of(&tile.original->texels[texel]) : word_of(&color);
        to = (to & painted_bits) | (from & ~painted_bits);
        uint32_t mixed =
            mix_two_bytes(from, to, coverage) | mix_two_bytes(from >> 8, to >> 8, coverage) << 8;
        sartor_color *pixel = sr_image_row(&image, texel / SR_TILE) + texel % SR_TILE;
        changes |= word_of(pixel) ^ mixed;
        memcpy(pixel, &mixed, sizeof mixed);
    }
    blend->changed |= changes != 0;
}

static uint16_t coverage_of(const uint16_t *strengths, uint32_t tag, int32_t weight)
{
    return (uint16_t)((uint32_t)weight * strengths[tag >> SR_TAG_FACE_SHIFT] / SR_FULL_COVERAGE);
}

/* Blocks of either kind end with their tags. */
static bool cover(sr_blend *blend, const void *blocks, size_t block_size, const int32_t *weights,
                  uint32_t block_count)
{
    const uint16_t *strengths = blend->strengths;
    uint16_t *coverages = blend->canvas->tiles[blend->tile].coverage;
    uint16_t risen[BATCH];
    uint32_t count = 0;
    for (uint32_t block = 0; block < block_count; block++, weights += SR_SAMPLE_LANES) {
        int32_t any = 0;
        for (size_t i = 0; i < SR_SAMPLE_LANES; i++) {
            any |= weights[i];
        }
        if (!any) {
            continue;
        }
        if (!coverages) {
            if (!sr_canvas_open(blend->canvas, blend->tile)) {
                return false;
            }
            coverages = blend->canvas->tiles[blend->tile].coverage;
        }
        const uint32_t *tags = (const uint32_t *)blocks +
                               (block + 1) * (block_size / sizeof(uint32_t)) - SR_SAMPLE_LANES;
        for (size_t i = 0; i < SR_SAMPLE_LANES; i++) {
            uint16_t texel = tags[i] % SR_TILE_TEXELS;
            uint16_t coverage = coverage_of(strengths, tags[i], weights[i]);
            uint16_t so_far = coverages[texel];
            risen[count] = texel;
            count += coverage > so_far;
            coverages[texel] = SR_MAX(coverage, so_far);
        }
    }
    if (count > 0) {
        repaint(blend, risen, count, blend->brush->color);
    }
    return true;
}

bool sr_blend_samples(sr_blend *blend, const sr_samples *samples)
{
    int32_t weights[BATCH];
    bool covered = true;
    for (uint32_t at = 0; covered && at < samples->point_blocks; at += BATCH_BLOCKS) {
        const sr_point_block *blocks = samples->points + at;
        uint32_t count = SR_MIN(samples->point_blocks - at, BATCH_BLOCKS);
        sr_weigh_points(blend, blocks, count, sr_has_avx2(), weights);
        covered = cover(blend, blocks, sizeof *blocks, weights, count);
    }
    for (uint32_t at = 0; covered && at < samples->shard_blocks; at += BATCH_BLOCKS) {
        const sr_shard_block *blocks = samples->shards + at;
        uint32_t count = SR_MIN(samples->shard_blocks - at, BATCH_BLOCKS);
        sr_weigh_shards(blend, blocks, count, sr_has_avx2(), weights);
        covered = cover(blend, blocks, sizeof *blocks, weights, count);
    }
    return covered;
}

bool sr_blend_color(sr_blend *blend, uint32_t tag, float weight, sartor_color color)
{
    uint16_t texel = tag % SR_TILE_TEXELS;
    uint16_t coverage =
        coverage_of(blend->strengths, tag, (int32_t)(weight * SR_FULL_COVERAGE + 0.5F));
    if (coverage == 0) {
        return true;
    }
    if (!sr_canvas_open(blend->canvas, blend->tile)) {
        return false;
    }
    uint16_t *so_far = &blend->canvas->tiles[blend->tile].coverage[texel];
    if (coverage > *so_far) {
        *so_far = coverage;
        repaint(blend, &texel, 1, color);
    }
    return true;
}
