#include "train/targets.h"

#include "base/error.h"
#include "data/binding.h"

bool glia_check_target(const glia_schema *schema, const glia_options *options, size_t row,
                       size_t column, double cell, glia_error *error) {
    const glia_side *targets = &schema->targets;
    const glia_loss loss = options->loss;
    const double rounding = 1e-6;
    const size_t classes =
        targets->categories ? glia_side_field(targets, column)->categories.count : 0;
    const double encoded = glia_encoded(targets, column, cell);
    const char *demand = NULL;
    const bool is_outside = !classes && (encoded < -rounding || encoded > 1 + rounding);
    if (schema->mirrors && (isnan(cell) || (classes && cell == GLIA_UNKNOWN_CATEGORY)))
        return true;
    if (!isfinite(cell))
        demand = "a finite number";
    else if (classes && (cell < 0 || cell >= (double)classes || cell != floor(cell)))
        demand = "the index of one of the model's classes";
    else if (is_outside && (loss == GLIA_LOSS_BINARY || loss == GLIA_LOSS_CATEGORICAL))
        demand = "within the output layer's range, 0 to 1, for a cross-entropy; see --loss";
    else if (is_outside && options->textbook == GLIA_YES &&
             schema->output == GLIA_ACTIVATION_SIGMOID)
        demand = "within the range of a sigmoid, 0 to 1; use --output identity";
    return !demand || GLIA_FAIL(error, GLIA_ERROR_DATA, "row %zu, target %zu: %g is not %s",
                                row + 1, column + 1, cell, demand);
}
