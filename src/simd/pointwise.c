/* Kernels that treat each number alone. */
#include "simd/tile.h"

#include "base/random.h"

void KERNEL(finish)(const glia_product *product, size_t corner, const vec *sums, size_t rows,
                    size_t vectors) {
    const glia_panels c = product->c;
    const glia_finish finish = product->finish;
    const glia_pointwise function = product->function;
    const vec_rule rule = vec_rule_of(&product->step);
    for (size_t vector = 0; vector < vectors; vector++) {
        size_t at = corner + vector_offset(vector, c.panel_stride);
        for (size_t row = 0; row < rows; row++, at += c.row_stride) {
            const vec sum = sums[row * vectors + vector];
            if (finish == GLIA_FINISH_STEP)
                vec_step(&rule, c.data, at, sum);
            else if (finish == GLIA_FINISH_DERIVE)
                vec_store(c.data + at, vec_derive(function, vec_load(product->outputs + at), sum));
            else
                vec_store(c.data + at, vec_activate(function, sum));
        }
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

void KERNEL(dropout)(glia_matrix in, glia_matrix out, float rate, uint64_t key) {
    const int32_t threshold = (int32_t)(rate * 0x1p24F);
    const float scale = 1 / (1 - rate);
    glia_random random = {key};
    for (size_t row = 0; row < in.rows; row++) {
        uvec counter = (uvec)vec_lane_numbers() + (uint32_t)glia_random_next(&random);
        for (size_t j = 0; j < in.columns; j += LANES, counter += LANES) {
            const ivec kept = (ivec)(scramble(counter) >> 8) >= threshold;
            vec_store(out.data + row * out.stride + j,
                      vec_keep(kept, vec_load(in.data + row * in.stride + j) * scale));
        }
    }
}

bool KERNEL(all_finite)(const float *values, size_t count) {
    ivec finite = ~(ivec){0};
    for (size_t at = 0; at < count; at += LANES)
        finite &= vec_abs(vec_load(values + at)) < INFINITY;
    return vec_nonzero_bits(vec_keep(~finite, vec_splat(1))) == 0;
}
