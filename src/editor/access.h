/* Whether a request comes from the editor's own page. */
#ifndef SR_EDITOR_ACCESS_H
#define SR_EDITOR_ACCESS_H

#include <stdbool.h>

enum { SR_TOKEN_LENGTH = 32 };

/* Headers and the token that came with a request; NULL where absent. */
typedef struct sr_credentials {
    const char *host, *origin, *token;
} sr_credentials;

/* The token keeps out other users and programs. `Host` keeps out a site whose name has been bound
 * to loopback, and `Origin` any other page. */
bool sr_access_admits(sr_credentials request, const char *token, int port);

#endif
