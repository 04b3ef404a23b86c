#include "simd/vector.h"

#define SPELL(name) #name
#define NAME_OF(table) SPELL(table)

extern const glia_kernels KERNEL(table);

const glia_kernels KERNEL(table) = {
    .name = NAME_OF(GLIA_TABLE),
    .tile_rows = TILE_ROWS,
    .tile_columns = TILE_COLUMNS,
    .multiply = KERNEL(multiply),
    .multiply_rows = KERNEL(multiply_rows),
    .activate = KERNEL(activate),
    .derive = KERNEL(derive),
    .step = KERNEL(step),
    .dropout = KERNEL(dropout),
    .all_finite = KERNEL(all_finite),
    .softmax = KERNEL(softmax),
    .loss = KERNEL(loss),
    .encode = KERNEL(encode),
};
