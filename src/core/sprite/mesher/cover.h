/* The exact test that every mesh must pass. */
#ifndef SR_SPRITE_MESHER_COVER_H
#define SR_SPRITE_MESHER_COVER_H

#include "core/sprite/mesher/trace.h"

/* Finds whether the whole square of every set pixel lies inside an odd number of the outlines,
 * which keep to the mask's box. False when memory runs out. */
bool sr_test_cover(sr_arena *arena, const sr_shape *outlines, const sr_mask *mask, bool *covers);

#endif
