#include "support/test.h"

#include "core/geometry/triangulate.h"

enum { MOST_CORNERS = 64, MOST_RINGS = 8 };

typedef struct polygon {
    sr_corner corners[MOST_CORNERS];
    sr_ring rings[MOST_RINGS];
    uint32_t corner_count, ring_count;
} polygon;

static const polygon FRAME = {
    {{0, 0}, {5, 0}, {9, 0}, {9, 9}, {0, 9}, {2, 2}, {2, 7}, {7, 7}, {7, 2}},
    {{0, 5}, {5, 4}},
    9,
    2};

static void segments_meet_where_they_cross_touch_or_overlap(void **state)
{
    (void)state;
    static const struct {
        sr_corner a, b, c, d, where;
        bool meet;
    } cases[] = {
        {{0, 0}, {4, 4}, {0, 4}, {4, 0}, {2, 2}, true},
        {{0, 0}, {4, 0}, {3, 0}, {3, 5}, {3, 0}, true},
        {{0, 0}, {4, 0}, {4, 0}, {9, 0}, {4, 0}, true},
        {{2, 2}, {3, 3}, {0, 0}, {9, 9}, {2, 2}, true},
        {{0, 0}, {4, 0}, {5, 0}, {9, 0}, {0, 0}, false},
        {{0, 0}, {4, 0}, {0, 1}, {4, 1}, {0, 0}, false},
        {{0, 0}, {4, 0}, {5, -1}, {5, 1}, {0, 0}, false},
        {{1, 1}, {1, 1}, {0, 0}, {2, 0}, {0, 0}, false},
    };
    for (size_t i = 0; i < SR_COUNT_OF(cases); i++) {
        sr_corner where = {0};
        assert_int_equal(sr_segments_meet(cases[i].a, cases[i].b, cases[i].c, cases[i].d, &where),
                         cases[i].meet);
        assert_true(!cases[i].meet || sr_corner_equal(where, cases[i].where));
    }
}

static void area_and_winding_carry_the_direction_of_a_ring(void **state)
{
    (void)state;
    assert_int_equal(sr_ring_double_area(FRAME.corners, FRAME.rings[0]), 162);
    assert_int_equal(sr_ring_double_area(FRAME.corners, FRAME.rings[1]), -50);
    assert_int_equal(sr_ring_winding(FRAME.corners, FRAME.rings[0], (sr_corner){4, 4}), 1);
    assert_int_equal(sr_ring_winding(FRAME.corners, FRAME.rings[1], (sr_corner){4, 4}), -1);
    assert_int_equal(sr_ring_winding(FRAME.corners, FRAME.rings[1], (sr_corner){1, 2}), 0);
}

static uint32_t next_corner(const polygon *shape, uint32_t index)
{
    const sr_ring *ring = shape->rings;
    while (index >= ring->first + ring->count) {
        ring++;
    }
    return sr_ring_next(*ring, index);
}

static bool is_simple(const polygon *shape)
{
    const sr_corner *at = shape->corners;
    for (uint32_t i = 0; i < shape->corner_count; i++) {
        uint32_t next = next_corner(shape, i), after = next_corner(shape, next);
        if (sr_turn(at[i], at[next], at[after]) == 0 &&
            sr_corner_dot(sr_corner_step(at[i], at[next]), sr_corner_step(at[next], at[after])) <=
                0) {
            return false;
        }
        for (uint32_t j = 0; j < i; j++) {
            sr_corner where;
            if (j != next && next_corner(shape, j) != i &&
                sr_segments_meet(at[i], at[next], at[j], at[next_corner(shape, j)], &where)) {
                return false;
            }
        }
    }
    return true;
}

/* Grows rings at random on a grid so small that many corners line up. */
static polygon random_polygon(sr_random *random, int32_t scale)
{
    polygon shape = {0};
    for (int tries = 0; tries < 120 && shape.corner_count + 3 <= MOST_CORNERS; tries++) {
        polygon grown = shape;
        bool new_ring = shape.ring_count == 0 ||
                        (shape.ring_count < MOST_RINGS && sr_random_below(random, 3) == 0);
        if (new_ring) {
            grown.rings[grown.ring_count++] = (sr_ring){shape.corner_count, 0};
        }
        for (int i = 0; i < (new_ring ? 3 : 1); i++) {
            grown.corners[grown.corner_count++] =
                (sr_corner){(int32_t)sr_random_below(random, 9) * scale,
                            (int32_t)sr_random_below(random, 9) * scale};
            grown.rings[grown.ring_count - 1].count++;
        }
        shape = is_simple(&grown) ? grown : shape;
    }
    return shape;
}

