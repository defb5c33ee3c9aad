/* Disjoint sets of indices. Each starts as its own parent; to join two sets, make one's root the
 * parent of the other's. */
#ifndef SR_BASE_SETS_H
#define SR_BASE_SETS_H

#include <stdint.h>

/* Halves the path on the way (Tarjan and van Leeuwen, 1984). */
static inline uint32_t sr_set_root(uint32_t *parents, uint32_t member)
{
    while (parents[member] != member) {
        member = parents[member] = parents[parents[member]];
    }
    return member;
}

#endif
