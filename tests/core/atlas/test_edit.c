#include "support/test.h"

#include "core/atlas/atlas.h"
#include "core/atlas/change.h"
#include "core/atlas/random_art.h"

enum { FIRST = 10, ALL = 16 };

static sartor_pack_opts quick_opts(sartor_shape shape)
{
    sartor_pack_opts opts = SARTOR_PACK_OPTS_DEFAULT;
    opts.shape = shape;
    opts.effort = SARTOR_EFFORT_FAST;
    opts.max_size = 96;
    return opts;
}

static void an_edited_atlas_equals_a_fresh_pack(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 8; seed++) {
        sr_arena arena = sr_arena_make(NULL);
        sartor_source *sources = random_sources(&arena, seed, ALL);
        sartor_pack_opts opts = quick_opts((sartor_shape)(seed % 2));
        opts.premultiply = seed % 4 >= 2;
        sartor_atlas *edited = pack_or_fail(NULL, sources, FIRST, &opts);
        assert_ok(sartor_atlas_add(edited, sources + FIRST - 2, ALL - FIRST + 2, sizeof *sources,
                                   SARTOR_RELAYOUT_ALL, NULL));
        assert_ok(sartor_atlas_remove(edited, &sources[0].name, 1, SARTOR_RELAYOUT_ALL, NULL));
        sartor_atlas *fresh = pack_or_fail(NULL, sources + 1, ALL - 1, &opts);
        assert_int_equal(atlas_hash(edited), atlas_hash(fresh));
        sartor_atlas_destroy(edited);
        sartor_atlas_destroy(fresh);
        sr_arena_clear(&arena);
    }
}

static void assert_unmoved(const sartor_sprite *before, const sartor_sprite *after)
{
    assert_int_equal(after->page, before->page);
    assert_int_equal(after->vertex_count, before->vertex_count);
    assert_memory_equal(after->vertices, before->vertices,
                        before->vertex_count * sizeof *before->vertices);
}

static void keeping_the_layout_moves_nothing_and_loses_nothing(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 16; seed++) {
        sr_arena arena = sr_arena_make(NULL);
        sartor_source *sources = random_sources(&arena, seed, ALL);
        sartor_pack_opts opts = quick_opts((sartor_shape)(seed % 2));
        opts.extrude = (uint32_t)seed % 3;
        sartor_atlas *before = pack_or_fail(NULL, sources, FIRST, &opts);
        sartor_atlas *after = pack_or_fail(NULL, sources, FIRST, &opts);
        sources[FIRST - 1].image = sources[ALL - 1].image;
        for (size_t i = FIRST - 1; i < ALL; i++) {
            assert_ok(sartor_atlas_add(after, &sources[i], 1, sizeof *sources, SARTOR_RELAYOUT_KEEP,
                                       NULL));
        }
        assert_ok(sartor_atlas_remove(after, &sources[0].name, 1, SARTOR_RELAYOUT_KEEP, NULL));
        for (size_t i = 1; i < FIRST - 1; i++) {
            assert_unmoved(sartor_atlas_find(before, sources[i].name),
                           sartor_atlas_find(after, sources[i].name));
        }
        assert_holds_exactly(after, sources + 1, ALL - 1);
        sartor_atlas_destroy(before);
        sartor_atlas_destroy(after);
        sr_arena_clear(&arena);
    }
}

static void borders_make_a_plain_rectangle_and_outlast_a_replacement(void **state)
{
    (void)state;
    sr_arena arena = sr_arena_make(NULL);
    sartor_source *sources = random_sources(&arena, 1, FIRST);
    sartor_pack_opts opts = quick_opts(SARTOR_SHAPE_TIGHT);
    sartor_atlas *atlas = pack_or_fail(NULL, sources, FIRST, &opts);
    const sartor_borders borders = {1, 0, 0, 1};
    assert_ok(sartor_atlas_set(atlas, &sources[0].name, 1, &borders, &(sartor_vec2){0.25F, 1},
                               SARTOR_RELAYOUT_ALL, NULL));
    sources[0].image = sources[3].image;
    assert_ok(sartor_atlas_add(atlas, sources, 1, sizeof *sources, SARTOR_RELAYOUT_ALL, NULL));
    const sartor_sprite *sprite = sartor_atlas_find(atlas, sources[0].name);
    assert_false(sprite->tight || sprite->rotated);
    assert_int_equal(sprite->trim.width * sprite->trim.height,
                     sprite->source_width * sprite->source_height);
    assert_memory_equal(&sprite->borders, &borders, sizeof borders);
    assert_float_equal(sprite->pivot.x, 0.25F, 0);
    assert_holds_exactly(atlas, sources, FIRST);
    sartor_atlas_destroy(atlas);
    sr_arena_clear(&arena);
}

static void assert_revision_rose(const sartor_atlas *atlas, uint32_t *revision)
{
    assert_true(sartor_atlas_revision(atlas) > *revision);
    *revision = sartor_atlas_revision(atlas);
}

