/* A sprite's mesh, cut into the convex pieces that its slices, tiles and fill leave. */
#ifndef SR_SPRITE_PIECES_H
#define SR_SPRITE_PIECES_H

#include "core/sprite/clip.h"
#include "core/sprite/placement.h"

/* `piece` has positions in UI units and UVs in pixels of the page. Its corners keep the order of
 * the triangle that it was cut from. */
typedef void sr_piece_fn(void *context, const sr_clip_polygon *piece);

/* The placement is not empty. */
void sr_sprite_for_each_piece(const sartor_sprite *sprite, const sr_placement *placement,
                              sr_piece_fn *visit, void *context);

#endif
