/* The contours of a mask. */
#ifndef SR_SPRITE_MESHER_TRACE_H
#define SR_SPRITE_MESHER_TRACE_H

#include "core/geometry/polygon.h"
#include "core/image/mask.h"

/* Rings with the inside on their right: islands are clockwise, and holes the other way. */
typedef struct sr_shape {
    SR_ARRAY(sr_corner) corners;
    SR_ARRAY(sr_ring) rings;
} sr_shape;

/* Replaces `out` with the borders of the set pixels, leaving out holes of `small_hole` pixels or
 * fewer. Pixels that touch at a corner are one island, whose border cuts across the clear pixels
 * there, so that no ring touches itself or another. False when memory runs out. */
bool sr_trace_mask(sr_arena *arena, const sr_mask *mask, double small_hole, sr_shape *out);

#endif
