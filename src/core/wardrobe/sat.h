/* A small solver of Boolean satisfiability, which learns a clause from each conflict (Marques-Silva
 * and Sakallah, 1999). It watches two literals of each clause, and branches on the variables of
 * recent conflicts (Moskewicz and others, 2001). */
#ifndef SR_WARDROBE_SAT_H
#define SR_WARDROBE_SAT_H

#include "core/base/memory.h"

/* Twice a variable's number, and one more for its negation. */
typedef uint32_t sr_literal;

enum { SR_FALSE, SR_TRUE };

static inline sr_literal sr_not(sr_literal literal)
{
    return literal ^ 1;
}

typedef enum sr_answer { SR_SOLVED, SR_IMPOSSIBLE, SR_UNDECIDED } sr_answer;

typedef struct sr_sat sr_sat;

/* NULL when memory runs out. Should it run out later, sr_sat_solve says so. */
sr_sat *sr_sat_create(sr_arena *arena);

/* At first, variables are tried as false, from the highest `priority` down. That is below 1. */
sr_literal sr_sat_variable(sr_sat *sat, double priority);

/* Demands that one of the three holds. Fill a shorter clause with SR_FALSE. */
void sr_sat_clause(sr_sat *sat, sr_literal a, sr_literal b, sr_literal c);

/* Call it once. A step is a look at one clause. */
sartor_status sr_sat_solve(sr_sat *sat, uint64_t most_steps, sr_answer *out, sartor_error *error);

/* In the solution. */
bool sr_sat_holds(const sr_sat *sat, sr_literal literal);

#endif
