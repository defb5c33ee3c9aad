/* Sorting materials into the classes that can be drawn together. */
#ifndef SR_OUTFIT_BAKE_CLASSES_H
#define SR_OUTFIT_BAKE_CLASSES_H

#include "core/outfit/bake/baker.h"

/* Adds the class to the baker if it is new. `texture` is the material's first, or NULL; materials
 * that have one are to join before those that do not. */
sartor_status sr_class_join(sr_baker *baker, const sartor_material *material,
                            const sartor_texture *texture, uint32_t *out);

/* Once all have joined: changes a member's factors to suit what its class has settled on, and tells
 * the host if its extensions cost a draw call. */
void sr_class_adapt(const sr_baker *baker, uint32_t draw_class, sartor_material *member);

#endif
