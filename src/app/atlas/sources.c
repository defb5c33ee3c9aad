#include "app/atlas/sources.h"

#include "app/atlas/nine_patch.h"
#include "core/base/host.h"
#include "core/image/alpha.h"
#include "core/image/image.h"
#include "io/file/file.h"
#include "io/file/path.h"
#include "io/image/codecs.h"

#include <stdlib.h>
#include <string.h>

enum { PROGRESS_STEPS = 8, LEAST_BATCH = 256 };

static bool is_ignored(const char *path, const sr_strings *ignored)
{
    for (size_t i = 0; i < ignored->count; i++) {
        if (strcmp(sr_path_name(path), sr_path_name(ignored->items[i])) == 0 &&
            sr_same_file(sr_os_info(path), sr_os_info(ignored->items[i]))) {
            return true;
        }
    }
    return false;
}

static sartor_status add_file(sr_app *app, sr_sources *sources, const char *path, const char *key)
{
    if (sources->files.count == SARTOR_MAX_SPRITES) {
        return SR_FAIL(
            &app->error, SARTOR_ERROR_LIMIT,
            "there are more images than the %d that an atlas can hold; pack them in parts",
            SARTOR_MAX_SPRITES);
    }
    bool added = SR_PUSH(&app->arena, &sources->files, (sr_source_file){path, key});
    return added ? SARTOR_OK : SR_FAIL_MEMORY(&app->error);
}

static sartor_status add_folder(sr_app *app, sr_sources *sources, const char *folder,
                                const sr_strings *ignored)
{
    sr_strings keys = {0};
    SR_TRY(sr_app_find_files(app, folder, &keys));
    for (size_t i = 0; i < keys.count; i++) {
        const char *path = sr_path_join(&app->arena, folder, keys.items[i]);
        if (!path) {
            return SR_FAIL_MEMORY(&app->error);
        }
        if (sr_is_image_name(path) && !is_ignored(path, ignored)) {
            SR_TRY(add_file(app, sources, path, keys.items[i]));
        }
    }
    return SARTOR_OK;
}

static sartor_status add_root(sr_app *app, sr_sources *sources, const char *root,
                              const sr_strings *ignored)
{
    sr_file_kind kind = sr_os_info(root).kind;
    if (kind == SR_FILE_MISSING) {
        return SR_FAIL_MISSING(&app->error, root);
    }
    if (kind == SR_FILE_FOLDER) {
        return add_folder(app, sources, root, ignored);
    }
    if (!sr_is_image_name(root) || is_ignored(root, ignored)) {
        sr_notify(&app->host, SARTOR_NOTICE_SKIPPED, "%s: passed over, as it is %s", root,
                  sr_is_image_name(root) ? "the atlas's own output" : "not a PNG or JPEG file");
        return SARTOR_OK;
    }
    return add_file(app, sources, root, sr_path_name(root));
}

static int compare_files(const void *first, const void *second)
{
    const sr_source_file *a = first, *b = second;
    int by_key = strcmp(a->key, b->key);
    return by_key != 0 ? by_key : strcmp(a->path, b->path);
}

sartor_status sr_sources_find(sr_app *app, const sr_strings *roots, const sr_strings *ignored,
                              sr_sources *out)
{
    *out = (sr_sources){0};
    for (size_t i = 0; i < roots->count; i++) {
        SR_TRY(add_root(app, out, roots->items[i], ignored));
    }
    if (out->files.count == 0) {
        return SR_FAIL(&app->error, SARTOR_ERROR_NOT_FOUND,
                       "%s%s: there are no PNG or JPEG images to pack", roots->items[0],
                       roots->count > 1 ? " and the other sources" : "");
    }
    sr_source_file *files = out->files.items;
    qsort(files, out->files.count, sizeof *files, compare_files);
    for (size_t i = 0; i < out->files.count; i++) {
        if (i > 0 && strcmp(files[i - 1].key, files[i].key) == 0) {
            return SR_FAIL(&app->error, SARTOR_ERROR_ARGUMENT,
                           "%s and %s would both be the sprite \"%s\"; rename one, or name a "
                           "folder above both",
                           files[i - 1].path, files[i].path, files[i].key);
        }
        SR_TRY(sr_app_note_input(app, files[i].path));
    }
    return SARTOR_OK;
}

