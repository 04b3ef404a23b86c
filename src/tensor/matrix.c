#include "tensor/matrix.h"

#include "base/number.h"

glia_shape_text glia_spell_shape(glia_shape shape) {
    glia_shape_text spelt = {""};
    for (size_t i = 0; i < shape.rank; i++) {
        const size_t used = strlen(spelt.text);
        glia_format(spelt.text + used, sizeof spelt.text - used, "%s%zu", i ? "x" : "",
                    shape.sizes[i]);
    }
    return spelt;
}

void glia_tensor_read(glia_tensor tensor, const float *flat, float *to) {
    for (size_t row = 0; to && row < tensor.rows; row++)
        for (size_t column = 0; column < tensor.columns; column++)
            *to++ = flat[glia_tensor_index(tensor, row, column)];
}

void glia_tensor_write(glia_tensor tensor, float *flat, const float *from) {
    for (size_t row = 0; from && row < tensor.rows; row++)
        for (size_t column = 0; column < tensor.columns; column++)
            flat[glia_tensor_index(tensor, row, column)] = *from++;
}

void glia_tensor_get_column(glia_tensor tensor, const float *flat, size_t column, float *to) {
    for (size_t row = 0; row < tensor.rows; row++)
        to[row] = flat[glia_tensor_index(tensor, row, column)];
}

void glia_tensor_set_column(glia_tensor tensor, float *flat, size_t column, const float *from) {
    for (size_t row = 0; row < tensor.rows; row++)
        flat[glia_tensor_index(tensor, row, column)] = from[row];
}
