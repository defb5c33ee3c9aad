/* The search for the plan with the fewest and smallest pages. */
#ifndef SR_LAYOUT_SEARCH_H
#define SR_LAYOUT_SEARCH_H

#include "core/atlas/layout/plan.h"

/* The part of the host's progress that a search reports on. */
typedef struct sr_progress_span {
    float from, to;
} sr_progress_span;

/* `plan` comes with its entries alone, at least one, and leaves with their spots and its result. */
sartor_status sr_search(const sartor_host *host, const sr_cargo *cargo, sr_progress_span progress,
                        sr_plan *plan, sartor_error *error);

#endif
