/* The steps of fitting a model's meshes to a skeleton, which make a part. */
#ifndef SR_OUTFIT_FIT_FITTING_H
#define SR_OUTFIT_FIT_FITTING_H

#include "core/outfit/part.h"

/* How one node of a part's model hangs from the rig. */
typedef struct sr_lineage {
    /* The nearest of the node and its ancestors that can move, or SARTOR_NONE. A rigid mesh follows
     * that, so the nodes between them need not become bones. */
    uint32_t carrier;
    sartor_mat4 placement; /* In the carrier's space. */
    bool mirrored;         /* By `placement`. */
    /* The first of the part's own nodes on the way down from a shared bone, such as the root of a
     * wing. SARTOR_NONE for shared bones, and for the trunk of some other rig. */
    uint32_t limb;
} sr_lineage;

/* The work of preparing a part. Arrays have an element for each node of its model. */
typedef struct sr_fitting {
    sartor_part *part;
    sartor_part_opts opts;
    sr_arena scratch;
    sartor_error *error;
    sr_bones own;
    uint32_t *shared;     /* The skeleton's bone that the node is, or SARTOR_NONE. */
    uint32_t *grafted;    /* The bone that the node became by grafting, or SARTOR_NONE. */
    sr_lineage *lineages; /* Not for an attachment. */
    bool unanchored;      /* It failed, as it shares no bone with the skeleton. */
    uint32_t *pieces;     /* The piece that the node is, or SARTOR_NONE. */
    /* From the model's materials, and last the default one, to the part's, or SARTOR_NONE. */
    uint32_t *materials;
    sr_image_key *image_keys;
    /* The bindings of each bone, as linked lists. */
    uint32_t *first_binding;
    SR_ARRAY(uint32_t) next_binding;
    uint32_t weakened_count; /* Vertices that lost influences to the limit. */
} sr_fitting;

/* pieces.c */

/* Lists the mesh nodes that are worn, and fills in `pieces`. */
sartor_status sr_fitting_choose_pieces(sr_fitting *fitting);
/* Once the bones or the mount are known: gives each its materials, morphs and joints. */
sartor_status sr_fitting_fit_pieces(sr_fitting *fitting);

/* materials.c */

/* Renumbers a material of the model's as the part's, which it adds and tints at need. */
sartor_status sr_fitting_take_material(sr_fitting *fitting, uint32_t *material);
/* After every material is taken. */
sartor_status sr_fitting_check_tints(const sr_fitting *fitting);

/* match.c: fills in `shared`. */
sartor_status sr_fitting_match_bones(sr_fitting *fitting);

/* mount.c: sets the part's `mount` and `bearer`. */
sartor_status sr_fitting_find_mount(sr_fitting *fitting);

/* graft.c */

/* After matching. */
sartor_status sr_fitting_trace_lineages(sr_fitting *fitting);
/* The bone for a node, which is grafted with its ancestors if the skeleton lacks it. */
sartor_status sr_fitting_bone(sr_fitting *fitting, uint32_t node, uint32_t *out);
/* A limb comes whole, with the tips and sockets that move no vertex. */
bool sr_fitting_wants_graft(const sr_fitting *fitting, uint32_t node);
sartor_status sr_fitting_complete_limbs(sr_fitting *fitting);
bool sr_fitting_bone_mirrored(const sr_fitting *fitting, uint32_t bone);

/* bind.c: makes `primitives`, which are copies of the node's, follow the part's bindings. */
sartor_status sr_fitting_bind(sr_fitting *fitting, uint32_t node, sartor_primitive *primitives);

/* notices.c: tells the host what was grafted or left out, and what may surprise. */
void sr_fitting_tell(const sr_fitting *fitting);

#endif
