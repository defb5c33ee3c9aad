/* The JSON of objects that are merged into one. */
#ifndef SR_OUTFIT_EXTRAS_H
#define SR_OUTFIT_EXTRAS_H

#include <stdbool.h>
#include <string.h>

/* Whether JSON text, which may be NULL, is more than an empty object. */
static inline bool sr_has_json(const char *json)
{
    return json && json[strspn(json, "{} \t\r\n")] != '\0';
}

/* One object takes the place of many, and keeps the first JSON that any of them has. False if that
 * leaves `json` out. */
static inline bool sr_keep_first_json(const char **kept, const char *json)
{
    if (!sr_has_json(json)) {
        return true;
    }
    *kept = *kept ? *kept : json;
    return strcmp(*kept, json) == 0;
}

/* Extensions change how an object behaves, so one that takes the place of many keeps them only if
 * all have the same. Starts as {0}. */
typedef struct sr_common_json {
    const char *first; /* That any of them had. */
    bool has_started, differs;
} sr_common_json;

static inline void sr_common_json_add(sr_common_json *common, const char *json)
{
    json = sr_has_json(json) ? json : NULL;
    bool is_same = json && common->first ? strcmp(json, common->first) == 0 : json == common->first;
    common->differs |= common->has_started && !is_same;
    common->has_started = true;
    common->first = common->first ? common->first : json;
}

#endif
