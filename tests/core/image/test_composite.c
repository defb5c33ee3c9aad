#include "support/test.h"

#include "core/image/composite.h"

#include <math.h>

static sartor_color random_color(sr_random *random, uint32_t alpha)
{
    uint64_t bits = sr_random_next(random);
    return (sartor_color){(uint8_t)bits, (uint8_t)(bits >> 8), (uint8_t)(bits >> 16),
                          (uint8_t)alpha};
}

static void rows_equal_the_scalar_rule_for_every_pair_of_alphas(void **state)
{
    (void)state;
    enum { COUNT = 256 + 5 };
    sr_random random = {1};
    for (uint32_t round = 0; round < 512; round++) {
        sartor_color above[COUNT], below[COUNT], expected[COUNT];
        for (uint32_t x = 0; x < COUNT; x++) {
            above[x] = random_color(&random, round < 256 ? x : round);
            below[x] = random_color(&random, round < 256 ? round : x);
            expected[x] = sr_color_over(above[x], below[x]);
        }
        sr_row_over(below, above, COUNT);
        assert_memory_equal(below, expected, sizeof expected);
    }
}

static void over_rounds_the_real_formula(void **state)
{
    (void)state;
    sr_random random = {2};
    for (uint32_t i = 256; i < 65536; i++) {
        sartor_color above = random_color(&random, i >> 8);
        sartor_color below = random_color(&random, i);
        double rest = below.a * (1 - above.a / 255.0);
        double alpha = above.a + rest;
        sartor_color result = sr_color_over(above, below);
        assert_true(fabs(result.a - alpha) <= 0.51);
        assert_true(fabs(result.g - (above.g * above.a + below.g * rest) / alpha) <= 0.52);
    }
}

static void a_clear_pixel_changes_nothing_and_nothing_changes_a_lone_one(void **state)
{
    (void)state;
    sartor_color faint = {200, 7, 99, 1};
    sartor_color clear = {255, 255, 255, 0};
    sartor_color results[] = {sr_color_over(clear, faint), sr_color_over(faint, clear)};
    assert_memory_equal(&results[0], &faint, sizeof faint);
    assert_memory_equal(&results[1], &faint, sizeof faint);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rows_equal_the_scalar_rule_for_every_pair_of_alphas),
        cmocka_unit_test(over_rounds_the_real_formula),
        cmocka_unit_test(a_clear_pixel_changes_nothing_and_nothing_changes_a_lone_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
