#include "app/wardrobe/series.h"

#include "core/base/host.h"
#include "core/base/text.h"
#include "io/file/path.h"
#include "io/file/transaction.h"

#include <stdio.h>

typedef struct series {
    sr_app *app;
    const char *stem, *extension;
    uint32_t count;
    sr_series_fn *make;
    void *context;
} series;

static const char *numbered_path(const series *self, uint32_t index)
{
    int digits = snprintf(NULL, 0, "%u", self->count);
    return sr_arena_format(&self->app->arena, "%s-%0*u%s", self->stem, digits, index + 1,
                           self->extension);
}

static sartor_status stage(const series *self, sr_transaction *transaction, uint32_t index)
{
    sr_app *app = self->app;
    const char *path = numbered_path(self, index);
    SR_TRY(sr_app_note_output(app, path));
    SR_TRY(sr_app_refuse_input(app, path));
    sartor_bytes bytes = {0};
    sartor_status status = self->make(self->context, index, &bytes);
    if (status == SARTOR_OK) {
        status = sr_transaction_write(transaction, sr_path_name(path), bytes.data, bytes.size,
                                      &app->error);
    }
    sartor_bytes_destroy(&app->host, &bytes);
    SR_TRY(status);
    return sr_progress(&app->host, (float)(index + 1) / (float)self->count, &app->error);
}

static sartor_status write_many(const series *self, const char *folder)
{
    sr_app *app = self->app;
    sr_transaction transaction;
    sartor_status status =
        sr_transaction_begin(&app->host, folder, SR_TRANSACTION_WRITE, &transaction, &app->error);
    for (uint32_t i = 0; status == SARTOR_OK && i < self->count; i++) {
        status = stage(self, &transaction, i);
    }
    if (status == SARTOR_OK) {
        status = sr_transaction_commit(&transaction, &app->error);
    }
    sr_transaction_end(&transaction);
    SR_TRY(status);
    const char *const *paths = app->outputs.items + app->outputs.count - self->count;
    sr_app_say(app, "Wrote %s to %s", paths[0], sr_path_name(paths[self->count - 1]));
    return SARTOR_OK;
}

static sartor_status write_one(const series *self, const char *path)
{
    sartor_bytes bytes = {0};
    sartor_status status = self->make(self->context, 0, &bytes);
    if (status == SARTOR_OK) {
        status = sr_app_write(self->app, path, bytes.data, bytes.size);
    }
    sartor_bytes_destroy(&self->app->host, &bytes);
    SR_TRY(status);
    sr_app_say(self->app, "Wrote %s", path);
    return SARTOR_OK;
}

sartor_status sr_series_write(sr_app *app, const char *path, const char *extension, uint32_t count,
                              sr_series_fn *make, void *context)
{
    sr_arena *arena = &app->arena;
    bool is_folder = sr_os_info(path).kind == SR_FILE_FOLDER ||
                     sr_text_ends_with_any_case(path, "/") ||
                     (count > 1 && !*sr_path_extension(path));
    if (is_folder) {
        path = sr_path_join(arena, path, sr_arena_format(arena, "look%s", extension));
    }
    const char *stem = sr_path_stem(arena, path);
    const char *folder = sr_path_folder(arena, path);
    if (!path || !stem || !folder) {
        return SR_FAIL_MEMORY(&app->error);
    }
    series self = {app, stem, sr_path_extension(path), count, make, context};
    return count == 1 ? write_one(&self, path) : write_many(&self, folder);
}
