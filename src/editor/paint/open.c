#include "editor/paint/open.h"

#include "app/model/model_files.h"
#include "editor/paint/item.h"

static sartor_status read_source(sr_call *call, sartor_model **model, sartor_stroke_list **strokes)
{
    const char *path;
    json_t *item = NULL;
    *model = NULL;
    *strokes = NULL;
    SR_TRY(sr_call_path(call, "model", &path));
    SR_TRY(sr_json_get_object(call->arguments, "item", &item, &call->app->error));
    sartor_gltf_decode_opts opts = SARTOR_GLTF_DECODE_OPTS_DEFAULT;
    opts.view_only = true;
    return item ? sr_item_load(call->app, item, model, strokes)
                : sr_app_read_model(call->app, path, &opts, model);
}

sartor_status sr_paint_read_model(sr_call *call, sartor_model **out)
{
    sartor_stroke_list *strokes;
    sartor_status status = read_source(call, out, &strokes);
    sartor_stroke_list_destroy(strokes);
    return status;
}

/* NULL if it is absent or empty. */
static sartor_status keep_text(sr_call *call, sr_arena *arena, const char *key, const char **out)
{
    const char *text = "";
    SR_TRY(sr_json_get_string(call->arguments, key, &text, &call->app->error));
    *out = *text ? sr_arena_string(arena, text) : NULL;
    return *out || !*text ? SARTOR_OK : SR_FAIL_MEMORY(&call->app->error);
}

static sartor_status read_choice(sr_call *call, sr_arena *arena, sr_paint_choice *out)
{
    sartor_error *error = &call->app->error;
    *out = SR_PAINT_CHOICE_DEFAULT;
    SR_TRY(keep_text(call, arena, "material", &out->material));
    SR_TRY(keep_text(call, arena, "mask", &out->mask));
    SR_TRY(keep_text(call, arena, "texture", &out->texture));
    SR_TRY(sr_json_get_uint(call->arguments, "blank", SARTOR_MAX_IMAGE_SIDE, &out->blank_width,
                            error));
    out->blank_height = out->blank_width;
    if (out->mask || out->texture || out->blank_width > 0) {
        SR_TRY(sr_json_get_uint(call->arguments, "uv", SARTOR_MAX_VERTEX_SETS - 1, &out->uv_set,
                                error));
    }
    const char *texture;
    return out->texture ? sr_call_path(call, "texture", &texture) : SARTOR_OK;
}

static sartor_status start(sr_call *call, sr_painting *painting, const sartor_stroke_list *strokes)
{
    sr_app *app = call->app;
    SR_TRY(read_choice(call, &painting->arena, &painting->choice));
    SR_TRY(keep_text(call, &painting->arena, "model", &painting->path));
    if (!json_is_object(json_object_get(call->arguments, "item"))) {
        painting->history.model = painting->path;
        painting->history.mask = painting->choice.mask;
    }
    SR_TRY(sr_painting_start(app, painting));
    return strokes ? sr_painting_add(app, painting, strokes) : SARTOR_OK;
}

sartor_status sr_paint_open(sr_call *call, sr_painting *painting)
{
    sartor_stroke_list *strokes;
    painting->arena = sr_arena_make(&call->app->host);
    sartor_status status = read_source(call, &painting->model, &strokes);
    if (status == SARTOR_OK) {
        status = start(call, painting, strokes);
    }
    sartor_stroke_list_destroy(strokes);
    return status;
}
