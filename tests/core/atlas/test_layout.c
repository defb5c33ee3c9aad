#include "layout_fixture.h"

#include "core/atlas/layout/sides.h"

#include <math.h>

static void add_random_boxes(layout_fixture *set, sr_random *random, uint32_t count, uint32_t least,
                             uint32_t most)
{
    for (uint32_t i = 0; i < count; i++) {
        uint32_t width = least + sr_random_below(random, most - least + 1);
        layout_add_box(set, width, least + sr_random_below(random, most - least + 1));
    }
}

static layout_fixture random_set(uint64_t seed, bool shapes)
{
    sr_random random = {seed};
    layout_fixture set = layout_fixture_make();
    set.opts.max_size = 80 + sr_random_below(&random, 120);
    set.opts.padding = sr_random_below(&random, 5);
    set.opts.margin = sr_random_below(&random, 3);
    set.opts.multiple = 1U << sr_random_below(&random, 3);
    set.opts.power_of_two = sr_random_below(&random, 4) == 0;
    for (uint32_t left = 1 + sr_random_below(&random, 30); left > 0; left--) {
        if (shapes && left % 5 != 0) {
            layout_add_random_shape(&set, &random, 58);
        } else {
            add_random_boxes(&set, &random, 1, 1, 40);
        }
        set.pieces.items[set.pieces.count - 1].may_rotate = sr_random_below(&random, 4) != 0;
    }
    return set;
}

static void assert_side_allowed(const sr_layout_opts *opts, uint32_t side)
{
    assert_in_range(side, 1, opts->max_size);
    assert_int_equal(side % opts->multiple, 0);
    assert_true(!opts->power_of_two || (side & (side - 1)) == 0);
}

static void random_sets_keep_their_distance_on_allowed_pages(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 30; seed++) {
        layout_fixture set = random_set(seed, seed % 2);
        layout_run_checked(&set);
        for (size_t i = 0; i < set.pages.count; i++) {
            assert_side_allowed(&set.opts, set.pages.items[i].width);
            assert_side_allowed(&set.opts, set.pages.items[i].height);
        }
        sr_arena_clear(&set.arena);
    }
}

/* Whether a page of at most 2 to 1 can be had for under 1% more than the set's own. */
static bool has_shorter_page(layout_fixture *set)
{
    uint64_t area = layout_area(set);
    set->opts.max_size = (uint32_t)sqrt(2.02 * (double)area);
    set->pages.count = 0;
    return layout_run(set, NULL, NULL) == SARTOR_OK && set->pages.count == 1 &&
           !sr_page_is_long(set->pages.items[0]) && 100 * layout_area(set) < 101 * area;
}

static void a_page_is_long_only_where_that_saves_a_hundredth(void **state)
{
    (void)state;
    uint32_t long_pages = 0;
    for (uint64_t seed = 0; seed < 120; seed++) {
        sr_random random = {seed};
        layout_fixture set = layout_fixture_make();
        add_random_boxes(&set, &random, 4 + sr_random_below(&random, 20), 30, 200);
        assert_ok(layout_run(&set, NULL, NULL));
        bool is_long = sr_page_is_long(set.pages.items[0]);
        long_pages += is_long;
        assert_false(is_long && has_shorter_page(&set));
        sr_arena_clear(&set.arena);
    }
    assert_true(long_pages > 0);
}

static void shapes_never_take_more_than_their_boxes(void **state)
{
    (void)state;
    for (uint64_t seed = 100; seed < 108; seed++) {
        layout_fixture set = random_set(seed, true);
        assert_ok(layout_run(&set, NULL, NULL));
        uint64_t nested = layout_area(&set);
        for (size_t i = 0; i < set.pieces.count; i++) {
            set.pieces.items[i].footprint = NULL;
            set.pieces.items[i].visible = NULL;
        }
        set.pages.count = 0;
        assert_ok(layout_run(&set, NULL, NULL));
        assert_true(nested <= layout_area(&set));
        sr_arena_clear(&set.arena);
    }
}

