/* Functions of a vector: the exponential and its relatives, the activations with their
 * derivatives, and the optimiser's step. The errors stated here are what the tests hold them to. */
#ifndef GLIA_SIMD_FUNCTIONS_H
#define GLIA_SIMD_FUNCTIONS_H

#include "simd/vector.h"

/* e^x = power (1 + excess), where power = 2^n and n is the whole number nearest x / ln 2. */
typedef struct exp_parts {
    vec power, excess;
} exp_parts;

/* For x from -88, where the power becomes zero, to 88. */
INLINE exp_parts vec_exp_parts(vec x) {
    /* Adding 1.5 * 2^23 rounds to a whole number, and leaves it in the low bits. */
    const vec rounder = vec_splat(0x1.8p23F);
    const vec shifted = vec_fma(x, vec_splat(1.44269504F), rounder);
    const vec n = shifted - rounder;
    /* ln 2 in two parts, the first short enough that its product with n is exact. */
    const vec r = vec_fma(n, vec_splat(-1.42860682e-6F), vec_fma(n, vec_splat(-0x1.62e4p-1F), x));
    /* Taylor's series to r^7 is within 6e-9 for |r| <= ln 2 / 2. Pairing its terms shortens the
     * chain of dependent operations. */
    const vec square = r * r;
    vec tail = vec_fma(r, vec_splat(1.F / 5040), vec_splat(1.F / 720));
    tail = vec_fma(tail, square, vec_fma(r, vec_splat(1.F / 120), vec_splat(1.F / 24)));
    tail = vec_fma(tail, square, vec_fma(r, vec_splat(1.F / 6), vec_splat(0.5F)));
    return (exp_parts){(vec)(((uvec)shifted + 127) << 23), vec_fma(tail, square, r)};
}

/* e^x for x <= 0, within a relative 2e-7 down to -87 and zero below -88. */
INLINE vec vec_exp_negative(vec x) {
    const exp_parts parts = vec_exp_parts(vec_at_least(vec_splat(-88), x));
    return vec_fma(parts.power, parts.excess, parts.power);
}

/* The sigmoid of x, given decay = e^-|x|. */
INLINE vec vec_sigmoid_from(vec x, vec decay) {
    return vec_select(x < 0, decay, vec_splat(1)) / (1 + decay);
}

/* Within a relative 3e-7 from -87 up. */
INLINE vec vec_sigmoid(vec x) {
    return vec_sigmoid_from(x, vec_exp_negative(-vec_abs(x)));
}

/* Within a relative 3e-7, near zero too: it is found from e^2|x| - 1 without cancelling. */
INLINE vec vec_tanh(vec x) {
    const exp_parts parts = vec_exp_parts(2 * vec_at_most(vec_splat(10), vec_abs(x)));
    const vec grown = vec_fma(parts.power, parts.excess, parts.power - 1);
    return (vec)((ivec)(grown / (grown + 2)) | ((ivec)x & INT32_MIN));
}

/* ln(1 + x) for x from 0 to 1, as the series of 2 atanh(x / (2 + x)). */
INLINE vec vec_log1p_unit(vec x) {
    const vec s = x / (2 + x);
    vec series = vec_splat(2.F / 13);
    GLIA_UNROLL
    for (int power = 11; power > 0; power -= 2)
        series = vec_fma(series, s * s, vec_splat(2.F / (float)power));
    return series * s;
}

INLINE vec vec_activate(glia_pointwise function, vec x) {
    switch (function.activation) {
    case GLIA_ACTIVATION_SIGMOID:
        return vec_sigmoid(x);
    case GLIA_ACTIVATION_TANH:
        return vec_tanh(x);
    case GLIA_ACTIVATION_RELU:
        return vec_at_least(vec_splat(0), x);
    case GLIA_ACTIVATION_LEAKY_RELU:
        return vec_select(x > 0, x, x * function.slope);
    case GLIA_ACTIVATION_BIPOLAR_STEP:
        return vec_select(x > function.slope, vec_splat(1), vec_splat(-1));
    case GLIA_ACTIVATION_BINARY_STEP:
        return vec_keep(x > function.slope, vec_splat(1));
    default:
        return x;
    }
}

