#include "app/outfit/split.h"

#include "app/model/model_files.h"
#include "app/outfit/split_plan.h"
#include "app/wardrobe/keep.h"
#include "core/base/host.h"
#include "core/base/text.h"
#include "core/outfit/palette.h"
#include "io/file/file.h"
#include "io/file/path.h"
#include "io/file/transaction.h"
#include "io/wardrobe/document.h"

typedef struct splitter {
    sr_app *app;
    const sr_split_job *job;
    sr_model_request *sources;
    sr_character *characters;
    sr_split_plan plan;
    sr_json_document document; /* wardrobe.json */
    sr_transaction transaction;
} splitter;

static sartor_status load_and_plan(splitter *self)
{
    sr_app *app = self->app;
    const sr_strings *paths = &self->job->models;
    for (size_t i = 0; i < paths->count; i++) {
        self->sources[i].path = paths->items[i];
    }
    app->stage = "Reading";
    SR_TRY(sr_app_read_models(app, self->sources, (uint32_t)paths->count));
    for (size_t i = 0; i < paths->count; i++) {
        SR_TRY(
            sr_error_at(&app->error, paths->items[i],
                        sr_character_prepare(&app->arena, self->sources[i].model, paths->items[i],
                                             &self->characters[i], &app->error)));
        SR_TRY(sr_tell_of_loose_images(&app->arena, self->characters[i].model, paths->items[i],
                                       &app->error));
    }
    return sr_split_plan_make(app, self->characters, paths->count, &self->plan);
}

/* Destroys the model. */
static sartor_status stage_model(splitter *self, const char *file, sartor_model *model)
{
    sr_app *app = self->app;
    sartor_bytes bytes;
    sartor_status status =
        sartor_gltf_encode(&app->host, model, SARTOR_GLTF_BINARY, &bytes, &app->error);
    sartor_model_destroy(model);
    SR_TRY(sr_error_at(&app->error, file, status));
    status = sr_transaction_write(&self->transaction, file, bytes.data, bytes.size, &app->error);
    sartor_bytes_destroy(&app->host, &bytes);
    SR_TRY(status);
    const char *path = sr_path_join(&app->arena, self->job->folder, file);
    return sr_app_note_output(app, path);
}

/* A wardrobe.json that is there may hold an artist's rules, so it is only added to. */
static sartor_status stage_index(splitter *self)
{
    sr_app *app = self->app;
    const char *path = sr_path_join(&app->arena, self->job->folder, SR_WARDROBE_FILE);
    SR_TRY(sr_app_note_output(app, path));
    sartor_bytes bytes = {0};
    if (sr_os_info(path).kind != SR_FILE_MISSING) {
        SR_TRY(sr_file_read(&app->arena, path, SARTOR_MAX_JSON_BYTES, &bytes, &app->error));
    }
    SR_TRY(sr_error_at(
        &app->error, path,
        sr_wardrobe_document_open(bytes.data, bytes.size, &self->document, &app->error)));
    SR_TRY(sr_split_plan_describe(app, &self->plan, self->job->models.count, self->document.root));
    SR_TRY(sr_json_dump(&app->arena, self->document.root, &bytes, &app->error));
    return sr_transaction_write(&self->transaction, SR_WARDROBE_FILE, bytes.data, bytes.size,
                                &app->error);
}

/* The job exists to update the wardrobe, but not a model that it was given, and not a part that
 * another program has saved. */
static sartor_status plan_model(splitter *self, const char *file, bool is_part)
{
    sr_app *app = self->app;
    const char *path = sr_path_join(&app->arena, self->job->folder, file);
    if (!path) {
        return SR_FAIL_MEMORY(&app->error);
    }
    bool updates = !is_part || sr_is_written_by_sartor(&app->host, path);
    sr_file_info there = sr_os_info(path);
    for (size_t i = 0; updates && i < self->job->models.count; i++) {
        updates = !sr_same_file(there, sr_os_info(self->job->models.items[i]));
    }
    return sr_transaction_plan(&self->transaction, file, updates ? SR_CLAIM_UPDATE : SR_CLAIM_NONE,
                               &app->error);
}

