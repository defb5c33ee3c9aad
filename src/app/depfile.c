#include "app/depfile.h"

#include "core/base/name_map.h"
#include "io/file/path.h"

#include <string.h>

typedef struct rule {
    sr_app *app;
    sr_name_map seen;
    sr_strings targets, prerequisites;
    SR_ARRAY(sr_file_info) written_folders;
} rule;

/* Takes each path once, as a file that is both read and written would depend on itself. */
static bool add_path(rule *self, sr_strings *list, const char *path)
{
    sr_arena *arena = &self->app->arena;
    if (strpbrk(path, "\r\n")) {
        sr_notify(&self->app->host, SARTOR_NOTICE_SKIPPED,
                  "%s: left out of the depfile, which cannot hold a line break", path);
        return true;
    }
    return sr_name_map_get(&self->seen, path) != SARTOR_NONE ||
           (sr_name_map_put(arena, &self->seen, path, 0) && SR_PUSH(arena, list, path));
}

static bool is_written_folder(const rule *self, sr_file_info folder)
{
    for (size_t i = 0; i < self->written_folders.count; i++) {
        if (sr_same_file(folder, self->written_folders.items[i])) {
            return true;
        }
    }
    return false;
}

static bool note_written_folder(rule *self, const char *file)
{
    const char *path = sr_path_folder(&self->app->arena, file);
    if (!path) {
        return false;
    }
    sr_file_info folder = sr_os_info(path);
    return is_written_folder(self, folder) ||
           SR_PUSH(&self->app->arena, &self->written_folders, folder);
}

/* A folder's time changes when it gains or loses a file. One that the job writes to would always
 * be newer than the output, so it is left out. */
static bool gather(rule *self, const char *depfile)
{
    const sr_app *app = self->app;
    bool done = note_written_folder(self, depfile);
    for (size_t i = 0; done && i < app->outputs.count; i++) {
        done = add_path(self, &self->targets, app->outputs.items[i]) &&
               note_written_folder(self, app->outputs.items[i]);
    }
    for (size_t i = 0; done && i < app->inputs.count; i++) {
        done = add_path(self, &self->prerequisites, app->inputs.items[i]);
    }
    for (size_t i = 0; done && i < app->searched.count; i++) {
        done = is_written_folder(self, sr_os_info(app->searched.items[i])) ||
               add_path(self, &self->prerequisites, app->searched.items[i]);
    }
    return done;
}

static void write_path(sr_writer *out, const char *before, const char *path)
{
    sr_write_text(out, before);
    for (; *path; path++) {
        if (*path == '$') {
            sr_write_text(out, "$");
        } else if (*path == ' ' || *path == '#' || *path == ':') {
            sr_write_text(out, "\\");
        }
        sr_write_bytes(out, path, 1);
    }
}

static void write_rule(sr_writer *out, const rule *self)
{
    for (size_t i = 0; i < self->targets.count; i++) {
        write_path(out, i > 0 ? " " : "", self->targets.items[i]);
    }
    sr_write_text(out, ":");
    for (size_t i = 0; i < self->prerequisites.count; i++) {
        write_path(out, " \\\n  ", self->prerequisites.items[i]);
    }
    sr_write_text(out, "\n");
    /* With these empty rules, Make builds again when a file is gone, where it would stop. */
    for (size_t i = 0; i < self->prerequisites.count; i++) {
        write_path(out, "", self->prerequisites.items[i]);
        sr_write_text(out, ":\n");
    }
}

static sr_output depfile_at(const char *path)
{
    return (sr_output){path, SR_KIND_DEPFILE, SR_CLAIM_NAMED};
}

sartor_status sr_app_plan_depfile(sr_app *app, const char *path)
{
    return sr_app_plan(app, depfile_at(path));
}

sartor_status sr_app_write_depfile(sr_app *app, const char *path)
{
    rule self = {.app = app};
    if (!gather(&self, path)) {
        return SR_FAIL_MEMORY(&app->error);
    }
    sr_writer text = {.arena = &app->arena};
    write_rule(&text, &self);
    sartor_bytes bytes;
    SR_TRY(sr_writer_finish(&text, &bytes, &app->error));
    return sr_guard_write(&app->guard, depfile_at(path), bytes.data, bytes.size, &app->error);
}
