/* Fitting an outline of few vertices around one contour. */
#ifndef SR_SPRITE_MESHER_OUTLINE_H
#define SR_SPRITE_MESHER_OUTLINE_H

#include "core/sprite/mesher/contour.h"
#include "core/sprite/mesher/route.h"
#include "core/sprite/mesher/trace.h"

/* Set the first four fields and zero the rest, which are reused from ring to ring. */
typedef struct sr_outliner {
    sr_arena *arena;
    sr_corner limit; /* Vertices lie between (0, 0) and this. */
    uint32_t effort;
    double price; /* Of a vertex, in pixels. */
    sr_contour contour;
    sr_router router;
    sr_stop_list loop; /* The cheapest so far, */
    int64_t cost;      /* and its cost in half pixels. */
} sr_outliner;

/* What is left of a cap on vertices, for one ring to spend. */
typedef struct sr_allowance {
    uint32_t vertices; /* 0 for no such rule. */
    double price;      /* The lower price at which to spend them. */
} sr_allowance;

/* Appends to `outlines` a ring that covers what `ring` does, for the least area plus price that it
 * finds; or nothing for a hole that is not worth its vertices. The new ring may cross itself or
 * others. False when memory runs out. */
bool sr_fit_outline(sr_outliner *self, const sr_corner *corners, sr_ring ring,
                    sr_allowance allowance, sr_shape *outlines);

#endif
