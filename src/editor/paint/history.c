/* Each stroke has a file of its own, so keeping one costs the same however many came before. Undo
 * renames it. */
#include "editor/paint/history.h"

#include "app/paint/paint_job.h"
#include "core/image/image.h"
#include "io/file/path.h"

#include <inttypes.h>
#include <sartor/io/image.h>
#include <stdlib.h>
#include <string.h>

#define DONE ".json"
#define UNDONE ".undone.json"

static sartor_status copy_decal(sr_app *app, sr_history *history, const sartor_image *image,
                                const sr_decal_copy **out)
{
    for (size_t i = 0; i < history->decals.count; i++) {
        *out = history->decals.items[i];
        if (sr_image_equal(&(*out)->image, image)) {
            return SARTOR_OK;
        }
    }
    sr_arena *arena = history->arena;
    sr_decal_copy *copy = SR_NEW(arena, sr_decal_copy, 1);
    const char *name = sr_arena_format(arena, "decal-%016" PRIx64 ".png", sr_image_hash(image));
    if (!copy || !name) {
        return SR_FAIL_MEMORY(&app->error);
    }
    copy->name = name;
    SR_TRY(sr_image_clone(arena, image, &copy->image, &app->error));
    SR_TRY(sartor_image_encode(&app->host, image, &copy->png, &app->error));
    sr_arena_adopt(arena, copy->png.data);
    *out = copy;
    return SR_PUSH(arena, &history->decals, copy) ? SARTOR_OK : SR_FAIL_MEMORY(&app->error);
}

sartor_status sr_history_copy_brush(sr_app *app, sr_history *history, const sartor_stroke *stroke,
                                    sartor_stroke *out)
{
    sartor_brush *brush = sr_arena_copy(history->arena, stroke->brush, 1, sizeof *brush);
    const char *animation =
        stroke->animation ? sr_arena_string(history->arena, stroke->animation) : NULL;
    if (!brush || (stroke->animation && !animation)) {
        return SR_FAIL_MEMORY(&app->error);
    }
    *out = (sartor_stroke){.brush = brush,
                           .dab_stride = sizeof(sartor_dab),
                           .animation = animation,
                           .time = stroke->time};
    if (brush->decal) {
        const sr_decal_copy *decal;
        SR_TRY(copy_decal(app, history, brush->decal, &decal));
        brush->decal = &decal->image;
        out->decal_path = decal->name;
    }
    return SARTOR_OK;
}

static sartor_status append(sr_app *app, sr_history *history, const sartor_stroke *stroke,
                            uint64_t number)
{
    sr_arena *arena = history->arena;
    sartor_stroke copy;
    SR_TRY(sr_history_copy_brush(app, history, stroke, &copy));
    copy.dabs = sr_arena_copy(arena, stroke->dabs, stroke->dab_count, sizeof *copy.dabs);
    copy.dab_count = stroke->dab_count;
    history->numbers.count = history->strokes.count;
    bool added = copy.dabs && SR_PUSH(arena, &history->numbers, number) &&
                 SR_PUSH(arena, &history->strokes, copy);
    return added ? SARTOR_OK : SR_FAIL_MEMORY(&app->error);
}

static sartor_status path_of(sr_app *app, const sr_history *history, size_t index,
                             const char *ending, const char **out)
{
    *out = sr_arena_format(&app->arena, "%s/%08" PRIu64 "%s", history->folder,
                           history->numbers.items[index], ending);
    return *out ? SARTOR_OK : SR_FAIL_MEMORY(&app->error);
}

static sartor_status put_aside(sr_app *app, const char *path)
{
    const char *aside = sr_arena_format(&app->arena, "%s.damaged", path);
    if (!aside) {
        return SR_FAIL_MEMORY(&app->error);
    }
    sr_notify(&app->host, SARTOR_NOTICE_SKIPPED, "a stroke is left out, and kept as %s. %s", aside,
              app->error.message);
    return sr_guard_rename_working(&app->guard, path, aside, &app->error);
}

static sartor_status load_file(sr_app *app, sr_history *history, const char *name)
{
    char *ending;
    uint64_t number = strtoull(name, &ending, 10);
    bool done = strcmp(ending, DONE) == 0;
    if (!done && strcmp(ending, UNDONE) != 0) {
        return SARTOR_OK;
    }
    const char *path = sr_path_join(&app->arena, history->folder, name);
    if (!path) {
        return SR_FAIL_MEMORY(&app->error);
    }
    sartor_stroke_list *list;
    sartor_status status = sr_app_read_strokes(app, path, &list);
    if (status != SARTOR_OK) {
        return status == SARTOR_ERROR_MEMORY ? status : put_aside(app, path);
    }
    status = list->count > 0 ? append(app, history, list->strokes, number) : SARTOR_OK;
    history->done = done ? history->strokes.count : history->done;
    sartor_stroke_list_destroy(list);
    return status;
}

