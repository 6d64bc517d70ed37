// Runs a prompt and two more tokens through a small random model, and writes out their logits.
// It needs no Python, so it can run under an emulator.
#include <stdio.h>
#include <stdlib.h>

#include "llama.c"

enum { WIDTH = 128, HEADS = 4, KV_HEADS = 2, DIM = 64, INNER = 160, WORDS = 96, ROWS = 40 };

static float noise(void) {
    static uint32_t state;
    return (int32_t)(state = state * 1664525 + 1013904223) / 0x1p31f;
}

static float *around(float centre, float spread, int count) {
    float *x = malloc(count * sizeof *x);
    for (int i = 0; i < count; i++) x[i] = centre + spread * noise();
    return x;
}

static Matrix matrix(int inputs, int outputs) {
    Group *groups = malloc(outputs / PANEL * (inputs / GROUP) * sizeof *groups);
    for (int o = 0; o < outputs; o++)
        for (int i = 0; i < inputs; i++) {
            Group *group = groups + o / PANEL * (inputs / GROUP) + i / GROUP;
            group->scales[o % PANEL] = to_half(0.0015f + 0.0005f * noise());
            group->weights[i % GROUP / 2][o % PANEL][i % 2] = 127 * noise();
        }
    return (Matrix){groups, inputs, outputs};
}

int main(void) {
    Layer layers[2];
    for (int n = 0; n < 2; n++) {
        layers[n].attention_norm = layers[n].mlp_norm = around(1, 0.3f, WIDTH);
        layers[n].qkv = matrix(WIDTH, (HEADS + 2 * KV_HEADS) * DIM);
        layers[n].out = matrix(HEADS * DIM, WIDTH);
        layers[n].gate_up = matrix(WIDTH, 2 * INNER);
        layers[n].down = matrix(INNER, WIDTH);
        layers[n].qkv_bias = around(0, 0.2f, layers[n].qkv.outputs);
        layers[n].uses_rope = !n;
    }
    Matrix head = matrix(WIDTH, WORDS);
    const float *factors = around(0, 0.1f, 2 * WIDTH);
    LowRank changes[2 * PROJECTIONS] = {[4] = {factors, factors, 2, 32, 64}};
    const LowRank *adapters[ROWS] = {changes, [7] = changes};
    static char keys[2 * 2 * KV_HEADS * PAGE_BYTES(DIM)], values[sizeof keys];
    static float projected[ROWS * 512], attended[ROWS * HEADS * DIM], scores[2 * 16 * 80];
    static float scales[ROWS], logits[ROWS * WORDS], *kept[4];
    static int16_t levels[ROWS * 512 / GROUP][GROUP];
    Span spans[ROWS];
    int blocks[] = {1, 0};
    for (int position = 0, rows = ROWS; position < ROWS + 2; position += rows, rows = 1) {
        Step step = {HEADS, KV_HEADS, DIM, 2, 1e-5f, keys, values, spans, blocks,
                     .activations = {levels, scales, rows}, projected, attended, scores, 16, 80,
                     adapters};
        for (int row = 0; row < rows; row += 8)
            spans[step.span_count++] = (Span){row, MIN(8, rows - row), position + row, 0};
        step.hidden = around(0, 1, rows * WIDTH);
        step.cos = around(0, 1, rows * DIM);
        step.sin = around(0, 1, rows * DIM);
        run_layers(&step, layers, 0, 2, kept, 2);
        run_head(step.hidden, layers[0].mlp_norm, 1e-5f, head, step.activations, logits, 2);
        fwrite(logits, sizeof(float), rows * WORDS, stdout);
    }
}
