#include "core/wardrobe/garment.h"

#include "core/base/error.h"
#include "core/base/hash.h"
#include "core/base/text.h"
#include "core/image/srgb.h"
#include "core/model/model.h"
#include "core/outfit/part.h"

#include <stdio.h>
#include <string.h>

static bool same_bytes(const char *a, const char *b)
{
    return strcmp(a, b) == 0;
}

static bool has_name(sartor_names names, const char *name)
{
    for (uint32_t i = 0; name && i < names.count; i++) {
        if (strcmp(names.names[i], name) == 0) {
            return true;
        }
    }
    return false;
}

static void mark_materials(sr_garment *garment, const sartor_mesh *mesh)
{
    uint32_t none = garment->draft.material_count - 1;
    for (uint32_t i = 0; i < mesh->primitive_count; i++) {
        garment->worn_materials[SR_MIN(mesh->primitives[i].material, none)] = true;
    }
}

static void mark_worn(sr_garment *garment, sartor_names meshes)
{
    const sartor_model *model = &garment->draft;
    for (uint32_t i = 0; i < model->node_count; i++) {
        const sartor_node *node = &model->nodes[i];
        garment->worn_nodes[i] =
            sr_shows_mesh(node) &&
            (meshes.count == 0 || has_name(meshes, sr_mesh_node_name(model, i)));
        if (garment->worn_nodes[i]) {
            mark_materials(garment, &model->meshes[node->mesh]);
        }
    }
}

/* A sword that hangs on the hand in its own file is to keep its place there, and not to be moved
 * by the whole arm once more. */
static void lift_from_mounts(sr_garment *garment, sartor_names mounts)
{
    for (uint32_t i = 0; i < garment->draft.node_count; i++) {
        sartor_node *node = &garment->nodes[i];
        if (node->parent != SARTOR_NONE && node->skin == SARTOR_NONE &&
            garment->nodes[node->parent].mesh == SARTOR_NONE &&
            has_name(mounts, garment->nodes[node->parent].name)) {
            node->parent = SARTOR_NONE;
        }
    }
}

sartor_status sr_garment_begin(const sartor_host *host, const sr_garment_order *order,
                               const sartor_model *model, sr_garment *out, sartor_error *error)
{
    *out = (sr_garment){.arena = sr_arena_make(host),
                        .source = model,
                        .draft = *model,
                        .same_name = same_bytes,
                        .part_count = SR_MAX(order->mounts.count, 1)};
    sr_arena *arena = &out->arena;
    out->nodes = sr_arena_copy(arena, model->nodes, model->node_count, sizeof *out->nodes);
    out->meshes = sr_arena_copy(arena, model->meshes, model->mesh_count, sizeof *out->meshes);
    out->materials = SR_NEW(arena, sartor_material, model->material_count + 1);
    out->worn_nodes = SR_NEW(arena, bool, model->node_count);
    out->worn_materials = SR_NEW(arena, bool, model->material_count + 1);
    out->parts = SR_NEW(arena, sartor_part *, out->part_count);
    if (!out->nodes || !out->meshes || !out->materials || !out->worn_nodes ||
        !out->worn_materials || !out->parts ||
        !SR_RESERVE(arena, &out->images, model->image_count)) {
        return SR_FAIL_MEMORY(error);
    }
    for (uint32_t i = 0; i <= model->material_count; i++) {
        out->materials[i] = sr_model_material(model, i < model->material_count ? i : SARTOR_NONE);
    }
    for (; out->images.count < model->image_count; out->images.count++) {
        out->images.items[out->images.count] = model->images[out->images.count];
    }
    out->draft.nodes = out->nodes;
    out->draft.meshes = out->meshes;
    out->draft.materials = out->materials;
    out->draft.material_count++;
    mark_worn(out, order->layer->meshes);
    lift_from_mounts(out, order->mounts);
    return SARTOR_OK;
}

static void unfit(sr_garment *garment)
{
    for (uint32_t i = 0; garment->parts && i < garment->part_count; i++) {
        sartor_part_destroy(garment->parts[i]);
        garment->parts[i] = NULL;
    }
    sartor_model_destroy(garment->model);
    garment->model = NULL;
}

void sr_garment_end(sr_garment *garment)
{
    unfit(garment);
    sr_arena_clear(&garment->arena);
    *garment = (sr_garment){0};
}

sartor_material *sr_garment_material(sr_garment *garment, uint32_t index)
{
    uint32_t none = garment->draft.material_count - 1;
    for (uint32_t i = 0; index >= none && i < garment->draft.mesh_count; i++) {
        sartor_mesh *mesh = &garment->meshes[i];
        sartor_primitive *primitives = sr_arena_copy(&garment->arena, mesh->primitives,
                                                     mesh->primitive_count, sizeof *primitives);
        if (!primitives) {
            return NULL;
        }
        for (uint32_t j = 0; j < mesh->primitive_count; j++) {
            primitives[j].material = SR_MIN(primitives[j].material, none);
        }
        mesh->primitives = primitives;
    }
    return &garment->materials[SR_MIN(index, none)];
}

/* A material's name, as the look spells it. */
static const char *name_in_look(const sr_garment *garment, const sartor_look *look, const char *own)
{
    const char *name = own;
    for (uint32_t i = 0; own && sartor_look_material_at(look, i); i++) {
        const char *typed = sartor_look_material_at(look, i)->name;
        name = garment->same_name(typed, own) ? typed : name;
    }
    return name;
}