sartor_status sr_history_load(sr_app *app, sr_history *history)
{
    sr_strings names = {0};
    if (history->folder && sr_os_info(history->folder).kind != SR_FILE_MISSING) {
        SR_TRY(sr_os_list(&app->arena, history->folder, &names, &app->error));
    }
    for (size_t i = 0; i < names.count; i++) {
        SR_TRY(load_file(app, history, names.items[i]));
    }
    return SARTOR_OK;
}

static sartor_status forget_undone(sr_app *app, sr_history *history)
{
    for (; history->strokes.count > history->done; history->strokes.count--) {
        if (history->folder) {
            const char *path;
            SR_TRY(path_of(app, history, history->strokes.count - 1, UNDONE, &path));
            SR_TRY(sr_guard_remove_working(&app->guard, path, &app->error));
        }
    }
    return SARTOR_OK;
}

/* Another editor on the same folder may have taken numbers since the history was loaded. */
static sartor_status find_free_path(sr_app *app, sr_history *history, size_t index,
                                    const char **out)
{
    for (;; history->numbers.items[index]++) {
        const char *undone;
        SR_TRY(path_of(app, history, index, DONE, out));
        SR_TRY(path_of(app, history, index, UNDONE, &undone));
        if (sr_os_info(*out).kind == SR_FILE_MISSING &&
            sr_os_info(undone).kind == SR_FILE_MISSING) {
            return SARTOR_OK;
        }
    }
}

typedef sartor_status write_fn(sr_app *app, const char *path, sartor_bytes bytes);

/* The decals go beside the stroke file, each named by its pixels. */
static sartor_status write_strokes(sr_app *app, const sr_history *history, sartor_stroke_list list,
                                   const char *path, write_fn *write)
{
    for (size_t i = 0; i < history->decals.count; i++) {
        const sr_decal_copy *decal = history->decals.items[i];
        if (sr_strokes_use_decal(list, decal)) {
            const char *beside =
                sr_path_join(&app->arena, sr_path_folder(&app->arena, path), decal->name);
            SR_TRY(beside ? write(app, beside, decal->png) : SR_FAIL_MEMORY(&app->error));
        }
    }
    sartor_bytes text;
    SR_TRY(sartor_stroke_list_encode(&app->host, &list, &text, &app->error));
    sr_arena_adopt(&app->arena, text.data);
    return write(app, path, text);
}

static sartor_status write_working_file(sr_app *app, const char *path, sartor_bytes bytes)
{
    return sr_guard_write_working(&app->guard, path, bytes.data, bytes.size, &app->error);
}

static sartor_status write_stroke(sr_app *app, sr_history *history, size_t index)
{
    const char *path;
    SR_TRY(find_free_path(app, history, index, &path));
    sartor_stroke_list one = {&history->strokes.items[index], 1, sizeof(sartor_stroke)};
    return write_strokes(app, history, one, path, write_working_file);
}

sartor_status sr_history_add(sr_app *app, sr_history *history, const sartor_stroke *stroke)
{
    SR_TRY(forget_undone(app, history));
    size_t index = history->done;
    SR_TRY(append(app, history, stroke, index > 0 ? history->numbers.items[index - 1] + 1 : 1));
    sartor_status status = history->folder ? write_stroke(app, history, index) : SARTOR_OK;
    history->done = history->strokes.count = index + (status == SARTOR_OK);
    return status;
}

sartor_status sr_history_step(sr_app *app, sr_history *history, bool forwards)
{
    size_t index = forwards ? history->done : history->done - 1;
    if (history->folder) {
        const char *from, *to;
        SR_TRY(path_of(app, history, index, forwards ? UNDONE : DONE, &from));
        SR_TRY(path_of(app, history, index, forwards ? DONE : UNDONE, &to));
        SR_TRY(sr_os_info(from).kind == SR_FILE_MISSING
                   ? SARTOR_OK
                   : sr_guard_rename_working(&app->guard, from, to, &app->error));
    }
    history->done = index + forwards;
    return SARTOR_OK;
}

sartor_stroke_list sr_history_list(const sr_history *history)
{
    return (sartor_stroke_list){history->strokes.items, history->done, sizeof(sartor_stroke)};
}

bool sr_strokes_use_decal(sartor_stroke_list list, const sr_decal_copy *decal)
{
    for (size_t i = 0; i < list.count; i++) {
        if (list.strokes[i].brush->decal == &decal->image) {
            return true;
        }
    }
    return false;
}

/* The stroke file has been planned as the one that the user named. */
static sartor_status write_output(sr_app *app, const char *path, sartor_bytes bytes)
{
    return sr_app_write(app, (sr_output){path, SR_KIND_STROKES, SR_CLAIM_SAME}, bytes.data,
                        bytes.size);
}

sartor_status sr_history_write(sr_app *app, const sr_history *history, sartor_stroke_list list,
                               const char *path)
{
    SR_TRY(sr_app_plan(app, (sr_output){path, SR_KIND_STROKES, SR_CLAIM_NAMED}));
    return write_strokes(app, history, list, path, write_output);
}
