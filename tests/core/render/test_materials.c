#include "stage.h"

static const sartor_vec4 WHITE = {1, 1, 1, 1};
static const sartor_vec4 GREY = {0.4F, 0.4F, 0.4F, 1};

static void a_texture_is_upright_and_keeps_its_bytes(void **state)
{
    (void)state;
    stage s;
    stage_init(&s);
    sartor_color texels[] = {{200, 1, 2, 9}, {3, 150, 4, 9}, {5, 6, 99, 9}, {77, 88, 99, 9}};
    stage_square(&s, 1, 0, WHITE)->maps[SARTOR_MAP_BASE_COLOR] = stage_texture(&s, texels, 2, 2);
    assert_color(stage_pixel(&s, 4, 4), 200, 1, 2, 255);
    assert_color(s.pixels[4][28], 3, 150, 4, 255);
    assert_color(s.pixels[28][4], 5, 6, 99, 255);
}

static void a_texture_follows_its_set_transform_and_wrap(void **state)
{
    (void)state;
    stage s;
    stage_init(&s);
    sartor_color texels[] = {{10, 0, 0, 255}, {20, 0, 0, 255}};
    sartor_texture *texture = &stage_square(&s, 1, 0, WHITE)->maps[SARTOR_MAP_BASE_COLOR];
    *texture = stage_texture(&s, texels, 2, 1);
    const sartor_vec2 second_set[] = {{0.75F, 0}, {0.75F, 0}, {0.75F, 0}, {0.75F, 0}};
    s.squares[0].uvs[s.squares[0].uv_count++] = second_set;
    texture->uv_set = 1;
    assert_int_equal(stage_pixel(&s, 4, 4).r, 20);
    texture->offset.x = 0.5F;
    assert_int_equal(stage_pixel(&s, 4, 4).r, 10);
    texture->wrap_u = SARTOR_WRAP_CLAMP;
    assert_int_equal(stage_pixel(&s, 4, 4).r, 20);
}

static void a_fine_pattern_averages_to_half_the_light(void **state)
{
    (void)state;
    stage s;
    stage_init(&s);
    sartor_color texels[] = {{0, 0, 0, 255}, {255, 255, 255, 255}};
    sartor_texture *texture = &stage_square(&s, 1, 0, WHITE)->maps[SARTOR_MAP_BASE_COLOR];
    *texture = stage_texture(&s, texels, 2, 1);
    texture->scale.x = 101;
    assert_ok(stage_render(NULL, &s));
    for (int x = 0; x < STAGE_SIDE; x++) {
        assert_color(s.pixels[9][x], 188, 188, 188, 255);
    }
}

static void vertex_colours_multiply_the_factor(void **state)
{
    (void)state;
    stage s;
    stage_init(&s);
    stage_square(&s, 1, 0, (sartor_vec4){0.5F, 1, 1, 1});
    const sartor_vec4 colors[] = {
        {1, 0.5F, 0, 1}, {1, 0.5F, 0, 1}, {1, 0.5F, 0, 1}, {1, 0.5F, 0, 1}};
    s.squares[0].colors[s.squares[0].color_count++] = colors;
    assert_color(stage_pixel(&s, 9, 9), 188, 188, 0, 255);
}

static void a_mask_shows_what_is_behind_its_holes(void **state)
{
    (void)state;
    stage s;
    stage_init(&s);
    sartor_color texels[] = {{255, 0, 0, 100}, {255, 0, 0, 150}};
    sartor_material *front = stage_square(&s, 1, 1, WHITE);
    front->maps[SARTOR_MAP_BASE_COLOR] = stage_texture(&s, texels, 2, 1);
    front->alpha_mode = SARTOR_ALPHA_MASK;
    stage_square(&s, 1, 0, (sartor_vec4){0, 1, 0, 1});
    assert_color(stage_pixel(&s, 4, 4), 0, 255, 0, 255);
    assert_color(s.pixels[4][28], 255, 0, 0, 255);
}

static void blending_goes_back_to_front_with_no_seam(void **state)
{
    (void)state;
    stage s;
    stage_init(&s);
    stage_square(&s, 1, 2, (sartor_vec4){1, 0, 0, 0.5F})->alpha_mode = SARTOR_ALPHA_BLEND;
    stage_square(&s, 1, 1, (sartor_vec4){0, 1, 0, 0.5F})->alpha_mode = SARTOR_ALPHA_BLEND;
    assert_ok(stage_render(NULL, &s));
    for (int i = 0; i < STAGE_SIDE * STAGE_SIDE; i++) {
        assert_color(s.pixels[i / STAGE_SIDE][i % STAGE_SIDE], 213, 156, 0, 191);
    }
    stage_square(&s, 0.5F, 1.5F, (sartor_vec4){0, 0, 1, 1});
    assert_color(stage_pixel(&s, 16, 12), 188, 0, 188, 255);
}

