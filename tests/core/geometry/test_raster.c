#include "support/test.h"

#include "core/geometry/raster.h"

#include <math.h>

enum { SIDE = 12 };

static void count_pixels(const sr_point corners[3], sr_raster_rule rule, int counts[SIDE][SIDE])
{
    sr_raster raster = sr_raster_begin(corners, rule, 0, (sartor_box){0, 0, SIDE, SIDE});
    for (int32_t y = raster.top; y < raster.bottom; y++) {
        sr_run run = sr_raster_row(&raster, y);
        for (int32_t x = run.first; x < run.end; x++) {
            counts[y][x]++;
        }
    }
}

static void a_fan_takes_each_centre_once(void **state)
{
    (void)state;
    const sr_point rim[] = {{0, 0}, {SIDE, 0}, {SIDE, SIDE}, {0, SIDE}};
    sr_random random = {1};
    for (int round = 0; round < 200; round++) {
        sr_point hub = {sr_random_below(&random, 2 * SIDE + 1) / 2.0,
                        sr_random_below(&random, 2 * SIDE + 1) / 2.0};
        int counts[SIDE][SIDE] = {0};
        for (int i = 0; i < 4; i++) {
            count_pixels((sr_point[]){hub, rim[i], rim[(i + 1) % 4]}, SR_RASTER_CENTRE, counts);
        }
        for (int i = 0; i < SIDE * SIDE; i++) {
            assert_int_equal(counts[i / SIDE][i % SIDE], 1);
        }
    }
}

/* By separating axes: the least overlap of the two shapes' shadows. */
static double overlap_with_pixel(const sr_point p[3], int x, int y)
{
    const sr_point axes[] = {{1, 0},
                             {0, 1},
                             {p[0].y - p[1].y, p[1].x - p[0].x},
                             {p[1].y - p[2].y, p[2].x - p[1].x},
                             {p[2].y - p[0].y, p[0].x - p[2].x}};
    double least = INFINITY;
    for (size_t i = 0; i < SR_COUNT_OF(axes); i++) {
        sr_point axis = axes[i];
        double low = INFINITY, high = -INFINITY;
        for (int k = 0; k < 3; k++) {
            low = fmin(low, (p[k].x - x) * axis.x + (p[k].y - y) * axis.y);
            high = fmax(high, (p[k].x - x) * axis.x + (p[k].y - y) * axis.y);
        }
        least = fmin(least, fmin(high, fmax(axis.x, 0) + fmax(axis.y, 0)) -
                                fmax(low, fmin(axis.x, 0) + fmin(axis.y, 0)));
    }
    return least;
}

static void overlap_and_touch_are_exact_for_whole_corners(void **state)
{
    (void)state;
    sr_random random = {2};
    for (int round = 0; round < 2000; round++) {
        sr_point corners[3];
        for (int k = 0; k < 3; k++) {
            corners[k] = (sr_point){sr_random_below(&random, SIDE + 4) - 2.0,
                                    sr_random_below(&random, SIDE + 4) - 2.0};
        }
        int overlapped[SIDE][SIDE] = {0}, touched[SIDE][SIDE] = {0};
        count_pixels(corners, SR_RASTER_OVERLAP, overlapped);
        count_pixels(corners, SR_RASTER_TOUCH, touched);
        for (int i = 0; i < SIDE * SIDE; i++) {
            double overlap = overlap_with_pixel(corners, i % SIDE, i / SIDE);
            assert_int_equal(overlapped[i / SIDE][i % SIDE], overlap > 0);
            assert_int_equal(touched[i / SIDE][i % SIDE], overlap >= 0);
        }
    }
}

static void a_corner_that_is_not_finite_draws_nothing(void **state)
{
    (void)state;
    sr_raster raster = sr_raster_begin((sr_point[]){{0, 0}, {NAN, 4}, {4, 9}}, SR_RASTER_TOUCH, 0,
                                       (sartor_box){0, 0, SIDE, SIDE});
    assert_true(raster.top >= raster.bottom);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_fan_takes_each_centre_once),
        cmocka_unit_test(overlap_and_touch_are_exact_for_whole_corners),
        cmocka_unit_test(a_corner_that_is_not_finite_draws_nothing)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
