// Llama's decoder blocks over a ragged batch. `library.py` mirrors these structures.
//
// A row's arithmetic never depends on the other rows, on the chunking or on the number of threads,
// so neither does one bit of its result.

#include <omp.h>

#include "adapter.h"
#include "attention.h"
#include "product.h"

const int panel = PANEL;

typedef struct {
    const float *attention_norm, *mlp_norm;
    Matrix qkv, out, gate_up, down;
    const float *qkv_bias;  // Or null.
    int uses_rope;
} Layer;

// A few successive tokens of one sequence. `table` is where its blocks start in the step's list.
typedef struct {
    int row, tokens, position, table;
} Span;

typedef struct {
    int heads, kv_heads, head_dim, pool_blocks;
    float epsilon;
    char *keys, *values;  // [layers][pool_blocks][kv_heads] pages
    const Span *spans;
    const int *blocks;
    int span_count;
    float *hidden;           // [rows][hidden]
    const float *cos, *sin;  // [rows][head_dim]
    Activations activations;
    float *projected;  // Room for [rows][the widest product]
    float *attended;   // [rows][heads * head_dim]
    float *scores;     // Room for [threads][a span's queries][score_stride]
    int span_queries, score_stride;
    const LowRank *const *adapters;  // [rows], or null if no row has one.
} Step;

static void normalise(Member *me, const float *hidden, int width, const float *weights,
                      float epsilon, Activations to) {
    STAGE(me, row, to.rows) {
        const float *x = hidden + (size_t)row * width;
        Floats squares = splat(0);
        for (int i = 0; i < width; i += LANES) squares += FLOATS(x + i) * FLOATS(x + i);
        float normed[width], factor = 1 / sqrtf(lane_sum(squares) / width + epsilon);
        for (int i = 0; i < width; i += LANES)
            FLOATS(normed + i) = FLOATS(x + i) * factor * FLOATS(weights + i);
        quantise(to, row, normed, width);
    }
}

static void add_bias(Member *me, const float *bias, float *out, int rows, int width) {
    if (bias) STAGE(me, row, rows)
        for (int i = 0; i < width; i += LANES)
            FLOATS(out + (size_t)row * width + i) += FLOATS(bias + i);
}

// Scales one head by `factor`, and applies RoPE if the layer uses it.
static void rotate(const Step *s, int rope, int row, const float *from, float *to, float factor) {
    if (!rope) {
        for (int i = 0; i < s->head_dim; i += LANES) FLOATS(to + i) = FLOATS(from + i) * factor;
        return;
    }
    const float *cos = s->cos + row * s->head_dim, *sin = s->sin + row * s->head_dim;
    for (int half = s->head_dim / 2, i = 0; i < half; i += LANES) {
        Floats a = FLOATS(from + i) * factor, b = FLOATS(from + half + i) * factor;
        FLOATS(to + i) = a * FLOATS(cos + i) - b * FLOATS(sin + i);
        FLOATS(to + half + i) = b * FLOATS(cos + i) + a * FLOATS(sin + i);
    }
}

static Pages pages_of(const Step *s, int layer, Span span, int head) {
    size_t size = PAGE_BYTES(s->head_dim);
    size_t start = ((size_t)layer * s->pool_blocks * s->kv_heads + head) * size;
    return (Pages){s->keys + start, s->values + start, s->blocks + span.table, s->kv_heads * size,
                   s->head_dim};
}

static void attention(Member *me, const Step *s, int layer, int rope) {
    int dim = s->head_dim, sharing = s->heads / s->kv_heads, tasks = s->span_count * s->kv_heads;
    size_t stride = (s->heads + 2 * s->kv_heads) * dim;
    STAGE(me, task, tasks) {
        Span span = s->spans[task / s->kv_heads];
        int head = task % s->kv_heads;
        for (int t = 0; t < span.tokens; t++) {
            float *key = s->projected + (span.row + t) * stride + (s->heads + head) * dim;
            rotate(s, rope, span.row + t, key, key, 1);
            store(pages_of(s, layer, span, head), span.position + t, key, key + s->kv_heads * dim);
        }
    }
    float *scores = s->scores + (size_t)omp_get_thread_num() * s->span_queries * s->score_stride;
    STAGE(me, task, tasks) {
        Span span = s->spans[task / s->kv_heads];
        int head = task % s->kv_heads;
        float queries[span.tokens][sharing][dim];
        for (int t = 0; t < span.tokens; t++)
            for (int h = 0; h < sharing; h++)
                rotate(s, rope, span.row + t,
                       s->projected + (span.row + t) * stride + (head * sharing + h) * dim,
                       queries[t][h], 1 / sqrtf(dim));
        attend(pages_of(s, layer, span, head), span.position, span.tokens, sharing, queries[0][0],
               (Rows){scores, s->score_stride});
        for (int t = 0; t < span.tokens; t++)
            memcpy(s->attended + ((size_t)(span.row + t) * s->heads + head * sharing) * dim,
                   queries[t], sizeof queries[t]);
    }
}