static sartor_status plan_files(splitter *self)
{
    self->transaction.kind = SR_KIND_WARDROBE;
    SR_TRY(sr_transaction_plan(&self->transaction, SR_WARDROBE_FILE, SR_CLAIM_UPDATE,
                               &self->app->error));
    SR_TRY(plan_model(self, SR_SKELETON_FILE, false));
    for (size_t i = 0; i < self->plan.parts.count; i++) {
        SR_TRY(plan_model(self, self->plan.parts.items[i].file, true));
    }
    return sr_wardrobe_keep_at(self->app, self->job->folder);
}

static sartor_status write_files(splitter *self)
{
    sr_app *app = self->app;
    sartor_model *model;
    app->stage = "Writing";
    SR_TRY(sr_transaction_begin(&app->host, &app->guard, self->job->folder, SR_TRANSACTION_WRITE,
                                &self->transaction, &app->error));
    SR_TRY(plan_files(self));
    SR_TRY(sr_split_skeleton(&app->host, self->characters, self->job->models.count, &model,
                             &app->error));
    SR_TRY(stage_model(self, SR_SKELETON_FILE, model));
    for (size_t i = 0; i < self->plan.parts.count; i++) {
        const sr_planned_part *plan = &self->plan.parts.items[i];
        SR_TRY(sr_progress(&app->host, (float)i / (float)self->plan.parts.count, &app->error));
        SR_TRY(sr_split_part(&app->arena, plan->character, plan->node, &model, &app->error));
        SR_TRY(stage_model(self, plan->file, model));
    }
    SR_TRY(stage_index(self));
    return sr_transaction_commit(&self->transaction, &app->error);
}

static void list_slot(const splitter *self, size_t slot)
{
    sr_writer line = {.arena = &self->app->arena};
    for (size_t i = 0; i < self->plan.parts.count; i++) {
        if (self->plan.parts.items[i].slot == slot) {
            sr_write_format(&line, " %s", self->plan.parts.items[i].item);
        }
    }
    sr_app_say(self->app, "  %-16s%s", self->plan.slots.items[slot].name,
               line.text.count ? line.text.items : "");
}

static sartor_status report(const splitter *self)
{
    sr_app *app = self->app;
    size_t count = self->plan.parts.count;
    const char *const *paths = &app->outputs.items[app->outputs.count - count - 2];
    json_t *parts = json_array();
    for (size_t i = 0; i < count; i++) {
        const sr_planned_part *plan = &self->plan.parts.items[i];
        const sartor_model *model = plan->character->model;
        json_array_append_new(
            parts, json_pack("{s:o, s:s, s:s, s:o, s:s?, s:b}", "file", sr_json_path(paths[i + 1]),
                             "slot", self->plan.slots.items[plan->slot].name, "item", plan->item,
                             "model", sr_json_path(plan->character->name), "mesh",
                             sr_mesh_node_name(model, plan->node), "skinned",
                             model->nodes[plan->node].skin != SARTOR_NONE));
    }
    sr_app_say(app, "%s: " SR_WARDROBE_FILE ", " SR_SKELETON_FILE " and %zu part%s",
               self->job->folder, count, SR_PLURAL(count));
    for (size_t i = 0; i < self->plan.slots.count; i++) {
        list_slot(self, i);
    }
    return sr_app_report(app,
                         json_pack("{s:o, s:o, s:o}", "wardrobe", sr_json_path(paths[count + 1]),
                                   "skeleton", sr_json_path(paths[0]), "parts", parts));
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
    sr_json_close(&self.document);
    for (size_t i = 0; i < count; i++) {
        sartor_model_destroy(self.characters[i].model);
        sartor_model_destroy(self.sources[i].model);
    }
    return status;
}
