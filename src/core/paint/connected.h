/* The triangles in a ball that are joined to the one nearest its centre. Vertices at one place
 * count as joined, so UV seams and hard edges are no barrier. */
#ifndef SR_PAINT_CONNECTED_H
#define SR_PAINT_CONNECTED_H

#include "core/geometry/bvh.h"

/* Start from zero. The first search takes its memory from the arena, which must stay the same. */
typedef struct sr_connected {
    uint32_t *welds;   /* For each vertex, the first at its place. */
    uint32_t *parents; /* A union-find forest over those. */
    bool *joined;      /* The result, for each triangle. */
    SR_ARRAY(uint32_t) reached;
} sr_connected;

/* False when memory runs out. */
bool sr_connected_find(sr_arena *arena, sr_connected *self, const sr_bvh *bvh, sartor_vec3 centre,
                       float radius);

#endif