/* delta g'(x), given output = g(x). Letting a step pass its error back unchanged turns descent on
 * the squared error into Rosenblatt's rule. */
INLINE vec vec_derive(glia_pointwise function, vec output, vec delta) {
    switch (function.activation) {
    case GLIA_ACTIVATION_SIGMOID:
        return delta * (output * (1 - output));
    case GLIA_ACTIVATION_TANH:
        return delta * ((1 - output) * (1 + output));
    case GLIA_ACTIVATION_RELU:
        return vec_keep(output > 0, delta);
    case GLIA_ACTIVATION_LEAKY_RELU:
        return vec_select(output > 0, delta, delta * function.slope);
    default:
        return delta;
    }
}

/* A glia_step with its numbers spread over the lanes, made once outside a loop. */
typedef struct vec_rule {
    glia_rule rule;
    float *first, *second;
    vec descent, l2, keep, beta1, rest1, beta2, rest2, epsilon;
} vec_rule;

INLINE vec_rule vec_rule_of(const glia_step *step) {
    return (vec_rule){step->rule,
                      step->first,
                      step->second,
                      vec_splat(-step->rate),
                      vec_splat(step->l2),
                      vec_splat(step->keep),
                      vec_splat(step->beta1),
                      vec_splat(1 - step->beta1),
                      vec_splat(step->beta2),
                      vec_splat(1 - step->beta2),
                      vec_splat(step->epsilon)};
}

/* iRPROP- (Igel and Huesken, 2000), with the usual constants. Returns what to add to the weight. */
INLINE vec vec_rprop_move(const vec_rule *rule, size_t at, vec gradient) {
    const vec last = vec_load(rule->first + at);
    const ivec both = (gradient != 0) & (last != 0);
    const ivec turned = both & (((ivec)gradient ^ (ivec)last) < 0);
    vec length = vec_load(rule->second + at);
    length = vec_select((length == 0) & (gradient != 0), -rule->descent, length);
    length = vec_select(turned, vec_at_least(vec_splat(1e-6F), length * 0.5F),
                        vec_select(both, vec_at_most(vec_splat(50), length * 1.2F), length));
    gradient = vec_keep(~turned, gradient);
    vec_store(rule->first + at, gradient);
    vec_store(rule->second + at, length);
    return vec_keep(gradient < 0, length) - vec_keep(gradient > 0, length);
}

/* Updates the mean square, and returns what the step is divided by. */
INLINE vec vec_root_mean_square(const vec_rule *rule, size_t at, vec gradient) {
    const vec square =
        vec_fma(rule->beta2, vec_load(rule->second + at), rule->rest2 * gradient * gradient);
    vec_store(rule->second + at, square);
    return vec_sqrt(square) + rule->epsilon;
}

INLINE void vec_step(const vec_rule *rule, float *weights, size_t at, vec gradient) {
    vec weight = vec_load(weights + at);
    vec move = vec_fma(rule->l2, weight, gradient);
    if (rule->rule == GLIA_RULE_ADAM) {
        const vec mean = vec_fma(rule->beta1, vec_load(rule->first + at), rule->rest1 * move);
        vec_store(rule->first + at, mean);
        move = mean / vec_root_mean_square(rule, at, move);
        weight *= rule->keep;
    } else if (rule->rule == GLIA_RULE_RPROP) {
        vec_store(weights + at, weight + vec_rprop_move(rule, at, move));
        return;
    } else if (rule->rule == GLIA_RULE_RMSPROP) {
        move /= vec_root_mean_square(rule, at, move);
    } else if (rule->rule != GLIA_RULE_PLAIN) {
        const vec mean = vec_fma(rule->beta1, vec_load(rule->first + at), move);
        vec_store(rule->first + at, mean);
        move = rule->rule == GLIA_RULE_NESTEROV ? vec_fma(rule->beta1, mean, move) : mean;
    }
    vec_store(weights + at, vec_fma(rule->descent, move, weight));
}

#endif
