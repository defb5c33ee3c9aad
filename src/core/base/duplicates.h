/* Finding equal things among many, so that the work or the memory is spent on one of them. */
#ifndef SR_BASE_DUPLICATES_H
#define SR_BASE_DUPLICATES_H

#include "core/base/name_map.h"

/* For each record, the index of the first that has the same bytes from `offset` to its end, which
 * may be itself. Those bytes must hold no padding. NULL when memory runs out. */
uint32_t *sr_find_originals(sr_arena *arena, const void *records, uint32_t count, size_t size,
                            size_t offset);

/* For an array of sartor_model_image. Images that are one file keep their own names and indices,
 * but point to the same bytes and pixels. */
#define SR_IMAGE_ORIGINALS(arena, images, count)                                                   \
    sr_find_originals(arena, images, count, sizeof *(images), offsetof(sartor_model_image, bytes))

typedef struct sr_pooled_file {
    const uint8_t *bytes;
    size_t size;
} sr_pooled_file;

/* Files that differ in their contents. Starts as {0}, and borrows their bytes. */
typedef struct sr_file_pool {
    sr_name_map by_contents;
    SR_ARRAY(sr_pooled_file) files;
} sr_file_pool;

/* The index of the file with these contents, which is added if it is new. SARTOR_NONE when memory
 * runs out. */
uint32_t sr_file_pool_add(sr_arena *arena, sr_file_pool *pool, const uint8_t *bytes, size_t size);

#endif
