#include "core/atlas/layout/search.h"

#include "core/atlas/layout/order.h"
#include "core/atlas/layout/sides.h"
#include "core/atlas/layout/walker.h"
#include "core/base/error.h"
#include "core/base/host.h"

#include <math.h>

/* Walkers work apart and compare notes after each round. Their number is not that of the threads,
 * which therefore have no say in the result. */
enum { WALKERS = 4, ROUNDS = 16, SCOUTING_ROUNDS = 3 };

/* The steps of a search at each effort, for pieces that fill a square of FULL_SIDE pixels or more.
 * Smaller jobs are quicker in every other stage too, and get fewer. */
static const double BOX_STEPS[SR_EFFORTS] = {1e7, 1.2e8, 6e9};
static const double SHAPE_STEPS[SR_EFFORTS] = {1e8, 1.6e9, 2.4e10};
static const double FULL_SIDE = 2500;

/* The steps that the last of several pages gets to itself, as a share of those for them all. */
static const double LAST_PAGE_SHARE = 0.25;

/* How much worse a plan a walker accepts at first. It falls to nothing. */
static const double FIRST_TOLERANCE = 5e-4;

typedef struct search {
    const sr_cargo *cargo;
    double share; /* Of the effort's steps. */
    uint32_t round;
    uint32_t shortlist_length;
    uint64_t most_steps, most_trials; /* For each walker, over all rounds. */
    uint64_t trials[WALKERS];
    sr_walker walkers[WALKERS];
} search;

/* Every second walker uses the method that picks pieces to suit the page. */
static sartor_status try_one(search *run, uint32_t index, sartor_error *error)
{
    sr_walker *walker = &run->walkers[index];
    bool picks = index % 2 == 1;
    if (picks && !run->cargo->stencils && walker->best.count <= SR_SKYLINE_MOST_PIECES) {
        return sr_walker_squeeze(walker, error);
    }
    uint32_t shortlist_length = picks ? run->shortlist_length : 0;
    if (run->round < (shortlist_length > 0 ? ROUNDS / 2 : SCOUTING_ROUNDS)) {
        return sr_walker_scout(walker, shortlist_length, error);
    }
    return sr_walker_wander(walker, FIRST_TOLERANCE * (ROUNDS - 1 - run->round) / ROUNDS, error);
}

static sartor_status walk_round(const sartor_host *host, void *context, uint32_t index,
                                sartor_error *error)
{
    (void)host;
    search *run = context;
    uint64_t steps = run->most_steps * (run->round + 1) / ROUNDS;
    uint64_t trials = run->most_trials * (run->round + 1) / ROUNDS;
    for (; sr_walker_steps(&run->walkers[index]) < steps && run->trials[index] < trials;
         run->trials[index]++) {
        SR_TRY(try_one(run, index, error));
    }
    return SARTOR_OK;
}

/* Everybody learns of the best plan, and the walker that is furthest behind joins the leader. */
static void compare_notes(search *run, sr_plan *best)
{
    sr_plan *leader = &run->walkers[0].current;
    sr_plan *laggard = leader;
    for (uint32_t i = 0; i < WALKERS; i++) {
        sr_walker *walker = &run->walkers[i];
        if (sr_plan_is_better(&walker->best, best)) {
            sr_plan_copy(best, &walker->best);
        }
        leader = sr_plan_is_more_promising(&walker->current, leader, 0) ? &walker->current : leader;
        laggard =
            sr_plan_is_more_promising(laggard, &walker->current, 0) ? &walker->current : laggard;
    }
    if (laggard != leader && run->round + 1 >= SCOUTING_ROUNDS) {
        sr_plan_copy(laggard, leader);
    }
    for (uint32_t i = 0; i < WALKERS; i++) {
        sr_plan_copy(&run->walkers[i].best, best);
    }
}

/* The side of a square as large as the pieces. */
static double side_of_pieces(const sr_cargo *cargo, const sr_plan *plan)
{
    double area = 0;
    for (uint32_t i = 0; i < plan->count; i++) {
        area += sr_cargo_area(cargo, plan->entries[i].piece);
    }
    return sqrt(area);
}

