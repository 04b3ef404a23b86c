/* The vector type of the table being compiled, and the few operations that GCC's and Clang's
 * vector extensions lack. This is the only file that knows an instruction set.
 *
 * The build defines GLIA_TABLE, the table's name, and GLIA_LANES. The lanes choose the shape of
 * the tile, and the compiler's flags choose the instructions, so any shape can be tested on any
 * processor. Fused multiply-adds are spelt out and contraction is off: the same formula then
 * gives the same bits wherever it is inlined. */
#ifndef GLIA_SIMD_VECTOR_H
#define GLIA_SIMD_VECTOR_H

#include "simd/kernels.h"

#include <string.h>

#define GLIA_PASTE(table, name) glia_##table##_##name
#define GLIA_NAME_IN(table, name) GLIA_PASTE(table, name)
#define KERNEL(name) GLIA_NAME_IN(GLIA_TABLE, name)

#define INLINE static inline __attribute__((always_inline))

/* Accumulators stay in registers only where their loops are unrolled in full. */
#ifdef GLIA_ROLLED
#define GLIA_UNROLL
#elif defined(__clang__)
#define GLIA_UNROLL _Pragma("clang loop unroll(full)")
#else
#define GLIA_UNROLL _Pragma("GCC unroll 24")
#endif

#if GLIA_LANES == 16 && defined(__AVX512F__)
#include <immintrin.h>
#define X86(name) _mm512_##name##_ps
#define X86_DOUBLE(name) _mm512_##name##_pd
#define X86_MASKS
#elif GLIA_LANES == 8 && defined(__AVX2__)
#include <immintrin.h>
#define X86(name) _mm256_##name##_ps
#define X86_DOUBLE(name) _mm256_##name##_pd
#elif GLIA_LANES == 4 && defined(__SSE2__)
#include <immintrin.h>
#define X86(name) _mm_##name##_ps
#define X86_DOUBLE(name) _mm_##name##_pd
#elif GLIA_LANES == 4 && defined(__aarch64__) && !defined(GLIA_PORTABLE)
#include <arm_neon.h>
#define NEON
#endif

/* A tile takes about three quarters of the registers: 24 of 32, or 12 of 16. Without FMA a
 * product needs a register too. */
enum {
    LANES = GLIA_LANES,
#if GLIA_LANES == 16 || defined(NEON)
    TILE_ROWS = 6,
    TILE_VECTORS = 4,
#else
    TILE_ROWS = GLIA_LANES == 8 ? 6 : 4,
    TILE_VECTORS = 2,
#endif
    TILE_COLUMNS = TILE_VECTORS * LANES,
    ROW_VECTORS = 8, /* The width of a tile that is one row high. */
    ROW_COLUMNS = ROW_VECTORS * LANES
};

typedef float vec __attribute__((vector_size(LANES * 4)));
typedef int32_t ivec __attribute__((vector_size(LANES * 4))); /* Comparisons give 0 or -1. */
typedef uint32_t uvec __attribute__((vector_size(LANES * 4)));
typedef double dvec __attribute__((vector_size(LANES * 4)));
typedef float quad __attribute__((vector_size(16)));

#ifdef __clang__
#define QUAD_SHUFFLE(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
typedef int32_t iquad __attribute__((vector_size(16)));
#define QUAD_SHUFFLE(a, b, ...) __builtin_shuffle(a, b, (iquad){__VA_ARGS__})
#endif

/* Unlike memcpy's, stores through these types are known to leave pointers and sizes alone. */
typedef float loose_vec __attribute__((vector_size(LANES * 4), aligned(4)));
typedef double loose_dvec __attribute__((vector_size(LANES * 4), aligned(8)));
typedef float loose_quad __attribute__((vector_size(16), aligned(4)));

INLINE vec vec_load(const float *from) {
    return *(const loose_vec *)from;
}

INLINE void vec_store(float *to, vec value) {
    *(loose_vec *)to = value;
}

/* Half a vector's floats. GCC would convert them in two halves again. */
INLINE dvec dvec_widen(const float *from) {
#if defined(X86_MASKS)
    return _mm512_cvtps_pd(_mm256_loadu_ps(from));
#elif defined(X86) && GLIA_LANES == 8
    return _mm256_cvtps_pd(_mm_loadu_ps(from));
#else
    typedef float half __attribute__((vector_size(LANES * 2), aligned(4)));
    return __builtin_convertvector(*(const half *)from, dvec);
#endif
}

INLINE quad quad_load(const float *from) {
    return *(const loose_quad *)from;
}

