/* A prepared part, and the steps that prepare one.
 *
 * A part numbers bones thus: the skeleton's nodes, then its own grafts, or an attachment its
 * bearer's. SARTOR_NONE is the scene. */
#ifndef SR_OUTFIT_PART_H
#define SR_OUTFIT_PART_H

#include "core/base/error.h"
#include "core/outfit/palette.h"
#include "core/outfit/skeleton.h"

/* How that error's message starts, so that a program can add the names of its own options. */
#define SR_NO_SHARED_BONE "it shares no bone with the skeleton"

/* A bone in one bind pose: a joint of the outfit's skin, perhaps shared with other parts. */
typedef struct sr_binding {
    uint32_t bone;
    sartor_mat4 inverse_bind;
} sr_binding;

/* One mesh node of a part. In its primitives, `material` counts in the part's materials, and a
 * joint is 1 more than the index of a binding, or 0 where the weight is 0. */
typedef struct sr_piece {
    uint32_t source_node;
    bool rigid;
    sartor_mesh mesh;              /* With the node's default weights, and a name for each morph. */
    const char *const *morph_keys; /* Equal for morphs that act as one. NULL: it acts alone. */
} sr_piece;

struct sartor_part {
    sr_arena arena;
    const sartor_skeleton *skeleton;
    const sartor_model *model;
    const char *name;
    SR_ARRAY(sartor_node) grafts; /* Each after its parent. */
    SR_ARRAY(bool) graft_mirrored;
    SR_ARRAY(sr_binding) bindings;
    SR_ARRAY(sr_piece) pieces;
    SR_ARRAY(sr_keyed_material) materials;
    sr_clips clips; /* A channel's `node` is a bone, or for morph weights a piece. */
    struct {
        uint64_t triangles, vertices;
        uint32_t primitives; /* That have triangles. */
    } size;
    uint32_t mount;            /* SARTOR_NONE unless it is an attachment. */
    const sartor_part *bearer; /* The part that grafts the mount, or NULL. */
    sartor_transform offset;
    bool keep_apart;
};

sartor_status sr_check_outfit_size(uint64_t triangles, uint64_t vertices, sartor_error *error);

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
    /* The bindings of each bone, as linked lists. */
    uint32_t *first_binding;
    SR_ARRAY(uint32_t) next_binding;
    uint32_t weakened_count; /* Vertices that lost influences to the limit. */
} sr_fitting;

/* match.c: fills in `shared`, or finds the mount. */
sartor_status sr_fitting_match_bones(sr_fitting *fitting);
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

#endif
