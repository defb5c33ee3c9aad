#include "import/weld.h"

#include "core/base/hash.h"

#include <string.h>

static uint64_t hash_vertex(const import_columns *columns, uint32_t vertex)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < columns->count; i++) {
        import_column column = columns->items[i];
        hash = sr_hash_bytes(hash, column.data + vertex * column.size, column.size);
    }
    return hash;
}

static bool are_equal(const import_columns *columns, uint32_t a, uint32_t b)
{
    for (size_t i = 0; i < columns->count; i++) {
        import_column column = columns->items[i];
        if (memcmp(column.data + a * column.size, column.data + b * column.size, column.size) !=
            0) {
            return false;
        }
    }
    return true;
}

static void move_vertex(const import_columns *columns, uint32_t to, uint32_t from)
{
    for (size_t i = 0; i < columns->count; i++) {
        import_column column = columns->items[i];
        memmove(column.data + to * column.size, column.data + from * column.size, column.size);
    }
}

uint32_t import_weld(import_report *report, const import_columns *columns, uint32_t vertex_count,
                     uint32_t *indices, size_t index_count)
{
    size_t slot_count = 2 * (size_t)vertex_count + 1;
    uint32_t *slots = IMPORT_NEW(report, uint32_t, slot_count); /* One more than a kept vertex. */
    uint32_t *new_index = IMPORT_NEW(report, uint32_t, vertex_count);
    uint32_t kept = 0;
    for (uint32_t vertex = 0; vertex < vertex_count; vertex++) {
        size_t slot = (size_t)(hash_vertex(columns, vertex) % slot_count);
        while (slots[slot] != 0 && !are_equal(columns, slots[slot] - 1, vertex)) {
            slot = (slot + 1) % slot_count;
        }
        if (slots[slot] == 0) {
            move_vertex(columns, kept, vertex);
            slots[slot] = ++kept;
        }
        new_index[vertex] = slots[slot] - 1;
    }
    for (size_t i = 0; i < index_count; i++) {
        indices[i] = new_index[indices[i]];
    }
    sr_arena_free(&report->arena, slots);
    sr_arena_free(&report->arena, new_index);
    return kept;
}
