/* Kernels that treat each number alone. */
#include "simd/tile.h"

#include "base/random.h"

/* Goes down one panel after another. Across them, the processor's prefetcher would run on into
 * the next panel, and take it from the thread that is writing it. */
static void finish_step(const glia_product *product, size_t corner, const vec *sums, size_t rows,
                        size_t vectors) {
    enum { PER_PANEL = GLIA_PANEL / LANES };
    const vec_rule rule = vec_rule_of(product->step);
    const glia_panels c = product->c;
    for (size_t first = 0; first < vectors; first += PER_PANEL, corner += c.panel_stride)
        for (size_t row = 0; row < rows; row++)
            for (size_t i = 0; i < PER_PANEL && first + i < vectors; i++)
                vec_step(&rule, c.data, corner + row * GLIA_PANEL + i * LANES,
                         sums[row * vectors + first + i]);
}

INLINE void finish_with(const glia_product *product, glia_finish finish, glia_pointwise function,
                        size_t corner, const vec *sums, size_t rows, size_t vectors) {
    const glia_panels c = product->c;
    const float *outputs = product->outputs;
    for (size_t row = 0; row < rows; row++) {
        for (size_t vector = 0; vector < vectors; vector++, sums++) {
            const size_t at = corner + row * c.row_stride + vector_offset(vector, c.panel_stride);
            vec_store(c.data + at, finish == GLIA_FINISH_DERIVE
                                       ? vec_derive(function, vec_load(outputs + at), *sums)
                                       : vec_activate(function, *sums));
        }
    }
}

/* Each function gets a loop of its own, which keeps its constants in registers. */
void KERNEL(finish)(const glia_product *product, size_t corner, const vec *sums, size_t rows,
                    size_t vectors) {
    if (product->finish == GLIA_FINISH_STEP) {
        finish_step(product, corner, sums, rows, vectors);
        return;
    }

    const unsigned chosen = product->finish == GLIA_FINISH_STORE ? GLIA_ACTIVATION_IDENTITY
                                                                 : product->function.activation;
    GLIA_UNROLL
    for (unsigned activation = GLIA_ACTIVATION_IDENTITY; activation < GLIA_ACTIVATION_MAXOUT;
         activation++) {
        const glia_pointwise function = {(glia_activation)activation, product->function.slope};
        if (activation == chosen && product->finish == GLIA_FINISH_DERIVE)
            finish_with(product, GLIA_FINISH_DERIVE, function, corner, sums, rows, vectors);
        else if (activation == chosen)
            finish_with(product, GLIA_FINISH_ACTIVATE, function, corner, sums, rows, vectors);
    }
}

void KERNEL(activate)(glia_pointwise function, glia_matrix values) {
    for (size_t row = 0; row < values.rows; row++) {
        float *x = values.data + row * values.stride;
        for (size_t j = 0; j < values.columns; j += LANES)
            vec_store(x + j, vec_activate(function, vec_load(x + j)));
    }
}

void KERNEL(derive)(glia_pointwise function, glia_matrix outputs, glia_matrix deltas) {
    for (size_t row = 0; row < deltas.rows; row++) {
        const float *output = outputs.data + row * outputs.stride;
        float *delta = deltas.data + row * deltas.stride;
        for (size_t j = 0; j < deltas.columns; j += LANES)
            vec_store(delta + j, vec_derive(function, vec_load(output + j), vec_load(delta + j)));
    }
}

void KERNEL(step)(const glia_step *step, float *weights, const float *gradient, size_t count) {
    const vec_rule rule = vec_rule_of(step);
    for (size_t at = 0; at < count; at += LANES)
        vec_step(&rule, weights, at, vec_load(gradient + at));
}

/* MurmurHash3's finaliser, which makes random bits out of a counter. */
INLINE uvec scramble(uvec bits) {
    bits = (bits ^ (bits >> 16)) * 0x85ebca6bU;
    bits = (bits ^ (bits >> 13)) * 0xc2b2ae35U;
    return bits ^ (bits >> 16);
}

INLINE vec drop(vec x, uvec bits, float rate) {
    return vec_keep((ivec)(bits >> 8) >= (int32_t)(rate * 0x1p24F), x * (1 / (1 - rate)));
}

/* The sum of four random bytes has the mean 510 and the deviation 147.8. */
INLINE vec jitter(vec x, uvec bits, float deviation) {
    const uvec sum = (bits & 255) + (bits >> 8 & 255) + (bits >> 16 & 255) + (bits >> 24);
    return x + __builtin_convertvector((ivec)sum - 510, vec) * (deviation / 147.8F);
}

INLINE void disturb(bool drops, glia_matrix in, glia_matrix out, float amount, uint64_t key) {
    glia_random random = {key};
    for (size_t row = 0; row < in.rows; row++) {
        uvec counter = (uvec)vec_lane_numbers() + (uint32_t)glia_random_next(&random);
        for (size_t j = 0; j < in.columns; j += LANES, counter += LANES) {
            const vec x = vec_load(in.data + row * in.stride + j);
            const uvec bits = scramble(counter);
            vec_store(out.data + row * out.stride + j,
                      drops ? drop(x, bits, amount) : jitter(x, bits, amount));
        }
    }
}

void KERNEL(dropout)(glia_matrix in, glia_matrix out, float rate, uint64_t key) {
    disturb(true, in, out, rate, key);
}

void KERNEL(add_noise)(glia_matrix in, glia_matrix out, float deviation, uint64_t key) {
    disturb(false, in, out, deviation, key);
}

bool KERNEL(all_finite)(const float *values, size_t count) {
    ivec finite = ~(ivec){0};
    for (size_t at = 0; at < count; at += LANES)
        finite &= vec_abs(vec_load(values + at)) < INFINITY;
    return vec_nonzero_bits(vec_keep(~finite, vec_splat(1))) == 0;
}