// SiLU of the first `width` numbers, times the next `width`.
static void gate(float *x, int width) {
    for (int i = 0; i < width; i += LANES) {
        Floats g = FLOATS(x + i), e = exponential(choose(g > 0, -g, g));
        FLOATS(x + i) = g * choose(g > 0, splat(1), e) / (1 + e) * FLOATS(x + width + i);
    }
}

static void keep(Member *me, const Step *s, float *to, int width) {
    if (to) STAGE(me, only, 1) memcpy(to, s->hidden, sizeof(float) * s->activations.rows * width);
}

static void block(Member *me, const Step *s, const Layer *layer, int index, float *const *kept) {
    Activations a = s->activations;
    int width = layer->qkv.inputs, attended = layer->out.inputs, inner = layer->down.inputs;
    int q = index * PROJECTIONS, o = q + 3, gate_up = q + 4, down = q + 6;
    normalise(me, s->hidden, width, layer->attention_norm, s->epsilon, a);
    multiply(me, layer->qkv, a, s->projected, 0);
    adapt(me, s->adapters, q, 3, layer->qkv, a, s->projected);
    add_bias(me, layer->qkv_bias, s->projected, a.rows, layer->qkv.outputs);
    attention(me, s, index, layer->uses_rope);
    STAGE(me, row, a.rows) quantise(a, row, s->attended + (size_t)row * attended, attended);
    multiply(me, layer->out, a, s->hidden, 1);
    adapt(me, s->adapters, o, 1, layer->out, a, s->hidden);
    keep(me, s, kept[0], width);

    normalise(me, s->hidden, width, layer->mlp_norm, s->epsilon, a);
    multiply(me, layer->gate_up, a, s->projected, 0);
    adapt(me, s->adapters, gate_up, 2, layer->gate_up, a, s->projected);
    STAGE(me, row, a.rows) {
        float *both = s->projected + (size_t)row * 2 * inner;
        gate(both, inner);
        quantise(a, row, both, inner);
    }
    multiply(me, layer->down, a, s->hidden, 1);
    adapt(me, s->adapters, down, 1, layer->down, a, s->hidden);
    keep(me, s, kept[1], width);
}

// Runs the layers from `start` up to `stop`. `kept` has two places for each layer. Where they are
// set, the stream is copied there after its attention, and after its MLP.
void run_layers(const Step *s, const Layer *layers, int start, int stop, float *const *kept,
                int threads) {
    Team team = {0};
#pragma omp parallel num_threads(threads)
    {
        Member me = join(&team, threads);
        for (int index = start; index < stop; index++)
            block(&me, s, layers + index, index, kept + 2 * index);
    }
}

// The final norm and the output layer.
void run_head(const float *hidden, const float *norm, float epsilon, Matrix head, Activations a,
              float *logits, int threads) {
    Team team = {0};
#pragma omp parallel num_threads(threads)
    {
        Member me = join(&team, threads);
        normalise(&me, hidden, head.inputs, norm, epsilon, a);
        multiply(&me, head, a, logits, 0);
    }
}

// One product alone, for a model whose other parts run in torch. It adds to `out`.
void run_product(const float *x, Matrix m, Activations a, float *out, int threads) {
    Team team = {0};
#pragma omp parallel num_threads(threads)
    {
        Member me = join(&team, threads);
        STAGE(&me, row, a.rows) quantise(a, row, x + (size_t)row * m.inputs, m.inputs);
        multiply(&me, m, a, out, 1);
    }
}
