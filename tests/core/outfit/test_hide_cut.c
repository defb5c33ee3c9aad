/* The minimum cut, against trying every division. */
#include "core/outfit/hide/cut.h"
#include "support/test.h"

#include <math.h>

enum { NODES = 8, LINKS = 12 };

/* Bit i of `going` is for node i. */
static float cost_of(uint32_t going, const float *gains, const sr_link *links)
{
    float cost = 0;
    for (uint32_t i = 0; i < NODES; i++) {
        cost -= (going >> i & 1) ? gains[i] : 0;
    }
    for (uint32_t i = 0; i < LINKS; i++) {
        cost += ((going >> links[i].ends[0] ^ going >> links[i].ends[1]) & 1) ? links[i].cost : 0;
    }
    return cost;
}

/* Whole numbers, so that sums are exact and ties are common. */
static uint32_t below(sr_random *random, uint32_t end)
{
    return (uint32_t)(sr_random_unit(random) * (float)end);
}

static void the_cut_is_the_cheapest_and_lets_the_most_go(void **state)
{
    (void)state;
    sr_random random = {0};
    for (int round = 0; round < 200; round++) {
        float gains[NODES];
        sr_link links[LINKS];
        for (size_t i = 0; i < NODES; i++) {
            gains[i] = below(&random, 12) == 0 ? -INFINITY : (float)below(&random, 11) - 5;
        }
        for (size_t i = 0; i < LINKS; i++) {
            links[i].ends[0] = below(&random, NODES);
            links[i].ends[1] = below(&random, NODES);
            links[i].cost = (float)below(&random, 4);
        }
        uint32_t best = 0;
        for (uint32_t going = 1; going < 1U << NODES; going++) {
            best = cost_of(going, gains, links) <= cost_of(best, gains, links) ? going : best;
        }
        bool goes[NODES];
        sr_arena arena = sr_arena_make(NULL);
        assert_true(sr_cut_cheapest(&arena, gains, NODES, links, LINKS, goes));
        sr_arena_clear(&arena);
        for (uint32_t i = 0; i < NODES; i++) {
            assert_int_equal(goes[i], best >> i & 1);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_cut_is_the_cheapest_and_lets_the_most_go),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
