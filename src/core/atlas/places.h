/* Giving a replaced sprite its former place, when an edit keeps the layout. */
#ifndef SR_ATLAS_PLACES_H
#define SR_ATLAS_PLACES_H

#include "core/atlas/entry.h"

/* Fixes each rectangle that replaces one of its size at that one's place, unless an alias still
 * shows it. False when memory runs out. */
bool sr_reuse_former_places(sr_arena *scratch, sr_entry *entries, uint32_t count);

#endif