/* About that of a square page, and wide enough for every piece. */
static uint32_t first_width(const sr_cargo *cargo, const sr_plan *plan)
{
    uint32_t width = (uint32_t)(side_of_pieces(cargo, plan) * (cargo->stencils ? 1.15 : 1.02));
    for (uint32_t i = 0; i < plan->count; i++) {
        const sr_piece *piece = &cargo->pieces[plan->entries[i].piece];
        width =
            SR_MAX(width, piece->may_rotate ? SR_MIN(piece->width, piece->height) : piece->width);
    }
    width = sr_side_above(cargo->opts, width + 2 * cargo->opts->margin);
    return SR_MIN(width, sr_side_longest(cargo->opts));
}

/* The plan that cannot fail, as it adds pages at need. */
static sartor_status run_first_plan(sr_walker *walker, sr_plan *plan, sartor_error *error)
{
    const sr_cargo *cargo = walker->planner.sheet.cargo;
    sr_order order = cargo->stencils ? SR_ORDER_AREA : SR_ORDER_LYING;
    if (!sr_order_entries(&walker->arena, cargo, order, plan->entries, plan->count)) {
        return SR_FAIL_MEMORY(error);
    }
    uint32_t longest = sr_side_longest(cargo->opts);
    plan->full_size = (sr_page_size){longest, longest};
    plan->last_width = first_width(cargo, plan);
    plan->page_count = 1;
    bool complete;
    return sr_plan_run(&walker->planner, plan, (sr_plan_limits){0, UINT64_MAX}, &complete, error);
}

static void set_budget(search *run, const sr_plan *plan)
{
    const sr_cargo *cargo = run->cargo;
    uint32_t effort = cargo->opts->effort;
    double share = run->share * SR_MIN(side_of_pieces(cargo, plan) / FULL_SIDE, 1);
    run->most_steps =
        (uint64_t)((cargo->stencils ? SHAPE_STEPS : BOX_STEPS)[effort] * share / WALKERS);
    /* A few pieces can be arranged in only so many ways. */
    run->most_trials = ((uint64_t)plan->count * plan->count + ROUNDS) << (3 * effort);
    /* As long as leaves time for a few plans, going by the cost of the first. */
    uint64_t length = run->most_steps / (sr_walker_steps(&run->walkers[0]) + 1);
    run->shortlist_length =
        cargo->stencils && length > 1 ? (uint32_t)SR_MIN(length, SR_SHORTLIST_LONGEST) : 0;
}

static sartor_status improve(const sartor_host *host, search *run, sr_progress_span progress,
                             sr_plan *plan, sartor_error *error)
{
    set_budget(run, plan);
    if (sr_walker_steps(&run->walkers[0]) > WALKERS * run->most_steps) {
        return SARTOR_OK;
    }
    for (uint32_t i = 0; i < WALKERS; i++) {
        if (!sr_walker_start(&run->walkers[i], plan)) {
            return SR_FAIL_MEMORY(error);
        }
    }
    for (run->round = 0; run->round < ROUNDS; run->round++) {
        float done = (float)run->round / ROUNDS;
        SR_TRY(sr_progress(host, progress.from + (progress.to - progress.from) * done, error));
        SR_TRY(sr_parallel_tasks(host, walk_round, run, WALKERS, error));
        compare_notes(run, plan);
    }
    return SARTOR_OK;
}

static sartor_status search_with_share(const sartor_host *host, const sr_cargo *cargo, double share,
                                       sr_progress_span progress, sr_plan *plan,
                                       sartor_error *error)
{
    search run = {.cargo = cargo, .share = share};
    for (uint32_t i = 0; i < WALKERS; i++) {
        sr_walker_init(&run.walkers[i], host, cargo, i);
    }
    sartor_status status = run_first_plan(&run.walkers[0], plan, error);
    if (status == SARTOR_OK) {
        status = improve(host, &run, progress, plan, error);
    }
    for (uint32_t i = 0; i < WALKERS; i++) {
        sr_arena_clear(&run.walkers[i].arena);
    }
    return status;
}

