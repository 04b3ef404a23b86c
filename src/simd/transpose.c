/* Turning a strip of weights round for the product that carries deltas back. */
#include "simd/tile.h"

/* Four rows of four. Shuffles of this width are single instructions everywhere. */
INLINE void transpose_quads(const quad in[4], float *out, size_t out_stride) {
    const quad low01 = QUAD_SHUFFLE(in[0], in[1], 0, 4, 1, 5);
    const quad high01 = QUAD_SHUFFLE(in[0], in[1], 2, 6, 3, 7);
    const quad low23 = QUAD_SHUFFLE(in[2], in[3], 0, 4, 1, 5);
    const quad high23 = QUAD_SHUFFLE(in[2], in[3], 2, 6, 3, 7);
    quad_store(out, QUAD_SHUFFLE(low01, low23, 0, 1, 4, 5));
    quad_store(out + out_stride, QUAD_SHUFFLE(low01, low23, 2, 3, 6, 7));
    quad_store(out + 2 * out_stride, QUAD_SHUFFLE(high01, high23, 0, 1, 4, 5));
    quad_store(out + 3 * out_stride, QUAD_SHUFFLE(high01, high23, 2, 3, 6, 7));
}

/* Turns `present` rows of `in`, and zeros for the rest of four, into four columns of a panel. */
INLINE void transpose_rows(glia_panels in, size_t present, size_t depth, float *out) {
    for (size_t k = 0; k < depth; k += 4) {
        quad rows[4];
        GLIA_UNROLL
        for (size_t i = 0; i < 4; i++)
            rows[i] = i < present ? quad_load(in.data + glia_panels_offset(&in, i, k)) : (quad){0};
        transpose_quads(rows, out + k * GLIA_PANEL, GLIA_PANEL);
    }
}

glia_panels KERNEL(strip)(const glia_product *product, size_t column, size_t columns,
                          float *packed) {
    glia_panels b = product->b;
    if (!product->b_transposed) {
        b.data += glia_panels_offset(&b, 0, column);
        return b;
    }
    const glia_panels out = {packed, GLIA_PANEL, glia_round_up(product->depth, 4) * GLIA_PANEL};
    for (size_t j = 0; j < glia_round_up(columns, LANES); j += 4) {
        float *to = packed + glia_panels_offset(&out, 0, j);
        b.data = product->b.data + glia_panels_offset(&b, column + glia_min(j, columns), 0);
        if (j + 4 <= columns)
            transpose_rows(b, 4, product->depth, to);
        else
            transpose_rows(b, columns - glia_min(j, columns), product->depth, to);
    }
    return out;
}
