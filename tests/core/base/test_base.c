#include "support/test.h"

#include "core/base/host.h"
#include "core/base/name_map.h"
#include "core/base/pattern.h"
#include "core/base/suggest.h"

static void arena_frees_every_block_however_it_came(void **state)
{
    (void)state;
    test_host heap;
    const sartor_host *host = test_host_init(&heap, 1);
    sr_arena arena = sr_arena_make(host), other = sr_arena_make(host);
    void *blocks[] = {SR_NEW(&arena, int, 3), SR_NEW(&arena, int, 0), SR_NEW(&arena, int, 9)};
    sr_arena_free(&arena, blocks[1]);
    sr_arena_disown(&arena, blocks[2]);
    sr_arena_adopt(&other, blocks[2]);
    assert_string_equal(sr_arena_format(&other, "%s-%d", "page", 2), "page-2");
    sr_arena_merge(&arena, &other);
    assert_null(sr_arena_alloc(&arena, SIZE_MAX / 2, 4));
    sr_arena_clear(&arena);
    assert_int_equal(heap.live_bytes, 0);
}

static sartor_status map_many_names(const sartor_host *host, void *context)
{
    (void)context;
    sr_arena arena = sr_arena_make(host);
    SR_ARRAY(const char *) names = {0};
    sr_name_map map = {0};
    bool stored = true;
    for (uint32_t i = 0; stored && i < 100; i++) {
        const char *name = sr_arena_format(&arena, "name %u", i);
        stored = name && SR_PUSH(&arena, &names, name) && sr_name_map_put(&arena, &map, name, i);
    }
    for (uint32_t i = 0; i < map.count; i++) {
        assert_int_equal(sr_name_map_get(&map, names.items[i]), i);
    }
    assert_int_equal(sr_name_map_get(&map, "name"), SARTOR_NONE);
    sr_arena_clear(&arena);
    return stored ? SARTOR_OK : SARTOR_ERROR_MEMORY;
}

static void arrays_and_maps_keep_their_content_when_memory_runs_out(void **state)
{
    (void)state;
    assert_survives_memory_failures(map_many_names, NULL);
}

static sartor_status fail_at_multiples_of_seven(const sartor_host *host, void *context,
                                                uint32_t index, sartor_error *error)
{
    (void)host, (void)context;
    return index > 0 && index % 7 == 0 ? SR_FAIL(error, SARTOR_ERROR_DATA, "task %u", index)
                                       : SARTOR_OK;
}

static void tasks_report_the_lowest_failure_with_any_workers(void **state)
{
    (void)state;
    for (uint32_t workers = 1; workers <= 4; workers++) {
        test_host heap;
        sartor_error error;
        assert_int_equal(sr_parallel_tasks(test_host_init(&heap, workers),
                                           fail_at_multiples_of_seven, NULL, 50, &error),
                         SARTOR_ERROR_DATA);
        assert_string_equal(error.message, "task 7");
    }
}

static void options_of_an_older_caller_keep_the_newer_defaults(void **state)
{
    (void)state;
    uint32_t older[] = {2 * sizeof(uint32_t), 5};
    uint32_t current[] = {3 * sizeof(uint32_t), 1, 2};
    assert_ok(sr_opts_read(current, sizeof current, older, NULL));
    assert_int_equal(current[1], 5);
    assert_int_equal(current[2], 2);
    older[0] = 0;
    assert_int_equal(sr_opts_read(current, sizeof current, older, NULL), SARTOR_ERROR_ARGUMENT);
}

static void a_long_message_is_cut_between_characters_and_keeps_its_cause(void **state)
{
    (void)state;
    char place[3001] = {0};
    for (size_t i = 0; i < 3000; i += 3) {
        memcpy(place + i, "\xE2\x9D\xA4", 4);
    }
    sartor_error error;
    sr_error_set(&error, SARTOR_ERROR_DATA, "the cause");
    sr_error_prefix(&error, "%s", place);
    assert_contains(error.message, "\xE2\x9D\xA4: the cause");
}

static void suggestions_put_typos_and_shortened_names_first(void **state)
{
    (void)state;
    const char *known[] = {"spine", "hair/long01.png", "mixamorig:Head", "hand.l", "hips", "toes"};
    const char *cases[][2] = {
        {"head", "mixamorig:Head"}, {"long01", "hair/long01.png"}, {"spnie", "spine"}};
    for (size_t i = 0; i < SR_COUNT_OF(cases); i++) {
        sr_suggester nearest = {.wanted = cases[i][0]};
        for (size_t k = 0; k < SR_COUNT_OF(known); k++) {
            sr_suggest(&nearest, known[k]);
        }
        assert_string_equal(nearest.names[0], cases[i][1]);
    }
}

static void patterns_match_whole_names_by_character(void **state)
{
    (void)state;
    assert_true(sr_pattern_matches("hair/*", "hair/long/1.png"));
    assert_true(sr_pattern_matches("*a*b", "aabab"));
    assert_true(sr_pattern_matches("?.png", "\xE9\xAB\xAA.png"));
    assert_true(sr_pattern_matches("**", ""));
    assert_false(sr_pattern_matches("?", ""));
    assert_false(sr_pattern_matches("hair", "hair/long.png"));
    assert_false(sr_pattern_matches("*a*b", "aaba"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arena_frees_every_block_however_it_came),
        cmocka_unit_test(arrays_and_maps_keep_their_content_when_memory_runs_out),
        cmocka_unit_test(tasks_report_the_lowest_failure_with_any_workers),
        cmocka_unit_test(options_of_an_older_caller_keep_the_newer_defaults),
        cmocka_unit_test(a_long_message_is_cut_between_characters_and_keeps_its_cause),
        cmocka_unit_test(suggestions_put_typos_and_shortened_names_first),
        cmocka_unit_test(patterns_match_whole_names_by_character)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
