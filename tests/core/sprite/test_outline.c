#include "core/sprite/specimen.h"
#include "support/test.h"

enum { GRID = 8 };

/* Quads that share no vertices, as a sprite has once it is cut into pieces. */
typedef struct patchwork {
    sartor_sprite_vertex vertices[4 * GRID * GRID];
    uint32_t indices[6 * GRID * GRID];
    uint32_t count;
} patchwork;

static void add_patch(patchwork *self, int x, int y, int width, int height)
{
    const int corners[4][2] = {{x, y}, {x + width, y}, {x + width, y + height}, {x, y + height}};
    const uint32_t both_windings[] = {0, 1, 2, 0, 3, 2};
    for (uint32_t i = 0; i < 4; i++) {
        self->vertices[4 * self->count + i] =
            (sartor_sprite_vertex){.x = (float)corners[i][0], .y = (float)corners[i][1]};
    }
    for (uint32_t i = 0; i < 6; i++) {
        self->indices[6 * self->count + i] = 4 * self->count + both_windings[i];
    }
    self->count++;
}

static sartor_outline outline_of(const patchwork *self)
{
    sartor_sprite sprite =
        sprite_of_mesh(self->vertices, 4 * self->count, self->indices, 6 * self->count);
    sartor_rect rect = canvas_rect(&sprite);
    sartor_outline outline;
    assert_ok(sartor_outline_create(NULL, &sprite, &rect, NULL, &outline, NULL));
    return outline;
}

static sartor_vec2 point_after(const sartor_outline *outline, uint32_t polygon, uint32_t point)
{
    return outline
        ->points[point + 1 < outline->starts[polygon + 1] ? point + 1 : outline->starts[polygon]];
}

static float area_of(const sartor_outline *outline, uint32_t polygon)
{
    float twice = 0;
    for (uint32_t i = outline->starts[polygon]; i < outline->starts[polygon + 1]; i++) {
        sartor_vec2 next = point_after(outline, polygon, i);
        twice += outline->points[i].x * next.y - outline->points[i].y * next.x;
    }
    return twice / 2;
}

static int winding_number(const sartor_outline *outline, sartor_vec2 point)
{
    int winding = 0;
    for (uint32_t polygon = 0; polygon < outline->polygon_count; polygon++) {
        for (uint32_t i = outline->starts[polygon]; i < outline->starts[polygon + 1]; i++) {
            sartor_vec2 a = outline->points[i];
            sartor_vec2 b = point_after(outline, polygon, i);
            if ((a.y <= point.y) != (b.y <= point.y) &&
                point.x < a.x + (b.x - a.x) * (point.y - a.y) / (b.y - a.y)) {
                winding += b.y > a.y ? 1 : -1;
            }
        }
    }
    return winding;
}

static void assert_no_polygon_repeats_a_point(const sartor_outline *outline)
{
    for (uint32_t polygon = 0; polygon < outline->polygon_count; polygon++) {
        for (uint32_t i = outline->starts[polygon]; i < outline->starts[polygon + 1]; i++) {
            for (uint32_t j = outline->starts[polygon]; j < i; j++) {
                assert_memory_not_equal(&outline->points[i], &outline->points[j],
                                        sizeof(sartor_vec2));
            }
        }
    }
}

static void pieces_join_into_one_frame_with_one_hole(void **state)
{
    (void)state;
    patchwork frame = {0};
    add_patch(&frame, 0, 0, 10, 2);
    add_patch(&frame, 0, 2, 3, 8);
    add_patch(&frame, 7, 2, 3, 5);
    add_patch(&frame, 3, 7, 7, 3);
    sartor_outline outline = outline_of(&frame);
    assert_int_equal(outline.polygon_count, 2);
    assert_int_equal(outline.starts[2], 8);
    assert_float_equal(area_of(&outline, 0), 100, 0);
    assert_float_equal(area_of(&outline, 1), -20, 0);
    sartor_outline_destroy(NULL, &outline);
}

