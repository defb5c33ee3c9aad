/* A job's inputs and outputs. */
#include "app/app.h"

#include "io/file/file.h"
#include "io/file/locate.h"

#include <sartor/io/image.h>

static sartor_status note(sr_app *app, sr_strings *paths, const char *path)
{
    const char *copy = path ? sr_arena_string(&app->arena, path) : NULL;
    return copy && SR_PUSH(&app->arena, paths, copy) ? SARTOR_OK : SR_FAIL_MEMORY(&app->error);
}

sartor_status sr_app_note_input(sr_app *app, const char *path)
{
    return note(app, &app->inputs, sr_path_on_disk(&app->arena, path));
}

sartor_status sr_app_note_output(sr_app *app, const char *path)
{
    return note(app, &app->outputs, path);
}

sartor_status sr_app_note_companion(sr_app *app, const char *path)
{
    return note(app, &app->companions, path);
}

sartor_status sr_app_find_files(sr_app *app, const char *folder, sr_strings *paths)
{
    return sr_find_files(&app->arena, folder, paths, &app->searched, &app->error);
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

/* Asks the system once for each input, however many outputs are checked. */
static sartor_status identify_inputs(sr_app *app)
{
    size_t known = 0;
    while (known < SR_MIN(app->identities.count, app->inputs.count) &&
           app->identities.items[known].path == app->inputs.items[known]) {
        known++;
    }
    for (app->identities.count = known; known < app->inputs.count; known++) {
        const char *path = app->inputs.items[known];
        if (!SR_PUSH(&app->arena, &app->identities, (sr_app_identity){path, sr_os_info(path)})) {
            return SR_FAIL_MEMORY(&app->error);
        }
    }
    return SARTOR_OK;
}

sartor_status sr_app_refuse_input(sr_app *app, const char *path)
{
    sr_file_info output = sr_os_info(path);
    if (output.kind == SR_FILE_MISSING) {
        return SARTOR_OK;
    }
    SR_TRY(identify_inputs(app));
    for (size_t i = 0; i < app->identities.count; i++) {
        const sr_app_identity *input = &app->identities.items[i];
        /* The second look is for an input that was replaced, whose number a new file may have. */
        if (sr_same_file(output, input->info) && sr_same_file(output, sr_os_info(input->path))) {
            return SR_FAIL(&app->error, SARTOR_ERROR_ARGUMENT,
                           "%s: is an input, and would be overwritten; choose another output",
                           path);
        }
    }
    return SARTOR_OK;
}
