#include "core/outfit/hide/scene.h"

#include "core/base/sort.h"
#include "core/model/model.h"

#include <string.h>

/* Shares of the outfit's size. */
#define USUAL_DEPTH 0.04F
#define USUAL_REACH 0.15F
#define PROBE_SPACING 0.0125F

enum { MOST_PROBE_ROWS = 16, INNER_PROBE_BUDGET = 250000 };

static bool is_opaque(const sartor_material *material)
{
    const char *extensions = material->extras.extensions;
    return material->alpha_mode == SARTOR_ALPHA_OPAQUE &&
           !(extensions && strstr(extensions, "\"KHR_materials_transmission\""));
}

/* Goes from the outside in, so that it knows whether any cloth lies over a span. */
static void describe_facets(sr_hide_scene *scene)
{
    const sr_hider *hider = scene->hider;
    uint32_t top_cloth = 0;
    for (uint32_t i = hider->span_count; i-- > 0;) {
        const sartor_outfit_span *span = &hider->spans[i];
        if (span->rigid || span->triangle_count == 0) {
            continue;
        }
        sartor_material material =
            sr_model_material(hider->model, sr_span_primitive(hider->model, span)->material);
        sr_hide_facet facet = {.part = span->part,
                               .two_sided = material.double_sided,
                               .removable = span->part < top_cloth,
                               .cloth = is_opaque(&material) && !hider->has_rule[span->part]};
        top_cloth = SR_MAX(top_cloth, facet.cloth ? span->part : 0);
        uint32_t first = hider->span_starts[i];
        for (uint32_t j = first; j < first + span->triangle_count; j++) {
            scene->facets[j] = hider->hidden[j] ? (sr_hide_facet){0} : facet;
        }
    }
}

static void measure(sr_hide_scene *scene, const sr_triangles *rest)
{
    sr_bounds bounds = sr_bounds_empty();
    for (size_t i = 0; i < 3 * (size_t)rest->count; i++) {
        if (scene->facets[i / 3].removable || scene->facets[i / 3].cloth) {
            bounds = sr_bounds_add(bounds, rest->positions[rest->indices[i]]);
        }
    }
    sartor_vec3 sides = sr_subtract(bounds.high, bounds.low);
    float distance = scene->hider->opts.distance;
    scene->size = SR_MAX(sides.x, SR_MAX(sides.y, sides.z));
    scene->depth = distance > 0 ? distance : USUAL_DEPTH * scene->size;
    scene->reach = distance > 0 ? distance : USUAL_REACH * scene->size;
}

/* Seams of UVs and normals divide vertices, but the surface goes on across them. */
typedef struct corner_place {
    sartor_vec3 position;
    uint32_t part, vertex;
    size_t corner; /* The first that uses the vertex. */
} corner_place;

static int compare_places(const corner_place *a, const corner_place *b)
{
    const float first[] = {a->position.x, a->position.y, a->position.z};
    const float second[] = {b->position.x, b->position.y, b->position.z};
    for (size_t i = 0; a->part == b->part && i < SR_COUNT_OF(first); i++) {
        if (first[i] != second[i]) {
            return first[i] < second[i] ? -1 : 1;
        }
    }
    return SR_COMPARE(a->part, b->part);
}

static int compare_corners(const void *left, const void *right)
{
    const corner_place *a = left, *b = right;
    int order = compare_places(a, b);
    return order != 0 ? order : SR_COMPARE(a->vertex, b->vertex);
}

