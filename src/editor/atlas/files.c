/* The atlases in the folder, and the images that were dropped on the page. */
#include "editor/atlas/routes.h"

#include "core/base/hash.h"
#include "core/base/name_map.h"
#include "core/base/text.h"
#include "editor/folder.h"
#include "io/atlas/store.h"
#include "io/file/path.h"

#include <inttypes.h>

#define DROPPED ".sartor/dropped"

static void note_atlas(sr_arena *arena, const char *path, json_t *atlases, json_t *pages)
{
    json_t *meta = sr_atlas_peek_meta(arena, path);
    const char *image = json_string_value(json_object_get(meta, "image"));
    const char *page = image ? sr_path_join(arena, sr_path_folder(arena, path), image) : NULL;
    if (page) {
        json_array_append_new(pages, sr_json_path(page));
        if (json_integer_value(json_object_get(json_object_get(meta, "sartor"), "page")) == 0) {
            json_array_append_new(atlases, sr_json_path(path));
        }
    }
    json_decref(meta);
}

/* Answers with the "atlases", and the images that are their "pages". */
sartor_status sr_route_atlas_find(sr_call *call)
{
    json_t *folder = sr_folder_describe(true), *atlases = json_array(), *pages = json_array();
    const json_t *files = json_object_get(folder, "files");
    for (size_t i = 0; i < json_array_size(files); i++) {
        const char *path = json_string_value(json_object_get(json_array_get(files, i), "path"));
        if (path && sr_text_ends_with_any_case(path, ".json")) {
            note_atlas(&call->app->arena, path, atlases, pages);
        }
    }
    json_decref(folder);
    return sr_app_report(call->app, json_pack("{s:o, s:o}", "atlases", atlases, "pages", pages));
}

static sartor_status keep_blobs(sr_call *call, json_t *paths)
{
    sr_app *app = call->app;
    for (size_t i = 0; i < call->received.count; i++) {
        sartor_bytes bytes = call->received.items[i];
        const char *path = sr_arena_format(&app->arena, DROPPED "/%016" PRIx64 "-%zu",
                                           sr_hash_bytes(0, bytes.data, bytes.size), bytes.size);
        if (!path || json_array_append_new(paths, json_string(path)) != 0) {
            return SR_FAIL_MEMORY(&app->error);
        }
        if (sr_os_info(path).kind == SR_FILE_MISSING) {
            SR_TRY(sr_guard_write_working(&app->guard, path, bytes.data, bytes.size, &app->error));
        }
    }
    return SARTOR_OK;
}

/* Keeps each blob in a file named by its content, so that undo finds the earlier one. */
sartor_status sr_route_atlas_drop(sr_call *call)
{
    json_t *paths = json_array();
    SR_TRY(sr_app_report(call->app, json_pack("{s:o}", "paths", paths)));
    return keep_blobs(call, paths);
}

/* Removes the dropped images but those to "keep". */
sartor_status sr_route_atlas_tidy(sr_call *call)
{
    sr_app *app = call->app;
    sr_strings keep = {0}, names = {0};
    sr_name_map kept = {0};
    SR_TRY(sr_json_require(call->arguments, "keep", &app->error));
    SR_TRY(sr_call_names(call, call->arguments, "keep", &keep));
    for (size_t i = 0; i < keep.count; i++) {
        if (!sr_name_map_put(&app->arena, &kept, keep.items[i], 0)) {
            return SR_FAIL_MEMORY(&app->error);
        }
    }
    if (sr_os_info(DROPPED).kind == SR_FILE_FOLDER) {
        SR_TRY(sr_os_list(&app->arena, DROPPED, &names, &app->error));
    }
    for (size_t i = 0; i < names.count; i++) {
        const char *path = sr_path_join(&app->arena, DROPPED, names.items[i]);
        if (path && sr_name_map_get(&kept, path) == SARTOR_NONE) {
            SR_TRY(sr_guard_remove_working(&app->guard, path, &app->error));
        }
    }
    return SARTOR_OK;
}
