// Causal attention, straight from the paged keys and values.
//
// Keys lie transposed, so both products are weighted sums of rows of 32 numbers: key rows weighted
// by a query give a block's scores, and value rows weighted by the probabilities give the output.

#pragma once
#include <math.h>
#include <string.h>

#include "vectors.h"

#define BLOCK 32  // Tokens in a block, and numbers in a row.
#define ACROSS (BLOCK / LANES)
#define TILE_SUMS (LANES == 16 ? 12 : 3)  // As many as there are registers for.
#define LEAD 2                            // Pages are fetched this far ahead of their use.

// One head's share of the pool: a page of BLOCK * width numbers for each of a sequence's blocks.
typedef struct {
    Half *keys;    // A page is [width][BLOCK].
    Half *values;  // A page is [BLOCK][width].
    const int *blocks;
    size_t block_stride;
    int width;
} Pages;

typedef struct {
    float *at;
    int stride;
} Rows;

INLINE size_t page(Pages p, int index) { return p.blocks[index] * p.block_stride; }

static void store(Pages p, int position, const float *key, const float *value) {
    size_t start = page(p, position / BLOCK), slot = position % BLOCK;
    for (int i = 0; i < p.width; i++) {
        p.keys[start + i * BLOCK + slot] = to_half(key[i]);
        p.values[start + slot * p.width + i] = to_half(value[i]);
    }
}

INLINE void weigh_tile(const int count, Rows sums, int add, Rows weights, const Half *rows,
                       int stride, int length, const Half *ahead) {
    Floats totals[TILE_SUMS][ACROSS];
    UNROLLED for (int s = 0; s < count; s++) UNROLLED for (int v = 0; v < ACROSS; v++)
        totals[s][v] = add ? FLOATS(sums.at + s * sums.stride + v * LANES) : splat(0);
    for (int i = 0; i < length; i++) {
        __builtin_prefetch(ahead + i * BLOCK, 0, 2);
        UNROLLED for (int v = 0; v < ACROSS; v++) {
            Floats row = from_halves(rows + i * stride + v * LANES);
            UNROLLED for (int s = 0; s < count; s++)
                totals[s][v] = fused(splat(weights.at[s * weights.stride + i]), row, totals[s][v]);
        }
    }
    UNROLLED for (int s = 0; s < count; s++) UNROLLED for (int v = 0; v < ACROSS; v++)
        FLOATS(sums.at + s * sums.stride + v * LANES) = totals[s][v];
}

// sums[s] = weights[s] · rows, for `count` sums of `length` rows. It fetches as much from `ahead`.
static void weigh(int count, Rows sums, int add, Rows weights, const Half *rows, int stride,
                  int length, const Half *ahead) {
    for (; count > 0; count -= TILE_SUMS) {
        UNROLLED for (int n = 1; n <= TILE_SUMS; n++)
            if (n == MIN(count, TILE_SUMS))
                weigh_tile(n, sums, add, weights, rows, stride, length, ahead);
        sums.at += TILE_SUMS * sums.stride;
        weights.at += TILE_SUMS * weights.stride;
    }
}

// Softmax over the first `length` scores, but for the division: it returns the divisor.
static float exponentiate(float *scores, int length, int padded) {
    for (int i = length; i < padded; i++) scores[i] = -INFINITY;
    Floats peaks = splat(-INFINITY), sum = splat(0);
    for (int i = 0; i < padded; i += LANES) peaks = X86(max_ps)(peaks, FLOATS(scores + i));
    float peak = peaks[0];
    for (int lane = 1; lane < LANES; lane++) peak = peaks[lane] > peak ? peaks[lane] : peak;
    for (int i = 0; i < padded; i += LANES)
        sum += FLOATS(scores + i) = exponential(FLOATS(scores + i) - peak);
    return lane_sum(sum);
}

// Replaces `queries`, [tokens][heads][width], with what they attend to. The tokens follow each
// other from `position` on. `scores` has room for a row for each query.
static void attend(Pages p, int position, int tokens, int heads, float *queries, Rows scores) {
    int count = tokens * heads, length = position + tokens, pages = (length + BLOCK - 1) / BLOCK;
    for (int b = 0; b < pages; b++) {
        const Half *ahead = b + LEAD < pages ? p.keys + page(p, b + LEAD)
                                             : p.values + page(p, MIN(b + LEAD - pages, pages - 1));
        weigh(count, (Rows){scores.at + b * BLOCK, scores.stride}, 0, (Rows){queries, p.width},
              p.keys + page(p, b), BLOCK, p.width, ahead);
    }
    float divisors[count];
    for (int q = 0; q < count; q++)
        divisors[q] = exponentiate(scores.at + q * scores.stride, position + q / heads + 1,
                                   pages * BLOCK);
    for (int b = 0; b < pages; b++) {
        const Half *ahead = p.values + page(p, MIN(b + LEAD, pages - 1));
        // A slot past the end may hold anything, even NaN, which a weight of 0 would not hide.
        for (int i = 0; i < p.width; i += BLOCK)
            weigh(count, (Rows){queries + i, p.width}, b > 0,
                  (Rows){scores.at + b * BLOCK, scores.stride}, p.values + page(p, b) + i, p.width,
                  MIN(BLOCK, length - b * BLOCK), ahead + i * BLOCK);
    }
    for (int q = 0; q < count; q++)
        for (int i = 0; i < p.width; i += LANES) FLOATS(queries + q * p.width + i) /= divisors[q];
}