static bool add_corner_probes(sr_hide_scene *scene, const sr_triangles *rest)
{
    static const sartor_vec3 at_corner[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    sr_arena *arena = &scene->hider->scratch;
    corner_place *places = SR_NEW(arena, corner_place, rest->vertex_count);
    uint32_t *probes = sr_new_index_map(arena, rest->vertex_count);
    if (!places || !probes) {
        return false;
    }
    size_t count = 0;
    for (size_t i = 0; i < 3 * (size_t)rest->count; i++) {
        uint32_t vertex = rest->indices[i];
        if (scene->facets[i / 3].removable && probes[vertex] == SARTOR_NONE) {
            probes[vertex] = 0;
            places[count++] =
                (corner_place){rest->positions[vertex], scene->facets[i / 3].part, vertex, i};
        }
    }
    sr_sort(places, count, sizeof *places, compare_corners);
    for (size_t i = 0; i < count; i++) {
        sr_probe probe = {.triangle = (uint32_t)(places[i].corner / 3),
                          .weights = at_corner[places[i].corner % 3]};
        bool is_new = i == 0 || compare_places(&places[i - 1], &places[i]) != 0;
        if (is_new && !SR_PUSH(arena, &scene->probes, probe)) {
            return false;
        }
        probes[places[i].vertex] = (uint32_t)scene->probes.count - 1;
    }
    for (size_t i = 0; i < 3 * (size_t)rest->count; i++) {
        scene->facets[i / 3].corners[i % 3] = probes[rest->indices[i]];
    }
    scene->corner_count = (uint32_t)scene->probes.count;
    sr_arena_free(arena, places);
    sr_arena_free(arena, probes);
    return true;
}

static bool link_corners(sr_hide_scene *scene, uint32_t triangle_count)
{
    scene->first_use = sr_new_index_map(&scene->hider->scratch, scene->corner_count);
    scene->next_use = SR_NEW(&scene->hider->scratch, uint32_t, 3 * (size_t)triangle_count);
    if (!scene->first_use || !scene->next_use) {
        return false;
    }
    for (uint32_t use = 0; use < 3 * triangle_count; use++) {
        const sr_hide_facet *facet = &scene->facets[use / 3];
        if (facet->removable) {
            scene->next_use[use] = scene->first_use[facet->corners[use % 3]];
            scene->first_use[facet->corners[use % 3]] = use;
        }
    }
    return true;
}

static float area_of(const sr_triangles *rest, uint32_t triangle)
{
    sartor_vec3 corners[3];
    sr_triangle_corners(rest, triangle, corners);
    return sr_length(
               sr_cross(sr_subtract(corners[1], corners[0]), sr_subtract(corners[2], corners[0]))) /
           2;
}

/* Wider than usual only where a vast area is crammed into the outfit. */
static float choose_spacing(const sr_hide_scene *scene, const sr_triangles *rest)
{
    double area = 0;
    for (uint32_t i = 0; i < rest->count; i++) {
        area += scene->facets[i].removable ? area_of(rest, i) : 0;
    }
    return fmaxf(PROBE_SPACING * scene->size, (float)sqrt(area / INNER_PROBE_BUDGET));
}

/* Cuts the triangle into rows of smaller ones, and probes the middles of the upright ones. */
static bool add_inner_probes(sr_hide_scene *scene, const sr_triangles *rest, uint32_t triangle,
                             float spacing)
{
    float across = sqrtf(2 * area_of(rest, triangle)) / spacing;
    uint32_t rows = across < MOST_PROBE_ROWS ? (uint32_t)(across + 0.25F) : MOST_PROBE_ROWS;
    sr_hide_facet *facet = &scene->facets[triangle];
    facet->first_inner = (uint32_t)scene->probes.count;
    facet->inner_count = rows * (rows + 1) / 2;
    for (uint32_t row = 0; row < rows; row++) {
        for (uint32_t column = 0; row + column < rows; column++) {
            float v = (float)(3 * row + 1) / (float)(3 * rows);
            float w = (float)(3 * column + 1) / (float)(3 * rows);
            sr_probe probe = {.triangle = triangle, .weights = {1 - v - w, v, w}};
            if (!SR_PUSH(&scene->hider->scratch, &scene->probes, probe)) {
                return false;
            }
        }
    }
    return true;
}

static bool order_probes(sr_hide_scene *scene, uint32_t triangle_count)
{
    uint32_t *next = scene->probe_order =
        SR_NEW(&scene->hider->scratch, uint32_t, scene->probes.count);
    for (uint32_t i = 0; next && i < triangle_count; i++) {
        const sr_hide_facet *facet = &scene->facets[i];
        for (uint32_t j = 0; j < sr_facet_probe_count(facet); j++) {
            if (j >= 3 || scene->first_use[facet->corners[j]] == 3 * i + j) {
                *next++ = (uint32_t)(sr_facet_probe(scene, facet, j) - scene->probes.items);
            }
        }
    }
    return next != NULL;
}

sartor_status sr_hide_scene_make(sr_hider *hider, const sartor_surface *rest, sr_hide_scene *out)
{
    sr_triangles triangles = sr_surface_triangles(rest);
    *out = (sr_hide_scene){.hider = hider,
                           .facets = SR_NEW(&hider->scratch, sr_hide_facet, triangles.count)};
    if (!out->facets) {
        return SR_FAIL_MEMORY(hider->error);
    }
    describe_facets(out);
    measure(out, &triangles);
    if (!(out->size > 0)) {
        return SARTOR_OK;
    }
    float spacing = choose_spacing(out, &triangles);
    bool added = add_corner_probes(out, &triangles) && link_corners(out, triangles.count);
    for (uint32_t i = 0; added && i < triangles.count; i++) {
        added = !out->facets[i].removable || add_inner_probes(out, &triangles, i, spacing);
    }
    return added && order_probes(out, triangles.count) ? SARTOR_OK : SR_FAIL_MEMORY(hider->error);
}
