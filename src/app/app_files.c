/* A job's inputs and outputs. */
#include "app/app.h"

#include "core/base/name_map.h"
#include "io/file/file.h"

#include <sartor/io/image.h>

static sartor_status note(sr_app *app, sr_strings *paths, const char *path)
{
    const char *copy = path ? sr_arena_string(&app->arena, path) : NULL;
    return copy && SR_PUSH(&app->arena, paths, copy) ? SARTOR_OK : SR_FAIL_MEMORY(&app->error);
}

sartor_status sr_app_note_input(sr_app *app, const char *path)
{
    return note(app, &app->inputs, path);
}

sartor_status sr_app_note_output(sr_app *app, const char *path)
{
    return note(app, &app->outputs, path);
}

sartor_status sr_app_read(sr_app *app, const char *path, sartor_bytes *out)
{
    SR_TRY(sr_file_read(&app->arena, path, SARTOR_MAX_FILE_BYTES, out, &app->error));
    return sr_app_note_input(app, path);
}

sartor_status sr_app_read_image(sr_app *app, const char *path, sartor_image *out)
{
    sartor_bytes bytes;
    SR_TRY(sr_app_read(app, path, &bytes));
    sartor_status status =
        sartor_image_decode(&app->host, bytes.data, bytes.size, out, &app->error);
    sr_arena_free(&app->arena, bytes.data);
    sr_arena_adopt(&app->arena, out->pixels);
    return sr_error_at(&app->error, path, status);
}

sartor_status sr_app_write(sr_app *app, const char *path, const void *data, size_t size)
{
    SR_TRY(sartor_file_write(&app->host, path, data, size, &app->error));
    return sr_app_note_output(app, path);
}

sartor_status sr_app_write_png(sr_app *app, const char *path, const sartor_image *image)
{
    sartor_bytes png;
    SR_TRY(sartor_image_encode(&app->host, image, &png, &app->error));
    sartor_status status = sr_app_write(app, path, png.data, png.size);
    sartor_bytes_destroy(&app->host, &png);
    return status;
}

sartor_status sr_app_refuse_input(sr_app *app, const char *path)
{
    sr_file_info output = sr_os_info(path);
    for (size_t i = 0; output.kind != SR_FILE_MISSING && i < app->inputs.count; i++) {
        if (sr_same_file(output, sr_os_info(app->inputs.items[i]))) {
            return SR_FAIL(&app->error, SARTOR_ERROR_ARGUMENT,
                           "%s: is an input, and would be overwritten; choose another output",
                           path);
        }
    }
    return SARTOR_OK;
}

static void write_for_make(sr_writer *rule, const char *path)
{
    for (; *path; path++) {
        if (*path == '$') {
            sr_write_text(rule, "$");
        } else if (*path == ' ' || *path == '#' || *path == ':') {
            sr_write_text(rule, "\\");
        }
        sr_write_bytes(rule, path, 1);
    }
}

/* Leaves out paths already `seen`: a file that is both read and written would depend on itself. */
static void write_paths(sr_writer *rule, sr_name_map *seen, const sr_strings *paths,
                        const char *separator)
{
    for (size_t i = 0; i < paths->count; i++) {
        if (sr_name_map_get(seen, paths->items[i]) == SARTOR_NONE) {
            sr_write_text(rule, seen->count > 0 ? separator : "");
            write_for_make(rule, paths->items[i]);
            rule->failed |= !sr_name_map_put(rule->arena, seen, paths->items[i], 0);
        }
    }
}

sartor_status sr_app_write_depfile(sr_app *app, const char *path)
{
    sr_writer rule = {.arena = &app->arena};
    sr_name_map seen = {0};
    write_paths(&rule, &seen, &app->outputs, " ");
    sr_write_text(&rule, ":");
    write_paths(&rule, &seen, &app->inputs, " \\\n  ");
    sr_write_text(&rule, "\n");
    sartor_bytes bytes;
    SR_TRY(sr_writer_finish(&rule, &bytes, &app->error));
    return sartor_file_write(&app->host, path, bytes.data, bytes.size, &app->error);
}
