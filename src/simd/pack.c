/* Copying a strip of b to where a tile reads it fastest. The product that carries deltas back
 * needs its weights turned round on the way. */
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

/* Turns `present` rows of `in`, and zeros for the rest of four, into four columns. */
INLINE void transpose_rows(glia_panels in, size_t present, size_t depth, float *out,
                           size_t out_stride) {
    for (size_t k = 0; k < depth; k += 4) {
        const float *from = in.data + glia_panels_offset(&in, 0, k);
        quad rows[4];
        GLIA_UNROLL
        for (size_t i = 0; i < 4; i++)
            rows[i] = i < present ? quad_load(from + i * in.row_stride) : (quad){0};
        transpose_quads(rows, out + k * out_stride, out_stride);
    }
}

static void transpose(const glia_product *product, size_t column, size_t columns, glia_panels out) {
    glia_panels b = product->b;
    for (size_t j = 0; j < glia_round_up(columns, LANES); j += 4) {
        float *to = out.data + glia_panels_offset(&out, 0, j);
        b.data = product->b.data + glia_panels_offset(&b, column + glia_min(j, columns), 0);
        if (j + 4 <= columns)
            transpose_rows(b, 4, product->depth, to, out.row_stride);
        else
            transpose_rows(b, columns - glia_min(j, columns), product->depth, to, out.row_stride);
    }
}

static void copy(const glia_product *product, size_t column, size_t columns, glia_panels out) {
    const glia_panels b = product->b;
    for (size_t j = 0; j < columns; j += 2 * (size_t)LANES) {
        const float *from = b.data + glia_panels_offset(&b, 0, column + j);
        const size_t next = vector_offset(1, b.panel_stride);
        const bool has_next = j + LANES < columns;
        float *to = out.data + j;
        for (size_t k = product->depth; k > 0; k--, from += b.row_stride, to += out.row_stride) {
            vec_store(to, vec_load(from));
            if (has_next)
                vec_store(to + LANES, vec_load(from + next));
        }
    }
}

void KERNEL(pack)(const glia_product *product, size_t column, size_t columns, glia_panels out) {
    (product->b_transposed ? transpose : copy)(product, column, columns, out);
}