static void any_number_of_workers_gives_the_same_spots(void **state)
{
    (void)state;
    for (uint64_t seed = 200; seed < 204; seed++) {
        layout_fixture alone = random_set(seed, seed % 2);
        layout_fixture shared = random_set(seed, seed % 2);
        test_host host;
        assert_ok(layout_run(&alone, NULL, NULL));
        assert_ok(layout_run(&shared, test_host_init(&host, 3), NULL));
        for (size_t i = 0; i < alone.pieces.count; i++) {
            sr_spot a = alone.pieces.items[i].spot;
            sr_spot b = shared.pieces.items[i].spot;
            assert_true(a.page == b.page && a.x == b.x && a.y == b.y && a.rotated == b.rotated);
        }
        sr_arena_clear(&alone.arena);
        sr_arena_clear(&shared.arena);
    }
}

static void assert_one_page(layout_fixture *set, uint32_t width, uint32_t height)
{
    layout_run_checked(set);
    assert_int_equal(set->pages.count, 1);
    assert_int_equal(set->pages.items[0].width, width);
    assert_int_equal(set->pages.items[0].height, height);
    sr_arena_clear(&set->arena);
}

static void a_lone_piece_gets_its_margin_and_no_padding(void **state)
{
    (void)state;
    layout_fixture set = layout_fixture_make();
    set.opts.margin = 3;
    layout_add_box(&set, 10, 70)->may_rotate = false;
    assert_one_page(&set, 16, 76);
}

static void equal_tiles_make_a_square_rather_than_a_strip(void **state)
{
    (void)state;
    layout_fixture set = layout_fixture_make();
    for (int i = 0; i < 36; i++) {
        layout_add_box(&set, 30, 30);
    }
    assert_one_page(&set, 190, 190);
}

static void a_power_of_two_page_is_filled_to_the_brim(void **state)
{
    (void)state;
    layout_fixture set = layout_fixture_make();
    set.opts.power_of_two = true;
    set.opts.padding = 0;
    for (int i = 0; i < 4; i++) {
        layout_add_box(&set, 48, 32);
        layout_add_box(&set, 32, 16);
        layout_add_box(&set, 64, 32);
    }
    assert_one_page(&set, 128, 128);
}

static void frames_nest_in_one_another_to_the_pixel(void **state)
{
    (void)state;
    layout_fixture set = layout_fixture_make();
    layout_add_box(&set, 97, 97);
    layout_add_frame(&set, 123, 11);
    layout_add_frame(&set, 161, 17);
    assert_one_page(&set, 161, 161);
}

static void footprints_share_pixels_that_neither_shows(void **state)
{
    (void)state;
    layout_fixture set = layout_fixture_make();
    for (uint32_t i = 0; i < 2; i++) {
        sr_piece *piece = layout_add_box(&set, 30, 40);
        sr_mask *strip = SR_NEW(&set.arena, sr_mask, 1);
        assert_true(sr_mask_alloc(&set.arena, 30, 40, strip));
        for (uint32_t y = 0; y < 40; y++) {
            sr_mask_set_run(strip, y, 20 * i, 20 * i + 10);
        }
        piece->visible = strip;
        piece->may_rotate = false;
    }
    assert_one_page(&set, 42, 40);
}

static void assert_dense(uint32_t count, uint32_t least, uint32_t most, uint32_t max_size,
                         double ratio)
{
    sr_random random = {count};
    layout_fixture set = layout_fixture_make();
    set.opts.max_size = max_size;
    set.opts.padding = 0;
    add_random_boxes(&set, &random, count, least, most);
    layout_run_checked(&set);
    double area = 0;
    for (size_t i = 0; i < count; i++) {
        area += set.pieces.items[i].width * set.pieces.items[i].height;
    }
    assert_true((double)layout_area(&set) <= area * ratio);
    assert_true((double)set.pages.count < area * ratio / max_size / max_size + 1);
    sr_arena_clear(&set.arena);
}

