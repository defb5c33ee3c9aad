/* The steps of hiding. They mark triangles, and the last removes those.
 *
 * Triangles are numbered through the whole outfit, as in a sartor_surface of its model. */
#ifndef SR_OUTFIT_HIDE_H
#define SR_OUTFIT_HIDE_H

#include "core/outfit/merge.h"

typedef struct sr_hider {
    sr_arena scratch;
    sartor_error *error;
    sartor_hide_opts opts;
    sr_outfit *owner;
    const sartor_model *model;
    const sartor_outfit_span *spans;
    uint32_t span_count, triangle_count;
    uint32_t *span_starts; /* The number of each span's first triangle. */
    bool *has_rule;        /* For each part. */
    bool *hidden;          /* For each triangle. */
} sr_hider;

/* The span must have triangles. */
static inline const sartor_primitive *sr_span_primitive(const sartor_model *model,
                                                        const sartor_outfit_span *span)
{
    return &model->meshes[model->nodes[span->node].mesh].primitives[span->primitive];
}

/* rules.c: marks what the rules name, and fills in `has_rule`. */
sartor_status sr_hide_by_rules(sr_hider *hider);

/* covered.c: marks what the parts without a rule cover. */
sartor_status sr_hide_covered(sr_hider *hider);

/* remove.c: gives the outfit a model without the marked triangles. */
sartor_status sr_hide_remove(sr_hider *hider);

#endif