static void islands_that_touch_at_corners_stay_apart(void **state)
{
    (void)state;
    patchwork diamond = {0};
    add_patch(&diamond, 1, 0, 1, 1);
    add_patch(&diamond, 0, 1, 1, 1);
    add_patch(&diamond, 2, 1, 1, 1);
    add_patch(&diamond, 1, 2, 1, 1);
    sartor_outline outline = outline_of(&diamond);
    assert_int_equal(outline.polygon_count, 4);
    for (uint32_t i = 0; i < 4; i++) {
        assert_float_equal(area_of(&outline, i), 1, 0);
    }
    sartor_outline_destroy(NULL, &outline);
}

static void random_grids_give_simple_polygons_around_their_cells(void **state)
{
    (void)state;
    sr_random random = {3};
    for (int round = 0; round < 100; round++) {
        uint64_t cells = round == 0 ? 0 : sr_random_next(&random);
        cells |= round % 2 ? sr_random_next(&random) : 0;
        patchwork grid = {0};
        for (int i = 0; i < GRID * GRID; i++) {
            if (cells >> i & 1) {
                add_patch(&grid, i % GRID * 2, i / GRID * 2, 2, 2);
            }
        }
        sartor_outline outline = outline_of(&grid);
        assert_no_polygon_repeats_a_point(&outline);
        for (int i = 0; i < GRID * GRID; i++) {
            int row = i / GRID;
            sartor_vec2 middle = {(float)(i % GRID * 2 + 1), (float)(row * 2 + 1)};
            assert_int_equal(winding_number(&outline, middle), cells >> i & 1);
        }
        sartor_outline_destroy(NULL, &outline);
    }
}

static void the_outline_holds_what_the_mesh_hits_however_it_is_flipped(void **state)
{
    (void)state;
    sr_random random = {4};
    sartor_rect rect = {{30, 20}, {60, 40}, {0.5F, 0.5F}};
    for (specimen_kind kind = 0; kind < SPECIMEN_KINDS; kind++) {
        specimen subject = specimen_make(kind, 2);
        sartor_draw_opts opts = SARTOR_DRAW_OPTS_DEFAULT;
        opts.aspect = SARTOR_ASPECT_CENTER;
        opts.flip_x = kind & 1;
        opts.y_up = kind & 2;
        sartor_outline outline;
        assert_ok(sartor_outline_create(NULL, &subject.sprite, &rect, &opts, &outline, NULL));
        for (int i = 0; i < 1000; i++) {
            sartor_vec2 point;
            point.x = 60 * sr_random_unit(&random);
            point.y = 40 * sr_random_unit(&random);
            assert_int_equal(winding_number(&outline, point),
                             sartor_sprite_hit_mesh(&subject.sprite, &rect, &opts, point));
        }
        sartor_outline_destroy(NULL, &outline);
        sr_arena_clear(&subject.arena);
    }
}

static sartor_status make_outline(const sartor_host *host, void *context)
{
    const sartor_sprite *sprite = context;
    sartor_rect rect = canvas_rect(sprite);
    sartor_outline outline;
    sartor_status status = sartor_outline_create(host, sprite, &rect, NULL, &outline, NULL);
    sartor_outline_destroy(host, &outline);
    return status;
}

static void an_outline_leaks_nothing_when_memory_runs_out(void **state)
{
    (void)state;
    specimen subject = specimen_make(SPECIMEN_TIGHT, 2);
    assert_survives_memory_failures(make_outline, &subject.sprite);
    sr_arena_clear(&subject.arena);
}

static void a_vertex_far_off_the_canvas_is_refused(void **state)
{
    (void)state;
    const sartor_sprite_vertex corners[] = {{.x = 0}, {.x = 1e20F}, {.y = 5}};
    sartor_sprite sprite = sprite_of_mesh(corners, 3, (uint32_t[]){0, 1, 2}, 3);
    assert_int_equal(make_outline(NULL, &sprite), SARTOR_ERROR_DATA);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pieces_join_into_one_frame_with_one_hole),
        cmocka_unit_test(islands_that_touch_at_corners_stay_apart),
        cmocka_unit_test(random_grids_give_simple_polygons_around_their_cells),
        cmocka_unit_test(the_outline_holds_what_the_mesh_hits_however_it_is_flipped),
        cmocka_unit_test(an_outline_leaks_nothing_when_memory_runs_out),
        cmocka_unit_test(a_vertex_far_off_the_canvas_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
