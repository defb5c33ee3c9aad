/* Random changes to a plan that has been carried out. */
#ifndef SR_LAYOUT_MOVES_H
#define SR_LAYOUT_MOVES_H

#include "core/atlas/layout/plan.h"
#include "core/base/hash.h"

/* Gives the pages other proportions altogether. */
void sr_move_reshape(const sr_layout_opts *opts, sr_plan *plan, sr_random *random);

/* Moves or turns one piece, or resizes a page a little. Returns how many of the first entries are
 * not affected. */
uint32_t sr_move_nudge(const sr_cargo *cargo, sr_plan *plan, sr_random *random);

#endif
