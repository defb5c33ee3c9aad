#include "editor/call.h"

#include "io/file/path.h"

sartor_status sr_call_text(sr_call *call, const char *key, const char **out)
{
    *out = "";
    SR_TRY(sr_json_require(call->arguments, key, &call->app->error));
    return sr_json_get_string(call->arguments, key, out, &call->app->error);
}

sartor_status sr_call_path(sr_call *call, const char *key, const char **out)
{
    SR_TRY(sr_call_text(call, key, out));
    if (!sr_path_stays_inside(*out) || !sr_os_is_inside(*out)) {
        return SR_FAIL(&call->app->error, SARTOR_ERROR_ARGUMENT,
                       "\"%s\" is not a path inside the open folder; give one such as out/hero.glb",
                       *out);
    }
    return SARTOR_OK;
}

sartor_status sr_call_send(sr_call *call, const void *data, size_t size)
{
    bool added = SR_PUSH(&call->app->arena, &call->sent, (sartor_bytes){(uint8_t *)data, size});
    return added ? SARTOR_OK : SR_FAIL_MEMORY(&call->app->error);
}
