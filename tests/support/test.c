#include "support/test.h"

#include <stdio.h>
#include <stdlib.h>

static void *counted_alloc(void *user, size_t size, size_t align)
{
    test_host *self = user;
    assert_true(align <= 16);
    if (self->allocations_left-- == 0) {
        return NULL; /* Only this one fails, so a failure that is ignored shows as a success. */
    }
    void *block = malloc(size);
    if (block) {
        memset(block, 0xCD, size);
        self->live_bytes += size;
        self->peak_bytes = SR_MAX(self->peak_bytes, self->live_bytes);
    }
    return block;
}

static void counted_release(void *user, void *block, size_t size)
{
    ((test_host *)user)->live_bytes -= size;
    free(block);
}

static void run_backwards(void *user, sartor_job_fn *fn, void *job, uint32_t count)
{
    uint32_t workers = ((test_host *)user)->host.worker_count;
    for (uint32_t turn = 0; count > 0; turn++) {
        uint32_t size = SR_MIN(count, 1 + turn % 3);
        fn(job, count - size, count, turn % workers);
        count -= size;
    }
}

static void record_notice(void *user, sartor_notice kind, const char *message)
{
    test_host *self = user;
    size_t used = strlen(self->notices);
    snprintf(self->notices + used, sizeof self->notices - used, "%s\n", message);
    self->notice_count++;
    self->last_kind = kind;
}

const sartor_host *test_host_init(test_host *self, uint32_t worker_count)
{
    *self = (test_host){.host = {.struct_size = sizeof(sartor_host),
                                 .worker_count = worker_count,
                                 .user = self,
                                 .alloc = counted_alloc,
                                 .release = counted_release,
                                 .parallel_for = run_backwards,
                                 .notice = record_notice},
                        .allocations_left = SIZE_MAX};
    return &self->host;
}

void assert_survives_memory_failures(test_operation *operation, void *context)
{
    test_host heap;
    assert_ok(operation(test_host_init(&heap, 2), context));
    assert_int_equal(heap.live_bytes, 0);
    size_t allocations = SIZE_MAX - heap.allocations_left;
    assert_true(allocations > 0);
    for (size_t failing = 0; failing < allocations; failing++) {
        test_host_init(&heap, 2);
        heap.allocations_left = failing;
        assert_int_equal(operation(&heap.host, context), SARTOR_ERROR_MEMORY);
        assert_int_equal(heap.live_bytes, 0);
    }
}
