#include "support/test.h"

#include "core/image/tint.h"

#include <stdlib.h>

static const sartor_color BLONDE = {230, 200, 120, 255};
static const sartor_color NO_KEY = {0};

static sartor_color tinted(sartor_color pixel, sartor_color tint, sartor_color key)
{
    sartor_color result;
    sr_row_tint(&result, &pixel, 1, tint, key);
    return result;
}

static void assert_near(sartor_color got, sartor_color expected, int tolerance)
{
    assert_in_range(abs(got.r - expected.r), 0, tolerance);
    assert_in_range(abs(got.g - expected.g), 0, tolerance);
    assert_in_range(abs(got.b - expected.b), 0, tolerance);
    assert_int_equal(got.a, expected.a);
}

static sartor_color halfway(sartor_color a, sartor_color b)
{
    return (sartor_color){(uint8_t)((a.r + b.r) / 2), (uint8_t)((a.g + b.g) / 2),
                          (uint8_t)((a.b + b.b) / 2), 255};
}

static sartor_color random_color(sr_random *random, uint8_t alpha)
{
    uint64_t bits = sr_random_next(random);
    return (sartor_color){(uint8_t)bits, (uint8_t)(bits >> 8), (uint8_t)(bits >> 16), alpha};
}

static void multiplying_rounds_to_the_nearest_level(void **state)
{
    (void)state;
    for (uint32_t i = 0; i < 65536; i++) {
        uint8_t value = (uint8_t)i;
        uint8_t factor = (uint8_t)(i >> 8);
        sartor_color expected = {(uint8_t)((value * factor + 127) / 255), value, 0, value};
        assert_near(tinted((sartor_color){value, value, value, value},
                           (sartor_color){factor, 255, 0, 255}, NO_KEY),
                    expected, 0);
    }
}

static void any_key_becomes_the_tint_exactly(void **state)
{
    (void)state;
    sr_random random = {3};
    for (uint32_t i = 0; i < 4000; i++) {
        uint8_t grey = (uint8_t)i;
        sartor_color key =
            i < 256 ? (sartor_color){grey, grey, grey, 255} : random_color(&random, 255);
        sartor_color tint = random_color(&random, 255);
        assert_near(tinted(key, tint, key), tint, 0);
    }
}

static void outlines_and_highlights_stay_and_their_edges_blend(void **state)
{
    (void)state;
    const sartor_color keys[] = {{14, 14, 14, 255}, {242, 210, 176, 255}, {140, 70, 80, 255}};
    const sartor_color inks[] = {{0, 0, 0, 255}, {255, 255, 255, 255}};
    for (size_t k = 0; k < SR_COUNT_OF(keys); k++) {
        for (size_t i = 0; i < SR_COUNT_OF(inks); i++) {
            assert_near(tinted(inks[i], BLONDE, keys[k]), inks[i], 0);
            assert_near(tinted(halfway(keys[k], inks[i]), BLONDE, keys[k]),
                        halfway(BLONDE, inks[i]), 2);
        }
    }
}

static void other_colours_stay(void **state)
{
    (void)state;
    const sartor_color ribbon = {200, 30, 60, 255};
    const sartor_color grey_ink = {50, 50, 50, 255};
    const sartor_color skin = {242, 210, 176, 255};
    assert_near(tinted(ribbon, BLONDE, (sartor_color){14, 14, 14, 255}), ribbon, 0);
    assert_near(tinted(ribbon, BLONDE, skin), ribbon, 0);
    assert_near(tinted(grey_ink, BLONDE, skin), grey_ink, 0);
}

static void a_row_equals_its_pixels_one_by_one(void **state)
{
    (void)state;
    enum { COUNT = 131 };
    sr_random random = {4};
    for (uint32_t round = 0; round < 100; round++) {
        sartor_color key = random_color(&random, round % 4 ? 255 : 0);
        sartor_color from[COUNT], to[COUNT];
        for (uint32_t x = 0; x < COUNT; x++) {
            from[x] = halfway(key, random_color(&random, 255));
            from[x].a = (uint8_t)x;
        }
        sr_row_tint(to, from, COUNT, BLONDE, key);
        for (uint32_t x = 0; x < COUNT; x++) {
            assert_near(to[x], tinted(from[x], BLONDE, key), 0);
            assert_int_equal(to[x].a, x);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(multiplying_rounds_to_the_nearest_level),
        cmocka_unit_test(any_key_becomes_the_tint_exactly),
        cmocka_unit_test(outlines_and_highlights_stay_and_their_edges_blend),
        cmocka_unit_test(other_colours_stay),
        cmocka_unit_test(a_row_equals_its_pixels_one_by_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
