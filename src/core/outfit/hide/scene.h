/* An outfit as the search for covered triangles sees it: what each triangle can do, and the probes,
 * which are points on the triangles that might go. */
#ifndef SR_OUTFIT_HIDE_SCENE_H
#define SR_OUTFIT_HIDE_SCENE_H

#include "core/geometry/bvh.h"
#include "core/outfit/hide/hide.h"

typedef struct sr_hide_facet {
    uint32_t part;
    uint32_t corners[3];               /* Probes, if it is `removable`. */
    uint32_t first_inner, inner_count; /* Further probes, spread over a large triangle. */
    bool two_sided;
    bool removable; /* Skinned, and under some part that hides. */
    bool cloth;     /* Skinned and opaque, and its part has no rule. */
    bool pokes;     /* At rest, some probe of it lies outside cloth. */
    bool shows;     /* Some probe of it is exposed. */
} sr_hide_facet;

typedef struct sr_probe {
    uint32_t triangle;
    sartor_vec3 weights; /* Of the triangle's corners. */
    sr_hit cloth;        /* At rest, the point of cloth beneath or above it, if it is covered. */
    float gap;           /* At rest, how far outside the cloth it lies; 0 if it is buried. */
    /* The share of views that see it, in the first pose in which any does. 0: it is covered.
     * Infinite: it is bare at rest, and far from cloth. */
    float exposure;
    bool pokes; /* At rest. */
    bool shows_at_rest;
    bool within;  /* Its own part encloses it, as a head does the back of an eye. */
    bool watched; /* Next to one that is exposed, and so worth more rays. */
} sr_probe;

typedef struct sr_hide_scene {
    sr_hider *hider;
    sr_hide_facet *facets;     /* For each triangle. */
    SR_ARRAY(sr_probe) probes; /* The corners come first: one for each place in each part. */
    uint32_t corner_count;
    /* The triangles round each corner probe, as linked lists of 3 * triangle + corner. */
    uint32_t *first_use, *next_use;
    uint32_t *probe_order; /* By triangle, so that one probe's rays find the last's nodes cached. */
    float size;            /* The longest side of the box around all that is skinned. */
    float depth, reach;    /* How far cloth may lie beneath what it hides, and above. */
} sr_hide_scene;

static inline sr_triangles sr_surface_triangles(const sartor_surface *surface)
{
    return (sr_triangles){surface->positions, surface->indices, surface->vertex_count,
                          surface->triangle_count};
}

static inline uint32_t sr_facet_probe_count(const sr_hide_facet *facet)
{
    return facet->removable ? 3 + facet->inner_count : 0;
}

static inline sr_probe *sr_facet_probe(const sr_hide_scene *scene, const sr_hide_facet *facet,
                                       uint32_t index)
{
    return &scene->probes.items[index < 3 ? facet->corners[index] : facet->first_inner + index - 3];
}

/* scene.c: `rest` is the outfit's surface at rest. */
sartor_status sr_hide_scene_make(sr_hider *hider, const sartor_surface *rest, sr_hide_scene *out);

/* probe.c: finds the probes within `region` that a pose exposes. Trial 0 is the rest pose, and
 * comes first. */
sartor_status sr_hide_probe(sr_hide_scene *scene, const sartor_surface *surface, sr_bounds region,
                            uint32_t trial);

/* choose.c: marks the triangles to remove. */
sartor_status sr_hide_choose(const sr_hide_scene *scene, const sartor_surface *rest);

#endif
