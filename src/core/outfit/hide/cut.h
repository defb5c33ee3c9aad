/* The cheapest way to divide linked nodes into those that go and those that stay: a minimum cut. */
#ifndef SR_OUTFIT_HIDE_CUT_H
#define SR_OUTFIT_HIDE_CUT_H

#include "core/base/memory.h"

typedef struct sr_link {
    uint32_t ends[2];
    float cost; /* Of one end going while the other stays. */
} sr_link;

/* `gains` is what each node's going saves: negative if it costs, and then perhaps infinite. It is
 * used up. Of equally cheap answers, gives the one in which the most nodes go. False when memory
 * runs out. */
bool sr_cut_cheapest(sr_arena *arena, float *gains, uint32_t node_count, const sr_link *links,
                     uint32_t link_count, bool *goes);

#endif
