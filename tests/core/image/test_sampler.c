#include "support/test.h"

#include "core/image/sampler.h"

#include <math.h>

static double exact_linear(double stored)
{
    return stored <= 0.04045 ? stored / 12.92 : pow((stored + 0.055) / 1.055, 2.4);
}

static void srgb_follows_the_standard_both_ways(void **state)
{
    (void)state;
    for (int byte = 0; byte < 256; byte++) {
        assert_float_equal(SR_LINEAR_OF_SRGB[byte], exact_linear(byte / 255.0), 1e-7);
        for (int hundredths = -49; hundredths <= 49; hundredths++) {
            double stored = (byte + hundredths / 100.0) / 255;
            assert_int_equal(sr_srgb_of_linear((float)exact_linear(stored)), byte);
        }
        sartor_color color = {(uint8_t)byte, (uint8_t)(255 - byte), 7, (uint8_t)byte};
        for (sr_encoding encoding = 0; encoding <= SR_ENCODING_SRGB; encoding++) {
            sartor_color again = sr_color_encode(sr_color_decode(color, encoding), encoding);
            assert_memory_equal(&again, &color, sizeof color);
        }
    }
    assert_int_equal(sr_srgb_of_linear(NAN), 0);
    assert_int_equal(sr_srgb_of_linear(INFINITY), 255);
}

static sr_mipmaps one_row(sartor_color *texels, uint32_t width)
{
    return (sr_mipmaps){SR_ENCODING_LINEAR, 1, {{(uint8_t *)texels, width, 1, 4 * (size_t)width}}};
}

static float red_at(const sr_mipmaps *mipmaps, sr_wrap wrap, bool blocky, float u)
{
    sr_sampler sampler = {mipmaps, wrap, wrap, blocky};
    return 255 * sr_sample(&sampler, u, u, 0).r;
}

static void each_wrap_finds_its_texels(void **state)
{
    (void)state;
    sartor_color texels[] = {{.r = 0}, {.r = 40}, {.r = 80}, {.r = 120}};
    sr_mipmaps ramp = one_row(texels, 4);
    assert_float_equal(red_at(&ramp, SR_WRAP_REPEAT, false, 0.5F), 60, 1e-3);
    assert_float_equal(red_at(&ramp, SR_WRAP_REPEAT, false, 1), 60, 1e-3);
    assert_float_equal(red_at(&ramp, SR_WRAP_REPEAT, false, -2.625F), 40, 1e-3);
    assert_float_equal(red_at(&ramp, SR_WRAP_CLAMP, false, -3), 0, 1e-3);
    assert_float_equal(red_at(&ramp, SR_WRAP_CLAMP, false, 1.2F), 120, 1e-3);
    assert_float_equal(red_at(&ramp, SR_WRAP_MIRROR, false, 1.375F), 80, 1e-3);
    assert_float_equal(red_at(&ramp, SR_WRAP_MIRROR, false, -0.375F), 40, 1e-3);
    assert_float_equal(red_at(&ramp, SR_WRAP_CLAMP, true, 0.49F), 40, 1e-3);
    assert_float_equal(red_at(&ramp, SR_WRAP_CLAMP, true, 1), 120, 1e-3);
}

static void wild_coordinates_stay_inside_the_image(void **state)
{
    (void)state;
    sartor_color texels[] = {{.r = 9}, {.r = 9}, {.r = 9}};
    sr_mipmaps flat = one_row(texels, 3);
    const float wild[] = {NAN, INFINITY, -INFINITY, 3e38F, -1e-30F, 1e9F};
    for (size_t i = 0; i < SR_COUNT_OF(wild); i++) {
        for (sr_wrap wrap = 0; wrap <= SR_WRAP_MIRROR; wrap++) {
            sr_sampler sampler = {&flat, wrap, wrap, i % 2};
            sr_linear color = sr_sample(&sampler, wild[i], wild[i], wild[i]);
            assert_true(fabsf(255 * color.r - 9) < 1e-3F);
        }
    }
}

static void mipmaps_average_light_and_drop_no_texel(void **state)
{
    (void)state;
    sartor_color texels[] = {{0, 0, 0, 0}, {255, 0, 0, 255}, {0, 0, 0, 0}, {0}, {0, 255, 0, 255}};
    sr_arena arena = sr_arena_make(NULL);
    sr_mipmaps mipmaps;
    sartor_image image = one_row(texels, 5).levels[0];
    assert_ok(sr_mipmaps_build(&arena, &image, SR_ENCODING_SRGB, &mipmaps, NULL));
    assert_int_equal(mipmaps.level_count, 3);
    const sartor_color halved[] = {{188, 0, 0, 128}, {0, 156, 0, 85}};
    assert_memory_equal(mipmaps.levels[1].pixels, halved, sizeof halved);

    sr_sampler sampler = {&mipmaps, SR_WRAP_CLAMP, SR_WRAP_CLAMP, false};
    assert_float_equal(sr_sample(&sampler, 0, 0, 1.5F).r, 0.25, 0.01);
    assert_float_equal(sr_sample(&sampler, 0, 0, 2).r, 0.5, 0.01);
    assert_float_equal(sr_sample(&sampler, 0, 0, 1000).r, 0.25, 0.01);
    sr_arena_clear(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(srgb_follows_the_standard_both_ways),
        cmocka_unit_test(each_wrap_finds_its_texels),
        cmocka_unit_test(wild_coordinates_stay_inside_the_image),
        cmocka_unit_test(mipmaps_average_light_and_drop_no_texel),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
