/* One image of one model, while it is being painted. Between strokes, the image is always the one
 * that `sartor paint` makes from the strokes that are done. */
#ifndef SR_EDITOR_PAINT_PAINTING_H
#define SR_EDITOR_PAINT_PAINTING_H

#include "app/paint/paint_job.h"
#include "editor/paint/history.h"

typedef struct sr_painting {
    sr_arena arena;
    const char *path;
    sr_paint_choice choice;
    sr_strings inputs; /* The files that the model and its first image came from. */
    sartor_model *model;
    sr_paint_subject subject;
    uint32_t chosen; /* The material that new strokes paint, or SARTOR_NONE. */
    sartor_image unpainted;
    sartor_painter *painter;
    sr_history history;
    bool all_changed; /* The painter's changed tiles do not tell the whole story. */

    uint32_t material, animation; /* With `time`, what the painter has, if `posed`. */
    float time;
    bool posed;

    sartor_stroke stroke; /* Has a brush only while a stroke is in progress. */
    SR_ARRAY(sartor_dab) dabs;
} sr_painting;

/* Needs the arena, path, choice and model, and the history's model and mask if it is kept. Paints
 * the kept strokes that were made on all materials, or on one that shows the image. */
sartor_status sr_painting_start(sr_app *app, sr_painting *painting);
void sr_painting_clear(sr_painting *painting);

/* `material` is SARTOR_NONE for the default one. */
bool sr_painting_shows(const sr_painting *painting, uint32_t material);

/* What the command calls it: its name, or its index if that name leads elsewhere. NULL when memory
 * runs out. */
const char *sr_material_key(sr_arena *arena, const sartor_model *model, uint32_t material);

/* For picking. A stroke takes its own pose. `animation` is NULL at rest. */
sartor_status sr_painting_pose(sr_app *app, sr_painting *painting, const char *animation,
                               float time);

/* Takes the brush and the pose of `stroke`, but not its dabs. Cancels any stroke in progress. */
sartor_status sr_painting_begin(sr_app *app, sr_painting *painting, const sartor_stroke *stroke);
/* `dabs` need not be aligned. A failure cancels the stroke. */
sartor_status sr_painting_dab(sr_app *app, sr_painting *painting, const void *dabs, size_t count);
/* Whether the stroke in progress has reached nothing that takes paint. */
bool sr_painting_is_idle(const sr_painting *painting);
/* A stroke that cannot be kept is cancelled. */
sartor_status sr_painting_end(sr_app *app, sr_painting *painting);
void sr_painting_cancel(sr_painting *painting);

/* Paints finished strokes after those that are done. One for a material that does not show the
 * image is left out, with a warning. */
sartor_status sr_painting_add(sr_app *app, sr_painting *painting, const sartor_stroke_list *list);

/* Undoes or redoes until that many strokes are done. */
sartor_status sr_painting_seek(sr_app *app, sr_painting *painting, size_t done);

/* The image (.png), the model with it (.glb, .gltf), or the strokes (.json). */
sartor_status sr_painting_save(sr_app *app, const sr_painting *painting, const char *path,
                               bool pad);

/* For a file that a later call will save, so that the first of them is refused in its place. */
sartor_status sr_painting_plan(sr_app *app, const char *path);

#endif
