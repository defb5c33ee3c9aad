/* Preparing a part: choosing its meshes, and all the work that a merge need not repeat. */
#include "core/outfit/part.h"

#include "core/base/host.h"
#include "core/base/suggest.h"
#include "core/base/text.h"
#include "core/geometry/matrix.h"
#include "core/model/intake.h"
#include "core/model/model.h"

#include <string.h>

#define ODD_SCALE 20.0F

/* From the model's nodes and materials to the part's, or SARTOR_NONE. */
typedef struct selection {
    uint32_t *pieces;
    uint32_t *materials; /* The last is for the default material. */
    const char **image_keys;
} selection;

/* Choosing meshes ---------------------------------------------------------------------------- */

static sartor_status fail_unknown_mesh(const sr_fitting *fitting, const char *name)
{
    const sartor_model *model = fitting->part->model;
    sr_suggester nearest = {.wanted = name};
    for (uint32_t i = 0; i < model->node_count; i++) {
        sr_suggest(&nearest, sr_shows_mesh(&model->nodes[i]) ? sr_mesh_node_name(model, i) : NULL);
    }
    return SR_FAIL_UNKNOWN(fitting->error, "mesh node", &nearest);
}

/* Leaves `wanted` empty if all are. */
static sartor_status read_mesh_names(sr_fitting *fitting, sr_name_map *wanted)
{
    const sartor_model *model = fitting->part->model;
    sr_name_map known = {0};
    for (uint32_t i = 0; fitting->opts.mesh_count > 0 && i < model->node_count; i++) {
        const char *name = sr_shows_mesh(&model->nodes[i]) ? sr_mesh_node_name(model, i) : NULL;
        if (name && !sr_name_map_put(&fitting->scratch, &known, name, i)) {
            return SR_FAIL_MEMORY(fitting->error);
        }
    }
    for (uint32_t i = 0; i < fitting->opts.mesh_count; i++) {
        const char *name = fitting->opts.meshes[i] ? fitting->opts.meshes[i] : "";
        if (sr_name_map_get(&known, name) == SARTOR_NONE) {
            return fail_unknown_mesh(fitting, name);
        }
        if (!sr_name_map_put(&fitting->scratch, wanted, name, i)) {
            return SR_FAIL_MEMORY(fitting->error);
        }
    }
    return SARTOR_OK;
}

static sartor_status choose_pieces(sr_fitting *fitting, selection *chosen)
{
    sartor_part *part = fitting->part;
    const sartor_model *model = part->model;
    sr_name_map wanted = {0};
    SR_TRY(read_mesh_names(fitting, &wanted));
    for (uint32_t i = 0; i < model->node_count; i++) {
        if (!sr_shows_mesh(&model->nodes[i])) {
            continue;
        }
        const char *name = sr_mesh_node_name(model, i);
        if (wanted.count > 0 && (!name || sr_name_map_get(&wanted, name) == SARTOR_NONE)) {
            continue;
        }
        sr_piece piece = {.source_node = i,
                          .rigid = fitting->opts.mount || model->nodes[i].skin == SARTOR_NONE,
                          .mesh = model->meshes[model->nodes[i].mesh]};
        piece.mesh.name = name;
        for (uint32_t j = 0; j < piece.mesh.primitive_count; j++) {
            const sartor_primitive *primitive = &piece.mesh.primitives[j];
            part->size.triangles += primitive->triangle_count;
            part->size.vertices += primitive->vertex_count;
            part->size.primitives += primitive->triangle_count > 0;
        }
        SR_TRY(sr_check_outfit_size(part->size.triangles, part->size.vertices, fitting->error));
        chosen->pieces[i] = (uint32_t)part->pieces.count;
        if (!SR_PUSH(&part->arena, &part->pieces, piece)) {
            return SR_FAIL_MEMORY(fitting->error);
        }
    }
    return part->size.triangles > 0
               ? SARTOR_OK
               : SR_FAIL(fitting->error, SARTOR_ERROR_DATA,
                         "there are no triangles in it, so there is nothing to wear");
}

sartor_status sr_check_outfit_size(uint64_t triangles, uint64_t vertices, sartor_error *error)
{
    if (SR_MAX(triangles, vertices / 3) > SARTOR_MAX_TRIANGLES) {
        return SR_FAIL(
            error, SARTOR_ERROR_LIMIT,
            "the meshes are over the limit of %d triangles; simplify them, or wear fewer",
            SARTOR_MAX_TRIANGLES);
    }
    return SARTOR_OK;
}

/* Materials ---------------------------------------------------------------------------------- */

