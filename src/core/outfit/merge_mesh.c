/* One mesh from the pieces of several parts, with a primitive for each material. */
#include "core/model/model.h"
#include "core/outfit/extensions.h"
#include "core/outfit/extras.h"
#include "core/outfit/join.h"
#include "core/outfit/merge.h"
#include "core/outfit/reshape.h"

/* Of the nodes, meshes or primitives that become one. */
typedef struct labels {
    sr_common_json extensions;
    const char *part, *mesh; /* The first to have extensions. */
    const char *of_morph;    /* Extensions that are about a morph, and so harm no other mesh. */
    const char *extras;
} labels;

/* What becomes one primitive. */
typedef struct batch {
    uint32_t material;
    labels labels;
    SR_ARRAY(sr_join_source) sources;
    SR_ARRAY(sartor_outfit_span *) spans;
} batch;

typedef struct mesher {
    sr_merger *merger;
    uint32_t node;
    sartor_mesh mesh;
    labels node_labels, mesh_labels;
    SR_ARRAY(batch) batches;
    uint32_t *batch_of_material; /* The last is for the default material. */
    SR_ARRAY(const char *) morph_names;
    SR_ARRAY(float) morph_weights;
    sr_name_map morphs_by_key;
} mesher;

/* As Hubs's does, which opens a mouth when the player speaks. */
static bool names_a_morph(const char *json, const sartor_mesh *mesh)
{
    for (uint32_t i = 0; json && i < mesh->morph_count; i++) {
        const char *name = mesh->morph_names[i];
        for (const char *at = strstr(json, name); at; at = strstr(at + 1, name)) {
            if (at > json && at[-1] == '"' && at[strlen(name)] == '"') {
                return true;
            }
        }
    }
    return false;
}

static void join_labels(const mesher *self, const sr_wearing *worn, const sr_part_piece *piece,
                        labels *joined, sartor_extras extras)
{
    const char *name = piece->mesh.name ? piece->mesh.name : "";
    if (names_a_morph(extras.extensions, &piece->mesh) &&
        sr_keep_first_json(&joined->of_morph, extras.extensions)) {
        extras.extensions = NULL;
    }
    if (!joined->extensions.first) {
        joined->part = worn->part->name;
        joined->mesh = name;
    }
    sr_common_json_add(&joined->extensions, extras.extensions);
    if (!sr_keep_first_json(&joined->extras, extras.extras)) {
        sr_notify(&self->merger->arena.host, SARTOR_NOTICE_SKIPPED,
                  "%s: the extras of \"%s\" are left out, as the merged mesh has those of another",
                  worn->part->name, name);
    }
}

static sartor_extras finish_labels(const mesher *self, const labels *joined)
{
    if (joined->extensions.differs) {
        sr_notify(&self->merger->arena.host, SARTOR_NOTICE_SKIPPED,
                  "%s: the extensions of \"%s\" are left out, as they would apply to meshes that "
                  "lack them: %s",
                  joined->part, joined->mesh, joined->extensions.first);
    }
    const char *common = joined->extensions.differs ? NULL : joined->extensions.first;
    return (sartor_extras){common ? common : joined->of_morph, joined->extras};
}

/* Returns the map from the piece's morphs to the mesh's, or NULL when memory runs out. */
static uint32_t *add_morphs(mesher *self, const sr_part_piece *piece)
{
    sr_merger *merger = self->merger;
    uint32_t *map = SR_NEW(&merger->scratch, uint32_t, piece->mesh.morph_count);
    for (uint32_t i = 0; map && i < piece->mesh.morph_count; i++) {
        const char *key = piece->morph_keys[i];
        map[i] = key ? sr_name_map_get(&self->morphs_by_key, key) : SARTOR_NONE;
        if (map[i] != SARTOR_NONE) {
            continue;
        }
        map[i] = (uint32_t)self->morph_names.count;
        if (!SR_PUSH(&merger->arena, &self->morph_names, piece->mesh.morph_names[i]) ||
            !SR_PUSH(&merger->arena, &self->morph_weights, piece->mesh.morph_weights[i]) ||
            (key && !sr_name_map_put(&merger->scratch, &self->morphs_by_key, key, map[i]))) {
            return NULL;
        }
    }
    return map;
}

static batch *batch_for(mesher *self, uint32_t material)
{
    sr_merger *merger = self->merger;
    uint32_t *place = &self->batch_of_material[SR_MIN(material, merger->palette.materials.count)];
    if (*place == SARTOR_NONE) {
        *place = (uint32_t)self->batches.count;
        if (!SR_PUSH(&merger->scratch, &self->batches, (batch){.material = material})) {
            return NULL;
        }
    }
    return &self->batches.items[*place];
}

