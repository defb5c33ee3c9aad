/* Which sprites keep their places, when an edit keeps the layout. */
#ifndef SR_ATLAS_PLACES_H
#define SR_ATLAS_PLACES_H

#include "core/atlas/entry.h"

/* Whether the sprite is as this packer would have left it: whole pixels, in one piece, with room
 * for its extrusion and its mipmaps. Only such a sprite can stay where it is. */
bool sr_sprite_can_stay(const sartor_sprite *sprite, const sartor_pack_opts *opts);

/* Fixes each rectangle that replaces one of its size at that one's place, unless another rectangle
 * still shows some of that: an alias, or a frame that another tool let overlap. False when memory
 * runs out. */
bool sr_reuse_former_places(sr_arena *scratch, const sr_atlas_content *earlier, sr_entry *entries,
                            uint32_t count);

#endif
