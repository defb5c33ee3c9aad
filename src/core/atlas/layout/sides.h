/* The sizes that the options allow a page to have. */
#ifndef SR_LAYOUT_SIDES_H
#define SR_LAYOUT_SIDES_H

#include "core/atlas/layout.h"

/* The shortest allowed side that is at least `length`. It may exceed `max_size`. */
uint32_t sr_side_above(const sr_layout_opts *opts, uint32_t length);

/* The longest allowed side that is at most `length` and `max_size`, or 0 if there is none. */
uint32_t sr_side_below(const sr_layout_opts *opts, uint32_t length);

/* The smallest allowed page around pieces that reach as far as `used`. */
sr_page_size sr_page_around(const sr_layout_opts *opts, sr_page_size used);

/* The area, and a little more for a page that is far from square. */
double sr_page_cost(sr_page_size size);

static inline uint32_t sr_side_longest(const sr_layout_opts *opts)
{
    return sr_side_below(opts, opts->max_size);
}

/* Whether its sides are beyond 2 to 1. */
static inline bool sr_page_is_long(sr_page_size size)
{
    return SR_MAX(size.width, size.height) > 2 * SR_MIN(size.width, size.height);
}

static inline uint64_t sr_page_area(sr_page_size size)
{
    return (uint64_t)size.width * size.height;
}

/* The smallest size that holds both. */
static inline sr_page_size sr_page_union(sr_page_size a, sr_page_size b)
{
    return (sr_page_size){SR_MAX(a.width, b.width), SR_MAX(a.height, b.height)};
}

/* The size of a piece's box on the page. */
static inline sr_page_size sr_piece_size(const sr_piece *piece, bool rotated)
{
    return rotated ? (sr_page_size){piece->height, piece->width}
                   : (sr_page_size){piece->width, piece->height};
}

#endif
