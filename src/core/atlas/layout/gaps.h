/* The free space of a page of boxes, as a list of the largest empty rectangles, which overlap:
 * MaxRects, from Jylänki, "A Thousand Ways to Pack the Bin" (2010). */
#ifndef SR_LAYOUT_GAPS_H
#define SR_LAYOUT_GAPS_H

#include "core/atlas/layout.h"

typedef struct sr_gap {
    int32_t left, top, right, bottom;
} sr_gap;

typedef SR_ARRAY(sr_gap) sr_gap_list;

/* Starts as {0}. */
typedef struct sr_gaps {
    sr_gap_list open;
    sr_gap_list beside, cut; /* Scratch. */
    int32_t least_side;      /* Narrower gaps are of no use to any piece. */
    uint64_t steps;
} sr_gaps;

/* These two are false when memory runs out. */
bool sr_gaps_reset(sr_arena *arena, sr_gaps *gaps, sr_gap page, int32_t least_side);
bool sr_gaps_take(sr_arena *arena, sr_gaps *gaps, sr_gap box);

/* Sets x and y to the highest place for a box, and of those the leftmost. */
bool sr_gaps_find(sr_gaps *gaps, int32_t width, int32_t height, sr_spot *spot);

#endif
