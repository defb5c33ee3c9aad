#include "core/atlas/layout/sides.h"

#include "core/base/bits.h"

static uint32_t power_of_two_below(uint32_t length)
{
    return length == 0 ? 0 : (uint32_t)1 << (63 - sr_leading_zeros(length));
}

/* With `power_of_two`, a side is `multiple` times a power of two. That is itself a power of two
 * whenever both wishes can be met. */
uint32_t sr_side_above(const sr_layout_opts *opts, uint32_t length)
{
    uint32_t units = (SR_MAX(length, 1) - 1) / opts->multiple + 1;
    return (opts->power_of_two ? power_of_two_below(2 * units - 1) : units) * opts->multiple;
}

uint32_t sr_side_below(const sr_layout_opts *opts, uint32_t length)
{
    uint32_t limit = SR_MIN(opts->max_size, SARTOR_MAX_IMAGE_SIDE);
    uint32_t units = SR_MIN(length, limit) / opts->multiple;
    return (opts->power_of_two ? power_of_two_below(units) : units) * opts->multiple;
}

sr_page_size sr_page_around(const sr_layout_opts *opts, sr_page_size used)
{
    return (sr_page_size){sr_side_above(opts, used.width + opts->margin),
                          sr_side_above(opts, used.height + opts->margin)};
}

/* Sides of 2 to 1 must save 0.5% to be chosen over a square. Longer ones must save 1% more, and
 * sides of 10 to 1, 9% in all. */
double sr_page_cost(sr_page_size size)
{
    double difference = (double)size.width - size.height;
    return (double)sr_page_area(size) * (sr_page_is_long(size) ? 1.01 : 1) +
           0.01 * difference * difference;
}
