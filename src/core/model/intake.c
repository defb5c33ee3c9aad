#include "core/model/intake.h"

#include "core/base/duplicates.h"
#include "core/base/text.h"

#include <stdio.h>
#include <string.h>

enum { PLACE_SIZE = 200, NAME_BYTES = 120 };

static const char *const repair_messages[SR_REPAIR_COUNT] = {
    [SR_REPAIR_DIRECTIONS] = "normals or tangents were made one unit long",
    [SR_REPAIR_COLORS] = "vertex colours were clamped to between 0 and 1",
    [SR_REPAIR_WEIGHTS] = "skin weights were made to add up to 1",
    [SR_REPAIR_UNWEIGHTED] = "vertices without weights now follow the skin's first joint",
    [SR_REPAIR_IDLE_SKIN] = "a skin was removed from a node that has no weighted mesh",
    [SR_REPAIR_FACTORS] = "factors were clamped to their range",
    [SR_REPAIR_KEY_TIMES] = "key times were moved so that they rise from 0 or later",
    [SR_REPAIR_IDLE_CHANNEL] = "a channel that repeats another or moves nothing was left out",
};

static const char *describe(sr_place place, char text[PLACE_SIZE])
{
    if (place.name && *place.name) {
        snprintf(text, PLACE_SIZE, "%s %u (\"%.*s\")", place.noun, place.index,
                 sr_text_cut_length(place.name, NAME_BYTES), place.name);
    } else {
        snprintf(text, PLACE_SIZE, "%s %u", place.noun, place.index);
    }
    return text;
}

void sr_intake_repaired(sr_intake *intake, sr_repair repair)
{
    if (intake->repairs[repair].count++ == 0) {
        intake->repairs[repair].first = intake->place;
    }
}

static void report_repairs(const sr_intake *intake)
{
    for (size_t i = 0; i < SR_REPAIR_COUNT; i++) {
        uint32_t count = intake->repairs[i].count;
        char place[PLACE_SIZE];
        if (count > 0) {
            sr_notify(&intake->arena->host, SARTOR_NOTICE_REPAIRED, "%s%s: %s",
                      describe(intake->repairs[i].first, place), count > 1 ? " and elsewhere" : "",
                      repair_messages[i]);
        }
    }
}

static const void *pointer_at(const void *field)
{
    const void *pointer;
    memcpy(&pointer, field, sizeof pointer);
    return pointer;
}

sartor_status sr_intake_edit(sr_intake *intake, void *field, size_t count, size_t size, void *out)
{
    const void *items = pointer_at(field);
    if (!items && count > 0) {
        return SR_FAIL(intake->error, SARTOR_ERROR_ARGUMENT, "an array of %zu is NULL", count);
    }
    void *copy = sr_arena_copy(intake->arena, items, count, size);
    if (!copy) {
        return SR_FAIL_MEMORY(intake->error);
    }
    memcpy(field, &copy, sizeof copy);
    memcpy(out, &copy, sizeof copy);
    return SARTOR_OK;
}

sartor_status sr_intake_keep(sr_intake *intake, void *field, size_t count, size_t size)
{
    void *copy;
    bool wanted = intake->copies && pointer_at(field);
    return wanted ? sr_intake_edit(intake, field, count, size, &copy) : SARTOR_OK;
}

sartor_status sr_intake_floats(sr_intake *intake, void *field, size_t count, size_t width,
                               const char *noun)
{
    const float *values = pointer_at(field);
    size_t bad = values ? sr_first_not_finite(values, count * width) : count * width;
    if (bad < count * width) {
        return SR_REFUSE(intake, "%s %zu is NaN or infinite", noun, bad / width);
    }
    return sr_intake_keep(intake, field, count, width * sizeof(float));
}

sartor_status sr_intake_text(sr_intake *intake, const char **text)
{
    return *text ? sr_intake_keep(intake, text, strlen(*text) + 1, 1) : SARTOR_OK;
}

sartor_status sr_intake_labels(sr_intake *intake, const char **name, sartor_extras *extras)
{
    const char **texts[] = {name, &extras->extensions, &extras->extras};
    for (size_t i = 0; i < SR_COUNT_OF(texts); i++) {
        if (texts[i]) {
            SR_TRY(sr_intake_text(intake, texts[i]));
        }
    }
    return SARTOR_OK;
}

