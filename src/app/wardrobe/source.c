#include "app/wardrobe/source.h"

#include "core/base/text.h"
#include "io/file/file.h"
#include "io/file/path.h"
#include "io/wardrobe/document.h"

static sartor_status locate(sr_app *app, const char *place, sr_wardrobe_folder *out)
{
    sr_file_kind kind = sr_os_info(place).kind;
    if (kind == SR_FILE_MISSING) {
        return SR_FAIL_MISSING(&app->error, place);
    }
    if (kind == SR_FILE_FOLDER) {
        out->path = place;
        out->index_path = sr_path_join(&app->arena, place, SR_WARDROBE_FILE);
    } else if (sr_text_ends_with_any_case(place, ".json")) {
        out->path = sr_path_folder(&app->arena, place);
        out->index_path = place;
    } else {
        return SR_FAIL(&app->error, SARTOR_ERROR_ARGUMENT,
                       "%s: is no wardrobe; give a folder, or its " SR_WARDROBE_FILE, place);
    }
    return out->path && out->index_path ? SARTOR_OK : SR_FAIL_MEMORY(&app->error);
}

sartor_status sr_wardrobe_folder_read(sr_app *app, const char *place, sr_wardrobe_folder *out)
{
    *out = (sr_wardrobe_folder){0};
    SR_TRY(locate(app, place, out));
    if (sr_os_info(out->index_path).kind != SR_FILE_MISSING) {
        SR_TRY(sr_file_read(&app->arena, out->index_path, SARTOR_MAX_JSON_BYTES, &out->index,
                            &app->error));
        SR_TRY(sr_app_note_input(app, out->index_path));
    }
    sr_strings files = {0};
    SR_TRY(sr_find_files(&app->arena, out->path, &files, &app->error));
    out->files = (sartor_names){files.items, (uint32_t)files.count};
    return SARTOR_OK;
}

sartor_status sr_wardrobe_require_items(sr_app *app, const char *place,
                                        const sartor_wardrobe *wardrobe)
{
    if (sartor_wardrobe_describe(wardrobe)->item_count == 0) {
        return SR_FAIL(&app->error, SARTOR_ERROR_DATA,
                       "%s: has no items; a wardrobe has a sub-folder for each slot, with an image "
                       "for each item, such as hair/long.png",
                       place);
    }
    return SARTOR_OK;
}

static sartor_status fetch_from_folder(sr_app *app, const sr_wardrobe_source *source,
                                       const sartor_layer *const *layers, size_t count,
                                       sartor_bytes *out)
{
    for (size_t i = 0; i < count; i++) {
        const char *path = sr_path_join(&app->arena, source->place, layers[i]->file);
        SR_TRY(path ? sr_app_read(app, path, &out[i]) : SR_FAIL_MEMORY(&app->error));
    }
    return SARTOR_OK;
}

sr_wardrobe_source sr_wardrobe_folder_source(const sr_wardrobe_folder *folder)
{
    return (sr_wardrobe_source){.place = folder->path, .fetch = fetch_from_folder};
}

sartor_status sr_wardrobe_open(sr_app *app, const char *place, sr_wardrobe_source *out)
{
    *out = (sr_wardrobe_source){0};
    sr_wardrobe_folder folder;
    SR_TRY(sr_wardrobe_folder_read(app, place, &folder));
    *out = sr_wardrobe_folder_source(&folder);
    SR_TRY(sr_error_at(&app->error, folder.index.data ? folder.index_path : place,
                       sartor_wardrobe_decode(&app->host, folder.index.data, folder.index.size,
                                              &folder.files, &out->wardrobe, &app->error)));
    return sr_wardrobe_require_items(app, place, out->wardrobe);
}

void sr_wardrobe_close(sr_wardrobe_source *source)
{
    sartor_wardrobe_destroy(source->wardrobe);
    *source = (sr_wardrobe_source){0};
}
