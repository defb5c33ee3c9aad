#include "core/atlas/layout/queue.h"

enum { MISSES_BEFORE_SKIPPING = 64 };

bool sr_queue_reset(sr_arena *arena, sr_queue *queue, uint32_t first, uint32_t count)
{
    if (!SR_RESERVE(arena, &queue->links, (size_t)count + 1)) {
        return false;
    }
    for (uint32_t i = 0; i <= count; i++) {
        queue->links.items[i] = SR_MAX(i, first);
    }
    queue->count = count;
    sr_queue_rewind(queue);
    return true;
}

/* Shortens the links as it follows them. */
static uint32_t first_waiting(const sr_queue *queue, uint32_t index)
{
    uint32_t *links = queue->links.items;
    while (links[index] != index) {
        links[index] = links[links[index]];
        index = links[index];
    }
    return index;
}

bool sr_queue_rewind(sr_queue *queue)
{
    queue->cursor = first_waiting(queue, 0);
    queue->misses = 0;
    return queue->cursor < queue->count;
}

uint32_t sr_queue_next(sr_queue *queue)
{
    uint32_t index = first_waiting(queue, queue->cursor);
    queue->cursor = SR_MIN(index + 1, queue->count);
    return index < queue->count ? index : SARTOR_NONE;
}

void sr_queue_placed(sr_queue *queue, uint32_t index)
{
    queue->links.items[index] = index + 1;
    queue->misses = 0;
}

void sr_queue_missed(sr_queue *queue)
{
    queue->misses++;
    uint32_t excess = queue->misses - SR_MIN(queue->misses, MISSES_BEFORE_SKIPPING);
    queue->cursor = SR_MIN(queue->cursor + excess * excess, queue->count);
}
