/* Outlines are fitted one at a time, so they may run into each other, or swallow one another. */
#ifndef SR_SPRITE_MESHER_UNTANGLE_H
#define SR_SPRITE_MESHER_UNTANGLE_H

#include "core/sprite/mesher/trace.h"

/* Finds where outlines touch themselves or each other. The gap there was too narrow to keep open,
 * so it is bridged in `mask`, for the next fit. `sources` has the ring of `contour_corners` that
 * each outline was fitted to. `firmly` also draws the edges that met, which closes off all that
 * they covered. Returns how many places there were. */
uint32_t sr_bridge_crossings(const sr_shape *outlines, const sr_corner *contour_corners,
                             const sr_ring *sources, const sr_mask *mask, bool firmly);

/* Removes the outlines that have the inside on both sides, such as a speck that a neighbour's
 * outline went around. No outlines touch. False when memory runs out. */
bool sr_drop_buried_outlines(sr_arena *arena, sr_shape *outlines);

#endif
