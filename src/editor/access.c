#include "editor/access.h"

#include "core/base/text.h"

#include <stdio.h>
#include <string.h>

static bool is_own_address(const char *text, const char *scheme, int port)
{
    char by_number[48], by_name[48];
    snprintf(by_number, sizeof by_number, "%s127.0.0.1:%d", scheme, port);
    snprintf(by_name, sizeof by_name, "%slocalhost:%d", scheme, port);
    return text && (strcmp(text, by_number) == 0 || sr_text_equal_any_case(text, by_name));
}

/* Takes the same time wherever the difference lies. */
static bool is_token(const char *given, const char *token)
{
    if (!given || strlen(given) != SR_TOKEN_LENGTH) {
        return false;
    }
    int difference = 0;
    for (size_t i = 0; i < SR_TOKEN_LENGTH; i++) {
        difference |= given[i] ^ token[i];
    }
    return difference == 0;
}

bool sr_access_admits(sr_credentials request, const char *token, int port)
{
    return is_own_address(request.host, "", port) &&
           (!request.origin || is_own_address(request.origin, "http://", port)) &&
           is_token(request.token, token);
}
