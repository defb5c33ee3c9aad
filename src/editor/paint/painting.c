#include "editor/paint/painting.h"

#include "app/model/linked_files.h"
#include "core/base/host.h"
#include "core/base/text.h"
#include "core/image/image.h"
#include "core/model/model.h"
#include "core/paint/painter.h"

#include <string.h>

void sr_painting_cancel(sr_painting *painting)
{
    sartor_painter_cancel(painting->painter);
    painting->stroke.brush = NULL;
}

sartor_status sr_painting_pose(sr_app *app, sr_painting *painting, const char *animation,
                               float time)
{
    uint32_t index = SARTOR_NONE;
    if (animation) {
        SR_TRY(sr_model_find_animation(painting->model, animation, &index, &app->error));
    }
    if (painting->posed && painting->animation == index && painting->time == time) {
        return SARTOR_OK;
    }
    sartor_pose *pose;
    SR_TRY(sartor_pose_create(&app->host, painting->model, &pose, &app->error));
    sartor_pose_animate(pose, index, time);
    sartor_status status =
        sartor_painter_set_pose(painting->painter, pose, &painting->subject.target, &app->error);
    sartor_pose_destroy(pose);
    painting->posed = status == SARTOR_OK;
    painting->animation = index;
    painting->time = time;
    return status;
}

static sartor_status press(sr_app *app, sr_painting *painting, const sartor_stroke *stroke)
{
    sr_painting_cancel(painting);
    SR_TRY(sr_painting_pose(app, painting, stroke->animation, stroke->time));
    return sartor_painter_begin(painting->painter, stroke->brush, &app->error);
}

sartor_status sr_painting_begin(sr_app *app, sr_painting *painting, const sartor_stroke *stroke)
{
    sartor_stroke copy;
    SR_TRY(sr_history_copy_brush(app, &painting->history, stroke, &copy));
    SR_TRY(press(app, painting, &copy));
    painting->stroke = copy;
    painting->dabs.count = 0;
    return SARTOR_OK;
}

static sartor_status require_stroke(const sr_painting *painting, sartor_error *error)
{
    if (!painting->stroke.brush) {
        return SR_FAIL(error, SARTOR_ERROR_ARGUMENT, "no stroke is in progress; begin one first");
    }
    return SARTOR_OK;
}

static sartor_status add_dabs(sr_app *app, sr_painting *painting, const void *dabs, size_t count)
{
    if (!SR_RESERVE(&painting->arena, &painting->dabs, painting->dabs.count + count)) {
        return SR_FAIL_MEMORY(&app->error);
    }
    sartor_dab *added = painting->dabs.items + painting->dabs.count;
    memcpy(added, dabs, count * sizeof *added);
    painting->dabs.count += count;
    return sartor_painter_dab(painting->painter, added, count, sizeof *added, &app->error);
}

sartor_status sr_painting_dab(sr_app *app, sr_painting *painting, const void *dabs, size_t count)
{
    SR_TRY(require_stroke(painting, &app->error));
    sartor_status status = count > 0 ? add_dabs(app, painting, dabs, count) : SARTOR_OK;
    if (status != SARTOR_OK) {
        sr_painting_cancel(painting);
    }
    return status;
}

bool sr_painting_is_idle(const sr_painting *painting)
{
    return painting->stroke.brush && painting->painter->canvas.stroke_tile_count == 0;
}

sartor_status sr_painting_end(sr_app *app, sr_painting *painting)
{
    SR_TRY(require_stroke(painting, &app->error));
    painting->stroke.dabs = painting->dabs.items;
    painting->stroke.dab_count = (uint32_t)painting->dabs.count;
    sartor_status status = sr_history_add(app, &painting->history, &painting->stroke);
    if (status == SARTOR_OK) {
        sartor_painter_end(painting->painter);
    }
    sr_painting_cancel(painting);
    return status;
}

sartor_status sr_painting_add(sr_app *app, sr_painting *painting, const sartor_stroke_list *list)
{
    app->stage = "Painting";
    for (size_t i = 0; i < list->count; i++) {
        const sartor_stroke *stroke = &list->strokes[i];
        SR_TRY(sr_progress(&app->host, (float)i / (float)list->count, &app->error));
        SR_TRY(sr_painting_begin(app, painting, stroke));
        SR_TRY(sr_painting_dab(app, painting, stroke->dabs, stroke->dab_count));
        SR_TRY(sr_painting_end(app, painting));
    }
    return SARTOR_OK;
}

static sartor_status repaint_stroke(sr_app *app, sr_painting *painting, size_t index)
{
    const sartor_stroke *stroke = &painting->history.strokes.items[index];
    SR_TRY(press(app, painting, stroke));
    sartor_status status = sartor_painter_dab(painting->painter, stroke->dabs, stroke->dab_count,
                                              stroke->dab_stride, &app->error);
    (status == SARTOR_OK ? sartor_painter_end : sartor_painter_cancel)(painting->painter);
    return status;
}

