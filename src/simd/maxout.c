/* Maxout (Goodfellow et al., 2013). Pieces start at any column, so the compiler vectorises these
 * loops, tails and all. */
#include "simd/vector.h"

void KERNEL(maxout)(glia_matrix sums, glia_matrix out) {
    for (size_t row = 0; row < out.rows; row++) {
        const float *restrict sum = sums.data + row * sums.stride;
        float *restrict best = out.data + row * out.stride;
        memcpy(best, sum, out.columns * sizeof *best);
        for (size_t piece = out.columns; piece < sums.columns; piece += out.columns)
            for (size_t j = 0; j < out.columns; j++)
                best[j] = sum[piece + j] > best[j] ? sum[piece + j] : best[j];
    }
}

INLINE void claim_deltas(float *restrict piece, const float *restrict best,
                         float *restrict unclaimed, size_t count) {
    for (size_t j = 0; j < count; j++) {
        const float claimed = unclaimed[j] * (float)(piece[j] == best[j]);
        unclaimed[j] -= claimed;
        piece[j] = claimed;
    }
}

void KERNEL(maxout_back)(glia_matrix sums, glia_matrix out, glia_matrix deltas) {
    for (size_t row = 0; row < out.rows; row++)
        for (size_t piece = 0; piece < sums.columns; piece += out.columns)
            claim_deltas(sums.data + row * sums.stride + piece, out.data + row * out.stride,
                         deltas.data + row * deltas.stride, out.columns);
}
