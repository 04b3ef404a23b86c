#include "simd/vector.h"

#define SPELL(name) #name
#define NAME_OF(table) SPELL(table)

extern const glia_kernels KERNEL(table);

const glia_kernels KERNEL(table) = {
    .name = NAME_OF(GLIA_TABLE),
    .tile_rows = TILE_ROWS,
    .tile_columns = TILE_COLUMNS,
    .sparse_columns = ROW_COLUMNS,
    /* With AVX2 the two kernels tie at 0.65. A table with a larger tile gains less. */
    .sparse_below = TILE_VECTORS == 2 ? 0.58 : 0.35,
    .multiply = KERNEL(multiply),
    .multiply_sparse = KERNEL(multiply_sparse),
    .multiply_row = KERNEL(multiply_row),
    .multiply_column = KERNEL(multiply_column),
    .combine_rows = KERNEL(combine_rows),
    .multiply_csr = KERNEL(multiply_csr),
    .scatter_csr = KERNEL(scatter_csr),
    .learn_online = KERNEL(learn_online),
    .add_noise = KERNEL(add_noise),
    .step_outer = KERNEL(step_outer),
    .multiply_back = KERNEL(multiply_back),
    .maxout = KERNEL(maxout),
    .maxout_back = KERNEL(maxout_back),
    .count_nonzero = KERNEL(count_nonzero),
    .activate = KERNEL(activate),
    .derive = KERNEL(derive),
    .step = KERNEL(step),
    .dropout = KERNEL(dropout),
    .all_finite = KERNEL(all_finite),
    .softmax = KERNEL(softmax),
    .loss = KERNEL(loss),
    .subtract = KERNEL(subtract),
    .start_notes = KERNEL(start_notes),
    .end_notes = KERNEL(end_notes),
    .sharpen = KERNEL(sharpen),
    .gaussians_back = KERNEL(gaussians_back),
    .mix_columns = KERNEL(mix_columns),
    .neighbourhood = KERNEL(neighbourhood),
    .organise = KERNEL(organise),
    .shape = KERNEL(shape),
    .add_rows = KERNEL(add_rows),
    .smo = KERNEL(smo),
    .descend = KERNEL(descend),
    .pack = KERNEL(pack),
    .dot = KERNEL(dot),
    .add_multiple = KERNEL(add_multiple),
    .add_gram = KERNEL(add_gram),
    .encode = KERNEL(encode),
    .total = KERNEL(total),
};
