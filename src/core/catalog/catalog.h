/* Inside a catalog: each file, and how far it has come. */
#ifndef SR_CATALOG_CATALOG_H
#define SR_CATALOG_CATALOG_H

#include "core/base/name_map.h"

#include <sartor/catalog.h>

typedef struct sr_catalog_entry {
    sartor_catalog_file file;
    uint8_t *bytes;
    bool wanted;                   /* And not yet handed out. */
    bool coming;                   /* Handed out by sartor_catalog_next. */
    bool queued;                   /* Linked in, though perhaps no longer wanted. */
    struct sr_catalog_entry *next; /* In the queue. */
} sr_catalog_entry;

struct sartor_catalog {
    sr_arena arena;
    sr_catalog_entry *entries;
    uint32_t count;
    sr_name_map paths;
    sr_catalog_entry *oldest, *newest; /* The queue. */
};

/* NULL for an unknown path. */
sr_catalog_entry *sr_catalog_entry_of(const sartor_catalog *catalog, const char *path);

/* Fails for an unknown path. */
sartor_status sr_catalog_require(const sartor_catalog *catalog, const char *path,
                                 sr_catalog_entry **out, sartor_error *error);

/* Refuses a file of another size or sum. `sha256` may be NULL. */
sartor_status sr_catalog_file_check(const sartor_catalog_file *file, size_t size,
                                    const uint8_t *sha256, sartor_error *error);

#endif