static void boxes_waste_little_on_one_page_or_many(void **state)
{
    (void)state;
    assert_dense(200, 20, 60, 4096, 1.025);
    assert_dense(600, 4, 40, 128, 1.04);
    assert_dense(8000, 2, 16, 4096, 1.01);
}

static void no_pieces_need_no_pages(void **state)
{
    (void)state;
    layout_fixture set = layout_fixture_make();
    layout_run_checked(&set);
    assert_int_equal(set.pages.count, 0);
    sr_arena_clear(&set.arena);
}

static void a_piece_must_fit_the_longest_allowed_side(void **state)
{
    (void)state;
    layout_fixture set = layout_fixture_make();
    set.opts = (sr_layout_opts){.max_size = 100, .margin = 2, .multiple = 1, .power_of_two = true};
    assert_true(sr_layout_fits(layout_add_box(&set, 60, 60), &set.opts));
    assert_false(sr_layout_fits(layout_add_box(&set, 1, 61), &set.opts));
    sartor_error error;
    assert_int_equal(layout_run(&set, NULL, &error), SARTOR_ERROR_LIMIT);
    assert_contains(error.message, "1 x 61");
    sr_arena_clear(&set.arena);
}

typedef struct watcher {
    float done, cancel_at;
} watcher;

static bool watch(void *user, float done)
{
    watcher *self = user;
    assert_true(done >= self->done && done <= 1);
    self->done = done;
    return done < self->cancel_at;
}

static void progress_only_rises_and_can_cancel(void **state)
{
    (void)state;
    layout_fixture set = random_set(7, true);
    watcher seen = {0, 0.5F};
    sartor_host host = {.struct_size = sizeof host, .user = &seen, .progress = watch};
    assert_int_equal(layout_run(&set, &host, NULL), SARTOR_ERROR_CANCELLED);
    assert_true(seen.done < 1);
    seen = (watcher){0, 2};
    assert_ok(layout_run(&set, &host, NULL));
    assert_true(seen.done == 1);
    sr_arena_clear(&set.arena);
}

static sartor_status extend_a_page(const sartor_host *host, void *context)
{
    (void)context;
    layout_fixture set = layout_fixture_make();
    set.opts.max_size = 40;
    layout_add_frame(&set, 20, 4)->fixed = true;
    assert_true(SR_PUSH(&set.arena, &set.pages, (sr_page_size){20, 20}));
    layout_add_box(&set, 5, 5);
    layout_add_box(&set, 12, 18);
    layout_add_box(&set, 30, 31);
    layout_add_box(&set, 32, 30);
    sartor_status status = layout_run(&set, host, NULL);
    sr_arena_clear(&set.arena);
    return status;
}

static void nothing_leaks_when_memory_runs_out(void **state)
{
    (void)state;
    assert_survives_memory_failures(extend_a_page, NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_sets_keep_their_distance_on_allowed_pages),
        cmocka_unit_test(a_page_is_long_only_where_that_saves_a_hundredth),
        cmocka_unit_test(shapes_never_take_more_than_their_boxes),
        cmocka_unit_test(any_number_of_workers_gives_the_same_spots),
        cmocka_unit_test(a_lone_piece_gets_its_margin_and_no_padding),
        cmocka_unit_test(equal_tiles_make_a_square_rather_than_a_strip),
        cmocka_unit_test(a_power_of_two_page_is_filled_to_the_brim),
        cmocka_unit_test(frames_nest_in_one_another_to_the_pixel),
        cmocka_unit_test(footprints_share_pixels_that_neither_shows),
        cmocka_unit_test(boxes_waste_little_on_one_page_or_many),
        cmocka_unit_test(no_pieces_need_no_pages),
        cmocka_unit_test(a_piece_must_fit_the_longest_allowed_side),
        cmocka_unit_test(progress_only_rises_and_can_cancel),
        cmocka_unit_test(nothing_leaks_when_memory_runs_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