static void a_replacement_answers_lookups_and_shows_in_the_revision(void **state)
{
    (void)state;
    sr_arena arena = sr_arena_make(NULL);
    sartor_source *sources = random_sources(&arena, 2, ALL);
    sartor_pack_opts opts = quick_opts(SARTOR_SHAPE_RECT);
    sartor_atlas *sd = pack_or_fail(NULL, sources, 1, &opts);
    sartor_atlas *hd = pack_or_fail(NULL, sources, 2, &opts);
    sartor_atlas *theme = pack_or_fail(NULL, sources, ALL, &opts);
    uint32_t revision = sartor_atlas_revision(sd);
    assert_ok(sartor_atlas_set_replacement(sd, hd, false, NULL));
    assert_revision_rose(sd, &revision);
    assert_ok(sartor_atlas_set_replacement(hd, theme, true, NULL));
    assert_revision_rose(sd, &revision);
    assert_ok(sartor_atlas_set_pixel_size(theme, 0.5F, NULL));
    assert_revision_rose(sd, &revision);

    const sartor_sprite *found[2];
    assert_int_equal(sartor_atlas_list(sd, "art/1?", found, 2), 6);
    assert_ptr_equal(found[1], sartor_atlas_find(theme, "art/11"));
    assert_float_equal(found[1]->pixel_size, 0.5F, 0);
    assert_holds_exactly(sd, sources, ALL);

    sartor_error error;
    assert_int_equal(sartor_atlas_set_replacement(theme, sd, false, &error), SARTOR_ERROR_ARGUMENT);
    assert_contains(error.message, "cycle");
    assert_ok(sartor_atlas_set_replacement(sd, NULL, false, NULL));
    assert_revision_rose(sd, &revision);
    assert_null(sartor_atlas_find(sd, "art/1"));
    sartor_atlas_destroy(sd);
    sartor_atlas_destroy(hd);
    sr_arena_clear(&arena);
}

static sartor_status edit_once(sartor_atlas *atlas, const sartor_source *sources, int step)
{
    switch (step) {
    case 0:
        return sartor_atlas_add(atlas, sources + 1, 2, sizeof *sources, SARTOR_RELAYOUT_KEEP, NULL);
    case 1:
        return sartor_atlas_set(atlas, &sources[0].name, 1, &(sartor_borders){1, 0, 0, 0}, NULL,
                                SARTOR_RELAYOUT_ALL, NULL);
    case 2:
        return sartor_atlas_remove(atlas, &sources[1].name, 1, SARTOR_RELAYOUT_ALL, NULL);
    default:
        return sartor_atlas_repack(atlas, &(sartor_pack_opts){.struct_size = 3 * sizeof(uint32_t)},
                                   NULL);
    }
}

static sartor_status edit_in_every_way(const sartor_host *host, void *sources)
{
    sartor_pack_opts opts = quick_opts(SARTOR_SHAPE_TIGHT);
    sartor_atlas *atlas;
    sartor_status status =
        sartor_atlas_pack(host, sources, 2, sizeof(sartor_source), &opts, &atlas, NULL);
    for (int step = 0; status == SARTOR_OK && step < 4; step++) {
        uint64_t before = atlas_hash(atlas) + sartor_atlas_revision(atlas);
        status = edit_once(atlas, sources, step);
        assert_int_equal(atlas_hash(atlas) + sartor_atlas_revision(atlas) == before,
                         status != SARTOR_OK);
    }
    sartor_atlas_destroy(atlas);
    return status;
}

static void an_edit_that_runs_out_of_memory_changes_nothing(void **state)
{
    (void)state;
    sr_arena arena = sr_arena_make(NULL);
    assert_survives_memory_failures(edit_in_every_way, random_sources(&arena, 4, 3));
    sr_arena_clear(&arena);
}

static void a_change_in_one_layout_equals_its_edits_one_by_one(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 4; seed++) {
        sr_arena arena = sr_arena_make(NULL);
        sartor_source *sources = random_sources(&arena, seed, ALL);
        sartor_pack_opts opts = quick_opts((sartor_shape)(seed % 2));
        sartor_atlas *changed = pack_or_fail(NULL, sources, FIRST, &opts);
        sr_sprite_tweak tweak = {sources[1].name, {.left = 1}, .sets_borders = true};
        opts.padding = 1;
        sr_atlas_change change = {.sources = sources + FIRST,
                                  .source_count = ALL - FIRST,
                                  .removed = &sources[0].name,
                                  .removed_count = 1,
                                  .tweaks = &tweak,
                                  .tweak_count = 1,
                                  .opts = &opts};
        assert_ok(sr_atlas_lay_out_change(changed, &change, NULL));
        sartor_atlas *fresh = pack_or_fail(NULL, sources + 1, ALL - 1, &opts);
        assert_ok(sartor_atlas_set(fresh, &tweak.name, 1, &tweak.borders, NULL, SARTOR_RELAYOUT_ALL,
                                   NULL));
        assert_ok(sartor_atlas_repack(fresh, &opts, NULL));
        assert_int_equal(atlas_hash(changed), atlas_hash(fresh));
        sr_atlas_figures packed = fresh->content.figures;
        assert_ok(sr_atlas_measure(fresh, NULL));
        assert_int_equal(fresh->content.figures.visible_area, packed.visible_area);
        assert_true(fresh->content.figures.mesh_area == packed.mesh_area);
        sartor_atlas_destroy(changed);
        sartor_atlas_destroy(fresh);
        sr_arena_clear(&arena);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_edited_atlas_equals_a_fresh_pack),
        cmocka_unit_test(keeping_the_layout_moves_nothing_and_loses_nothing),
        cmocka_unit_test(borders_make_a_plain_rectangle_and_outlast_a_replacement),
        cmocka_unit_test(a_replacement_answers_lookups_and_shows_in_the_revision),
        cmocka_unit_test(a_change_in_one_layout_equals_its_edits_one_by_one),
        cmocka_unit_test(an_edit_that_runs_out_of_memory_changes_nothing)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
