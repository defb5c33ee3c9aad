#include "judge.h"

#include "support/test.h"

#include "core/geometry/raster.h"

#include <math.h>

sr_mask blank_mask(sr_arena *arena, uint32_t width, uint32_t height)
{
    sr_mask mask;
    assert_true(sr_mask_alloc(arena, width, height, &mask));
    return mask;
}

sr_mask pattern_mask(sr_arena *arena, uint32_t width, uint32_t height, pattern *is_set)
{
    sr_mask mask = blank_mask(arena, width, height);
    for (uint32_t y = 0; y < height; y++) {
        for (uint32_t x = 0; x < width; x++) {
            if (is_set((int32_t)x, (int32_t)y)) {
                sr_mask_set(&mask, x, y);
            }
        }
    }
    return mask;
}

static void add_random_figure(const sr_mask *mask, sr_random *random)
{
    enum { DISC, RING, LINE, DUST, CUT, KINDS };
    uint32_t kind = sr_random_below(random, KINDS);
    float centre_x = sr_random_unit(random) * (float)mask->width;
    float centre_y = sr_random_unit(random) * (float)mask->height;
    float radius = 1 + sr_random_unit(random) * (float)(mask->width + mask->height) / 5;
    float slope = 4 * sr_random_unit(random) - 2, density = powf(sr_random_unit(random), 3);
    for (uint32_t y = 0; y < mask->height; y++) {
        for (uint32_t x = 0; x < mask->width; x++) {
            float dx = (float)x - centre_x, dy = (float)y - centre_y;
            float depth = radius - sqrtf(dx * dx + dy * dy);
            bool sets[KINDS] = {[DISC] = true,
                                [RING] = depth < 1.5F,
                                [LINE] = fabsf(dy - slope * dx) < 0.7F,
                                [DUST] = sr_random_unit(random) < density};
            if (depth > 0 && sets[kind]) {
                sr_mask_set(mask, x, y);
            } else if (depth > 0 && kind == CUT) {
                sr_mask_row(mask, y)[x / 64] &= ~((uint64_t)1 << (x % 64));
            }
        }
    }
}

sr_mask random_mask(sr_arena *arena, uint64_t seed, uint32_t largest_side)
{
    sr_random random = {seed};
    uint32_t width = 1 + sr_random_below(&random, largest_side);
    sr_mask mask = blank_mask(arena, width, 1 + sr_random_below(&random, largest_side));
    for (uint32_t figures = 1 + sr_random_below(&random, 10); figures > 0; figures--) {
        add_random_figure(&mask, &random);
    }
    return mask;
}

typedef struct triangle {
    sr_corner at[3];
} triangle;

static triangle triangle_at(const sr_tight_mesh *mesh, uint32_t first_index)
{
    const uint32_t *index = mesh->indices + first_index;
    return (triangle){{mesh->corners[index[0]], mesh->corners[index[1]], mesh->corners[index[2]]}};
}

static bool an_edge_separates(const triangle *a, const triangle *b)
{
    for (int i = 0; i < 3; i++) {
        sr_corner from = a->at[i], to = a->at[(i + 1) % 3];
        if (sr_turn(from, to, b->at[0]) <= 0 && sr_turn(from, to, b->at[1]) <= 0 &&
            sr_turn(from, to, b->at[2]) <= 0) {
            return true;
        }
    }
    return false;
}

/* Keeps the part of a convex polygon that is right of an edge. Returns its number of points. */
static int clip(sr_point *points, int count, sr_corner from, sr_corner to)
{
    sr_point kept[8];
    int kept_count = 0;
    for (int i = 0; i < count; i++) {
        sr_point a = points[i], b = points[(i + 1) % count];
        double side_a = (to.x - from.x) * (a.y - from.y) - (to.y - from.y) * (a.x - from.x);
        double side_b = (to.x - from.x) * (b.y - from.y) - (to.y - from.y) * (b.x - from.x);
        if (side_a >= 0) {
            kept[kept_count++] = a;
        }
        if (side_a * side_b < 0) {
            double share = side_a / (side_a - side_b);
            kept[kept_count++] = (sr_point){a.x + share * (b.x - a.x), a.y + share * (b.y - a.y)};
        }
    }
    memcpy(points, kept, (size_t)kept_count * sizeof *kept);
    return kept_count;
}

static double area_in_pixel(const triangle *shape, sr_corner pixel)
{
    sr_point points[8] = {{0, 0}, {1, 0}, {1, 1}, {0, 1}};
    int count = 4;
    for (int i = 0; i < 3; i++) {
        count = clip(points, count, sr_corner_step(pixel, shape->at[i]),
                     sr_corner_step(pixel, shape->at[(i + 1) % 3]));
    }
    double area = 0;
    for (int i = 0; i < count; i++) {
        area += points[i].x * points[(i + 1) % count].y - points[i].y * points[(i + 1) % count].x;
    }
    return area / 2;
}

static double area_on_set_pixels(const sr_mask *mask, const triangle *shape)
{
    sr_point points[3];
    for (int i = 0; i < 3; i++) {
        points[i] = (sr_point){shape->at[i].x, shape->at[i].y};
    }
    sartor_box whole = {0, 0, (int32_t)mask->width, (int32_t)mask->height};
    sr_raster raster = sr_raster_begin(points, SR_RASTER_OVERLAP, 0, whole);
    double area = 0;
    for (int32_t y = raster.top; y < raster.bottom; y++) {
        sr_run run = sr_raster_row(&raster, y);
        for (int32_t x = run.first; x < run.end; x++) {
            area += sr_mask_get(mask, x, y) ? area_in_pixel(shape, (sr_corner){x, y}) : 0;
        }
    }
    return area;
}

verdict judge_mesh(const sr_mask *mask, sr_mesher_opts opts)
{
    sr_arena arena = sr_arena_make(NULL);
    sr_tight_mesh mesh;
    assert_ok(sr_mesh_mask(&arena, mask, &opts, &mesh, NULL));
    assert_true(opts.max_vertices == 0 || mesh.corner_count <= opts.max_vertices);
    for (uint32_t i = 0; i < mesh.corner_count; i++) {
        assert_in_range(mesh.corners[i].x, 0, mask->width);
        assert_in_range(mesh.corners[i].y, 0, mask->height);
    }
    verdict result = {mesh.corner_count, 0};
    double covered = 0;
    for (uint32_t i = 0; i < mesh.index_count; i += 3) {
        triangle shape = triangle_at(&mesh, i);
        int64_t double_area = sr_turn(shape.at[0], shape.at[1], shape.at[2]);
        assert_true(double_area > 0);
        result.area += (double)double_area / 2;
        covered += area_on_set_pixels(mask, &shape);
        for (uint32_t j = 0; j < i; j += 3) {
            triangle other = triangle_at(&mesh, j);
            if (!an_edge_separates(&shape, &other) && !an_edge_separates(&other, &shape)) {
                fail_msg("triangles %u and %u overlap", j / 3, i / 3);
            }
        }
    }
    /* As nothing overlaps, only whole cover gives the full count. */
    assert_true(fabs(covered - (double)sr_mask_count(mask)) < 1e-6);
    sr_arena_clear(&arena);
    return result;
}