typedef struct batch {
    const sr_source_file *files;
    sartor_source *images;
    const char **warnings;
    bool forgives;
} batch;

static sartor_status keep_visible_part(const sartor_host *host, const sartor_image *canvas,
                                       sartor_source *source, sartor_error *error)
{
    sartor_box box = sr_image_visible_box(canvas, 0);
    source->canvas_width = canvas->width;
    source->canvas_height = canvas->height;
    source->x = box.x;
    source->y = box.y;
    if (box.width > 0) {
        sartor_image part = sr_image_view(canvas, box);
        SR_TRY(sartor_image_create(host, part.width, part.height, &source->image, error));
        sr_image_copy(&source->image, &part);
        sr_image_clear_faint(&source->image, 0);
    }
    return SARTOR_OK;
}

static sartor_status take_image(const sartor_host *host, const batch *job, uint32_t index,
                                const sartor_image *decoded, sartor_error *error)
{
    sr_nine_patch patch = {.inside = *decoded};
    if (sr_is_nine_patch_name(job->files[index].key)) {
        SR_TRY(sr_nine_patch_read(decoded, &patch, error));
    }
    job->warnings[index] = patch.warning;
    job->images[index] = (sartor_source){.name = job->files[index].key,
                                         .borders = patch.borders,
                                         .content_marks = patch.content_marks,
                                         .nine_patch = patch.has_frame};
    return keep_visible_part(host, &patch.inside, &job->images[index], error);
}

static sartor_status load_file(const sartor_host *host, void *context, uint32_t index,
                               sartor_error *error)
{
    const batch *job = context;
    const char *path = job->files[index].path;
    sartor_bytes bytes;
    sartor_image decoded;
    SR_TRY(sartor_file_read(host, path, &bytes, error));
    sartor_status status = sartor_image_decode(host, bytes.data, bytes.size, &decoded, error);
    sartor_bytes_destroy(host, &bytes);
    if (status == SARTOR_OK) {
        status = take_image(host, job, index, &decoded, error);
    }
    sartor_image_destroy(host, &decoded);
    return sr_error_at(error, job->forgives ? job->files[index].key : path, status);
}

static sartor_status try_file(const sartor_host *host, void *context, uint32_t index,
                              sartor_error *error)
{
    sartor_status status = load_file(host, context, index, error);
    return status == SARTOR_ERROR_MEMORY ? status : SARTOR_OK;
}

/* Loads a file that failed once more, as a parallel job cannot say why. */
static void warn_of_failure(sr_app *app, batch *all, uint32_t index)
{
    sartor_error cause;
    if (load_file(&app->host, all, index, &cause) != SARTOR_OK) {
        sr_notify(&app->host, SARTOR_NOTICE_SKIPPED, "%s", cause.message);
    }
}

sartor_status sr_sources_load(sr_app *app, sr_sources *sources)
{
    size_t count = sources->files.count;
    sources->images = SR_NEW(&app->arena, sartor_source, count);
    const char **warnings = SR_NEW(&app->arena, const char *, count);
    if (!sources->images || !warnings) {
        return SR_FAIL_MEMORY(&app->error);
    }
    app->stage = "Reading";
    size_t step = SR_MAX(count / PROGRESS_STEPS, LEAST_BATCH);
    for (size_t first = 0; first < count; first += step) {
        batch job = {sources->files.items + first, sources->images + first, warnings + first,
                     sources->forgives};
        SR_TRY(sr_progress(&app->host, (float)first / (float)count, &app->error));
        SR_TRY(sr_parallel_tasks(&app->host, sources->forgives ? try_file : load_file, &job,
                                 (uint32_t)SR_MIN(step, count - first), &app->error));
    }
    batch all = {sources->files.items, sources->images, warnings, sources->forgives};
    for (uint32_t i = 0; i < count; i++) {
        if (!sources->images[i].name) {
            warn_of_failure(app, &all, i);
        }
        if (warnings[i]) {
            sr_notify(&app->host, SARTOR_NOTICE_REPAIRED, "%s: %s", sources->files.items[i].path,
                      warnings[i]);
        }
    }
    app->stage = "Packing";
    return SARTOR_OK;
}

void sr_sources_unload(sr_app *app, sr_sources *sources)
{
    for (size_t i = 0; sources->images && i < sources->files.count; i++) {
        sartor_image_destroy(&app->host, &sources->images[i].image);
    }
}
