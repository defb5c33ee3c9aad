#include "core/base/host.h"
#include "core/model/model.h"
#include "core/outfit/bake/baker.h"

#include <sartor/outfit.h>

enum { LEAST_SIZE = 16 };

static sartor_status bake(sr_baker *baker, const sartor_bake_opts *given, sartor_model **out)
{
    sartor_bake_opts opts = SARTOR_BAKE_OPTS_DEFAULT;
    SR_TRY(sr_opts_read(&opts, sizeof opts, given, baker->error));
    if (!baker->source) {
        return SR_FAIL(baker->error, SARTOR_ERROR_ARGUMENT, "the model is NULL");
    }
    if (opts.max_size < LEAST_SIZE || opts.max_size > SARTOR_MAX_IMAGE_SIDE) {
        return SR_FAIL(baker->error, SARTOR_ERROR_ARGUMENT,
                       "an atlas is from %d to %d px a side, not %u", LEAST_SIZE,
                       SARTOR_MAX_IMAGE_SIDE, opts.max_size);
    }
    SR_TRY(sr_bake_sort(baker));
    SR_TRY(sr_bake_arrange(baker, opts.max_size));
    sr_bake_choose_maps(baker);
    SR_TRY(sr_bake_paint(baker));
    sartor_model result = *baker->source;
    SR_TRY(sr_bake_materials(baker, &result));
    SR_TRY(sr_bake_meshes(baker, &result));
    SR_TRY(sr_progress(&baker->kept.host, 1, baker->error));
    return sr_model_adopt_trusted(&baker->kept, &result, out, baker->error);
}

sartor_status sartor_model_bake(const sartor_host *host, const sartor_model *model,
                                const sartor_bake_opts *opts, sartor_model **out, float *scale,
                                sartor_error *error)
{
    *out = NULL;
    /* Each try of the packer would report its progress from 0 to 1. */
    sartor_host silent = sr_host_copy(host);
    silent.progress = NULL;
    sr_baker baker = {.source = model,
                      .error = error,
                      .kept = sr_arena_make(host),
                      .scratch = sr_arena_make(host),
                      .attempt = sr_arena_make(&silent),
                      .scale = 1};
    sartor_status status = bake(&baker, opts, out);
    if (scale) {
        *scale = status == SARTOR_OK ? baker.scale : 0;
    }
    sr_arena_clear(&baker.attempt);
    sr_arena_clear(&baker.scratch);
    sr_arena_clear(&baker.kept);
    return status;
}
