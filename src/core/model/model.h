/* Building models inside Sartor, and finding things in them. */
#ifndef SR_MODEL_MODEL_H
#define SR_MODEL_MODEL_H

#include "core/base/memory.h"

#include <sartor/model.h>

/* On success the model takes over every block of `arena`. So build a description in an arena,
 * pointing freely into other models that outlive the result. Nothing is checked or converted: the
 * description must be all that a model promises, and only `node_order` is filled in. */
sartor_status sr_model_adopt_trusted(sr_arena *arena, const sartor_model *description,
                                     sartor_model **out, sartor_error *error);

/* What sartor_model_borrow was given, or NULL. For a model that was read from glTF, that is the
 * sr_arena which holds its arrays, and in which each image's file is a block. */
void *sr_model_owner(const sartor_model *model);

/* Makes `model` destroy `source`, from which it borrows, when it is itself destroyed. */
void sr_model_keep(sartor_model *model, sartor_model *source);

/* The first of that name. The error lists the nearest names. A material or an animation is also
 * found by its index, unless one has that number as its name. */
sartor_status sr_model_find_node(const sartor_model *model, const char *name, uint32_t *out,
                                 sartor_error *error);
sartor_status sr_model_find_material(const sartor_model *model, const char *name, uint32_t *out,
                                     sartor_error *error);
sartor_status sr_model_find_animation(const sartor_model *model, const char *name, uint32_t *out,
                                      sartor_error *error);

/* sartor_surface_create for the rest pose. */
sartor_status sr_surface_at_rest(const sartor_host *host, const sartor_model *model,
                                 sartor_surface **out, sartor_error *error);

/* The default material for SARTOR_NONE. */
sartor_material sr_model_material(const sartor_model *model, uint32_t index);

/* For each image, whether a material has it in a map or an extension. NULL when memory runs out. */
bool *sr_model_used_images(sr_arena *arena, const sartor_model *model);

/* Of the node's mesh; 0 if it has none. */
uint32_t sr_node_morph_count(const sartor_model *model, uint32_t node);
/* The node's own default weights, or else its mesh's. NULL without morph targets. */
const float *sr_node_morph_weights(const sartor_model *model, uint32_t node);

/* Floats in one value of the channel. */
uint32_t sr_channel_width(const sartor_model *model, const sartor_channel *channel);
/* Writes `width` floats. */
void sr_channel_sample(const sartor_channel *channel, uint32_t width, float time, float *out);

/* Applies the texture's transform. */
sartor_vec2 sr_texture_uv(const sartor_texture *texture, sartor_vec2 uv);

/* The weighted sum of a vertex's joints' matrices. */
sartor_mat4 sr_blend_joints(const sartor_primitive *primitive, const sartor_mat4 *matrices,
                            uint32_t vertex);

#endif
