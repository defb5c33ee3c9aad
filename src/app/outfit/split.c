#include "app/outfit/split.h"

#include "app/model/model_files.h"
#include "core/base/host.h"
#include "core/base/text.h"
#include "core/outfit/palette.h"
#include "core/outfit/split.h"
#include "io/file/path.h"
#include "io/file/portable_name.h"
#include "io/file/transaction.h"

#include <string.h>

#define SKELETON_STEM "skeleton"

/* One mesh node, and the file that it goes to. */
typedef struct part_plan {
    const sr_character *character;
    uint32_t node;
    const char *file;
} part_plan;

typedef struct splitter {
    sr_app *app;
    const sr_split_job *job;
    sr_model_request *sources;
    sr_character *characters;
    SR_ARRAY(part_plan) parts;
    sr_namer stems; /* In lower case, as many file systems know no difference. */
    sr_transaction transaction;
} splitter;

static char *lower_case(sr_arena *arena, const char *text)
{
    char *copy = text ? sr_arena_string(arena, text) : NULL;
    for (char *at = copy; at && *at; at++) {
        *at = sr_fold_case(*at);
    }
    return copy;
}

/* The mesh's name; if that is taken, the model's and the mesh's; if that is too, a number more. */
static const char *choose_file(splitter *self, const sr_character *character, const char *mesh)
{
    sr_arena *arena = &self->app->arena;
    const char *model = sr_path_stem(arena, sr_path_name(character->name));
    const char *stem = sr_portable_name(arena, sr_is_named(mesh) ? mesh : model);
    const char *key = lower_case(arena, stem);
    if (key && model && sr_is_named(mesh) && character != self->characters &&
        sr_name_map_get(&self->stems.given, key) != SARTOR_NONE) {
        stem = sr_portable_name(arena, sr_arena_format(arena, "%s_%s", model, mesh));
        key = lower_case(arena, stem);
    }
    const char *unique = key ? sr_namer_take(arena, &self->stems, key) : NULL;
    return unique ? sr_arena_format(arena, "%s%s.glb", stem, unique + strlen(key)) : NULL;
}

static sartor_status plan_parts(splitter *self, const sr_character *character)
{
    const sartor_model *model = character->model;
    for (uint32_t node = 0; node < model->node_count; node++) {
        if (sr_is_split_part(model, node)) {
            part_plan plan = {character, node,
                              choose_file(self, character, sr_mesh_node_name(model, node))};
            if (!plan.file || !SR_PUSH(&self->app->arena, &self->parts, plan)) {
                return SR_FAIL_MEMORY(&self->app->error);
            }
        } else if (model->nodes[node].mesh != SARTOR_NONE) {
            const char *name = sr_mesh_node_name(model, node);
            sr_notify(&self->app->host, SARTOR_NOTICE_SKIPPED,
                      "%s: mesh \"%s\" is left out, as it shows no triangles in the scene",
                      character->name, name ? name : "");
        }
    }
    return sr_tell_of_loose_images(&self->app->arena, model, character->name, &self->app->error);
}

static sartor_status load_and_plan(splitter *self)
{
    sr_app *app = self->app;
    const sr_strings *paths = &self->job->models;
    for (size_t i = 0; i < paths->count; i++) {
        self->sources[i].path = paths->items[i];
    }
    app->stage = "Reading";
    SR_TRY(sr_app_read_models(app, self->sources, (uint32_t)paths->count));
    if (!sr_namer_take(&app->arena, &self->stems, SKELETON_STEM)) {
        return SR_FAIL_MEMORY(&app->error);
    }
    for (size_t i = 0; i < paths->count; i++) {
        SR_TRY(
            sr_error_at(&app->error, paths->items[i],
                        sr_character_prepare(&app->arena, self->sources[i].model, paths->items[i],
                                             &self->characters[i], &app->error)));
        SR_TRY(plan_parts(self, &self->characters[i]));
    }
    return SARTOR_OK;
}

/* Destroys the model. */
static sartor_status stage_model(splitter *self, const char *file, sartor_model *model)
{
    sr_app *app = self->app;
    sartor_bytes bytes;
    sartor_status status =
        sartor_gltf_write(&app->host, model, SARTOR_GLTF_BINARY, &bytes, &app->error);
    sartor_model_destroy(model);
    SR_TRY(sr_error_at(&app->error, file, status));
    status = sr_transaction_write(&self->transaction, file, bytes.data, bytes.size, &app->error);
    sartor_bytes_destroy(&app->host, &bytes);
    SR_TRY(status);
    const char *path = sr_path_join(&app->arena, self->job->folder, file);
    SR_TRY(sr_app_note_output(app, path));
    return sr_app_refuse_input(app, path);
}

static sartor_status write_files(splitter *self)
{
    sr_app *app = self->app;
    sartor_model *model;
    app->stage = "Writing";
    SR_TRY(sr_transaction_begin(&app->host, self->job->folder, SR_TRANSACTION_WRITE,
                                &self->transaction, &app->error));
    SR_TRY(sr_split_skeleton(&app->host, self->characters, self->job->models.count, &model,
                             &app->error));
    SR_TRY(stage_model(self, SKELETON_STEM ".glb", model));
    for (size_t i = 0; i < self->parts.count; i++) {
        const part_plan *plan = &self->parts.items[i];
        SR_TRY(sr_progress(&app->host, (float)i / (float)self->parts.count, &app->error));
        SR_TRY(sr_split_part(&app->arena, plan->character, plan->node, &model, &app->error));
        SR_TRY(stage_model(self, plan->file, model));
    }
    return sr_transaction_commit(&self->transaction, &app->error);
}

static sartor_status report(const splitter *self)
{
    sr_app *app = self->app;
    size_t count = self->parts.count;
    const char *const *paths = &app->outputs.items[app->outputs.count - count - 1];
    json_t *parts = json_array();
    for (size_t i = 0; i < count; i++) {
        const part_plan *plan = &self->parts.items[i];
        const sartor_model *model = plan->character->model;
        json_array_append_new(parts,
                              json_pack("{s:o, s:o, s:s?, s:b}", "file", sr_json_path(paths[i + 1]),
                                        "model", sr_json_path(plan->character->name), "mesh",
                                        sr_mesh_node_name(model, plan->node), "skinned",
                                        model->nodes[plan->node].skin != SARTOR_NONE));
    }
    sr_app_say(app, "%s: " SKELETON_STEM ".glb and %zu part%s", self->job->folder, count,
               SR_PLURAL(count));
    return sr_app_report(
        app, json_pack("{s:o, s:o}", "skeleton", sr_json_path(paths[0]), "parts", parts));
}

sartor_status sr_split_run(sr_app *app, const sr_split_job *job)
{
    size_t count = job->models.count;
    splitter self = {.app = app,
                     .job = job,
                     .sources = SR_NEW(&app->arena, sr_model_request, count),
                     .characters = SR_NEW(&app->arena, sr_character, count)};
    if (!self.sources || !self.characters) {
        return SR_FAIL_MEMORY(&app->error);
    }
    sartor_status status = load_and_plan(&self);
    if (status == SARTOR_OK) {
        status = write_files(&self);
        sr_transaction_end(&self.transaction);
    }
    if (status == SARTOR_OK) {
        status = report(&self);
    }
    for (size_t i = 0; i < count; i++) {
        sartor_model_destroy(self.characters[i].model);
        sartor_model_destroy(self.sources[i].model);
    }
    return status;
}
