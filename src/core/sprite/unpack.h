/* A sprite's pixels, copied from its page back to where they lay in the source. */
#ifndef SR_SPRITE_UNPACK_H
#define SR_SPRITE_UNPACK_H

#include <sartor/sprite.h>

/* Fills `out`, which has the size of `box`, with that part of the sprite's canvas. A pixel whose
 * centre is inside the mesh or on its edge is copied exactly. The others, and those whose UV leaves
 * the page, become 0,0,0,0. So do those with an alpha of 0, unless it `keeps_clear_color`. */
void sr_sprite_unpack(const sartor_sprite *sprite, const sartor_image *page, sartor_box box,
                      bool keeps_clear_color, const sartor_image *out);

#endif
