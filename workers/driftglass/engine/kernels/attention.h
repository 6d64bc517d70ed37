// Causal attention, straight from the paged keys and values, which are kept in 8 bits.
//
// Pages are laid out like weights, so both of attention's products are those of `product.h`. A page
// of keys is a matrix with an output for each token, and one of values has an input for each token.
#pragma once
#include <math.h>

#include "product.h"

#define BLOCK GROUP  // Tokens in a block.
#define PAGE_BYTES(width) ((width) / GROUP * (BLOCK / PANEL) * sizeof(Group))
#define LEAD 4  // Pages are fetched this far ahead of their use.

typedef struct {
    Half scales[BLOCK];
    Weights panels[];  // [width / PANEL]
} ValuePage;

// One head's share of the pool: a page of each kind for each of a sequence's blocks.
typedef struct {
    char *keys, *values;
    const int *blocks;
    size_t block_stride;
    int width;
} Pages;

typedef struct {
    float *at;
    int stride;
} Rows;

INLINE Group *key_page(Pages p, int index) {
    return (Group *)(p.keys + p.blocks[index] * p.block_stride);
}

INLINE ValuePage *value_page(Pages p, int index) {
    return (ValuePage *)(p.values + p.blocks[index] * p.block_stride);
}

// A Hadamard transform of each group, which multiplies dot products by GROUP. Keys have a few large
// numbers, which would otherwise cost the rest their digits.
static void spread(float *x, int width) {
    for (float *end = x + width; x < end; x += GROUP)
        UNROLLED for (int bit = 0; 1 << bit < GROUP; bit++) {
            Floats mixed[GROUP / LANES];
            UNROLLED for (int v = 0, step = 1 << bit; v < GROUP / LANES; v++) {
                Floats others = FLOATS(x + (v ^ step / LANES) * LANES), partners, signs;
                UNROLLED for (int lane = 0; lane < LANES; lane++) {
                    partners[lane] = others[lane ^ step % LANES];
                    signs[lane] = (v * LANES + lane) & step ? -1 : 1;
                }
                mixed[v] = fused(signs, FLOATS(x + v * LANES), partners);
            }
            memcpy(x, mixed, sizeof mixed);
        }
}

// Rounds `x` to multiples of the scale that it returns, from -127 to 127.
static Half to_levels(const float *x, int width, int32_t *levels) {
    // The margins make sure that the scale, which is rounded too, is never too small.
    Half scale[LANES] = {to_half(largest(x, width) * (1.001f / 127) + 0x1p-24f)};
    float factor = 1 / from_halves(scale)[0];
    for (int i = 0; i < width; i += LANES) *(Ints *)(levels + i) = rounded(FLOATS(x + i) * factor);
    return scale[0];
}

static void store(Pages p, int position, float *key, const float *value) {
    int slot = position % BLOCK, groups = p.width / GROUP;
    int32_t levels[p.width];
    spread(key, p.width);
    Group *group = key_page(p, position / BLOCK) + slot / PANEL * groups;
    for (int g = 0; g < groups; g++, group++) {
        group->scales[slot % PANEL] = to_levels(key + g * GROUP, GROUP, levels);
        for (int i = 0; i < GROUP; i++) group->weights[i / 2][slot % PANEL][i % 2] = levels[i];
    }
    ValuePage *page = value_page(p, position / BLOCK);
    page->scales[slot] = to_levels(value, p.width, levels);
    for (int i = 0; i < p.width; i++)
        page->panels[i / PANEL][slot / 2][i % PANEL][slot % 2] = levels[i];
}

// Softmax over the first `length` scores, but for the division: it returns the divisor.
static float exponentiate(float *scores, int length, int padded) {
    for (int i = length; i < padded; i++) scores[i] = -INFINITY;
    Floats peaks = splat(-INFINITY), sum = splat(0);
    for (int i = 0; i < padded; i += LANES) peaks = larger(peaks, FLOATS(scores + i));
    float peak = peaks[0];
    for (int lane = 1; lane < LANES; lane++) peak = peaks[lane] > peak ? peaks[lane] : peak;
    for (int i = 0; i < padded; i += LANES)
        sum += FLOATS(scores + i) = exponential(FLOATS(scores + i) - peak);
    return lane_sum(sum);
}

