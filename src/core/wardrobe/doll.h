/* Inside a doll: its layers with their sprites, and the meshes that draw them. */
#ifndef SR_WARDROBE_DOLL_H
#define SR_WARDROBE_DOLL_H

#include "core/base/memory.h"

#include <sartor/wardrobe.h>

typedef struct sr_doll_layer {
    sartor_worn_layer worn;
    sartor_sprite sprite; /* With a mesh of its own, and no name. */
    sartor_hit_mask mask; /* No words: pick by the mesh. */
} sr_doll_layer;

struct sartor_doll {
    sr_arena arena;
    sartor_rect rect;
    sartor_draw_opts draw;
    SR_ARRAY(sr_doll_layer) layers; /* From back to front; none is blank. */
    SR_ARRAY(sartor_doll_mesh) meshes;
    SR_ARRAY(sartor_doll_batch) batches;
};

/* Makes the meshes and batches from the layers. */
sartor_status sr_doll_build_meshes(sartor_doll *doll, sartor_error *error);

#endif
