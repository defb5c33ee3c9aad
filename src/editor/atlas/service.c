/* The Atlas tab's service, and the routes that write a draft out. */
#include "editor/services.h"

#include "app/atlas/export.h"
#include "app/atlas/output.h"
#include "app/atlas/read.h"
#include "app/atlas/select.h"
#include "core/base/text.h"
#include "editor/atlas/routes.h"

#include <stdlib.h>

static sartor_status read_new_path(sr_call *call, const char **path)
{
    sartor_error *error = &call->app->error;
    bool replace = false;
    SR_TRY(sr_call_path(call, "path", path));
    SR_TRY(sr_json_get_bool(call->arguments, "replace", &replace, error));
    if (!sr_text_ends_with_any_case(*path, ".json")) {
        return SR_FAIL(error, SARTOR_ERROR_ARGUMENT, "%s: an atlas's name ends in .json", *path);
    }
    return replace || sr_os_info(*path).kind == SR_FILE_MISSING
               ? SARTOR_OK
               : SR_FAIL(error, SARTOR_ERROR_IO, "%s: exists already; choose another name", *path);
}

/* "stamp" is the one that the page got with what it shows. */
static sartor_status save(sr_call *call)
{
    sr_draft_job job;
    const char *stamp, *path = NULL;
    SR_TRY(sr_call_text(call, "stamp", &stamp));
    SR_TRY(sr_call_draft(call, &job));
    if (!job.path) {
        SR_TRY(read_new_path(call, &path));
    }
    return sr_draft_save(call->app, &job, call->state, path, strtoull(stamp, NULL, 16));
}

/* For what is written beside the atlas, and so must spare its files. */
static sartor_status read_draft_and_output(sr_call *call, const char **path, const char **output)
{
    const sr_draft *draft = call->state;
    sr_draft_job job;
    SR_TRY(sr_call_path(call, "output", output));
    SR_TRY(sr_call_draft(call, &job));
    json_array_clear(json_object_get(call->app->report, "warnings")); /* The page has them. */
    SR_TRY(sr_atlas_keep_files(call->app, &draft->files));
    *path = job.path ? job.path : "atlas.json";
    return SARTOR_OK;
}

static sartor_status extract(sr_call *call)
{
    const sr_draft *draft = call->state;
    sr_atlas_read_job job = {0};
    sr_strings names;
    SR_TRY(sr_call_names(call, call->arguments, "names", &job.words));
    SR_TRY(read_draft_and_output(call, &job.path, &job.output));
    SR_TRY(sr_atlas_select(call->app, job.path, draft->atlas, &job.words, &names));
    return sr_atlas_extract_sprites(call->app, &job, draft->atlas, &names);
}

static sartor_status export(sr_call *call)
{
    sr_app *app = call->app;
    const sr_draft *draft = call->state;
    sr_export_job job = {0};
    SR_TRY(sr_json_get_choice(call->arguments, "format", SR_FORMAT_NAMES, &job.opts.format,
                              &app->error));
    SR_TRY(sr_json_get_choice(call->arguments, "filter", SR_PAGE_FILTER_NAMES, &job.opts.filter,
                              &app->error));
    SR_TRY(sr_json_get_bool(call->arguments, "dropExtensions", &job.opts.drop_extensions,
                            &app->error));
    SR_TRY(read_draft_and_output(call, &job.path, &job.output));
    sartor_atlas *copy;
    SR_TRY(
        sartor_atlas_create(&app->host, sartor_atlas_describe(draft->atlas), &copy, &app->error));
    app->stage = "Exporting";
    sartor_status status = sr_export_loaded(app, &job, copy);
    sartor_atlas_destroy(copy);
    return status;
}

static void clear(void *state)
{
    sr_draft_clear(state);
}

static const sr_route ROUTES[] = {{"atlas.find", sr_route_atlas_find},
                                  {"atlas.sort", sr_route_atlas_sort},
                                  {"atlas.compare", sr_route_atlas_compare},
                                  {"atlas.outputs", sr_route_atlas_outputs},
                                  {"atlas.drop", sr_route_atlas_drop},
                                  {"atlas.tidy", sr_route_atlas_tidy},
                                  {"atlas.view", sr_route_atlas_view},
                                  {"atlas.draw", sr_route_atlas_draw},
                                  {"atlas.hit", sr_route_atlas_hit},
                                  {"atlas.save", save},
                                  {"atlas.extract", extract},
                                  {"atlas.export", export},
                                  {NULL, NULL}};

const sr_service sr_atlas_service = {ROUTES, sizeof(sr_draft), clear};