/* Starts again from the unpainted image. If a stroke fails, as when its animation is gone from the
 * model, it and all after it are left undone. */
static sartor_status repaint(sr_app *app, sr_painting *painting, bool may_cancel)
{
    sr_history *history = &painting->history;
    sartor_painter *fresh;
    SR_TRY(sartor_painter_create(&app->host, &painting->subject.image, NULL, &fresh, &app->error));
    sartor_painter_destroy(painting->painter);
    painting->painter = fresh;
    painting->posed = false;
    painting->all_changed = true;
    sr_image_copy(&painting->subject.image, &painting->unpainted);
    /* A model that takes no paint at all is no fault of its strokes. */
    SR_TRY(sr_error_at(&app->error, painting->path, sr_painting_pose(app, painting, NULL, 0)));
    app->stage = "Painting";
    size_t painted = 0;
    for (; painted < history->done; painted++) {
        float done = (float)painted / (float)history->done;
        SR_TRY(may_cancel ? sr_progress(&app->host, done, &app->error) : SARTOR_OK);
        if (repaint_stroke(app, painting, painted) != SARTOR_OK) {
            sr_notify(&app->host, SARTOR_NOTICE_SKIPPED,
                      "stroke %zu: %s. It and those after it are undone; Redo tries again",
                      painted + 1, app->error.message);
            break;
        }
    }
    while (history->done > painted) {
        SR_TRY(sr_history_step(app, history, false));
    }
    return SARTOR_OK;
}

static sartor_status redo(sr_app *app, sr_painting *painting)
{
    if (!sartor_painter_redo(painting->painter)) {
        SR_TRY(repaint_stroke(app, painting, painting->history.done));
    }
    sartor_status status = sr_history_step(app, &painting->history, true);
    if (status != SARTOR_OK) {
        sartor_painter_undo(painting->painter);
    }
    return status;
}

sartor_status sr_painting_seek(sr_app *app, sr_painting *painting, size_t done)
{
    sr_history *history = &painting->history;
    sr_painting_cancel(painting);
    while (history->done < done) {
        SR_TRY(redo(app, painting));
    }
    /* The painter forgets old strokes to stay within its memory. */
    bool in_step = true;
    sartor_status status = SARTOR_OK;
    while (history->done > done && (status = sr_history_step(app, history, false)) == SARTOR_OK) {
        in_step = in_step && sartor_painter_undo(painting->painter);
    }
    SR_TRY(in_step ? SARTOR_OK : repaint(app, painting, false));
    return status;
}

sartor_status sr_painting_start(sr_app *app, sr_painting *painting)
{
    sr_arena *arena = &painting->arena;
    sr_paint_subject *subject = &painting->subject;
    SR_TRY(sr_error_at(&app->error, painting->path,
                       sr_paint_choose(app, painting->model, &painting->choice, subject)));
    painting->unpainted = subject->image;
    sr_arena_disown(&app->arena, subject->image.pixels);
    sr_arena_adopt(arena, subject->image.pixels);
    SR_TRY(sr_image_clone(arena, &painting->unpainted, &subject->image, &app->error));
    for (size_t i = 0; i < app->inputs.count; i++) {
        const char *input = sr_arena_string(arena, app->inputs.items[i]);
        if (!input || !SR_PUSH(arena, &painting->inputs, input)) {
            return SR_FAIL_MEMORY(&app->error);
        }
    }
    painting->history.arena = arena;
    SR_TRY(sr_history_load(app, &painting->history));
    return repaint(app, painting, true);
}

void sr_painting_clear(sr_painting *painting)
{
    sartor_painter_destroy(painting->painter);
    sartor_model_destroy(painting->model);
    sr_arena_clear(&painting->arena);
    *painting = (sr_painting){0};
}

sartor_status sr_painting_plan(sr_app *app, const char *path)
{
    bool is_strokes = sr_text_ends_with_any_case(path, ".json");
    return sr_app_plan(
        app, (sr_output){path, is_strokes ? SR_KIND_STROKES : SR_KIND_PLAIN, SR_CLAIM_NAMED});
}

sartor_status sr_painting_save(sr_app *app, const sr_painting *painting, const char *path, bool pad)
{
    SR_TRY(sr_painting_plan(app, path));
    /* The strokes would be painted a second time on a source that already showed them. */
    for (size_t i = 0; i < painting->inputs.count; i++) {
        SR_TRY(sr_app_note_input(app, painting->inputs.items[i]));
    }
    SR_TRY(sr_keep_linked_files(app, painting->path, sr_threat_to_linked_files(app, NULL)));
    if (sr_text_ends_with_any_case(path, ".json")) {
        return sr_history_write(app, &painting->history, sr_history_list(&painting->history), path);
    }
    sr_paint_subject subject = painting->subject;
    if (pad) {
        SR_TRY(sr_image_clone(&app->arena, &painting->subject.image, &subject.image, &app->error));
        SR_TRY(sartor_painter_pad(painting->painter, &subject.image, &app->error));
    }
    return sr_paint_write(app, path, painting->path, &painting->choice, &subject);
}
