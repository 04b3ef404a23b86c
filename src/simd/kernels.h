/* The table of vector kernels. Their sources are compiled once for each instruction set;
 * docs/architecture.md explains the design. */
#ifndef GLIA_SIMD_KERNELS_H
#define GLIA_SIMD_KERNELS_H

#include "simd/jobs.h"

typedef struct glia_kernels {
    const char *name;
    size_t lanes, tile_rows, tile_columns, sparse_columns;
    double sparse_below; /* The share of non-zeros in a below which skipping the zeros pays. */

    /* One block of a product. */
    glia_block_kernel *multiply;
    /* The same sums, skipping the zeros of a. That must be a glia_matrix or the transpose of one,
     * and the block's first row a multiple of GLIA_PANEL. */
    glia_block_kernel *multiply_sparse;
    /* The same sums where a has one row. Whatever b's padding holds counts as zero. */
    glia_block_kernel *combine_rows;
    /* For a batch of one padded row: the step of a product of depth 1, and the product with a
     * transposed tensor, which rounds differently. */
    glia_block_kernel *step_outer;
    glia_block_kernel *multiply_back;
    /* out = g(in weights + bias) for one row and contiguous panels. It rounds differently. */
    void (*multiply_row)(const glia_matrix *in, float *weights, const float *bias,
                         glia_pointwise function, const glia_matrix *out);
    /* The same for any rows and one unit, whose weights lie in a padded row. */
    void (*multiply_column)(const glia_matrix *in, float *weights, const float *bias,
                            glia_pointwise function, const glia_matrix *out);
    /* out = in weights + bias, and weights += in' out. */
    void (*multiply_csr)(const glia_csr_product *product, const glia_block *block);
    void (*scatter_csr)(const glia_csr_product *product, const glia_block *block);
    /* Returns the sum of the losses, and stops before a step if that is not finite. */
    double (*learn_online)(const glia_online_job *job);
    size_t (*count_nonzero)(const float *padded_row, size_t count);

    void (*activate)(glia_pointwise function, glia_matrix values);
    /* deltas *= g', found from g's outputs. */
    void (*derive)(glia_pointwise function, glia_matrix outputs, glia_matrix deltas);
    /* Stores the derivatives too, if `slopes` has data. */
    void (*trace)(glia_curve curve, glia_matrix in, glia_matrix out, glia_matrix slopes);
    /* out = the inputs, clipped smoothly, and then a ramp for each column of the settings. */
    void (*ramps)(glia_matrix in, glia_panels settings, glia_matrix out);
    /* Gives one padded row the mean 0 and the variance 1, and returns what it was scaled by. */
    float (*standardise)(const float *in, float *out, size_t count, float epsilon);
    /* out = the largest of each unit's pieces, which lie out.columns apart in `sums`. */
    void (*maxout)(glia_matrix sums, glia_matrix out);
    /* Overwrites the sums with their deltas: a unit's goes to the first piece that won. */
    void (*maxout_back)(glia_matrix sums, glia_matrix out, glia_matrix deltas);
    /* `count` is a multiple of GLIA_PANEL. */
    void (*step)(const glia_step *step, float *weights, const float *gradient, size_t count);
    /* Zeroes each number with probability `rate` and scales the rest. One key gives one mask. */
    void (*dropout)(glia_matrix in, glia_matrix out, float rate, uint64_t key);
    /* Adds bell-shaped noise, a sum of four uniform numbers, with this deviation. */
    void (*add_noise)(glia_matrix in, glia_matrix out, float deviation, uint64_t key);
    /* Whether all of `count` numbers, a multiple of GLIA_PANEL, are finite. */
    bool (*all_finite)(const float *values, size_t count);

    void (*softmax)(const glia_matrix *values);
    /* Returns the sum of the rows' weighted losses. */
    double (*loss)(const glia_loss_job *job);

    /* The sums are -|a - column of b|^2 / 2, with any finish. */
    void (*subtract)(const glia_product *product, const glia_block *block);
    /* Before and after a product that finishes with distances. */
    void (*start_notes)(const glia_matrix *in, const glia_matrix *notes, bool squares, bool seeks);
    void (*end_notes)(const glia_matrix *notes, bool both);
    /* 1 / (2 sigma^2) from ln sigma, of which there is one for all if the stride is 0. */
    void (*sharpen)(const float *log_widths, size_t stride, float *sharpness, size_t count);
    /* Turns the deltas into q = delta out / sigma^2. Notes the sum of each row's, takes each unit's
     * from `unit_sums`, and adds the slope by ln sigma to `width_slopes`. */
    void (*gaussians_back)(glia_matrix out, glia_matrix deltas, const float *sharpness,
                           glia_matrix notes, float *unit_sums, float *width_slopes);
    /* to = to keep + from factors, for tensors and a number for each column. Either pair may be
     * NULL. */
    void (*mix_columns)(float *to, const float *keep, const float *from, const float *factors,
                        size_t rows, size_t columns);
    /* How strongly each unit is drawn when `winner` wins. */
    void (*neighbourhood)(const glia_lattice *lattice, size_t winner, float radius, float *out);
    /* Returns the weighted sum of the squared distances to the winners, over 2. */
    double (*organise)(const glia_organising *job);

    void (*convolve)(const glia_convolution *job);
    /* These add to the image and to the turned gradient. With `skips`, zero deltas cost little. */
    void (*convolve_back)(const glia_convolution *job, bool skips);
    void (*convolve_gradient)(const glia_convolution *job, bool skips);
    void (*pool)(const glia_pooling *job);
    void (*unpool)(const glia_pooling *job); /* Adds to the deltas below. */
    /* Adds up the deltas, or without them the values, and their products with the values. */
    void (*sum_channels)(const glia_channels *job, float *sums, float *products);
    /* out = the values, any deltas, and 1, each times its factor. */
    void (*mix_channels)(const glia_channels *job, const glia_mixture *factors, float *out);

    /* Turns products, or for a Gaussian squared distances, into the function's values. */
    void (*shape)(glia_kernel_function function, glia_matrix values);
    /* sums += each row times its factor, in order, between two multiples of GLIA_PANEL. */
    void (*add_rows)(double *sums, const float *const *rows, const double *factors, size_t count,
                     size_t first, size_t end);
    /* Steps on pairs until no gap is above the tolerance, and returns how many it took. */
    size_t (*smo)(const glia_working_set *set);
    void (*descend)(glia_descent *job);
    /* Copies some columns of b, the right way round and in whole vectors, to the rows of `out`.
     * There must be as many of those as the depth rounded up to 4. */
    void (*pack)(const glia_product *product, size_t column, size_t columns, glia_panels out);

    double (*dot)(const double *a, const double *b, size_t count);
    void (*add_multiple)(double *to, double factor, const double *from, size_t count);
    void (*add_gram)(const glia_gram_block *block);

    /* Fills out's rows from `rows` of the cells, or from their first rows if that is NULL. Writes
     * cells.columns numbers to each, and needs no padding. */
    void (*encode)(const glia_cells *cells, const uint32_t *rows, const glia_scaling *scaling,
                   const glia_matrix *out);
    /* Adds `count` rows, chosen in the same way. */
    void (*total)(const glia_cells *cells, const uint32_t *rows, size_t count,
                  const glia_totals *totals);
} glia_kernels;

/* The tables that this build has and this processor can run, best first. NULL past the last. */
const glia_kernels *glia_kernels_at(size_t index);

/* The best table, or the one that GLIA_SIMD names. */
const glia_kernels *glia_kernels_choose(glia_error *error);

#endif
