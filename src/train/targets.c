#include "train/targets.h"

#include "base/error.h"

bool glia_check_target(const glia_side *targets, glia_loss loss, size_t row, size_t column,
                       double cell, glia_error *error) {
    const double rounding = 1e-6;
    const size_t classes = targets->categories ? targets->fields[column].categories.count : 0;
    const double encoded = glia_encoded_target(targets, column, cell);
    const char *demand = NULL;
    if (!isfinite(cell))
        demand = "a finite number";
    else if (classes && (cell < 0 || cell >= (double)classes || cell != floor(cell)))
        demand = "the index of one of the model's classes";
    else if (!classes && (loss == GLIA_LOSS_BINARY || loss == GLIA_LOSS_CATEGORICAL) &&
             (encoded < -rounding || encoded > 1 + rounding))
        demand = "within the output layer's range, 0 to 1, for a cross-entropy; see --loss";
    return !demand || GLIA_FAIL(error, GLIA_ERROR_DATA, "row %zu, target %zu: %g is not %s",
                                row + 1, column + 1, cell, demand);
}
