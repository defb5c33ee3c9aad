#include "layout_fixture.h"

static void add_page(layout_fixture *set, uint32_t width, uint32_t height)
{
    assert_true(SR_PUSH(&set->arena, &set->pages, (sr_page_size){width, height}));
}

static void fix(sr_piece *piece, uint32_t page, int32_t x, int32_t y)
{
    piece->fixed = true;
    piece->spot = (sr_spot){page, x, y, false};
}

static void assert_page(const layout_fixture *set, size_t page, uint32_t width, uint32_t height)
{
    assert_int_equal(set->pages.items[page].width, width);
    assert_int_equal(set->pages.items[page].height, height);
}

static void free_space_on_any_page_is_used_before_one_grows(void **state)
{
    (void)state;
    layout_fixture set = layout_fixture_make();
    add_page(&set, 50, 50);
    add_page(&set, 100, 40);
    fix(layout_add_box(&set, 50, 50), 0, 0, 0);
    fix(layout_add_box(&set, 30, 40), 1, 0, 0);
    fix(layout_add_box(&set, 30, 40), 1, 70, 0);
    layout_add_box(&set, 40, 36);
    layout_run_checked(&set);
    assert_int_equal(layout_area(&set), 50 * 50 + 100 * 40);
    sr_spot spot = set.pieces.items[3].spot;
    assert_true(spot.page == 1 && spot.x == 32 && spot.rotated);
    sr_arena_clear(&set.arena);
}

static void the_hole_of_a_fixed_shape_is_free_space(void **state)
{
    (void)state;
    layout_fixture set = layout_fixture_make();
    add_page(&set, 90, 90);
    fix(layout_add_frame(&set, 90, 10), 0, 0, 0);
    layout_add_box(&set, 66, 66);
    layout_run_checked(&set);
    assert_int_equal(layout_area(&set), 90 * 90);
    sr_arena_clear(&set.arena);
}

static void a_page_grows_the_way_that_costs_less(void **state)
{
    (void)state;
    for (int wide = 0; wide < 2; wide++) {
        layout_fixture set = layout_fixture_make();
        uint32_t width = wide ? 100 : 40;
        add_page(&set, width, 140 - width);
        fix(layout_add_box(&set, width, 140 - width), 0, 0, 0);
        layout_add_box(&set, 30, 30);
        layout_run_checked(&set);
        assert_int_equal(set.pages.count, 1);
        assert_int_equal(layout_area(&set), 132 * 40);
        sr_arena_clear(&set.arena);
    }
}

static void a_page_is_added_when_none_can_grow(void **state)
{
    (void)state;
    layout_fixture set = layout_fixture_make();
    set.opts.max_size = 64;
    set.opts.power_of_two = true;
    add_page(&set, 70, 50);
    fix(layout_add_box(&set, 70, 50), 0, 0, 0);
    layout_add_box(&set, 20, 20);
    layout_run_checked(&set);
    assert_int_equal(set.pages.count, 2);
    assert_page(&set, 0, 70, 50);
    assert_page(&set, 1, 32, 32);
    sr_arena_clear(&set.arena);
}

static void a_fixed_piece_off_its_page_is_refused(void **state)
{
    (void)state;
    const sr_spot spots[] = {
        {1, 0, 0, false}, {0, -1, 0, false}, {0, 1, 0, false}, {0, 0, 0, true}};
    for (size_t i = 0; i < SR_COUNT_OF(spots); i++) {
        layout_fixture set = layout_fixture_make();
        add_page(&set, 20, 10);
        fix(layout_add_box(&set, 20, 10), 0, 0, 0);
        set.pieces.items[0].spot = spots[i];
        assert_int_equal(layout_run(&set, NULL, NULL), SARTOR_ERROR_DATA);
        sr_arena_clear(&set.arena);
    }
}

static void add_batch_and_check(layout_fixture *set, sr_random *random, bool shapes)
{
    size_t count = set->pieces.count;
    const sr_piece *before = sr_arena_copy(&set->arena, set->pieces.items, count, sizeof *before);
    sr_page_sizes pages = set->pages;
    for (int i = 0; i < 7; i++) {
        sr_piece *piece = layout_add_random_shape(set, random, 50);
        if (!shapes) {
            piece->footprint = piece->visible = NULL;
        }
    }
    layout_run_checked(set);
    for (size_t i = 0; i < count; i++) {
        sr_spot a = before[i].spot;
        sr_spot b = set->pieces.items[i].spot;
        assert_true(a.page == b.page && a.x == b.x && a.y == b.y && a.rotated == b.rotated);
    }
    for (size_t i = 0; i < pages.count; i++) {
        assert_in_range(set->pages.items[i].width, pages.items[i].width, set->opts.max_size);
        assert_in_range(set->pages.items[i].height, pages.items[i].height, set->opts.max_size);
    }
    for (size_t i = 0; i < set->pieces.count; i++) {
        set->pieces.items[i].fixed = true;
    }
}

static void batch_after_batch_moves_nothing(void **state)
{
    (void)state;
    for (uint32_t seed = 0; seed < 8; seed++) {
        sr_random random = {seed};
        layout_fixture set = layout_fixture_make();
        set.opts = (sr_layout_opts){
            .max_size = 120, .padding = seed % 3, .margin = seed / 4, .multiple = 1 + seed / 2};
        for (int batch = 0; batch < 5; batch++) {
            add_batch_and_check(&set, &random, seed % 2);
        }
        sr_arena_clear(&set.arena);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(free_space_on_any_page_is_used_before_one_grows),
        cmocka_unit_test(the_hole_of_a_fixed_shape_is_free_space),
        cmocka_unit_test(a_page_grows_the_way_that_costs_less),
        cmocka_unit_test(a_page_is_added_when_none_can_grow),
        cmocka_unit_test(a_fixed_piece_off_its_page_is_refused),
        cmocka_unit_test(batch_after_batch_moves_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
