/* Turning a description into a model: checking, converting and repairing each piece. */
#ifndef SR_MODEL_INTAKE_H
#define SR_MODEL_INTAKE_H

#include "core/base/error.h"
#include "core/base/memory.h"
#include "core/base/numbers.h"

#include <sartor/model.h>

typedef enum sr_repair {
    SR_REPAIR_DIRECTIONS,
    SR_REPAIR_COLORS,
    SR_REPAIR_WEIGHTS,
    SR_REPAIR_UNWEIGHTED,
    SR_REPAIR_IDLE_SKIN,
    SR_REPAIR_FACTORS,
    SR_REPAIR_KEY_TIMES,
    SR_REPAIR_IDLE_CHANNEL,
    SR_REPAIR_COUNT
} sr_repair;

typedef struct sr_place {
    const char *noun, *name;
    uint32_t index;
} sr_place;

typedef struct sr_intake {
    sr_arena *arena;
    sartor_error *error;
    sartor_model *model; /* Each array is replaced in turn by its checked form. */
    bool copies;         /* Or else borrows. */
    sr_place place;      /* What is being checked. */
    uint64_t triangle_count;
    uint32_t *joints_needed; /* For each mesh: its highest joint plus 1, or 0 if not skinned. */
    struct {
        sr_place first;
        uint32_t count;
    } repairs[SR_REPAIR_COUNT];
} sr_intake;

#define SR_REFUSE(intake, ...) SR_FAIL((intake)->error, SARTOR_ERROR_DATA, __VA_ARGS__)

/* Makes `*model`, a description, all that a model promises, apart from `node_order`. */
sartor_status sr_intake_run(sr_arena *arena, sartor_model *model, bool copies, sartor_error *error);

/* `original` is the image itself, or an earlier one that was given the same data. */
sartor_status sr_intake_image(sr_intake *intake, sartor_model_image *image,
                              const sartor_model_image *original);
sartor_status sr_intake_material(sr_intake *intake, sartor_material *material);
sartor_status sr_intake_mesh(sr_intake *intake, sartor_mesh *mesh, uint32_t *joints_needed);
/* The converted arrays go into `arena`. */
sartor_status sr_intake_streams(sr_intake *intake, sr_arena *arena, sartor_primitive *primitive);
sartor_status sr_intake_influences(sr_intake *intake, sartor_primitive *primitive,
                                   uint32_t *joints_needed);
/* `stamps` holds, for each node, 1 more than the last skin that listed it. */
sartor_status sr_intake_skin(sr_intake *intake, sartor_skin *skin, uint32_t *stamps);
sartor_status sr_intake_node(sr_intake *intake, sartor_node *node);
/* `stamps` has four for each node, and is shared by all the animations. */
sartor_status sr_intake_animation(sr_intake *intake, sartor_animation *animation, uint32_t *stamps);

/* `field` is the address of a pointer, which may be NULL. Replaces that with a copy, if the model
 * is to own its arrays. */
sartor_status sr_intake_keep(sr_intake *intake, void *field, size_t count, size_t size);
/* The same for floats, which must be finite. `noun` names one element of `width` floats. */
sartor_status sr_intake_floats(sr_intake *intake, void *field, size_t count, size_t width,
                               const char *noun);
/* Always copies, and gives the copy in `*out` to be changed. Refuses NULL unless `count` is 0. */
sartor_status sr_intake_edit(sr_intake *intake, void *field, size_t count, size_t size, void *out);
sartor_status sr_intake_text(sr_intake *intake, const char **text);
sartor_status sr_intake_labels(sr_intake *intake, const char **name, sartor_extras *extras);

/* Refuses an `index` that is not below `count`. */
sartor_status sr_intake_index(sr_intake *intake, const char *noun, uint32_t index, uint32_t count);
/* The same, but SARTOR_NONE passes. */
sartor_status sr_intake_link(sr_intake *intake, const char *noun, uint32_t index, uint32_t count);

/* Repairs of one kind are reported together, at the end. */
void sr_intake_repaired(sr_intake *intake, sr_repair repair);

#endif
