#include "core/image/composite.h"

#include "core/base/compiler.h"

#if SR_AVX2
#include <immintrin.h>
#endif

enum { SPARE_BITS = 7, WHOLE_SHARE = 255 << SPARE_BITS, HALF = 128 };

static uint32_t divide_by_255(uint32_t value)
{
    return (value + (value >> 8)) >> 8;
}

static uint8_t mix(uint32_t above, uint32_t below, uint32_t share)
{
    uint32_t sum = above * share + below * (WHOLE_SHARE - share);
    return (uint8_t)(divide_by_255(sum + (HALF << SPARE_BITS)) >> SPARE_BITS);
}

sartor_color sr_color_over(sartor_color above, sartor_color below)
{
    if (above.a == 0) {
        return below;
    }
    if (above.a == 255) {
        return above;
    }
    uint32_t cover = above.a * 255U + below.a * (255U - above.a);
    uint32_t share = above.a * 255U * WHOLE_SHARE / cover;
    return (sartor_color){mix(above.r, below.r, share), mix(above.g, below.g, share),
                          mix(above.b, below.b, share), (uint8_t)divide_by_255(cover + HALF)};
}

#if SR_AVX2
SR_TARGET_AVX2 static inline __m256i divide_by_255_x8(__m256i value)
{
    return _mm256_srli_epi32(_mm256_add_epi32(value, _mm256_srli_epi32(value, 8)), 8);
}

/* The exact quotient: a float's is off by 1 at most, and the remainder tells which way. */
SR_TARGET_AVX2 static inline __m256i divide_x8(__m256i dividend, __m256i divisor)
{
    __m256i guess = _mm256_cvttps_epi32(
        _mm256_div_ps(_mm256_cvtepi32_ps(dividend), _mm256_cvtepi32_ps(divisor)));
    __m256i rest = _mm256_sub_epi32(dividend, _mm256_mullo_epi32(guess, divisor));
    __m256i too_high = _mm256_srai_epi32(rest, 31);
    __m256i too_low = _mm256_cmpgt_epi32(rest, _mm256_sub_epi32(divisor, _mm256_set1_epi32(1)));
    return _mm256_sub_epi32(_mm256_add_epi32(guess, too_high), too_low);
}

/* Mixes the channel at bit `shift`. Each lane of `shares` holds both shares, as 16-bit halves. */
SR_TARGET_AVX2 static inline __m256i mix_x8(__m256i above, __m256i below, __m256i shares, int shift)
{
    __m256i byte = _mm256_set1_epi32(255);
    __m256i pairs = _mm256_or_si256(
        _mm256_and_si256(_mm256_srli_epi32(above, shift), byte),
        _mm256_slli_epi32(_mm256_and_si256(_mm256_srli_epi32(below, shift), byte), 16));
    __m256i sum =
        _mm256_add_epi32(_mm256_madd_epi16(pairs, shares), _mm256_set1_epi32(HALF << SPARE_BITS));
    return _mm256_slli_epi32(_mm256_srli_epi32(divide_by_255_x8(sum), SPARE_BITS), shift);
}

SR_TARGET_AVX2 static inline __m256i over_x8(__m256i above, __m256i below)
{
    __m256i full = _mm256_set1_epi32(255);
    __m256i alpha = _mm256_srli_epi32(above, 24);
    __m256i own = _mm256_mullo_epi16(alpha, full);
    __m256i cover = _mm256_add_epi32(
        own, _mm256_mullo_epi16(_mm256_srli_epi32(below, 24), _mm256_sub_epi32(full, alpha)));
    __m256i whole = _mm256_set1_epi32(WHOLE_SHARE);
    __m256i share =
        divide_x8(_mm256_mullo_epi32(own, whole), _mm256_max_epi32(cover, _mm256_set1_epi32(1)));
    __m256i shares = _mm256_or_si256(share, _mm256_slli_epi32(_mm256_sub_epi32(whole, share), 16));
    __m256i result =
        _mm256_slli_epi32(divide_by_255_x8(_mm256_add_epi32(cover, _mm256_set1_epi32(HALF))), 24);
    for (int shift = 0; shift < 24; shift += 8) {
        result = _mm256_or_si256(result, mix_x8(above, below, shares, shift));
    }
    return result;
}

/* Returns how many pixels it did. Most blocks of real art are wholly clear or wholly opaque. */
SR_TARGET_AVX2 static uint32_t row_over_avx2(sartor_color *below, const sartor_color *above,
                                             uint32_t count)
{
    __m256i alpha_bits = _mm256_slli_epi32(_mm256_set1_epi32(255), 24);
    uint32_t x = 0;
    for (; x + 8 <= count; x += 8) {
        __m256i block = _mm256_loadu_si256((const void *)(above + x));
        if (_mm256_testz_si256(block, alpha_bits)) {
            continue;
        }
        if (!_mm256_testc_si256(block, alpha_bits)) {
            block = over_x8(block, _mm256_loadu_si256((const void *)(below + x)));
        }
        _mm256_storeu_si256((void *)(below + x), block);
    }
    return x;
}
#endif

void sr_row_over(sartor_color *below, const sartor_color *above, uint32_t count)
{
    uint32_t x = 0;
#if SR_AVX2
    if (sr_has_avx2()) {
        x = row_over_avx2(below, above, count);
    }
#endif
    for (; x < count; x++) {
        below[x] = sr_color_over(above[x], below[x]);
    }
}
