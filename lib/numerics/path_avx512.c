/* The kernels for x86-64 processors with AVX-512. */
#include "numerics/paths.h"

#if defined(__x86_64__)
#include <immintrin.h>

#define PATH at_kernels_avx512
#define PATH_NAME "avx512"
#define TARGET __attribute__((target("avx512f,avx512dq,avx512vl,fma")))
#define LANES 16
#define ABREAST 4 /* a panel is one vector wide, and 6 by 4 totals fit in 32 registers */
typedef float vec __attribute__((vector_size(4 * LANES)));

static inline TARGET vec splat(float x)
{
    return _mm512_set1_ps(x);
}

static inline TARGET vec fused(vec a, vec b, vec c)
{
    return _mm512_fmadd_ps(a, b, c);
}

static inline TARGET vec root(vec x)
{
    return _mm512_sqrt_ps(x);
}

static inline __mmask16 first_lanes(size_t count)
{
    return (__mmask16)((1u << count) - 1);
}

static inline TARGET vec load_part(const float *from, size_t count)
{
    return _mm512_maskz_loadu_ps(first_lanes(count), from);
}

static inline TARGET void store_part(float *to, size_t count, vec x)
{
    _mm512_mask_storeu_ps(to, first_lanes(count), x);
}

/* The transpose of 16 rows of 8 floats, into 8 whole vectors. Rows r and r + 4 share a register,
 * and its quarters are put in order at the end. */
static inline TARGET void transpose_two(const float *from, size_t step, float *to)
{
    __m512 columns[2][4];
    for (size_t half = 0; half < 2; half++, from += 8 * step) {
        __m512 r[4];
        for (size_t i = 0; i < 4; i++)
            r[i] = _mm512_insertf32x8(_mm512_castps256_ps512(_mm256_loadu_ps(from + i * step)),
                                      _mm256_loadu_ps(from + (i + 4) * step), 1);
        const __m512 low01 = _mm512_unpacklo_ps(r[0], r[1]),
                     high01 = _mm512_unpackhi_ps(r[0], r[1]);
        const __m512 low23 = _mm512_unpacklo_ps(r[2], r[3]),
                     high23 = _mm512_unpackhi_ps(r[2], r[3]);
        columns[half][0] = _mm512_shuffle_ps(low01, low23, 0x44);
        columns[half][1] = _mm512_shuffle_ps(low01, low23, 0xEE);
        columns[half][2] = _mm512_shuffle_ps(high01, high23, 0x44);
        columns[half][3] = _mm512_shuffle_ps(high01, high23, 0xEE);
    }
    for (size_t j = 0; j < 4; j++, to += LANES) {
        _mm512_storeu_ps(to, _mm512_shuffle_f32x4(columns[0][j], columns[1][j], 0x88));
        _mm512_storeu_ps(to + 4 * (size_t)LANES,
                         _mm512_shuffle_f32x4(columns[0][j], columns[1][j], 0xDD));
    }
}

#include "numerics/simd/eight_by_eight.h"
#include "numerics/simd/kernels.h"
#endif
