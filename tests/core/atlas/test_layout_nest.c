#include "core/atlas/layout/nest.h"
#include "layout_fixture.h"

enum { SIDE = 150, PADDING = 1 };

/* The same two bitmaps as the nest's, a byte a pixel, with a border for the padding. */
typedef struct plain_page {
    bool footprints[SIDE + 2 * PADDING][SIDE + 2 * PADDING];
    bool halos[SIDE + 2 * PADDING][SIDE + 2 * PADDING];
} plain_page;

static bool covers(const sr_piece *piece, const sr_mask *mask, int32_t x, int32_t y)
{
    return mask ? sr_mask_get(mask, x, y)
                : (uint32_t)x < piece->width && (uint32_t)y < piece->height;
}

static void draw_plainly(plain_page *page, const sr_piece *piece, sr_spot spot)
{
    const sr_mask *visible = piece->visible ? piece->visible : piece->footprint;
    for (int32_t y = 0; y < (int32_t)piece->height; y++) {
        for (int32_t x = 0; x < (int32_t)piece->width; x++) {
            int32_t u = spot.x + (spot.rotated ? (int32_t)piece->height - 1 - y : x);
            int32_t v = spot.y + (spot.rotated ? x : y);
            page->footprints[v + PADDING][u + PADDING] |= covers(piece, piece->footprint, x, y);
            for (int32_t dy = 0; covers(piece, visible, x, y) && dy <= 2 * PADDING; dy++) {
                memset(&page->halos[v + dy][u], true, 2 * PADDING + 1);
            }
        }
    }
}

static bool collides_plainly(const plain_page *page, const plain_page *piece,
                             const sr_stencil *size, uint32_t x, uint32_t y)
{
    for (uint32_t v = 0; v < size->height + 2 * PADDING; v++) {
        for (uint32_t u = 0; u < size->width + 2 * PADDING; u++) {
            if ((piece->footprints[v][u] && page->halos[y + v][x + u]) ||
                (piece->halos[v][u] && page->footprints[y + v][x + u])) {
                return true;
            }
        }
    }
    return false;
}

static bool find_plainly(const plain_page *page, const sr_piece *piece, const sr_stencil *size,
                         sr_spot *spot)
{
    plain_page alone = {0};
    draw_plainly(&alone, piece, (sr_spot){.rotated = spot->rotated});
    for (uint32_t y = 0; y + size->height <= SIDE; y++) {
        for (uint32_t x = 0; x + size->width <= SIDE; x++) {
            if (!collides_plainly(page, &alone, size, x, y)) {
                *spot = (sr_spot){0, (int32_t)x, (int32_t)y, spot->rotated};
                return true;
            }
        }
    }
    return false;
}

static void the_nest_finds_the_place_that_trying_every_pixel_finds(void **state)
{
    (void)state;
    const uint32_t count = 40;
    sr_random random = {1};
    layout_fixture set = layout_fixture_make();
    set.opts.padding = PADDING;
    for (uint32_t i = 0; i < count; i++) {
        layout_add_random_shape(&set, &random, 90 - 2 * i);
    }
    sr_stencil *stencils;
    sr_nest nest = {0};
    plain_page page = {0};
    assert_ok(sr_stencils_make(&set.arena, set.pieces.items, count, PADDING, &stencils, NULL));
    assert_true(
        sr_nest_reset(&set.arena, &nest, (sr_page_size){SIDE, SIDE}, &set.opts, UINT32_MAX));
    uint32_t placed = 0;
    for (uint32_t i = 0; i < count; i++) {
        const sr_stencil *stencil = &stencils[2 * i + i % 2];
        sr_spot expected = {.rotated = i % 2};
        sr_spot found = expected;
        bool fits = find_plainly(&page, &set.pieces.items[i], stencil, &expected);
        assert_int_equal(sr_nest_find(&nest, stencil, 0, INT32_MAX, &found), fits);
        if (fits) {
            assert_int_equal(found.x, expected.x);
            assert_int_equal(found.y, expected.y);
            sr_nest_take(&nest, stencil, found);
            draw_plainly(&page, &set.pieces.items[i], found);
            placed++;
        }
    }
    assert_in_range(placed, count / 2, count - 1);
    sr_arena_clear(&set.arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_nest_finds_the_place_that_trying_every_pixel_finds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
