// The operations of `vectors.h` on x86-64, with AVX2 or AVX-512.
#pragma once
#include <immintrin.h>

#if LANES == 16
#define X86(operation) _mm512_##operation
#define TILE_ROWS 8
typedef __m512i Pairs;
typedef __m256i Narrow;
#else
#define X86(operation) _mm256_##operation
#define TILE_ROWS 5
typedef __m256i Pairs;
typedef __m128i Narrow;
#endif
typedef Pairs Sums;

INLINE Floats splat(float x) { return X86(set1_ps)(x); }
INLINE Floats fused(Floats a, Floats b, Floats c) { return X86(fmadd_ps)(a, b, c); }
INLINE Floats larger(Floats a, Floats b) { return X86(max_ps)(a, b); }
INLINE Ints rounded(Floats x) { return (Ints)X86(cvtps_epi32)(x); }
INLINE Half to_half(float x) { return _cvtss_sh(x, _MM_FROUND_TO_NEAREST_INT); }
INLINE Floats from_halves(const Half *x) { return X86(cvtph_ps)((Narrow)*(const Shorts *)x); }
INLINE Pairs splat_pair(int32_t both) { return X86(set1_epi32)(both); }
INLINE Pairs pairs_from_bytes(const int8_t *x) {
    return X86(cvtepi8_epi16)((Narrow)*(const Shorts *)x);
}
INLINE Sums dot_pairs(Sums total, Pairs a, Pairs b) {
#if defined(__AVX512VNNI__)
    __asm__("vpdpwssd %2, %1, %0" : "+v"(total) : "v"(a), "v"(b));
#else
    total = X86(add_epi32)(total, X86(madd_epi16)(a, b));
    __asm__("" : "+v"(total));  // Or the compiler reorders the sums, and runs out of registers.
#endif
    return total;
}
INLINE Ints summed(Sums total) { return (Ints)total; }
INLINE void relax(void) { _mm_pause(); }
