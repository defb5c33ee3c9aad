#include "core/base/name_map.h"

#include "core/base/hash.h"

#include <string.h>

typedef struct sr_name_entry {
    const char *name; /* NULL: free. */
    uint32_t hash, index;
} sr_name_entry;

static uint32_t hash_of(const char *name)
{
    return (uint32_t)sr_hash_bytes(0, name, strlen(name));
}

/* The name's entry, or the free one where it belongs. */
static sr_name_entry *probe(const sr_name_map *map, const char *name, uint32_t hash)
{
    for (size_t at = hash;; at++) {
        sr_name_entry *entry = &map->entries[at & (map->capacity - 1)];
        if (!entry->name || (entry->hash == hash && strcmp(entry->name, name) == 0)) {
            return entry;
        }
    }
}

static bool grow(sr_arena *arena, sr_name_map *map)
{
    size_t capacity = SR_MAX(map->capacity * 2, 16);
    sr_name_map grown = {SR_NEW(arena, sr_name_entry, capacity), map->count, capacity};
    if (!grown.entries) {
        return false;
    }
    for (size_t i = 0; i < map->capacity; i++) {
        const sr_name_entry *entry = &map->entries[i];
        if (entry->name) {
            *probe(&grown, entry->name, entry->hash) = *entry;
        }
    }
    sr_arena_free(arena, map->entries);
    *map = grown;
    return true;
}

bool sr_name_map_put(sr_arena *arena, sr_name_map *map, const char *name, uint32_t index)
{
    if (map->count * 2 >= map->capacity && !grow(arena, map)) {
        return false;
    }
    uint32_t hash = hash_of(name);
    sr_name_entry *entry = probe(map, name, hash);
    map->count += entry->name == NULL;
    *entry = (sr_name_entry){name, hash, index};
    return true;
}

uint32_t sr_name_map_get(const sr_name_map *map, const char *name)
{
    if (map->count == 0) {
        return SARTOR_NONE;
    }
    const sr_name_entry *entry = probe(map, name, hash_of(name));
    return entry->name ? entry->index : SARTOR_NONE;
}
