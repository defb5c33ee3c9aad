/* Counting bits. */
#ifndef SR_BASE_BITS_H
#define SR_BASE_BITS_H

#include <stdint.h>

#ifdef _MSC_VER
#include <intrin.h>
#endif

static inline uint32_t sr_count_ones(uint64_t word)
{
#ifdef _MSC_VER
    return (uint32_t)__popcnt64(word);
#else
    return (uint32_t)__builtin_popcountll(word);
#endif
}

/* `word` is not 0. */
static inline uint32_t sr_trailing_zeros(uint64_t word)
{
#ifdef _MSC_VER
    unsigned long index;
    _BitScanForward64(&index, word);
    return index;
#else
    return (uint32_t)__builtin_ctzll(word);
#endif
}

/* `word` is not 0. */
static inline uint32_t sr_leading_zeros(uint64_t word)
{
#ifdef _MSC_VER
    unsigned long index;
    _BitScanReverse64(&index, word);
    return 63 - index;
#else
    return (uint32_t)__builtin_clzll(word);
#endif
}

#endif
