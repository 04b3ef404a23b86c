/* Double-precision kernels for the solvers. */
#include "simd/tile.h"

enum { HALF = LANES / 2, GRAM_VECTORS = LANES == 16 ? 3 : TILE_VECTORS };

INLINE dvec dvec_load(const double *from) {
    return *(const loose_dvec *)from;
}

double KERNEL(dot)(const double *a, const double *b, size_t count) {
    enum { SUMS = 4, STRIDE = SUMS * HALF };
    dvec sums[SUMS] = {{0}};
    size_t k = 0;
    for (; k + STRIDE <= count; k += STRIDE)
        FOR_EACH_SUM (i, 1, SUMS)
            sums[i] = dvec_fma(dvec_load(a + k + i * HALF), dvec_load(b + k + i * HALF), sums[i]);
    const dvec lanes = (sums[0] + sums[1]) + (sums[2] + sums[3]);
    double sum = 0;
    for (size_t lane = 0; lane < HALF; lane++)
        sum += lanes[lane];
    for (; k < count; k++)
        sum += a[k] * b[k];
    return sum;
}

void KERNEL(add_multiple)(double *restrict to, double factor, const double *restrict from,
                          size_t count) {
    for (size_t k = 0; k < count; k++)
        to[k] += factor * from[k];
}

INLINE void add_gram_tile(const glia_gram_block *block, size_t row, size_t column) {
    const double *a = block->left + row;
    const double *b = block->right + column;
    dvec sums[TILE_ROWS * GRAM_VECTORS] = {{0}};
    for (size_t k = block->depth; k > 0; k--, a += GLIA_GRAM_PANEL, b += GLIA_GRAM_PANEL)
        FOR_EACH_SUM (i, TILE_ROWS, GRAM_VECTORS)
            sums[i] = dvec_fma(a[i / GRAM_VECTORS] - (dvec){0},
                               dvec_load(b + i % GRAM_VECTORS * HALF), sums[i]);
    FOR_EACH_SUM (i, TILE_ROWS, GRAM_VECTORS) {
        double *to = block->sums + (row + i / GRAM_VECTORS) * block->stride + column +
                     i % GRAM_VECTORS * HALF;
        *(loose_dvec *)to = dvec_load(to) + block->sign * sums[i];
    }
}

void KERNEL(add_gram)(const glia_gram_block *block) {
    enum { WIDTH = GRAM_VECTORS * HALF };
    const bool on_diagonal = block->left == block->right;
    for (size_t column = 0; column < block->columns; column += WIDTH)
        for (size_t row = 0;
             row < (on_diagonal ? glia_min(column + WIDTH, block->columns) : GLIA_GRAM_PANEL);
             row += TILE_ROWS)
            add_gram_tile(block, row, column);
}
