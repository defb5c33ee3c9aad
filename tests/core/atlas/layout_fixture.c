#include "layout_fixture.h"

layout_fixture layout_fixture_make(void)
{
    return (layout_fixture){.arena = sr_arena_make(NULL),
                            .opts = {.max_size = 4096, .padding = 2, .multiple = 1}};
}

sr_piece *layout_add_box(layout_fixture *set, uint32_t width, uint32_t height)
{
    assert_true(SR_PUSH(&set->arena, &set->pieces,
                        (sr_piece){.width = width, .height = height, .may_rotate = true}));
    return &set->pieces.items[set->pieces.count - 1];
}

static sr_mask *new_mask(layout_fixture *set, const sr_piece *piece)
{
    sr_mask *mask = SR_NEW(&set->arena, sr_mask, 1);
    assert_true(sr_mask_alloc(&set->arena, piece->width, piece->height, mask));
    return mask;
}

sr_piece *layout_add_frame(layout_fixture *set, uint32_t side, uint32_t thickness)
{
    sr_piece *piece = layout_add_box(set, side, side);
    piece->footprint = new_mask(set, piece);
    for (uint32_t y = 0; y < side; y++) {
        bool is_bar = y < thickness || y >= side - thickness;
        sr_mask_set_run(piece->footprint, y, 0, is_bar ? side : thickness);
        sr_mask_set_run(piece->footprint, y, side - thickness, side);
    }
    return piece;
}

/* x and y are -1 to 1. */
static bool in_shape(uint32_t kind, double x, double y, sr_random *random)
{
    double distance = x * x + y * y;
    switch (kind) {
    case 0:
        return distance < 1;
    case 1:
        return distance < 1 && distance > 0.6;
    case 2:
        return x < y;
    default:
        return sr_random_below(random, 40) == 0;
    }
}

sr_piece *layout_add_random_shape(layout_fixture *set, sr_random *random, uint32_t most_side)
{
    uint32_t width = 1 + sr_random_below(random, most_side);
    sr_piece *piece = layout_add_box(set, width, 1 + sr_random_below(random, most_side));
    sr_mask *visible = new_mask(set, piece);
    sr_mask *footprint = new_mask(set, piece);
    uint32_t kind = sr_random_below(random, 4);
    uint32_t overdraw = sr_random_below(random, 6);
    for (uint32_t y = 0; y < piece->height; y++) {
        for (uint32_t x = 0; x < width; x++) {
            if (in_shape(kind, (2 * x + 1.0) / width - 1, (2 * y + 1.0) / piece->height - 1,
                         random)) {
                sr_mask_set(visible, x, y);
                sr_mask_set_run(footprint, y, x, SR_MIN(x + 1 + overdraw, width));
            }
        }
    }
    piece->footprint = overdraw == 5 ? NULL : footprint;
    piece->visible = overdraw == 0 ? NULL : visible;
    return piece;
}

sartor_status layout_run(layout_fixture *set, const sartor_host *host, sartor_error *error)
{
    sr_arena arena = sr_arena_make(host);
    sr_page_sizes pages = {set->pages.items, set->pages.count, set->pages.count};
    pages.items = sr_arena_copy(&arena, pages.items, pages.count, sizeof *pages.items);
    sartor_status status = SARTOR_ERROR_MEMORY;
    if (pages.items) {
        status = sr_layout(&arena, set->pieces.items, (uint32_t)set->pieces.count, &set->opts,
                           &pages, error);
    }
    if (status == SARTOR_OK) {
        set->pages = (sr_page_sizes){
            sr_arena_copy(&set->arena, pages.items, pages.count, sizeof *pages.items), pages.count,
            pages.count};
    }
    sr_arena_clear(&arena);
    return status;
}

/* For each pixel of a page, 1 + the index of the piece that is visible there, or 0. */
typedef struct owner_map {
    uint32_t *owners;
    int32_t width, height;
} owner_map;

static void assert_alone(const owner_map *map, int32_t x, int32_t y, int32_t reach, uint32_t owner)
{
    for (int32_t v = SR_MAX(y - reach, 0); v <= SR_MIN(y + reach, map->height - 1); v++) {
        for (int32_t u = SR_MAX(x - reach, 0); u <= SR_MIN(x + reach, map->width - 1); u++) {
            uint32_t other = map->owners[v * map->width + u];
            if (other != 0 && other != owner) {
                fail_msg("piece %u is too near piece %u at %d, %d", owner - 1, other - 1, x, y);
            }
        }
    }
}

/* Either draws the piece's visible pixels, or checks those around its footprint. */
static void visit_piece(const layout_fixture *set, uint32_t index, const owner_map *map, bool draws)
{
    const sr_piece *piece = &set->pieces.items[index];
    const sr_mask *mask = draws && piece->visible ? piece->visible : piece->footprint;
    for (int32_t y = 0; y < (int32_t)piece->height; y++) {
        for (int32_t x = 0; x < (int32_t)piece->width; x++) {
            if (mask && !sr_mask_get(mask, x, y)) {
                continue;
            }
            int32_t u = piece->spot.x + (piece->spot.rotated ? (int32_t)piece->height - 1 - y : x);
            int32_t v = piece->spot.y + (piece->spot.rotated ? x : y);
            assert_alone(map, u, v, draws ? 0 : (int32_t)set->opts.padding, index + 1);
            if (draws) {
                map->owners[v * map->width + u] = index + 1;
            }
        }
    }
}

static void assert_inside(const layout_fixture *set, const sr_piece *piece)
{
    sr_spot spot = piece->spot;
    assert_true(spot.page < set->pages.count);
    assert_true(piece->may_rotate || !spot.rotated);
    sr_page_size page = set->pages.items[spot.page];
    uint32_t margin = set->opts.margin;
    assert_true(spot.x >= (int32_t)margin && spot.y >= (int32_t)margin);
    assert_true((uint32_t)spot.x + (spot.rotated ? piece->height : piece->width) + margin <=
                page.width);
    assert_true((uint32_t)spot.y + (spot.rotated ? piece->width : piece->height) + margin <=
                page.height);
}

void assert_layout_valid(const layout_fixture *set)
{
    for (size_t i = 0; i < set->pieces.count; i++) {
        assert_inside(set, &set->pieces.items[i]);
    }
    for (size_t page = 0; page < set->pages.count; page++) {
        sr_page_size size = set->pages.items[page];
        owner_map map = {sr_alloc(NULL, (size_t)size.width * size.height, sizeof(uint32_t)),
                         (int32_t)size.width, (int32_t)size.height};
        for (int pass = 0; pass < 2; pass++) {
            for (uint32_t i = 0; i < set->pieces.count; i++) {
                if (set->pieces.items[i].spot.page == page) {
                    visit_piece(set, i, &map, pass == 0);
                }
            }
        }
        sr_free(NULL, map.owners);
    }
}

void layout_run_checked(layout_fixture *set)
{
    assert_ok(layout_run(set, NULL, NULL));
    assert_layout_valid(set);
}

uint64_t layout_area(const layout_fixture *set)
{
    uint64_t area = 0;
    for (size_t i = 0; i < set->pages.count; i++) {
        area += (uint64_t)set->pages.items[i].width * set->pages.items[i].height;
    }
    return area;
}
