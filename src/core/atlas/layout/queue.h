/* The entries of a plan that still wait for a spot, offered to one page after another. */
#ifndef SR_LAYOUT_QUEUE_H
#define SR_LAYOUT_QUEUE_H

#include "core/base/memory.h"

/* Starts as {0}. */
typedef struct sr_queue {
    SR_ARRAY(uint32_t) links; /* Each leads towards the first waiting entry from it on. */
    uint32_t count;
    uint32_t cursor, misses;
} sr_queue;

/* Entries [first, count) wait. False when memory runs out. */
bool sr_queue_reset(sr_arena *arena, sr_queue *queue, uint32_t first, uint32_t count);

/* Starts over, for a new page. False if nothing waits. */
bool sr_queue_rewind(sr_queue *queue);

/* The next entry to offer to this page, or SARTOR_NONE. */
uint32_t sr_queue_next(sr_queue *queue);

void sr_queue_placed(sr_queue *queue, uint32_t index);

/* An entry found no room. After many in a row, ever more of the next are passed over: otherwise
 * many pages would cost their number times the number of pieces. */
void sr_queue_missed(sr_queue *queue);

#endif
