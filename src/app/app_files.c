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
    SR_TRY(note(app, &app->inputs, sr_path_on_disk(&app->arena, path)));
    return sr_guard_keep(&app->guard, app->inputs.items[app->inputs.count - 1], NULL, &app->error);
}

sartor_status sr_app_note_output(sr_app *app, const char *path)
{
    return note(app, &app->outputs, path);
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

sartor_status sr_app_plan(sr_app *app, sr_output output)
{
    return sr_guard_plan(&app->guard, output, &app->error);
}

sartor_status sr_app_write(sr_app *app, sr_output output, const void *data, size_t size)
{
    SR_TRY(sr_guard_write(&app->guard, output, data, size, &app->error));
    return sr_app_note_output(app, output.path);
}

sartor_status sr_app_write_png(sr_app *app, sr_output output, const sartor_image *image)
{
    sartor_bytes png;
    SR_TRY(sartor_image_encode(&app->host, image, &png, &app->error));
    sartor_status status = sr_app_write(app, output, png.data, png.size);
    sartor_bytes_destroy(&app->host, &png);
    return status;
}
