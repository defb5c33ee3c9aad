/* One line of search: it tries plans one after another, and remembers the best. */
#ifndef SR_LAYOUT_WALKER_H
#define SR_LAYOUT_WALKER_H

#include "core/atlas/layout/plan.h"
#include "core/atlas/layout/skyline.h"

/* Must not be moved once it has started. */
typedef struct sr_walker {
    sr_arena arena;
    sr_planner planner;
    sr_skyline *skyline; /* Made when it is first needed. */
    sr_random random;
    sr_plan best, current, trial;
} sr_walker;

void sr_walker_init(sr_walker *walker, const sartor_host *host, const sr_cargo *cargo,
                    uint64_t seed);

/* Starts from a copy of a plan that has been carried out. False when memory runs out. */
bool sr_walker_start(sr_walker *walker, const sr_plan *plan);

uint64_t sr_walker_steps(const sr_walker *walker);

/* Each of the rest tries one plan. This one, a standard order on pages of new proportions. */
sartor_status sr_walker_scout(sr_walker *walker, uint32_t shortlist_length, sartor_error *error);

/* A skyline on pages a little smaller than the best so far. For boxes only. */
sartor_status sr_walker_squeeze(sr_walker *walker, sartor_error *error);

/* A small change to the current plan, which is kept unless it is worse by more than a random part
 * of `tolerance`, a fraction. */
sartor_status sr_walker_wander(sr_walker *walker, double tolerance, sartor_error *error);

#endif
