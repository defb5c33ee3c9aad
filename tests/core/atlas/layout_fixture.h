/* Pieces to lay out, and a check of the result that goes pixel by pixel. */
#ifndef TESTS_ATLAS_LAYOUT_FIXTURE_H
#define TESTS_ATLAS_LAYOUT_FIXTURE_H

#include "core/atlas/layout.h"
#include "support/test.h"

/* Starts as layout_fixture_make() leaves it, and ends with sr_arena_clear(&arena). */
typedef struct layout_fixture {
    sr_arena arena;
    SR_ARRAY(sr_piece) pieces;
    sr_layout_opts opts;
    sr_page_sizes pages;
} layout_fixture;

/* No pieces, pages of up to 4096 px, 2 px of padding and the least effort. */
layout_fixture layout_fixture_make(void);

/* These add a piece that may rotate. The pointer lasts until the next is added. */
sr_piece *layout_add_box(layout_fixture *set, uint32_t width, uint32_t height);
sr_piece *layout_add_frame(layout_fixture *set, uint32_t side, uint32_t thickness);
/* An ellipse, a ring, a triangle or specks, with a footprint that may be wider. */
sr_piece *layout_add_random_shape(layout_fixture *set, sr_random *random, uint32_t most_side);

/* The pages are in the fixture's arena, and the work is done with `host`. */
sartor_status layout_run(layout_fixture *set, const sartor_host *host, sartor_error *error);

/* Asserts that every piece is inside a page's margin and keeps its distance from the others. */
void assert_layout_valid(const layout_fixture *set);

/* Runs, and asserts success and a valid layout. */
void layout_run_checked(layout_fixture *set);

uint64_t layout_area(const layout_fixture *set);

#endif