/* Fills in the spans from `*span` on, but for their vertices and triangles. */
static bool add_piece(mesher *self, uint32_t part, size_t index, sartor_outfit_span **span)
{
    sr_merger *merger = self->merger;
    const sr_wearing *worn = &merger->worn[part];
    const sr_part_piece *piece = &worn->part->pieces.items[index];
    const uint32_t *morphs = worn->morphs[index] = add_morphs(self, piece);
    sartor_extras of_node = worn->part->model->nodes[piece->source_node].extras;
    /* What is worn is shown. */
    of_node.extensions = sr_extensions_hide(of_node.extensions) ? NULL : of_node.extensions;
    join_labels(self, worn, piece, &self->node_labels, of_node);
    join_labels(self, worn, piece, &self->mesh_labels, piece->mesh.extras);
    for (uint32_t i = 0; morphs && i < piece->mesh.primitive_count; i++) {
        const sartor_primitive *from = &piece->mesh.primitives[i];
        if (from->triangle_count == 0) {
            continue;
        }
        sr_join_source source = {*from, worn->joints, piece->mesh.morph_count, morphs};
        batch *to = batch_for(
            self, from->material == SARTOR_NONE ? SARTOR_NONE : worn->materials[from->material]);
        if (!to || !SR_PUSH(&merger->scratch, &to->sources, source) ||
            !SR_PUSH(&merger->scratch, &to->spans, *span)) {
            return false;
        }
        join_labels(self, worn, piece, &to->labels, from->extras);
        *(*span)++ = (sartor_outfit_span){.part = part,
                                          .source_node = piece->source_node,
                                          .source_primitive = i,
                                          .node = self->node,
                                          .primitive = (uint32_t)(to - self->batches.items),
                                          .rigid = piece->rigid};
    }
    return morphs != NULL;
}

/* Zeros will do for missing UVs, and white for colours; normals and tangents must be worked out. */
static bool complete_sources(sr_arena *arena, const batch *group, const sartor_material *material)
{
    bool any_normals = false, any_tangents = false;
    for (size_t i = 0; i < group->sources.count; i++) {
        sartor_primitive *primitive = &group->sources.items[i].primitive;
        primitive->tangents = primitive->normals ? primitive->tangents : NULL;
        any_normals |= primitive->normals != NULL;
        any_tangents |= primitive->tangents != NULL;
    }
    for (size_t i = 0; i < group->sources.count; i++) {
        sr_join_source *source = &group->sources.items[i];
        if (any_normals && !source->primitive.normals &&
            !sr_primitive_add_flat_normals(arena, &source->primitive, source->morph_count)) {
            return false;
        }
        if (any_tangents && !source->primitive.tangents &&
            !sr_primitive_add_tangents(arena, &source->primitive,
                                       material->maps[SARTOR_MAP_NORMAL].uv_set)) {
            return false;
        }
    }
    return true;
}

static void place_spans(const batch *group)
{
    uint32_t vertex = 0, triangle = 0;
    for (size_t i = 0; i < group->sources.count; i++) {
        sartor_outfit_span *span = group->spans.items[i];
        span->first_vertex = vertex;
        span->first_triangle = triangle;
        vertex += span->vertex_count = group->sources.items[i].primitive.vertex_count;
        triangle += span->triangle_count = group->sources.items[i].primitive.triangle_count;
    }
}

/* All vertices go in one block, which an allocator can hand out again for the next merge. */
static bool join_batches(mesher *self)
{
    sr_merger *merger = self->merger;
    size_t count = self->batches.count;
    sartor_primitive *primitives = SR_NEW(&merger->arena, sartor_primitive, count);
    if (!primitives) {
        return false;
    }
    uint64_t size = 0;
    for (size_t i = 0; i < count; i++) {
        const batch *group = &self->batches.items[i];
        sartor_material material = sr_model_material(&merger->model, group->material);
        if (!complete_sources(&merger->scratch, group, &material)) {
            return false;
        }
        primitives[i] = (sartor_primitive){.material = group->material,
                                           .extras = finish_labels(self, &group->labels)};
        size += sr_join_measure(group->sources.items, group->sources.count, &primitives[i]);
        place_spans(group);
    }
    uint8_t *memory = sr_arena_alloc_raw(&merger->arena, (size_t)SR_MIN(size, SIZE_MAX), 1);
    for (size_t i = 0; memory && i < count; i++) {
        const batch *group = &self->batches.items[i];
        sr_join_vertices(group->sources.items, group->sources.count, &memory, &primitives[i]);
        if (!sr_join_morphs(&merger->arena, group->sources.items, group->sources.count,
                            self->mesh.morph_count, &primitives[i])) {
            return false;
        }
    }
    self->mesh.primitives = primitives;
    self->mesh.primitive_count = (uint32_t)count;
    return memory != NULL;
}

sartor_status sr_merge_mesh(sr_merger *merger, uint32_t node, uint32_t first, uint32_t count)
{
    mesher self = {.merger = merger, .node = node, .mesh.name = merger->nodes.items[node].name};
    self.batch_of_material =
        sr_new_index_map(&merger->scratch, merger->palette.materials.count + 1);
    if (!self.batch_of_material) {
        return SR_FAIL_MEMORY(merger->error);
    }
    for (uint32_t part = first; part < first + count; part++) {
        const sr_wearing *worn = &merger->worn[part];
        sartor_outfit_span *span = &merger->spans[worn->first_span];
        for (size_t i = 0; worn->node == node && i < worn->part->pieces.count; i++) {
            if (!add_piece(&self, part, i, &span)) {
                return SR_FAIL_MEMORY(merger->error);
            }
        }
    }
    merger->nodes.items[node].extras = finish_labels(&self, &self.node_labels);
    self.mesh.extras = finish_labels(&self, &self.mesh_labels);
    self.mesh.morph_count = (uint32_t)self.morph_names.count;
    self.mesh.morph_names = self.morph_names.items;
    self.mesh.morph_weights = self.morph_weights.items;
    merger->nodes.items[node].mesh = (uint32_t)merger->meshes.count;
    bool joined = join_batches(&self) && SR_PUSH(&merger->arena, &merger->meshes, self.mesh);
    sr_arena_free(&merger->scratch, self.batch_of_material);
    return joined ? SARTOR_OK : SR_FAIL_MEMORY(merger->error);
}