static bool tint_applies(const sartor_material_tint *tint, const char *material)
{
    return !tint->material || (material && strcmp(tint->material, material) == 0);
}

static sartor_status take_material(sr_fitting *fitting, selection *chosen, uint32_t *material)
{
    sartor_part *part = fitting->part;
    uint32_t *place = &chosen->materials[SR_MIN(*material, part->model->material_count)];
    if (*place == SARTOR_NONE) {
        sr_keyed_material keyed = {.material = sr_model_material(part->model, *material),
                                   .images = part->model->images,
                                   .image_keys = chosen->image_keys};
        bool is_default = *material == SARTOR_NONE;
        for (uint32_t i = 0; i < fitting->opts.tint_count; i++) {
            if (tint_applies(&fitting->opts.tints[i], keyed.material.name)) {
                keyed.material.base_color = fitting->opts.tints[i].color;
                is_default = false;
            }
        }
        if (is_default) {
            return SARTOR_OK;
        }
        *place = (uint32_t)part->materials.count;
        if (!sr_material_make_key(&part->arena, &keyed) ||
            !SR_PUSH(&part->arena, &part->materials, keyed)) {
            return SR_FAIL_MEMORY(fitting->error);
        }
    }
    *material = *place;
    return SARTOR_OK;
}

static sartor_status check_tint(const sr_fitting *fitting, const sartor_material_tint *tint)
{
    const float color[] = {tint->color.x, tint->color.y, tint->color.z, tint->color.w};
    for (size_t i = 0; i < SR_COUNT_OF(color); i++) {
        if (!(color[i] >= 0 && color[i] <= 1)) {
            return SR_FAIL(fitting->error, SARTOR_ERROR_ARGUMENT,
                           "a tint's channels must be from 0 to 1");
        }
    }
    sr_suggester nearest = {.wanted = tint->material};
    for (size_t i = 0; i < fitting->part->materials.count; i++) {
        const char *name = fitting->part->materials.items[i].material.name;
        if (tint_applies(tint, name)) {
            return SARTOR_OK;
        }
        sr_suggest(&nearest, name);
    }
    return SR_FAIL_UNKNOWN(fitting->error, "material", &nearest);
}

/* Pieces ------------------------------------------------------------------------------------- */

/* Morphs act as one if they have one name and one default. Two such in one mesh stay two. */
static bool name_morphs(sr_fitting *fitting, sr_piece *piece)
{
    sr_arena *arena = &fitting->part->arena;
    sartor_mesh *mesh = &piece->mesh;
    const char **names = SR_NEW(arena, const char *, mesh->morph_count);
    const char **keys = SR_NEW(arena, const char *, mesh->morph_count);
    sr_namer namer = {0};
    mesh->morph_weights = sr_node_morph_weights(fitting->part->model, piece->source_node);
    for (uint32_t i = 0; names && keys && i < mesh->morph_count; i++) {
        names[i] = mesh->morph_names ? mesh->morph_names[i] : NULL;
        if (sr_is_named(names[i])) {
            uint32_t weight_bits = 0;
            if (mesh->morph_weights[i] != 0) {
                memcpy(&weight_bits, &mesh->morph_weights[i], sizeof weight_bits);
            }
            const char *key = sr_arena_format(arena, "%s=%x", names[i], weight_bits);
            keys[i] = key ? sr_namer_take(arena, &namer, key) : NULL;
            names[i] = keys[i] ? names[i] : NULL;
        } else {
            const char *owner = sr_is_named(mesh->name) ? mesh->name : fitting->part->name;
            names[i] = sr_arena_format(arena, "%s.%u", owner, i);
        }
        if (!names[i]) {
            return false;
        }
    }
    mesh->morph_names = names;
    piece->morph_keys = keys;
    return names && keys;
}

static sartor_status fit_piece(sr_fitting *fitting, selection *chosen, sr_piece *piece)
{
    sartor_mesh *mesh = &piece->mesh;
    sartor_primitive *primitives = sr_arena_copy(&fitting->part->arena, mesh->primitives,
                                                 mesh->primitive_count, sizeof *primitives);
    if (!primitives || !name_morphs(fitting, piece)) {
        return SR_FAIL_MEMORY(fitting->error);
    }
    mesh->primitives = primitives;
    for (uint32_t i = 0; i < mesh->primitive_count; i++) {
        SR_TRY(take_material(fitting, chosen, &primitives[i].material));
    }
    sartor_status status = sr_fitting_bind(fitting, piece->source_node, primitives);
    return sr_error_at(fitting->error, sr_is_named(mesh->name) ? mesh->name : "a mesh", status);
}

/* Notices ------------------------------------------------------------------------------------ */

