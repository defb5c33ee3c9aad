#include "core/base/suggest.h"

#include "core/base/text.h"

#include <string.h>

enum { COMPARED_LENGTH = 96, EDIT_COST = 4, EXTRA_LETTER_COST = 1 };

static const char *tail_of(const char *name)
{
    size_t length = strlen(name);
    return length > COMPARED_LENGTH ? name + length - COMPARED_LENGTH : name;
}

/* Levenshtein distance without regard to case. Letters that `known` has before or after `wanted`
 * are cheap, as people leave out folders, prefixes and extensions. */
static uint32_t distance_between(const char *wanted, const char *known)
{
    uint32_t row[COMPARED_LENGTH + 1];
    size_t length = strlen(wanted);
    for (size_t i = 0; i <= length; i++) {
        row[i] = (uint32_t)i * EDIT_COST;
    }
    for (; *known; known++) {
        uint32_t diagonal = row[0];
        row[0] += EXTRA_LETTER_COST;
        for (size_t i = 1; i <= length; i++) {
            bool same = sr_fold_case(wanted[i - 1]) == sr_fold_case(*known);
            uint32_t changed = diagonal + (same ? 0 : EDIT_COST);
            uint32_t added = row[i] + (i == length ? EXTRA_LETTER_COST : EDIT_COST);
            uint32_t dropped = row[i - 1] + EDIT_COST;
            diagonal = row[i];
            row[i] = SR_MIN(changed, SR_MIN(added, dropped));
        }
    }
    return row[length];
}

void sr_suggest(sr_suggester *nearest, const char *known)
{
    if (!known || !*known) {
        return;
    }
    for (uint32_t i = 0; i < nearest->count; i++) {
        if (strcmp(nearest->names[i], known) == 0) {
            return;
        }
    }
    uint32_t distance = distance_between(tail_of(nearest->wanted), tail_of(known));
    uint32_t at = nearest->count;
    for (; at > 0 && nearest->distances[at - 1] > distance; at--) {
        if (at < SR_SUGGESTIONS) {
            nearest->names[at] = nearest->names[at - 1];
            nearest->distances[at] = nearest->distances[at - 1];
        }
    }
    if (at < SR_SUGGESTIONS) {
        nearest->names[at] = known;
        nearest->distances[at] = distance;
        nearest->count += nearest->count < SR_SUGGESTIONS;
    }
}

void sr_error_append_nearest(sartor_error *error, const sr_suggester *nearest)
{
    for (uint32_t i = 0; i < nearest->count; i++) {
        const char *opening = nearest->count == 1 ? "; the nearest is" : "; the nearest are";
        sr_error_append(error, "%s \"%s\"", i == 0 ? opening : ",", nearest->names[i]);
    }
}
