/* Turning a row of the network's outputs back into the user's units and classes. */
#ifndef GLIA_DATA_DECODE_H
#define GLIA_DATA_DECODE_H

#include "data/binding.h"

/* Column `j` of a numeric field. */
static inline double glia_decode_number(const glia_side *targets, const glia_field *field,
                                        const float *outputs, size_t j) {
    return glia_decoded(targets, field->first_column + j,
                        (double)outputs[field->first_feature + j]);
}

/* The index of a target's class. A tie goes to the earlier one. */
size_t glia_decode_class(const glia_side *targets, const glia_field *field, const float *outputs);

/* Whether the network's outputs are already the decoded row. */
static inline bool glia_decodes_unchanged(const glia_schema *schema) {
    return schema->output == GLIA_ACTIVATION_SOFTMAX && schema->task == GLIA_TASK_CLASSIFICATION;
}

/* Writes glia_schema_outputs numbers: the targets, or a score for each class. */
void glia_decode_row(const glia_schema *schema, const float *outputs, float *decoded);

/* How far the outputs are from a row's own encoding, as glia_predictions describes it. `floats` is
 * as in glia_rows. */
double glia_reconstruction_error(const glia_binding *inputs, const float *floats, size_t row,
                                 const float *outputs);

#endif
