/* Assimp gives each corner of a face its own vertex. Welding them must compare weights and morphs
 * too, or it would join a closed mouth's lips. */
#ifndef IMPORT_WELD_H
#define IMPORT_WELD_H

#include "import/report.h"

/* An array with an element for each vertex. */
typedef struct import_column {
    uint8_t *data;
    size_t size; /* Of an element. */
} import_column;

typedef SR_ARRAY(import_column) import_columns;

/* Keeps the first of the vertices that agree in every column, moves those to the front, and
 * renumbers the indices. Returns how many there are. */
uint32_t import_weld(import_report *report, const import_columns *columns, uint32_t vertex_count,
                     uint32_t *indices, size_t index_count);

#endif
