#include "core/base/pattern.h"

#include <stddef.h>

static const char *after_character(const char *text)
{
    do {
        text++;
    } while (((unsigned char)*text & 0xC0) == 0x80);
    return text;
}

/* Only the latest star ever needs to take more, so this never backtracks further. */
bool sr_pattern_matches(const char *pattern, const char *name)
{
    const char *after_star = NULL;
    const char *star_end = name;
    while (*name || *pattern == '*') {
        if (*pattern == '*') {
            after_star = ++pattern;
            star_end = name;
        } else if (*pattern == '?' || *pattern == *name) {
            name = *pattern++ == '?' ? after_character(name) : name + 1;
        } else if (after_star) {
            pattern = after_star;
            name = star_end = after_character(star_end);
        } else {
            return false;
        }
    }
    return *pattern == '\0';
}
