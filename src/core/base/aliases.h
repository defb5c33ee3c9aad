/* Other spellings of names. The core has no Unicode tables, so whoever reads a file lists them. */
#ifndef SR_BASE_ALIASES_H
#define SR_BASE_ALIASES_H

#include "core/base/name_map.h"

typedef struct sr_aliases {
    sartor_names pairs; /* An alias, and then the name that it stands for. */
    sr_name_map places; /* From an alias to the place of its name in `pairs`. */
} sr_aliases;

/* Checks a caller's pairs, and copies them into the arena. */
sartor_status sr_aliases_copy(sr_arena *arena, sartor_names given, sr_aliases *out,
                              sartor_error *error);

/* As sr_name_map_get, but a name that the map lacks may be an alias of one that it has. */
uint32_t sr_aliases_look_up(const sr_aliases *aliases, const sr_name_map *map, const char *name);

#endif
