/* Making the vertices of one mesh node follow the skeleton's bones and the part's grafts. */
#ifndef SR_OUTFIT_FIT_BIND_H
#define SR_OUTFIT_FIT_BIND_H

#include "core/outfit/fit/fitting.h"

/* Engines and glTF take influences four at a time. */
enum { SR_INFLUENCE_GROUP = 4 };

/* How far a matrix may stretch or shift a mesh, in its own sizes, before floats lose its shape. */
#define SR_MAX_DISTORTION 1000.0F

typedef struct sr_skin_joint {
    uint32_t node;    /* The part's, or SARTOR_NONE for an heir. */
    uint32_t bone;    /* The skeleton's, or SARTOR_NONE for a bone of the part's own. */
    sartor_mat4 bind; /* From the vertices, as they are now, to the bone's space. */
    uint16_t heir;    /* Among these joints, or 0. */
    uint16_t bound;   /* As in a piece; 0 until it is needed. */
} sr_skin_joint;

/* One mesh node being bound. */
typedef struct sr_binder {
    sr_fitting *fitting;
    const sartor_mesh *mesh;
    sartor_primitive *primitives;
    const sartor_skin *skin;
    /* What `primitives` count their joints in: the skin's, and then heirs of those. */
    SR_ARRAY(sr_skin_joint) joints;
} sr_binder;

/* Finds or adds a binding. `*out` is a joint as in a piece. */
sartor_status sr_bind_joint(sr_fitting *fitting, uint32_t bone, const sartor_mat4 *bind,
                            uint16_t *out);

/* False if the matrix flattens space, or nearly so. */
bool sr_invert_soundly(const sartor_mat4 *matrix, sartor_mat4 *out);

/* As sr_primitive_transform, for every primitive; `flip` also turns their triangles over. */
sartor_status sr_binder_move(const sr_binder *self, const sartor_mat4 *matrices, bool skinned,
                             bool flip);

/* bind_skinned.c: a mesh that keeps its weights. */
sartor_status sr_bind_skinned(sr_binder *self);

/* bind_rigid.c: a mesh without a skin, and any mesh of an attachment. */
sartor_status sr_bind_rigid(const sr_binder *self, uint32_t node);
sartor_status sr_bind_attached(const sr_binder *self, uint32_t node);

#endif