static void tell_of_grafts(const sr_fitting *fitting)
{
    const sartor_part *part = fitting->part;
    uint32_t count = (uint32_t)part->grafts.count, loose = 0;
    if (count == 0) {
        return;
    }
    while (loose < count && part->grafts.items[loose].parent != SARTOR_NONE) {
        loose++;
    }
    const sartor_node *first = &part->grafts.items[loose < count ? loose : 0];
    const char *name = first->name ? first->name : "";
    if (loose < count) {
        sr_notify(
            &part->arena.host, SARTOR_NOTICE_CAUTION,
            "%s: grafted %u bone%s that the skeleton lacks; \"%s\" is below no shared bone, so "
            "it will not follow the skeleton",
            part->name, count, SR_PLURAL(count), name);
    } else {
        const char *parent = part->skeleton->model->nodes[first->parent].name;
        sr_notify(
            &part->arena.host, SARTOR_NOTICE_NOTE,
            "%s: grafted %u bone%s that the skeleton lacks, starting with \"%s\" under \"%s\"",
            part->name, count, SR_PLURAL(count), name, parent ? parent : "");
    }
}

/* Rigs from FBX often carry their units as a scale, which makes a sword a speck or a tower. */
static void tell_of_mount_scale(const sartor_part *part)
{
    const sr_bones *bones = &part->skeleton->bones;
    float scale = sr_length(sr_mat4_column(&bones->nodes[part->mount].world, 0));
    bool odd = scale > ODD_SCALE || (scale > 0 && scale < 1 / ODD_SCALE);
    if (odd && part->offset.scale.x == 1) {
        sr_notify(&part->arena.host, SARTOR_NOTICE_CAUTION,
                  "%s: bone \"%s\" scales it by %.3g; scale it by %.3g if it should keep its size",
                  part->name, bones->model->nodes[part->mount].name, (double)scale, 1.0 / scale);
    }
}

static void tell_of_losses(const sr_fitting *fitting, const selection *chosen)
{
    const sartor_part *part = fitting->part;
    bool attached = part->mount != SARTOR_NONE, whole = fitting->opts.mesh_count == 0;
    bool lost_motion = false, lost_device = false;
    for (uint32_t i = 0; i < part->model->node_count; i++) {
        const sartor_node *node = &part->model->nodes[i];
        bool kept = SR_MIN(fitting->shared[i], fitting->grafted[i]) != SARTOR_NONE;
        bool worn = whole || chosen->pieces[i] != SARTOR_NONE;
        lost_motion |= attached && worn && fitting->own.nodes[i].animated;
        lost_device |= !kept && worn && (node->camera || node->light);
    }
    if (lost_motion) {
        sr_notify(&part->arena.host, SARTOR_NOTICE_SKIPPED,
                  "%s: an attachment is rigid, so the animations of its nodes are left out",
                  part->name);
    }
    if (lost_device) {
        sr_notify(&part->arena.host, SARTOR_NOTICE_SKIPPED,
                  "%s: its cameras and lights are left out", part->name);
    }
    if (fitting->weakened_count > 0) {
        sr_notify(&part->arena.host, SARTOR_NOTICE_NOTE,
                  "%s: only the strongest %u of their influences are kept on %u of its vertices",
                  part->name, fitting->opts.max_influences, fitting->weakened_count);
    }
}

/* The whole ---------------------------------------------------------------------------------- */

static sartor_status read_opts(sr_fitting *fitting, const sartor_part_opts *given)
{
    sartor_part *part = fitting->part;
    sartor_part_opts *opts = &fitting->opts;
    SR_TRY(sr_opts_read(opts, sizeof *opts, given, fitting->error));
    if ((opts->mesh_count > 0 && !opts->meshes) || (opts->tint_count > 0 && !opts->tints) ||
        (opts->bone_pair_count > 0 && !opts->bone_pairs) ||
        (opts->bearer_count > 0 && !opts->bearers)) {
        return SR_FAIL(fitting->error, SARTOR_ERROR_ARGUMENT,
                       "the part's options count an array that is NULL");
    }
    size_t numbers = sizeof opts->offset / sizeof(float);
    if (sr_first_not_finite((const float *)&opts->offset, numbers) < numbers) {
        return SR_FAIL(fitting->error, SARTOR_ERROR_ARGUMENT, "the offset is NaN or infinite");
    }
    part->offset = opts->offset;
    part->offset.rotation = sr_quat_normalize(opts->offset.rotation);
    part->keep_apart = opts->keep_apart && opts->mount;
    part->name = sr_arena_string(&part->arena, sr_is_named(opts->name) ? opts->name : "Part");
    return part->name ? SARTOR_OK : SR_FAIL_MEMORY(fitting->error);
}

