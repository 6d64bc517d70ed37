// The operations of `vectors.h` on 64-bit Arm.
#pragma once
#include <arm_neon.h>

#define TILE_ROWS 4
typedef int16x8_t Pairs;
// NEON cannot add neighbouring products as it multiplies, so they stay apart until the end.
typedef struct {
    int32x4_t low, high;
} Sums;

INLINE Floats splat(float x) { return (Floats)vdupq_n_f32(x); }
INLINE Floats fused(Floats a, Floats b, Floats c) {
    return (Floats)vfmaq_f32((float32x4_t)c, (float32x4_t)a, (float32x4_t)b);
}
INLINE Floats larger(Floats a, Floats b) {
    return (Floats)vmaxq_f32((float32x4_t)a, (float32x4_t)b);
}
INLINE Ints rounded(Floats x) { return (Ints)vcvtnq_s32_f32((float32x4_t)x); }
INLINE Half to_half(float x) {
    return vget_lane_u16(vreinterpret_u16_f16(vcvt_f16_f32(vdupq_n_f32(x))), 0);
}
INLINE Floats from_halves(const Half *x) {
    return (Floats)vcvt_f32_f16(vreinterpret_f16_u16(vld1_u16(x)));
}
INLINE Pairs splat_pair(int32_t both) { return vreinterpretq_s16_s32(vdupq_n_s32(both)); }
INLINE Pairs pairs_from_bytes(const int8_t *x) { return vmovl_s8(vld1_s8(x)); }
INLINE Sums dot_pairs(Sums total, Pairs a, Pairs b) {
    return (Sums){vmlal_s16(total.low, vget_low_s16(a), vget_low_s16(b)),
                  vmlal_high_s16(total.high, a, b)};
}
INLINE Ints summed(Sums total) { return (Ints)vpaddq_s32(total.low, total.high); }
INLINE void relax(void) { __asm__ volatile("yield"); }