static void a_back_shows_only_if_double_sided_and_is_lit_as_a_front(void **state)
{
    (void)state;
    stage s;
    stage_init(&s);
    sartor_material *material = stage_square(&s, 1, 0, GREY);
    material->unlit = false;
    sartor_color front = stage_pixel(&s, 9, 9);
    s.opts.yaw = 180;
    assert_int_equal(stage_pixel(&s, 9, 9).a, 0);
    material->double_sided = true;
    assert_color(stage_pixel(&s, 9, 9), front.r, front.g, front.b, 255);
}

static void a_mirrored_node_keeps_its_front(void **state)
{
    (void)state;
    stage s;
    stage_init(&s);
    sartor_color texels[] = {{10, 0, 0, 255}, {20, 0, 0, 255}};
    stage_square(&s, 1, 0, WHITE)->maps[SARTOR_MAP_BASE_COLOR] = stage_texture(&s, texels, 2, 1);
    s.node.transform.scale.x = -1;
    assert_color(stage_pixel(&s, 4, 4), 20, 0, 0, 255);
}

/* The key light is above and to the left. */
static void a_normal_map_tilts_alike_with_and_without_tangents(void **state)
{
    (void)state;
    stage s;
    stage_init(&s);
    sartor_color up_left_down_right[] = {
        {128, 218, 218, 255}, {37, 128, 218, 255}, {128, 37, 218, 255}, {218, 128, 218, 255}};
    sartor_material *material = stage_square(&s, 1, 0, GREY);
    material->unlit = false;
    material->maps[SARTOR_MAP_NORMAL] = stage_texture(&s, up_left_down_right, 4, 1);
    assert_ok(stage_render(NULL, &s));
    assert_true(s.pixels[9][4].r > s.pixels[9][20].r + 30);
    assert_true(s.pixels[9][12].r > s.pixels[9][28].r + 15);

    stage derived = s;
    const sartor_vec3 normals[] = {{0, 0, 1}, {0, 0, 1}, {0, 0, 1}, {0, 0, 1}};
    const sartor_vec4 tangents[] = {{1, 0, 0, 1}, {1, 0, 0, 1}, {1, 0, 0, 1}, {1, 0, 0, 1}};
    s.squares[0].normals = normals;
    s.squares[0].tangents = tangents;
    assert_ok(stage_render(NULL, &s));
    assert_memory_equal(s.pixels, derived.pixels, sizeof s.pixels);
}

/* How much brighter a black texel makes a grey surface than a white texel does. */
static int effect_of_black(sartor_map map)
{
    stage s;
    stage_init(&s);
    sartor_color texels[] = {{0, 255, 0, 255}, {255, 255, 255, 255}};
    sartor_material *material = stage_square(&s, 1, 0, GREY);
    material->unlit = false;
    material->metallic = map == SARTOR_MAP_METALLIC_ROUGHNESS ? 1 : 0;
    material->emissive.x = map == SARTOR_MAP_EMISSIVE ? 0.3F : 0;
    material->maps[map] = stage_texture(&s, texels, 2, 1);
    assert_ok(stage_render(NULL, &s));
    return s.pixels[9][4].r - s.pixels[9][28].r;
}

static void occlusion_glow_and_metal_come_from_their_channels(void **state)
{
    (void)state;
    assert_true(effect_of_black(SARTOR_MAP_OCCLUSION) < -15);
    assert_true(effect_of_black(SARTOR_MAP_EMISSIVE) < -30);
    assert_true(effect_of_black(SARTOR_MAP_METALLIC_ROUGHNESS) > 10);
}

static void an_image_that_is_not_decoded_gets_a_notice(void **state)
{
    (void)state;
    stage s;
    stage_init(&s);
    stage_square(&s, 1, 0, WHITE)->maps[SARTOR_MAP_BASE_COLOR].image = 0;
    s.images[s.image_count++] =
        (sartor_model_image){.bytes = (const uint8_t *)"\x89PNG\r\n\x1a\n", .size = 8};
    test_host host;
    assert_ok(stage_render(test_host_init(&host, 1), &s));
    assert_contains(host.notices, "not decoded");
    assert_color(s.pixels[9][9], 255, 255, 255, 255);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_texture_is_upright_and_keeps_its_bytes),
        cmocka_unit_test(a_texture_follows_its_set_transform_and_wrap),
        cmocka_unit_test(a_fine_pattern_averages_to_half_the_light),
        cmocka_unit_test(vertex_colours_multiply_the_factor),
        cmocka_unit_test(a_mask_shows_what_is_behind_its_holes),
        cmocka_unit_test(blending_goes_back_to_front_with_no_seam),
        cmocka_unit_test(a_back_shows_only_if_double_sided_and_is_lit_as_a_front),
        cmocka_unit_test(a_mirrored_node_keeps_its_front),
        cmocka_unit_test(a_normal_map_tilts_alike_with_and_without_tangents),
        cmocka_unit_test(occlusion_glow_and_metal_come_from_their_channels),
        cmocka_unit_test(an_image_that_is_not_decoded_gets_a_notice),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
