/* The known names that are nearest to an unknown one, for an error message:
 *
 *     sr_suggester nearest = {.wanted = name};
 *     for (...) sr_suggest(&nearest, bones[i].name);
 *     return SR_FAIL_UNKNOWN(error, "bone", &nearest);
 */
#ifndef SR_BASE_SUGGEST_H
#define SR_BASE_SUGGEST_H

#include "core/base/error.h"

enum { SR_SUGGESTIONS = 4 };

typedef struct sr_suggester {
    const char *wanted;
    const char *names[SR_SUGGESTIONS];
    uint32_t distances[SR_SUGGESTIONS];
    uint32_t count;
} sr_suggester;

/* Borrows `known`, which may be NULL. */
void sr_suggest(sr_suggester *nearest, const char *known);

/* Appends `; the nearest are "a", "b"` to the message, if any name was offered. */
void sr_error_append_nearest(sartor_error *error, const sr_suggester *nearest);

#define SR_FAIL_UNKNOWN(error, noun, nearest)                                                      \
    (sr_error_set(error, SARTOR_ERROR_NOT_FOUND, "no %s is named \"%s\"", noun,                    \
                  (nearest)->wanted),                                                              \
     sr_error_append_nearest(error, nearest), SARTOR_ERROR_NOT_FOUND)

#endif
