/* The exported functions of the module. Its other files are private to whichever library has them.
 */
#include "core/base/memory.h"

void sartor_bytes_destroy(const sartor_host *host, sartor_bytes *bytes)
{
    if (bytes) {
        sr_free(host, bytes->data);
        *bytes = (sartor_bytes){0};
    }
}

const char *sartor_version(void)
{
    return SARTOR_VERSION;
}