static sartor_status allocate_maps(sr_fitting *fitting, selection *chosen)
{
    sr_arena *scratch = &fitting->scratch;
    sartor_part *part = fitting->part;
    size_t nodes = part->model->node_count;
    fitting->shared = sr_new_index_map(scratch, nodes);
    fitting->grafted = sr_new_index_map(scratch, nodes);
    chosen->pieces = sr_new_index_map(scratch, nodes);
    chosen->materials = sr_new_index_map(scratch, (size_t)part->model->material_count + 1);
    chosen->image_keys = SR_NEW(&part->arena, const char *, part->model->image_count);
    bool all = fitting->shared && fitting->grafted && chosen->pieces && chosen->materials &&
               chosen->image_keys;
    return all ? SARTOR_OK : SR_FAIL_MEMORY(fitting->error);
}

static sartor_status fit_pieces(sr_fitting *fitting, selection *chosen)
{
    const sartor_part *part = fitting->part;
    size_t most_grafts = part->bearer ? part->bearer->grafts.count : part->model->node_count;
    fitting->first_binding =
        sr_new_index_map(&fitting->scratch, 1 + most_grafts + part->skeleton->model->node_count);
    if (!fitting->first_binding) {
        return SR_FAIL_MEMORY(fitting->error);
    }
    for (size_t i = 0; i < part->pieces.count; i++) {
        SR_TRY(fit_piece(fitting, chosen, &fitting->part->pieces.items[i]));
    }
    return SARTOR_OK;
}

static sartor_status fit_attachment(sr_fitting *fitting, selection *chosen)
{
    SR_TRY(sr_fitting_find_mount(fitting));
    if (!fitting->part->bearer) {
        tell_of_mount_scale(fitting->part);
    }
    return fit_pieces(fitting, chosen);
}

static sartor_status fit_worn(sr_fitting *fitting, selection *chosen)
{
    SR_TRY(sr_fitting_match_bones(fitting));
    SR_TRY(sr_fitting_trace_lineages(fitting));
    SR_TRY(fit_pieces(fitting, chosen));
    SR_TRY(sr_fitting_complete_limbs(fitting));
    tell_of_grafts(fitting);
    return SARTOR_OK;
}

static sartor_status fit(sr_fitting *fitting, const sartor_part_opts *opts)
{
    sartor_part *part = fitting->part;
    selection chosen;
    SR_TRY(read_opts(fitting, opts));
    SR_TRY(allocate_maps(fitting, &chosen));
    SR_TRY(sr_bones_survey(&fitting->scratch, part->model, &fitting->own, fitting->error));
    SR_TRY(choose_pieces(fitting, &chosen));
    SR_TRY(fitting->opts.mount ? fit_attachment(fitting, &chosen) : fit_worn(fitting, &chosen));
    for (uint32_t i = 0; i < fitting->opts.tint_count; i++) {
        SR_TRY(check_tint(fitting, &fitting->opts.tints[i]));
    }
    SR_TRY(sr_extract_clips(&part->arena, part->model, fitting->grafted, chosen.pieces,
                            &part->clips, fitting->error));
    tell_of_losses(fitting, &chosen);
    return sr_tell_of_loose_images(&fitting->scratch, part->model, part->name, fitting->error);
}

sartor_status sartor_part_create(const sartor_host *host, const sartor_skeleton *skeleton,
                                 const sartor_model *model, const sartor_part_opts *opts,
                                 sartor_part **out, sartor_error *error)
{
    *out = NULL;
    if (!skeleton || !model) {
        return SR_FAIL(error, SARTOR_ERROR_ARGUMENT, "a part needs a skeleton and a model");
    }
    sr_arena arena = sr_arena_make(host);
    sartor_part *part = SR_NEW(&arena, sartor_part, 1);
    if (!part) {
        return SR_FAIL_MEMORY(error);
    }
    *part =
        (sartor_part){.arena = arena, .skeleton = skeleton, .model = model, .mount = SARTOR_NONE};
    sr_fitting fitting = {.part = part,
                          .opts = SARTOR_PART_OPTS_DEFAULT,
                          .scratch = sr_arena_make(host),
                          .error = error};
    sartor_status status = fit(&fitting, opts);
    sr_arena_clear(&fitting.scratch);
    if (status == SARTOR_OK) {
        *out = part;
    } else {
        sartor_part_destroy(part);
    }
    return status;
}

void sartor_part_destroy(sartor_part *part)
{
    if (part) {
        sr_arena_clear(&part->arena);
    }
}
