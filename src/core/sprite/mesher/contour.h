/* One traced ring, made ready for fitting an outline to it. */
#ifndef SR_SPRITE_MESHER_CONTOUR_H
#define SR_SPRITE_MESHER_CONTOUR_H

#include "core/base/memory.h"
#include "core/geometry/polygon.h"

typedef struct sr_contour {
    SR_ARRAY(sr_corner) corners; /* Two laps, so that a walk from any corner need not wrap. */
    SR_ARRAY(bool) bends;        /* For one lap: whether the shape turns enough here to matter. */
    uint32_t count;              /* In one lap. */
    sr_corner low, high;         /* Of its box. */
} sr_contour;

/* Replaces `out` with the ring, less the dents too slight to be of use when a vertex costs `price`
 * pixels: above all, the inner corners of pixel stairs. False when memory runs out. */
bool sr_contour_prepare(sr_arena *arena, const sr_corner *corners, sr_ring ring, double price,
                        sr_contour *out);

#endif
