// Matrix products of 16-bit activations and 8-bit weights. `packing.py` lays the weights out.

#pragma once
#include <string.h>

#include "team.h"

#define GROUP 32           // Inputs that share a scale.
#define PANEL (2 * LANES)  // Outputs that are computed together.
#define CACHE_LINE 64

typedef int8_t Weights[GROUP / 2][PANEL][2];  // [pair of inputs][output][input]

typedef struct {
    Half scales[PANEL];
    Weights weights;
} Group;

typedef struct {
    const Group *groups;  // [outputs / PANEL][inputs / GROUP]
    int inputs, outputs;
} Matrix;

typedef struct {
    int16_t (*values)[GROUP];  // [inputs / GROUP][rows]
    float *scales;             // [rows]
    int rows;
} Activations;

// The largest magnitude. As integers, they keep their order and NaN is the largest of all.
INLINE float largest(const float *x, int width) {
    int32_t most = 0;
    for (int i = 0; i < width; i++) {
        int32_t bits;
        memcpy(&bits, x + i, sizeof bits);
        most = (bits &= INT32_MAX) > most ? bits : most;
    }
    float peak;
    memcpy(&peak, &most, sizeof peak);
    return peak;
}

INLINE void quantise(Activations a, int row, const float *x, int width) {
    float peak = largest(x, width);
    a.scales[row] = peak / INT16_MAX;
    float factor = peak > 1e-30f ? INT16_MAX / peak : 0;
    for (int i = 0; i < width; i += LANES)
        *(Shorts *)&a.values[i / GROUP * a.rows + row][i % GROUP] =
            __builtin_convertvector(rounded(FLOATS(x + i) * factor), Shorts);
}

INLINE void dot_group(const int rows, const Weights weights, int16_t (*x)[GROUP], Sums sums[][2]) {
    UNROLLED for (int pair = 0; pair < GROUP / 2; pair++) {
        Pairs left = pairs_from_bytes(weights[pair][0]);
        Pairs right = pairs_from_bytes(weights[pair][LANES]);
        UNROLLED for (int r = 0; r < rows; r++) {
            int32_t both;
            memcpy(&both, &x[r][2 * pair], sizeof both);
            sums[r][0] = dot_pairs(sums[r][0], left, splat_pair(both));
            sums[r][1] = dot_pairs(sums[r][1], right, splat_pair(both));
        }
    }
}

// One panel times `rows` rows. With each group it asks memory for `lines` more lines of `ahead`.
INLINE void multiply_tile(const int rows, const Group *panel, int groups, int16_t (*x)[GROUP],
                          int x_stride, Floats totals[][2], const char *ahead, int lines) {
    UNROLLED for (int r = 0; r < rows; r++) totals[r][0] = totals[r][1] = splat(0);
    for (const Group *group = panel; group < panel + groups; group++, x += x_stride) {
        for (int n = 0; n < lines; n++, ahead += CACHE_LINE) __builtin_prefetch(ahead, 0, 2);
        Sums sums[TILE_ROWS][2] = {0};
        dot_group(rows, group->weights, x, sums);
        UNROLLED for (int v = 0; v < 2; v++) {
            Floats scales = from_halves(group->scales + v * LANES);
            UNROLLED for (int r = 0; r < rows; r++)
                totals[r][v] = fused(floated(summed(sums[r][v])), scales, totals[r][v]);
        }
    }
}

// The tiles share the fetching of the `next` panel, if any, so that memory and arithmetic overlap.
static void multiply_panel(Matrix m, int index, Activations a, float *out, int add,
                           const Group *next) {
    int groups = m.inputs / GROUP, tiles = (a.rows + TILE_ROWS - 1) / TILE_ROWS;
    int unfetched = next ? (sizeof(Group) + CACHE_LINE - 1) / CACHE_LINE : 0;
    const Group *panel = m.groups + (size_t)index * groups;
    const char *ahead = (const char *)next;
    for (int row = 0; tiles; tiles--) {
        int rows = (a.rows - row) / tiles, lines = (unfetched + tiles - 1) / tiles;
        Floats totals[TILE_ROWS][2];
        UNROLLED for (int n = 1; n <= TILE_ROWS; n++)
            if (n == rows) multiply_tile(n, panel, groups, a.values + row, a.rows, totals, ahead, lines);
        for (int r = 0; r < rows; r++, row++)
            for (int v = 0; v < 2; v++) {
                float *to = out + (size_t)row * m.outputs + index * PANEL + v * LANES;
                FLOATS(to) = fused(totals[r][v], splat(a.scales[row]), add ? FLOATS(to) : splat(0));
            }
        ahead += groups * lines * CACHE_LINE;
        unfetched -= lines;
    }
}

// Writes [rows][outputs] to `out`, or adds to it.
static void multiply(Member *me, Matrix m, Activations a, float *out, int add) {
    // Each task starts with nothing fetched. With many rows, even shares matter more than that.
    int panels = m.outputs / PANEL, tasks = MIN(panels, me->size * (1 + a.rows / TILE_ROWS));
    STAGE(me, task, tasks) {
        int stop = (task + 1) * panels / tasks;
        for (int index = task * panels / tasks; index < stop; index++) {
            const Group *next = m.groups + (size_t)(index + 1) * (m.inputs / GROUP);
            multiply_panel(m, index, a, out, add, index + 1 < stop ? next : NULL);
        }
    }
}
