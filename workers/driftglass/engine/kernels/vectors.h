// The vector types, and the few operations whose spelling depends on the instruction set.

#pragma once
#include <immintrin.h>
#include <stdint.h>

#define INLINE static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 16")
#define MIN(a, b) ((a) < (b) ? (a) : (b))

#if defined(__AVX512BW__)
#define LANES 16
#define X86(operation) _mm512_##operation
typedef __m512i Wide;
typedef __m256i Narrow;
#elif defined(__AVX2__) && defined(__FMA__) && defined(__F16C__)
#define LANES 8
#define X86(operation) _mm256_##operation
typedef __m256i Wide;
typedef __m128i Narrow;
#else
#error "The kernels need an x86-64 CPU with AVX2."
#endif

// Any array may be read through these, at any alignment.
#define VECTOR(bytes) __attribute__((vector_size(bytes), aligned(1), may_alias))
typedef float Floats VECTOR(4 * LANES);
typedef int32_t Ints VECTOR(4 * LANES);
typedef int16_t Shorts VECTOR(2 * LANES);
typedef uint16_t Half;
#define FLOATS(pointer) (*(Floats *)(pointer))

INLINE Floats splat(float x) { return X86(set1_ps)(x); }
INLINE Floats fused(Floats a, Floats b, Floats c) { return X86(fmadd_ps)(a, b, c); }
INLINE Ints rounded(Floats x) { return (Ints)X86(cvtps_epi32)(x); }
INLINE Floats floated(Ints x) { return __builtin_convertvector(x, Floats); }
INLINE Floats choose(Ints mask, Floats yes, Floats no) {
    return (Floats)((mask & (Ints)yes) | (~mask & (Ints)no));
}

INLINE Half to_half(float x) { return _cvtss_sh(x, _MM_FROUND_TO_NEAREST_INT); }
INLINE Floats from_halves(const Half *x) { return X86(cvtph_ps)((Narrow)*(const Shorts *)x); }

// Each lane holds two 16-bit integers.
INLINE Wide pairs_from_bytes(const int8_t *x) {
    return X86(cvtepi8_epi16)((Narrow)*(const Shorts *)x);
}

// Adds each lane's two products to its total.
INLINE Wide dot_pairs(Wide total, Wide a, Wide b) {
#if defined(__AVX512VNNI__)
    __asm__("vpdpwssd %2, %1, %0" : "+v"(total) : "v"(a), "v"(b));
#else
    total = X86(add_epi32)(total, X86(madd_epi16)(a, b));
    __asm__("" : "+v"(total));  // Or the compiler reorders the sums, and runs out of registers.
#endif
    return total;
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
