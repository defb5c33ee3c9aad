/* Moving a node's transform and keys from one set of bone axes to another. */
#ifndef SR_OUTFIT_REFRAME_H
#define SR_OUTFIT_REFRAME_H

#include "core/base/memory.h"

#include <sartor/model.h>

/* A local matrix M becomes `parent` * M * `own`. Both turn and scale evenly, and may mirror. Only
 * `parent` may shift. */
typedef struct sr_reframing {
    sartor_mat4 parent, own;
} sr_reframing;

/* Both fail if the result overflows. */
sartor_status sr_reframe_transform(const sr_reframing *how, sartor_transform *transform,
                                   sartor_error *error);

/* Gives a channel that moves a node new values from `arena`. */
sartor_status sr_reframe_channel(sr_arena *arena, const sr_reframing *how, sartor_channel *channel,
                                 sartor_error *error);

#endif
