#include "core/base/duplicates.h"

#include "core/base/hash.h"
#include "core/base/sort.h"

#include <inttypes.h>
#include <string.h>

typedef struct record_key {
    const char *bytes;
    size_t size;
} record_key;

static int compare_keys(const void *left, const void *right)
{
    const record_key *a = left, *b = right;
    int order = memcmp(a->bytes, b->bytes, a->size);
    return order != 0 ? order : SR_COMPARE(a->bytes, b->bytes);
}

uint32_t *sr_find_originals(sr_arena *arena, const void *records, uint32_t count, size_t size,
                            size_t offset)
{
    const char *start = records;
    uint32_t *originals = SR_NEW(arena, uint32_t, count);
    record_key *keys = SR_NEW(arena, record_key, count);
    if (!originals || !keys) {
        return NULL;
    }
    for (uint32_t i = 0; i < count; i++) {
        keys[i] = (record_key){start + i * size + offset, size - offset};
    }
    sr_sort(keys, count, sizeof *keys, compare_keys);
    for (uint32_t i = 0, first = 0; i < count; i++) {
        first = memcmp(keys[i].bytes, keys[first].bytes, size - offset) == 0 ? first : i;
        originals[(size_t)(keys[i].bytes - start) / size] =
            (uint32_t)((size_t)(keys[first].bytes - start) / size);
    }
    sr_arena_free(arena, keys);
    return originals;
}

/* A file is hashed only if another has its size, which is rare. */
uint32_t sr_file_pool_add(sr_arena *arena, sr_file_pool *pool, const uint8_t *bytes, size_t size)
{
    for (uint64_t hash = 0;; hash = sr_hash_bytes(hash + 1, bytes, size)) {
        char *key = sr_arena_format(arena, "%" PRIx64 "/%" PRIx64, (uint64_t)size, hash);
        if (!key) {
            return SARTOR_NONE;
        }
        uint32_t index = sr_name_map_get(&pool->by_contents, key);
        if (index == SARTOR_NONE) {
            index = (uint32_t)pool->files.count;
            bool added = SR_RESERVE(arena, &pool->files, (size_t)index + 1) &&
                         sr_name_map_put(arena, &pool->by_contents, key, index) &&
                         SR_PUSH(arena, &pool->files, (sr_pooled_file){bytes, size});
            return added ? index : SARTOR_NONE;
        }
        sr_arena_free(arena, key);
        if (memcmp(pool->files.items[index].bytes, bytes, size) == 0) {
            return index;
        }
    }
}
