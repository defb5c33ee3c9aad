/* Names matched against patterns. */
#ifndef SR_BASE_PATTERN_H
#define SR_BASE_PATTERN_H

#include <stdbool.h>

/* In `pattern`, * stands for any text, slashes included, and ? for one character. */
bool sr_pattern_matches(const char *pattern, const char *name);

#endif