INLINE void quad_store(float *to, quad value) {
    *(loose_quad *)to = value;
}

INLINE vec vec_splat(float value) {
    return value - (vec){0};
}

INLINE ivec vec_lane_numbers(void) {
    static const int32_t numbers[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    ivec lanes;
    memcpy(&lanes, numbers, sizeof lanes);
    return lanes;
}

/* The lanes that lie inside a row of `columns`, for the vector that starts at `column`. */
INLINE ivec vec_inside(size_t column, size_t columns) {
    return vec_lane_numbers() < (int32_t)columns - (int32_t)column;
}

INLINE vec vec_keep(ivec mask, vec value) {
    return (vec)(mask & (ivec)value);
}

INLINE vec vec_select(ivec mask, vec yes, vec no) {
    return (vec)((mask & (ivec)yes) | (~mask & (ivec)no));
}

INLINE vec vec_abs(vec x) {
    return (vec)((ivec)x & INT32_MAX);
}

/* a b + c */
INLINE vec vec_fma(vec a, vec b, vec c) {
#if defined(X86_MASKS) || (defined(X86) && defined(__FMA__))
    return X86(fmadd)(a, b, c);
#elif defined(NEON)
    return vfmaq_f32(c, a, b);
#else
    return a * b + c;
#endif
}

INLINE dvec dvec_fma(dvec a, dvec b, dvec c) {
#if defined(X86_MASKS) || (defined(X86) && defined(__FMA__))
    return X86_DOUBLE(fmadd)(a, b, c);
#elif defined(NEON)
    return vfmaq_f64(c, a, b);
#else
    return a * b + c;
#endif
}

/* These two return a NaN in `x`, so that a blown-up run cannot hide behind a ReLU. */
INLINE vec vec_at_least(vec low, vec x) {
#if defined(X86)
    return X86(max)(low, x);
#elif defined(NEON)
    return vmaxq_f32(low, x);
#else
    return vec_select(low > x, low, x);
#endif
}

INLINE vec vec_at_most(vec high, vec x) {
#if defined(X86)
    return X86(min)(high, x);
#elif defined(NEON)
    return vminq_f32(high, x);
#else
    return vec_select(high < x, high, x);
#endif
}

INLINE vec vec_sqrt(vec x) {
#if defined(X86)
    return X86(sqrt)(x);
#elif defined(NEON)
    return vsqrtq_f32(x);
#else
    for (int lane = 0; lane < LANES; lane++)
        x[lane] = sqrtf(x[lane]);
    return x;
#endif
}

/* Bit i says whether lane i is not zero. */
INLINE uint32_t vec_nonzero_bits(vec x) {
#if defined(X86_MASKS)
    return _mm512_cmp_ps_mask(x, (vec){0}, _CMP_NEQ_UQ);
#elif defined(X86)
    return (uint32_t)X86(movemask)((vec)(x != 0));
#elif defined(NEON)
    return vaddvq_u32((uint32x4_t)(x != 0) & (uint32x4_t){1, 2, 4, 8});
#else
    uint32_t bits = 0;
    for (int lane = 0; lane < LANES; lane++)
        bits |= (uint32_t)(x[lane] != 0) << lane;
    return bits;
#endif
}

/* Lane i of the result is lane i ^ distance of x. */
INLINE vec vec_exchange(vec x, int distance) {
#ifdef __clang__
    vec exchanged;
    GLIA_UNROLL
    for (int lane = 0; lane < LANES; lane++)
        exchanged[lane] = x[lane ^ distance];
    return exchanged;
#else
    return __builtin_shuffle(x, vec_lane_numbers() ^ distance);
#endif
}

/* The sum of the first `count` lanes, in the first lane. The others must be zero. */
INLINE vec vec_sum_first(vec x, size_t count) {
    GLIA_UNROLL
    for (int level = 0; level < __builtin_ctz(LANES); level++)
        if (count > 1U << level)
            x += vec_exchange(x, 1 << level);
    return x;
}

/* These two leave their result in every lane. */
INLINE vec vec_sum(vec x) {
    return vec_sum_first(x, LANES);
}

INLINE vec vec_largest(vec x) {
    GLIA_UNROLL
    for (int level = 0; level < __builtin_ctz(LANES); level++)
        x = vec_at_least(vec_exchange(x, 1 << level), x);
    return x;
}

/* The least of `places` among the lanes that hold the largest value. */
INLINE vec vec_leader(vec values, vec places) {
    return -vec_largest(vec_select(values == vec_largest(values), -places, vec_splat(-0x1p24F)));
}

/* The kernels of this table; kernels.h describes each. */
void KERNEL(multiply)(const glia_product *product, const glia_block *block);
void KERNEL(multiply_sparse)(const glia_product *product, const glia_block *block);
void KERNEL(multiply_row)(const glia_matrix *in, float *weights, const float *bias,
                          glia_pointwise function, const glia_matrix *out);
void KERNEL(multiply_column)(const glia_matrix *in, float *weights, const float *bias,
                             glia_pointwise function, const glia_matrix *out);
void KERNEL(combine_rows)(const glia_product *product, const glia_block *block);
void KERNEL(multiply_csr)(const glia_csr_product *product, const glia_block *block);
void KERNEL(scatter_csr)(const glia_csr_product *product, const glia_block *block);
double KERNEL(learn_online)(const glia_online_job *job);
void KERNEL(add_noise)(glia_matrix in, glia_matrix out, float deviation, uint64_t key);
void KERNEL(step_outer)(const glia_product *product, const glia_block *block);
void KERNEL(multiply_back)(const glia_product *product, const glia_block *block);
void KERNEL(maxout)(glia_matrix sums, glia_matrix out);
void KERNEL(maxout_back)(glia_matrix sums, glia_matrix out, glia_matrix deltas);
size_t KERNEL(count_nonzero)(const float *row, size_t count);
void KERNEL(activate)(glia_pointwise function, glia_matrix values);
void KERNEL(derive)(glia_pointwise function, glia_matrix outputs, glia_matrix deltas);
void KERNEL(step)(const glia_step *step, float *weights, const float *gradient, size_t count);
void KERNEL(dropout)(glia_matrix in, glia_matrix out, float rate, uint64_t key);
bool KERNEL(all_finite)(const float *values, size_t count);
void KERNEL(softmax)(const glia_matrix *values);
double KERNEL(loss)(const glia_loss_job *job);
void KERNEL(subtract)(const glia_product *product, const glia_block *block);
void KERNEL(start_notes)(const glia_matrix *in, const glia_matrix *notes, bool squares, bool seeks);
void KERNEL(end_notes)(const glia_matrix *notes, bool both);
void KERNEL(trace)(glia_curve curve, glia_matrix in, glia_matrix out, glia_matrix slopes);
void KERNEL(ramps)(glia_matrix in, glia_panels settings, glia_matrix out);
float KERNEL(standardise)(const float *in, float *out, size_t count, float epsilon);
void KERNEL(sharpen)(const float *log_widths, size_t stride, float *sharpness, size_t count);
void KERNEL(gaussians_back)(glia_matrix out, glia_matrix deltas, const float *sharpness,
                            glia_matrix notes, float *unit_sums, float *width_slopes);
void KERNEL(mix_columns)(float *to, const float *keep, const float *from, const float *factors,
                         size_t rows, size_t columns);
void KERNEL(neighbourhood)(const glia_lattice *shared, size_t winner, float radius, float *out);
double KERNEL(organise)(const glia_organising *job);
void KERNEL(convolve)(const glia_convolution *shared);
void KERNEL(convolve_back)(const glia_convolution *job, bool skips);
void KERNEL(convolve_gradient)(const glia_convolution *job, bool skips);
void KERNEL(pool)(const glia_pooling *shared);
void KERNEL(unpool)(const glia_pooling *shared);
void KERNEL(sum_channels)(const glia_channels *job, float *sums, float *products);
void KERNEL(mix_channels)(const glia_channels *shared, const glia_mixture *factors, float *out);
void KERNEL(shape)(glia_kernel_function function, glia_matrix values);
void KERNEL(add_rows)(double *sums, const float *const *rows, const double *factors, size_t count,
                      size_t first, size_t end);
size_t KERNEL(smo)(const glia_working_set *shared);
void KERNEL(descend)(glia_descent *shared);
void KERNEL(pack)(const glia_product *product, size_t column, size_t columns, glia_panels out);
double KERNEL(dot)(const double *a, const double *b, size_t count);
void KERNEL(add_multiple)(double *to, double factor, const double *from, size_t count);
void KERNEL(add_gram)(const glia_gram_block *block);
void KERNEL(encode)(const glia_cells *cells, const uint32_t *rows, const glia_scaling *scaling,
                    const glia_matrix *out);
void KERNEL(total)(const glia_cells *cells, const uint32_t *rows, size_t count,
                   const glia_totals *totals);

#endif
