#include "core/atlas/layout/plan.h"

#include "core/atlas/layout/sides.h"
#include "core/base/error.h"

#include <math.h>

/* After this many pieces in a row find no room on a page, ever more of the next are passed over.
 * Otherwise many pages would cost their number times the number of pieces. */
enum { MISSES_BEFORE_SKIPPING = 64 };

/* The soft height is a mean of 16th powers. */
enum { SOFT_HEIGHT_SQUARINGS = 4 };

sr_page_size sr_page_around_entries(const sr_cargo *cargo, const sr_entry *entries, uint32_t count)
{
    sr_page_size used = {0, 0};
    for (uint32_t i = 0; i < count; i++) {
        used = sr_page_union(used, sr_cargo_reach(cargo, &entries[i]));
    }
    return sr_page_around(cargo->opts, used);
}

void sr_plan_copy(sr_plan *to, const sr_plan *from)
{
    sr_entry *entries = to->entries;
    memcpy(entries, from->entries, from->count * sizeof *entries);
    *to = *from;
    to->entries = entries;
}

bool sr_plan_is_better(const sr_plan *plan, const sr_plan *other)
{
    return plan->page_count != other->page_count ? plan->page_count < other->page_count
                                                 : plan->cost < other->cost;
}

bool sr_plan_is_more_promising(const sr_plan *plan, const sr_plan *other, double tolerance)
{
    return plan->page_count != other->page_count
               ? plan->page_count < other->page_count
               : plan->promise <= other->promise * (1 + tolerance);
}

/* The first entry from `index` on that has no spot, or the number of entries. */
static uint32_t next_waiting(uint32_t *waiting, uint32_t index)
{
    while (waiting[index] != index) {
        waiting[index] = waiting[waiting[index]];
        index = waiting[index];
    }
    return index;
}

sr_page_size sr_plan_room(const sr_layout_opts *opts, const sr_plan *plan, uint32_t page,
                          uint64_t area_left)
{
    if (page + 1 < plan->page_count) {
        return plan->full_size;
    }
    uint32_t longest = sr_side_longest(opts);
    if (page >= plan->page_count) {
        return (sr_page_size){longest, longest};
    }
    uint64_t height = area_left / plan->last_width;
    return (sr_page_size){plan->last_width, sr_side_below(opts, (uint32_t)SR_MIN(height, longest))};
}

static sartor_status take_kept(sr_planner *planner, const sr_plan *plan, uint32_t kept,
                               uint32_t page, sr_page_size room, bool *fits, sartor_error *error)
{
    const sr_cargo *cargo = planner->sheet.cargo;
    planner->steps += kept;
    for (uint32_t i = 0; i < kept && *fits; i++) {
        const sr_entry *entry = &plan->entries[i];
        if (entry->spot.page != page) {
            continue;
        }
        *fits = sr_cargo_reach(cargo, entry).height + cargo->opts->margin <= room.height;
        if (*fits && !sr_sheet_take(&planner->sheet, entry)) {
            return SR_FAIL_MEMORY(error);
        }
        planner->waiting.items[i] = i + 1;
    }
    return SARTOR_OK;
}

/* If the page `is_final`, stops at the first piece that finds no room. */
static sartor_status fill_page(sr_planner *planner, sr_plan *plan, uint32_t first, uint32_t page,
                               bool is_final, sartor_error *error)
{
    uint32_t *waiting = planner->waiting.items;
    uint32_t misses = 0;
    for (uint32_t i = next_waiting(waiting, first); i < plan->count;) {
        sr_entry *entry = &plan->entries[i];
        entry->spot.page = page;
        if (sr_sheet_find(&planner->sheet, entry)) {
            if (!sr_sheet_take(&planner->sheet, entry)) {
                return SR_FAIL_MEMORY(error);
            }
            waiting[i] = i + 1;
            misses = 0;
        } else if (is_final) {
            break;
        } else {
            misses++;
        }
        uint32_t excess = misses - SR_MIN(misses, MISSES_BEFORE_SKIPPING);
        i = next_waiting(waiting, SR_MIN(i + 1 + excess * excess, plan->count));
    }
    return SARTOR_OK;
}

/* A mean of the bottom edges on the last page, in which the lowest count by far the most. */
static double soft_height(const sr_cargo *cargo, const sr_plan *plan)
{
    double sum = 0;
    double total = 0;
    for (uint32_t i = 0; i < plan->count; i++) {
        const sr_entry *entry = &plan->entries[i];
        if (entry->spot.page + 1 == plan->page_count) {
            double power = sr_cargo_reach(cargo, entry).height;
            for (int k = 0; k < SOFT_HEIGHT_SQUARINGS; k++) {
                power *= power;
            }
            double weight = sr_cargo_area(cargo, entry->piece);
            sum += weight * power;
            total += weight;
        }
    }
    double mean = sum / total;
    for (int k = 0; k < SOFT_HEIGHT_SQUARINGS; k++) {
        mean = sqrt(mean);
    }
    return mean;
}

/* Of many pages only the last counts, so that the search works at emptying it. */
static double promise_of(const sr_cargo *cargo, const sr_plan *plan, sr_page_size last)
{
    double promise = sr_page_cost(last) + last.width * soft_height(cargo, plan);
    return plan->page_count == 2 ? promise + 2 * (double)(plan->area - plan->last_area) : promise;
}

sartor_status sr_plan_run(sr_planner *planner, sr_plan *plan, sr_plan_limits limits, bool *complete,
                          sartor_error *error)
{
    sr_sheet *sheet = &planner->sheet;
    const sr_layout_opts *opts = sheet->cargo->opts;
    if (!SR_RESERVE(sheet->arena, &planner->waiting, (size_t)plan->count + 1)) {
        return SR_FAIL_MEMORY(error);
    }
    for (uint32_t i = 0; i <= plan->count; i++) {
        planner->waiting.items[i] = i;
    }
    planner->steps += 8 * (uint64_t)plan->count + 200;
    plan->area = 0;
    plan->cost = 0;
    *complete = false;
    bool bounded = limits.most_area != UINT64_MAX;
    for (uint32_t page = 0; !bounded || page < plan->page_count; page++) {
        sr_page_size room =
            sr_plan_room(opts, plan, page, limits.most_area - SR_MIN(plan->area, limits.most_area));
        if (!sr_sheet_reset(sheet, room)) {
            return SR_FAIL_MEMORY(error);
        }
        bool fits = true;
        SR_TRY(take_kept(planner, plan, limits.kept, page, room, &fits, error));
        if (!fits) {
            break;
        }
        bool is_final = bounded && page + 1 == plan->page_count;
        SR_TRY(fill_page(planner, plan, limits.kept, page, is_final, error));
        if (sheet->used.width == 0 && bounded) {
            break;
        }
        sr_page_size size = sr_page_around(opts, sheet->used);
        plan->last_area = sr_page_area(size);
        plan->area += plan->last_area;
        plan->cost += sr_page_cost(size);
        if (next_waiting(planner->waiting.items, 0) == plan->count) {
            plan->page_count = page + 1;
            plan->last_width = size.width;
            plan->promise = promise_of(sheet->cargo, plan, size);
            *complete = true;
            break;
        }
    }
    return SARTOR_OK;
}
