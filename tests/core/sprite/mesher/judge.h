/* Masks to mesh, and a check of the result that shares no method with the mesher. */
#ifndef TESTS_CORE_SPRITE_MESHER_JUDGE_H
#define TESTS_CORE_SPRITE_MESHER_JUDGE_H

#include "core/sprite/mesher.h"

typedef bool pattern(int32_t x, int32_t y);

sr_mask blank_mask(sr_arena *arena, uint32_t width, uint32_t height);
sr_mask pattern_mask(sr_arena *arena, uint32_t width, uint32_t height, pattern *is_set);

/* Discs, rings, lines and dust, some of them cut out again. */
sr_mask random_mask(sr_arena *arena, uint64_t seed, uint32_t largest_side);

typedef struct verdict {
    uint32_t vertices;
    double area;
} verdict;

/* Meshes the mask, and asserts every promise of mesher.h. */
verdict judge_mesh(const sr_mask *mask, sr_mesher_opts opts);

#endif
