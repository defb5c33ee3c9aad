/* Names to indices, in constant time. Starts as {0}, and borrows its names. */
#ifndef SR_BASE_NAME_MAP_H
#define SR_BASE_NAME_MAP_H

#include "core/base/memory.h"

typedef struct sr_name_map {
    struct sr_name_entry *entries;
    size_t count, capacity;
} sr_name_map;

/* Adds the name, or replaces its index. False when memory runs out. */
bool sr_name_map_put(sr_arena *arena, sr_name_map *map, const char *name, uint32_t index);

/* SARTOR_NONE for an unknown name. */
uint32_t sr_name_map_get(const sr_name_map *map, const char *name);

#endif
