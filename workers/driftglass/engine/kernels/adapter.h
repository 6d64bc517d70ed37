// Adapters' low-rank changes, added to a product's results row by row, in fp32.

#pragma once
#include "product.h"

#define PROJECTIONS 7  // In a layer, in the order of `adapter.py`.

typedef struct {
    const float *down, *up;  // [rank][inputs] and [rank][outputs]
    int rank, start, outputs;  // `start` is its first column in the product.
} LowRank;

static void add_low_rank(LowRank change, const float *x, int inputs, float *out) {
    for (size_t r = 0; r < change.rank; r++) {
        const float *down = change.down + r * inputs, *up = change.up + r * change.outputs;
        Floats sums[GROUP / LANES] = {0};
        for (int i = 0; i < inputs; i += GROUP)
            UNROLLED for (int v = 0; v < GROUP / LANES; v++)
                sums[v] = fused(FLOATS(x + i + v * LANES), FLOATS(down + i + v * LANES), sums[v]);
        UNROLLED for (int v = 1; v < GROUP / LANES; v++) sums[0] += sums[v];
        Floats amount = splat(lane_sum(sums[0]));
        for (int i = 0; i < change.outputs; i += LANES)
            FLOATS(out + i) = fused(amount, FLOATS(up + i), FLOATS(out + i));
    }
}

// `adapters` has each row's changes, or null. The product is of `count` of them, from `first` on.
static void adapt(Member *me, const LowRank *const *adapters, int first, int count, Matrix m,
                  Activations a, float *out) {
    if (adapters) STAGE(me, task, a.rows * count) {
        int row = task % a.rows;
        if (!adapters[row]) continue;
        LowRank change = adapters[row][first + task / a.rows];
        if (!change.rank) continue;
        float x[m.inputs];
        for (int group = 0; group < m.inputs / GROUP; group++)
            for (int i = 0; i < GROUP; i++)
                x[group * GROUP + i] = a.values[group * a.rows + row][i] * a.scales[row];
        add_low_rank(change, x, m.inputs, out + (size_t)row * m.outputs + change.start);
    }
}
