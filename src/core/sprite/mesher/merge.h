/* Setting more pixels in a mask, so that what is not worth separate vertices becomes one piece. */
#ifndef SR_SPRITE_MESHER_MERGE_H
#define SR_SPRITE_MESHER_MERGE_H

#include "core/sprite/mesher/trace.h"

/* Sets a line of pixels between two corners of the mask's box. It joins whatever touches them. */
void sr_draw_link(const sr_mask *mask, sr_corner from, sr_corner to);

/* Fills narrow gaps in `mask` and links its specks to their neighbours, where that adds less area
 * than it saves in vertices at `price` pixels each. Then replaces `contours` with those of the
 * result. False when memory runs out. */
bool sr_merge_pieces(sr_arena *arena, const sr_mask *mask, double price, sr_shape *contours);

/* Replaces `contours` with those of the mask that are worth three vertices. */
static inline bool sr_trace_pieces(sr_arena *arena, const sr_mask *mask, double price,
                                   sr_shape *contours)
{
    return sr_trace_mask(arena, mask, 3 * price, contours);
}

#endif