// Adds a page's values to `rows` rows of `out`, by their `weights`. It fetches a page from `ahead`.
INLINE void weigh_tile(const int rows, const ValuePage *page, int width, Rows weights, float *out,
                       const char *ahead) {
    int16_t levels[TILE_ROWS][BLOCK];
    float scales[TILE_ROWS];
    UNROLLED for (int r = 0; r < rows; r++) {
        float scaled[BLOCK];
        UNROLLED for (int i = 0; i < BLOCK; i += LANES) {
            // A slot past the end may hold anything, even NaN, which a weight of 0 would not hide.
            Floats weight = FLOATS(weights.at + r * weights.stride + i);
            FLOATS(scaled + i) = choose(weight > 0, weight * from_halves(page->scales + i), weight);
        }
        quantise((Activations){levels, scales, rows}, r, scaled, BLOCK);
    }
    for (int index = 0; index < width / PANEL; index++, ahead += sizeof(Group)) {
        UNROLLED for (int at = 0; at < sizeof(Group); at += CACHE_LINE)
            __builtin_prefetch(ahead + at, 0, 2);
        Sums sums[TILE_ROWS][2] = {0};
        dot_group(rows, page->panels[index], levels, sums);
        UNROLLED for (int r = 0; r < rows; r++) UNROLLED for (int v = 0; v < 2; v++) {
            float *to = out + r * width + index * PANEL + v * LANES;
            FLOATS(to) = fused(floated(summed(sums[r][v])), splat(scales[r]), FLOATS(to));
        }
    }
}

// Replaces `queries`, [tokens][heads][width], with what they attend to. The tokens follow each
// other from `position` on. `scores` has room for a row for each query.
static void attend(Pages p, int position, int tokens, int heads, float *queries, Rows scores) {
    int count = tokens * heads, pages = (position + tokens + BLOCK - 1) / BLOCK;
    int16_t levels[p.width / GROUP * count][GROUP];
    float scales[count], divisors[count];
    Activations asked = {levels, scales, count};
    spread(queries, count * p.width);
    for (int q = 0; q < count; q++) {
        quantise(asked, q, queries + q * p.width, p.width);
        scales[q] /= GROUP;
    }
    for (int b = 0; b < pages; b++) {
        const Group *ahead = b + LEAD < pages ? key_page(p, b + LEAD)
                                              : (Group *)value_page(p, MIN(b + LEAD - pages, b));
        Matrix keys = {key_page(p, b), p.width, scores.stride};
        for (int index = 0; index < BLOCK / PANEL; index++, ahead += p.width / GROUP)
            multiply_panel(keys, index, asked, scores.at + b * BLOCK, 0, ahead);
    }
    for (int q = 0; q < count; q++)
        divisors[q] = exponentiate(scores.at + q * scores.stride, position + q / heads + 1,
                                   pages * BLOCK);
    memset(queries, 0, sizeof(float) * count * p.width);
    for (int b = 0; b < pages; b++)
        for (int q = 0; q < count; q += TILE_ROWS)
            UNROLLED for (int n = 1; n <= TILE_ROWS; n++)
                if (n == MIN(count - q, TILE_ROWS))
                    weigh_tile(n, value_page(p, b), p.width,
                               (Rows){scores.at + q * scores.stride + b * BLOCK, scores.stride},
                               queries + q * p.width,
                               (char *)value_page(p, MIN(b + LEAD, pages - 1)));
    for (int q = 0; q < count; q++)
        for (int i = 0; i < p.width; i += LANES) FLOATS(queries + q * p.width + i) /= divisors[q];
}