sartor_status sr_intake_index(sr_intake *intake, const char *noun, uint32_t index, uint32_t count)
{
    if (index >= count) {
        return SR_REFUSE(intake, "%s %u is out of range, as the count is %u", noun, index, count);
    }
    return SARTOR_OK;
}

sartor_status sr_intake_link(sr_intake *intake, const char *noun, uint32_t index, uint32_t count)
{
    return index == SARTOR_NONE ? SARTOR_OK : sr_intake_index(intake, noun, index, count);
}

static sartor_status take_appearance(sr_intake *intake, sartor_model *model)
{
    sartor_model_image *images;
    sartor_material *materials;
    SR_TRY(sr_intake_edit(intake, &model->images, model->image_count, sizeof *images, &images));
    SR_TRY(sr_intake_edit(intake, &model->materials, model->material_count, sizeof *materials,
                          &materials));
    uint32_t *originals = SR_IMAGE_ORIGINALS(intake->arena, images, model->image_count);
    if (!originals) {
        return SR_FAIL_MEMORY(intake->error);
    }
    for (uint32_t i = 0; i < model->image_count; i++) {
        intake->place = (sr_place){"image", images[i].name, i};
        SR_TRY(sr_intake_image(intake, &images[i], &images[originals[i]]));
    }
    sr_arena_free(intake->arena, originals);
    for (uint32_t i = 0; i < model->material_count; i++) {
        intake->place = (sr_place){"material", materials[i].name, i};
        SR_TRY(sr_intake_material(intake, &materials[i]));
    }
    return SARTOR_OK;
}

/* The pieces are taken in an order that lets each trust those that it refers to. */
static sartor_status take_pieces(sr_intake *intake, sartor_model *model, uint32_t *stamps)
{
    sartor_mesh *meshes;
    sartor_skin *skins;
    sartor_node *nodes;
    sartor_animation *animations;
    SR_TRY(sr_intake_edit(intake, &model->meshes, model->mesh_count, sizeof *meshes, &meshes));
    SR_TRY(sr_intake_edit(intake, &model->skins, model->skin_count, sizeof *skins, &skins));
    SR_TRY(sr_intake_edit(intake, &model->nodes, model->node_count, sizeof *nodes, &nodes));
    SR_TRY(sr_intake_edit(intake, &model->animations, model->animation_count, sizeof *animations,
                          &animations));
    SR_TRY(take_appearance(intake, model));
    for (uint32_t i = 0; i < model->mesh_count; i++) {
        intake->place = (sr_place){"mesh", meshes[i].name, i};
        SR_TRY(sr_intake_mesh(intake, &meshes[i], &intake->joints_needed[i]));
    }
    for (uint32_t i = 0; i < model->skin_count; i++) {
        intake->place = (sr_place){"skin", skins[i].name, i};
        SR_TRY(sr_intake_skin(intake, &skins[i], stamps));
    }
    for (uint32_t i = 0; i < model->node_count; i++) {
        intake->place = (sr_place){"node", nodes[i].name, i};
        SR_TRY(sr_intake_node(intake, &nodes[i]));
    }
    memset(stamps, 0, model->node_count * sizeof *stamps);
    for (uint32_t i = 0; i < model->animation_count; i++) {
        intake->place = (sr_place){"animation", animations[i].name, i};
        SR_TRY(sr_intake_animation(intake, &animations[i], stamps));
    }
    return SARTOR_OK;
}

sartor_status sr_intake_run(sr_arena *arena, sartor_model *model, bool copies, sartor_error *error)
{
    sr_intake intake = {.arena = arena, .error = error, .model = model, .copies = copies};
    SR_TRY(sr_intake_labels(&intake, &model->name, &model->scene_extras));
    SR_TRY(sr_intake_labels(&intake, &model->copyright, &model->asset_extras));
    SR_TRY(sr_intake_labels(&intake, NULL, &model->extras));
    uint32_t *stamps = sr_arena_alloc(arena, model->node_count, 4 * sizeof *stamps);
    intake.joints_needed = SR_NEW(arena, uint32_t, model->mesh_count);
    if (!stamps || !intake.joints_needed) {
        return SR_FAIL_MEMORY(error);
    }
    sartor_status status = take_pieces(&intake, model, stamps);
    sr_arena_free(arena, stamps);
    sr_arena_free(arena, intake.joints_needed);
    if (status == SARTOR_OK) {
        report_repairs(&intake);
    } else if (intake.place.noun) {
        char place[PLACE_SIZE];
        sr_error_prefix(error, "%s", describe(intake.place, place));
    }
    return status;
}