/* Whether the inside, by the odd rule, lies right of the ring. */
static bool has_inside_on_right(const polygon *shape, uint32_t ring)
{
    bool right = sr_ring_double_area(shape->corners, shape->rings[ring]) > 0;
    for (uint32_t other = 0; other < shape->ring_count; other++) {
        right ^= other != ring && sr_ring_winding(shape->corners, shape->rings[other],
                                                  shape->corners[shape->rings[ring].first]) != 0;
    }
    return right;
}

/* Clockwise triangles tile a polygon exactly if their edges cancel out but for its outline. */
static void assert_tiles(const polygon *shape, const sr_triangle_list *triangles)
{
    int8_t balance[MOST_CORNERS][MOST_CORNERS] = {0}, zero[MOST_CORNERS][MOST_CORNERS] = {0};
    for (size_t i = 0; i < triangles->count; i += 3) {
        const uint32_t *at = triangles->items + i;
        assert_true(sr_turn(shape->corners[at[0]], shape->corners[at[1]], shape->corners[at[2]]) >
                    0);
        for (int side = 0; side < 3; side++) {
            balance[at[side]][at[(side + 1) % 3]]++;
            balance[at[(side + 1) % 3]][at[side]]--;
        }
    }
    for (uint32_t r = 0; r < shape->ring_count; r++) {
        sr_ring ring = shape->rings[r];
        bool right = has_inside_on_right(shape, r);
        for (uint32_t i = ring.first; i < ring.first + ring.count; i++) {
            uint32_t next = sr_ring_next(ring, i);
            balance[right ? i : next][right ? next : i]--;
            balance[right ? next : i][right ? i : next]++;
        }
    }
    assert_memory_equal(balance, zero, sizeof zero);
}

static void assert_triangulates(const polygon *shape)
{
    sr_arena arena = sr_arena_make(NULL);
    sr_triangle_list triangles = {0};
    assert_true(
        sr_triangulate(&arena, shape->corners, shape->rings, shape->ring_count, &triangles));
    assert_tiles(shape, &triangles);
    assert_true(sr_make_delaunay(NULL, shape->corners, shape->corner_count, &triangles));
    assert_tiles(shape, &triangles);
    sr_arena_clear(&arena);
}

static void triangles_tile_random_polygons_at_any_scale(void **state)
{
    (void)state;
    sr_random random = {1};
    for (int i = 0; i < 600; i++) {
        polygon shape = random_polygon(&random, i % 2 ? 1 : 2048);
        assert_triangulates(&shape);
    }
}

static void triangles_tile_holes_islands_in_them_and_nothing(void **state)
{
    (void)state;
    assert_triangulates(&(polygon){0});
    polygon shape = FRAME;
    assert_triangulates(&shape);
    memcpy(shape.corners + 9, (sr_corner[]){{3, 3}, {3, 6}, {6, 3}}, 3 * sizeof(sr_corner));
    shape.rings[shape.ring_count++] = (sr_ring){9, 3};
    shape.corner_count += 3;
    assert_triangulates(&shape);
}

static void flips_take_the_short_diagonal(void **state)
{
    (void)state;
    static const sr_corner kite[] = {{0, 1}, {9, 0}, {18, 1}, {9, 2}};
    uint32_t indices[] = {0, 1, 2, 0, 2, 3};
    assert_true(sr_make_delaunay(NULL, kite, 4, &(sr_triangle_list){indices, 6, 6}));
    uint32_t uses[4] = {0};
    for (size_t i = 0; i < SR_COUNT_OF(indices); i++) {
        uses[indices[i]]++;
    }
    assert_memory_equal(uses, ((uint32_t[]){1, 2, 1, 2}), sizeof uses);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(segments_meet_where_they_cross_touch_or_overlap),
        cmocka_unit_test(area_and_winding_carry_the_direction_of_a_ring),
        cmocka_unit_test(triangles_tile_random_polygons_at_any_scale),
        cmocka_unit_test(triangles_tile_holes_islands_in_them_and_nothing),
        cmocka_unit_test(flips_take_the_short_diagonal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
