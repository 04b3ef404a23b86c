/* The functions that make a layer of their own, each with its derivative. Unlike an activation's,
 * that derivative cannot be told from the output alone. */
#include "simd/functions.h"

typedef struct point {
    vec value, slope;
} point;

/* The normal distribution's tail is that of Abramowitz and Stegun, 7.1.26, within 1e-7. */
INLINE point gelu(vec x) {
    static const float terms[] = {1.061405429F, -1.453152027F, 1.421413741F, -0.284496736F,
                                  0.254829592F};
    const vec t = 1 / vec_fma(vec_abs(x), vec_splat(0.3275911F * 0.70710678F), vec_splat(1));
    const vec bell = vec_exp_negative(-0.5F * x * x);
    vec tail = vec_splat(0);
    GLIA_UNROLL
    for (size_t i = 0; i < sizeof terms / sizeof *terms; i++)
        tail = (tail + terms[i]) * t;
    tail *= 0.5F * bell;
    const vec below = vec_select(x < 0, tail, 1 - tail);
    return (point){x * below, vec_fma(x * 0.39894228F, bell, below)};
}

/* x sigmoid(u), given u and its derivative. */
INLINE point gated(vec x, vec u, vec rise) {
    const vec gate = vec_sigmoid(u);
    return (point){x * gate, vec_fma(gate * (1 - gate) * x, rise, gate)};
}

/* FANN's tanh: three lines on each side, and then a jump to 1. */
INLINE point stepwise(vec x) {
    static const float knots[][2] = {GLIA_STEPWISE_KNOTS};
    const vec size = vec_abs(x);
    point at = {vec_splat(1), vec_splat(0)};
    GLIA_UNROLL
    for (size_t i = sizeof knots / sizeof *knots - 1; i > 0; i--) {
        const float slope = (knots[i][1] - knots[i - 1][1]) / (knots[i][0] - knots[i - 1][0]);
        const ivec inside = size < knots[i][0];
        at.value = vec_select(inside, (size - knots[i - 1][0]) * slope + knots[i - 1][1], at.value);
        at.slope = vec_select(inside, vec_splat(slope), at.slope);
    }
    at.value = vec_select(x < 0, -at.value, at.value);
    return at;
}

INLINE point wave(vec x, bool is_sine) {
    point at = {x, x};
    for (int lane = 0; lane < LANES; lane++) {
        at.value[lane] = is_sine ? sinf(x[lane]) : cosf(x[lane]);
        at.slope[lane] = is_sine ? cosf(x[lane]) : -sinf(x[lane]);
    }
    return at;
}

INLINE point activated(glia_activation activation, float slope, vec x) {
    const glia_pointwise function = {activation, slope};
    const vec value = vec_activate(function, x);
    return (point){value, vec_derive(function, value, vec_splat(1))};
}

INLINE point trace(glia_curve curve, vec x) {
    const vec one = vec_splat(1);
    vec part;
    switch (curve.kind) {
    case GLIA_CURVE_GELU:
        return gelu(x);
    case GLIA_CURVE_GELU_TANH:
        part = vec_at_most(vec_splat(1e4F), x * x) * (1.5957691F * 0.044715F);
        return gated(x, x * (1.5957691F + part), 1.5957691F + 3 * part);
    case GLIA_CURVE_SILU:
        return gated(x, x, one);
    case GLIA_CURVE_ELU:
        part = curve.a * vec_exp_negative(vec_at_most(vec_splat(0), x));
        return (point){vec_select(x > 0, x, part - curve.a), vec_select(x > 0, one, part)};
    case GLIA_CURVE_SOFTPLUS:
        part = vec_exp_negative(-vec_abs(x));
        return (point){vec_at_least(vec_splat(0), x) + vec_log1p_unit(part),
                       vec_sigmoid_from(x, part)};
    case GLIA_CURVE_SOFTSIGN:
        part = 1 / (1 + vec_abs(x));
        return (point){x * part, part * part};
    case GLIA_CURVE_GAUSSIAN:
        part = vec_exp_negative(-x * x);
        return (point){part, -2 * part * x};
    case GLIA_CURVE_SIN:
    case GLIA_CURVE_COS:
        return wave(x, curve.kind == GLIA_CURVE_SIN);
    case GLIA_CURVE_STEPWISE:
        return stepwise(x);
    case GLIA_CURVE_CLIP:
        part = vec_at_least(vec_splat(curve.a), vec_at_most(vec_splat(curve.b), x));
        return (point){part, vec_keep(part == x, one)};
    case GLIA_CURVE_SIGMOID:
        return activated(GLIA_ACTIVATION_SIGMOID, 0, x);
    case GLIA_CURVE_TANH:
        return activated(GLIA_ACTIVATION_TANH, 0, x);
    case GLIA_CURVE_RELU:
        return activated(GLIA_ACTIVATION_RELU, 0, x);
    default:
        return activated(GLIA_ACTIVATION_LEAKY_RELU, curve.a, x);
    }
}

void KERNEL(trace)(glia_curve curve, glia_matrix in, glia_matrix out, glia_matrix slopes) {
    for (size_t row = 0; row < in.rows; row++) {
        for (size_t j = 0; j < in.columns; j += LANES) {
            const point at = trace(curve, vec_load(in.data + row * in.stride + j));
            vec_store(out.data + row * out.stride + j, at.value);
            if (slopes.data)
                vec_store(slopes.data + row * slopes.stride + j, at.slope);
        }
    }
}

float KERNEL(standardise)(const float *in, float *out, size_t count, float epsilon) {
    vec sum = vec_splat(0);
    vec squares = vec_splat(0);
    for (size_t j = 0; j < count; j += LANES)
        sum += vec_keep(vec_inside(j, count), vec_load(in + j));
    const vec mean = vec_sum(sum) / (float)count;
    for (size_t j = 0; j < count; j += LANES) {
        const vec offset = vec_keep(vec_inside(j, count), vec_load(in + j) - mean);
        vec_store(out + j, offset);
        squares = vec_fma(offset, offset, squares);
    }
    const vec inverse = 1 / vec_sqrt(vec_sum(squares) / (float)count + epsilon);
    for (size_t j = 0; j < count; j += LANES)
        vec_store(out + j, vec_load(out + j) * inverse);
    return inverse[0];
}