/* Copies the entries of the plan's last page to `spare`. */
static sr_plan last_page_of(const sr_plan *plan, sr_plan_entry *spare)
{
    sr_plan last = {.entries = spare};
    for (uint32_t i = 0; i < plan->count; i++) {
        if (plan->entries[i].spot.page + 1 == plan->page_count) {
            last.entries[last.count++] = plan->entries[i];
        }
    }
    return last;
}

/* Searches again for the last page alone. `spare` has room for the plan's entries. */
static sartor_status repack_last_page(const sartor_host *host, const sr_cargo *cargo, double share,
                                      sr_progress_span progress, sr_plan *plan,
                                      sr_plan_entry *spare, sartor_error *error)
{
    uint32_t page = plan->page_count - 1;
    sr_plan last = last_page_of(plan, spare);
    double cost = sr_page_cost(sr_page_around_entries(cargo, last.entries, last.count));
    SR_TRY(search_with_share(host, cargo, share, progress, &last, error));
    if (last.page_count > 1 || last.cost >= cost) {
        return SARTOR_OK;
    }
    for (uint32_t i = 0; i < plan->count; i++) {
        if (plan->entries[i].spot.page == page) {
            plan->entries[i] = *spare++;
            plan->entries[i].spot.page = page;
        }
    }
    return SARTOR_OK;
}

/* A search that has found a good long page seldom leaves it. So another gets only sides as short as
 * those of a page of 2 to 1 with 1% more area. */
static sartor_status shorten_last_page(const sartor_host *host, const sr_cargo *cargo,
                                       sr_progress_span progress, sr_plan *plan,
                                       sr_plan_entry *spare, sartor_error *error)
{
    sr_plan last = last_page_of(plan, spare);
    sr_page_size size = sr_page_around_entries(cargo, last.entries, last.count);
    if (!sr_page_is_long(size)) {
        return SARTOR_OK;
    }
    sr_layout_opts opts = *cargo->opts;
    opts.max_size = SR_MIN(opts.max_size, (uint32_t)sqrt(2.02 * (double)sr_page_area(size)));
    for (uint32_t i = 0; i < last.count; i++) {
        if (!sr_layout_fits(&cargo->pieces[last.entries[i].piece], &opts)) {
            return SARTOR_OK;
        }
    }
    sr_cargo shorter = *cargo;
    shorter.opts = &opts;
    double share = plan->page_count > 1 ? LAST_PAGE_SHARE : 1;
    return repack_last_page(host, &shorter, share, progress, plan, spare, error);
}

sartor_status sr_search(const sartor_host *host, const sr_cargo *cargo, sr_progress_span progress,
                        sr_plan_entry *entries, uint32_t count, sartor_error *error)
{
    sr_plan plan = {.entries = entries, .count = count};
    float split = progress.from + (progress.to - progress.from) / (float)(1 + LAST_PAGE_SHARE);
    SR_TRY(
        search_with_share(host, cargo, 1, (sr_progress_span){progress.from, split}, &plan, error));
    sr_plan_entry *spare = sr_alloc(host, count, sizeof *spare);
    if (!spare) {
        return SR_FAIL_MEMORY(error);
    }
    /* A plan of many pages is so slow to try that the search gets few chances to shape its last
     * page, which is the one whose size is free. */
    sr_progress_span rest = {split, progress.to};
    sartor_status status = SARTOR_OK;
    if (plan.page_count > 1) {
        status = repack_last_page(host, cargo, LAST_PAGE_SHARE, rest, &plan, spare, error);
        rest.from = rest.to;
    }
    if (status == SARTOR_OK) {
        status = shorten_last_page(host, cargo, rest, &plan, spare, error);
    }
    sr_free(host, spare);
    return status;
}
