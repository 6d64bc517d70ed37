// The vector types, and the operations on them that every instruction set shares.
//
// `x86.h` and `neon.h` spell the rest. In them, each lane of `Pairs` holds two 16-bit integers, and
// `dot_pairs` adds each lane's two products to its `Sums`. `TILE_ROWS` is how many rows of a product
// there are registers for.
#pragma once
#include <stdint.h>

#define INLINE static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 16")
#define MIN(a, b) ((a) < (b) ? (a) : (b))

#if defined(__AVX512BW__)
#define LANES 16
#elif defined(__AVX2__) && defined(__FMA__) && defined(__F16C__)
#define LANES 8
#elif defined(__aarch64__)
#define LANES 4
#else
#error "The kernels need an x86-64 CPU with AVX2, or a 64-bit Arm."
#endif

// Any array may be read through these, at any alignment.
#define VECTOR(bytes) __attribute__((vector_size(bytes), aligned(1), may_alias))
typedef float Floats VECTOR(4 * LANES);
typedef int32_t Ints VECTOR(4 * LANES);
typedef int16_t Shorts VECTOR(2 * LANES);
typedef uint16_t Half;
#define FLOATS(pointer) (*(Floats *)(pointer))

#if defined(__aarch64__)
#include "neon.h"
#else
#include "x86.h"
#endif

INLINE Floats floated(Ints x) { return __builtin_convertvector(x, Floats); }
INLINE Floats choose(Ints mask, Floats yes, Floats no) {
    return (Floats)((mask & (Ints)yes) | (~mask & (Ints)no));
}

INLINE float lane_sum(Floats x) {
    float sum = 0;
    for (int lane = 0; lane < LANES; lane++) sum += x[lane];
    return sum;
}

// e^x for x <= 0, to 3e-7. Tiny results are 0, since subnormal numbers are slow. NaN stays NaN.
INLINE Floats exponential(Floats x) {
    Ints twos = rounded(x * 1.44269504f);
    Floats rest = fused(floated(twos), splat(-0.69314718f), x), series = splat(1.0f / 720);
    const float terms[] = {1.0f / 120, 1.0f / 24, 1.0f / 6, 0.5f, 1, 1};
    UNROLLED for (int n = 0; n < 6; n++) series = fused(series, rest, splat(terms[n]));
    return choose(x < -60, splat(0), series * (Floats)((twos + 127) << 23));
}
