#include "data/decode.h"

#include "data/sparse.h"

#include <string.h>

/* A unit's output on a scale from 0, for off, to 1. */
static float level(const glia_side *targets, float output) {
    return targets->off == 0 ? output : (output + 1) / 2;
}

size_t glia_decode_class(const glia_side *targets, const glia_field *field, const float *outputs) {
    const float *units = outputs + field->first_feature;
    if (targets->threshold > 0)
        return level(targets, units[field->features - 1]) >
               (float)targets->threshold *
                   (field->features == 1 ? 1 : level(targets, units[0]) + level(targets, units[1]));
    if (field->features < field->categories.count)
        return level(targets, units[0]) > 0.5F;
    size_t best = 0;
    float highest = units[0];
    for (size_t k = 1; k < field->features; k++) {
        const bool leads = units[k] > highest + targets->tie;
        best = leads ? k : best;
        highest = leads ? units[k] : highest;
    }
    return best;
}

/* Units that each judge one class against the rest need not add up to one by themselves. */
static void normalise(float *scores, size_t count) {
    float sum = 0;
    for (size_t k = 0; k < count; k++)
        sum += scores[k];
    for (size_t k = 0; k < count; k++)
        scores[k] = sum == 0 ? 1 / (float)count : scores[k] / sum;
}

static void decode_scores(const glia_schema *schema, const glia_field *field, const float *units,
                          float *scores) {
    if (field->features == 1) {
        scores[1] = level(&schema->targets, units[0]);
        scores[0] = 1 - scores[1];
        return;
    }
    for (size_t k = 0; k < field->features; k++)
        scores[k] = level(&schema->targets, units[k]);
    if (glia_schema_has_probabilities(schema))
        normalise(scores, field->features);
}

void glia_decode_row(const glia_schema *schema, const float *outputs, float *decoded) {
    const glia_side *targets = &schema->targets;
    if (schema->task != GLIA_TASK_CLASSIFICATION) {
        for (const glia_field *field = targets->fields;
             field < targets->fields + targets->field_count; field++)
            for (size_t j = 0; j < field->columns; j++)
                *decoded++ = field->categories.count
                                 ? (float)glia_decode_class(targets, field, outputs)
                                 : (float)glia_decode_number(targets, field, outputs, j);
    } else if (glia_decodes_unchanged(schema)) {
        memcpy(decoded, outputs, targets->features * sizeof *decoded);
    } else {
        for (size_t i = 0; i < targets->field_count; i++) {
            const glia_field *field = &targets->fields[i];
            decode_scores(schema, field, outputs + field->first_feature, decoded);
            decoded += field->categories.count;
        }
    }
}

static double category_error(const glia_field *field, double cell, const float *units) {
    double sum = cell == GLIA_UNKNOWN_CATEGORY; /* Its own feature, which no unit can give back. */
    for (size_t k = 0; k < field->features; k++) {
        const double miss = (double)units[k] - (cell == (double)k);
        sum += miss * miss;
    }
    return sum;
}

static double sparse_error(const glia_binding *inputs, size_t row, const float *outputs) {
    glia_entries entries = glia_entries_of(inputs, row);
    double sum = 0;
    size_t present = 0;
    for (size_t j = 0; j < inputs->side->columns; j++) {
        const bool is_stored =
            entries.first < entries.end && glia_entry_column(inputs, entries.first) == j;
        const double cell = is_stored ? glia_entry_cell(inputs, entries.first++) : 0;
        const double miss = (double)outputs[j] - glia_encoded(inputs->side, j, cell);
        sum += isnan(cell) ? 0 : miss * miss;
        present += isnan(cell) ? 0 : 1;
    }
    return present ? sum / (double)present : (double)NAN;
}

double glia_reconstruction_error(const glia_binding *inputs, const float *floats, size_t row,
                                 const float *outputs) {
    if (inputs->sparse)
        return sparse_error(inputs, row, outputs);
    double sum = 0;
    size_t present = 0;
    for (const glia_run *run = inputs->runs; run < inputs->runs + inputs->run_count; run++) {
        glia_cells cells = run->cells;
        const float *units = outputs + run->first_feature;
        cells.first = floats ? floats + run->first_column : cells.first;
        for (size_t j = 0; j < cells.columns; j++) {
            const double cell = glia_cell(&cells, row, j);
            const double miss =
                (double)units[j] - glia_encoded(inputs->side, run->first_column + j, cell);
            if (isnan(cell))
                continue;
            sum += run->categorical ? category_error(run->categorical, cell, units) : miss * miss;
            present++;
        }
    }
    return present ? sum / (double)present : (double)NAN;
}