static sartor_color tint_of(const sr_garment *garment, const sartor_look *look, uint32_t layer,
                            uint32_t material)
{
    return garment->worn_materials[material]
               ? sartor_look_material_tint(
                     look, layer, name_in_look(garment, look, garment->materials[material].name))
               : (sartor_color){0};
}

/* The alpha stays, so that tinted glass is still glass. */
static bool apply_tints(sr_garment *garment, const sartor_look *look, uint32_t layer)
{
    for (uint32_t i = 0; i < garment->draft.material_count; i++) {
        sartor_color tint = tint_of(garment, look, layer, i);
        if (tint.a != 0) {
            sartor_material *material = sr_garment_material(garment, i);
            if (!material) {
                return false;
            }
            sr_linear color = sr_color_decode(tint, SR_ENCODING_SRGB);
            material->base_color = (sartor_vec4){color.r, color.g, color.b, material->base_color.w};
        }
    }
    return true;
}

bool sr_is_morph_called(const sartor_model *model, uint32_t node, uint32_t morph, const char *name,
                        sr_same_name_fn *same_name)
{
    const char *own = model->meshes[model->nodes[node].mesh].morph_names[morph];
    const char *mesh = sr_mesh_node_name(model, node);
    if (sr_is_named(own) || !mesh) {
        return own && same_name(own, name);
    }
    char ending[16];
    (void)snprintf(ending, sizeof ending, ".%u", morph);
    return sr_text_starts_with(name, mesh) && strcmp(name + strlen(mesh), ending) == 0;
}

static float weight_of(const sr_garment *garment, const sartor_look *look, uint32_t node,
                       uint32_t index)
{
    const sartor_model *model = garment->source;
    const sartor_look_morph *morph;
    for (uint32_t i = 0; (morph = sartor_look_morph_at(look, i)); i++) {
        if (sr_is_morph_called(model, node, index, morph->name, garment->same_name)) {
            return morph->weight;
        }
    }
    return sr_node_morph_weights(model, node)[index];
}

/* Set before merging, so that hiding sees the shapes that will be drawn. */
static bool apply_morphs(sr_garment *garment, const sartor_look *look, uint32_t node)
{
    uint32_t count = sr_node_morph_count(garment->source, node);
    float *weights = SR_NEW(&garment->arena, float, count);
    if (!weights) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        weights[i] = weight_of(garment, look, node, i);
    }
    garment->nodes[node].morph_weights = weights;
    return true;
}

sartor_status sr_garment_style(sr_garment *garment, const sartor_look *look, uint32_t index,
                               sartor_error *error)
{
    bool good = apply_tints(garment, look, index);
    for (uint32_t i = 0; good && i < garment->draft.node_count; i++) {
        if (garment->worn_nodes[i] && sr_node_morph_count(&garment->draft, i) > 0) {
            good = apply_morphs(garment, look, i);
        }
    }
    return good ? SARTOR_OK : SR_FAIL_MEMORY(error);
}

static sartor_status fit_parts(const sartor_host *host, const sr_garment_order *order,
                               sr_garment *garment, sartor_error *error)
{
    const sartor_layer *layer = order->layer;
    sartor_part_opts opts = order->opts;
    opts.meshes = layer->meshes.names;
    opts.mesh_count = layer->meshes.count;
    opts.name = sr_arena_format(&garment->arena, "%s_%s", order->item->slot, order->item->name);
    if (!opts.name) {
        return SR_FAIL_MEMORY(error);
    }
    opts.offset = ((sartor_part_opts)SARTOR_PART_OPTS_DEFAULT).offset;
    if (layer->mount_transform && order->mounts.count == 0) {
        sr_notify(host, SARTOR_NOTICE_SKIPPED,
                  "%s: \"offset\", \"rotate\" and \"scale\" do nothing without a \"mount\"",
                  layer->file);
    } else if (layer->mount_transform) {
        opts.offset = *layer->mount_transform;
    }
    for (uint32_t i = 0; i < garment->part_count; i++) {
        opts.mount = order->mounts.count > 0 ? order->mounts.names[i] : NULL;
        bool unanchored;
        sartor_status status = sr_part_create(host, order->skeleton, garment->model, &opts,
                                              &garment->parts[i], &unanchored, error);
        if (unanchored) {
            sr_error_append(error,
                            " (for a rigid model, give its slot a \"mount\" in wardrobe.json)");
        }
        SR_TRY(status);
    }
    return SARTOR_OK;
}

sartor_status sr_garment_fit(const sartor_host *host, const sr_garment_order *order,
                             sr_garment *garment, sartor_error *error)
{
    unfit(garment);
    garment->draft.images = garment->images.items;
    garment->draft.image_count = (uint32_t)garment->images.count;
    sr_arena arena = sr_arena_make(host);
    sartor_status status = sr_model_adopt_trusted(&arena, &garment->draft, &garment->model, error);
    sr_arena_clear(&arena);
    if (status == SARTOR_OK) {
        status = fit_parts(host, order, garment, error);
    }
    return status;
}

uint64_t sr_garment_hash_style(const sr_garment *garment, const sartor_look *look, uint32_t index)
{
    const sartor_model *model = garment->source;
    uint64_t hash = 0;
    for (uint32_t i = 0; i < garment->draft.material_count; i++) {
        sartor_color tint = tint_of(garment, look, index, i);
        hash = sr_hash_bytes(hash, &tint, sizeof tint);
    }
    for (uint32_t i = 0; i < model->node_count; i++) {
        for (uint32_t j = 0; garment->worn_nodes[i] && j < sr_node_morph_count(model, i); j++) {
            float weight = weight_of(garment, look, i, j);
            hash = sr_hash_bytes(hash, &weight, sizeof weight);
        }
    }
    return hash;
}
