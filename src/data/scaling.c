/* Fitting the centre, scale and stand-in value of each numeric column. */
#include "data/infer.h"

/* Sums are taken from one of the column's own values, so that 1e9 +- 1 does not cancel. */
typedef struct moments {
    double origin, count, sum, squares, minimum, maximum;
} moments;

typedef struct summary {
    double mean, deviation, minimum, maximum;
} summary;

static void add_value(moments *into, double value) {
    if (isnan(value))
        return;
    if (into->count == 0)
        into->origin = into->minimum = into->maximum = value;
    const double offset = value - into->origin;
    into->count++;
    into->sum += offset;
    into->squares += offset * offset;
    into->minimum = value < into->minimum ? value : into->minimum;
    into->maximum = value > into->maximum ? value : into->maximum;
}

static summary summarise(moments of) {
    if (of.minimum == of.maximum)
        return (summary){of.minimum, 0, of.minimum, of.maximum};
    const double shift = of.sum / of.count;
    const double deviation = sqrt(of.squares / of.count - shift * shift);
    /* Squares overflow or vanish at the ends of a double's range, where the range still serves. */
    if (deviation > 0 && isfinite(deviation))
        return (summary){of.origin + shift, deviation, of.minimum, of.maximum};
    return (summary){of.minimum / 2 + of.maximum / 2, of.maximum / 2 - of.minimum / 2, of.minimum,
                     of.maximum};
}

/* One for each column, or with `pooled` one for all of them. */
static moments *measure(glia_arena *scratch, const glia_binding *binding, glia_row_list training,
                        bool pooled, glia_error *error) {
    const size_t columns = binding->side->columns;
    moments *all = glia_allocate(scratch, pooled ? 1 : columns, sizeof *all, error);
    double *cells = glia_allocate(scratch, columns, sizeof *cells, error);
    if (!all || !cells)
        return NULL;
    for (size_t i = 0; i < training.count; i++) {
        glia_binding_read(binding, training.rows[i], cells);
        for (size_t j = 0; j < columns; j++)
            add_value(&all[pooled ? 0 : j], cells[j]);
    }
    return all;
}

typedef enum mapping { UNCHANGED, STANDARD, ZERO_TO_ONE, MINUS_ONE_TO_ONE } mapping;

/* A constant column gets the scale 0, and so encodes as zeros whatever it holds later. */
static void set_mapping(glia_scaling scaling, size_t column, summary of, mapping kind) {
    const double half_range = of.maximum / 2 - of.minimum / 2;
    scaling.fill[column] = of.mean;
    if (kind == UNCHANGED)
        return;
    const double scale = kind == STANDARD      ? 1 / of.deviation
                         : kind == ZERO_TO_ONE ? 0.5 / half_range
                                               : 1 / half_range;
    scaling.scale[column] = isfinite(scale) ? scale : 0;
    scaling.centre[column] =
        kind == STANDARD ? of.mean : of.minimum + (kind == ZERO_TO_ONE ? 0 : half_range);
}

static bool fit_side(glia_arena *scratch, const glia_binding *binding, glia_row_list training,
                     mapping kind, bool pooled, glia_error *error) {
    const moments *all = measure(scratch, binding, training, pooled, error);
    for (size_t i = 0; all && i < binding->run_count; i++) {
        const glia_run *run = &binding->runs[i];
        const size_t end = run->first_column + run->cells.columns;
        for (size_t j = run->first_column; !run->categorical && j < end; j++)
            set_mapping(binding->side->scaling, j, summarise(all[pooled ? 0 : j]), kind);
    }
    return all != NULL;
}

static mapping mapping_of(glia_scale scale) {
    return scale == GLIA_SCALE_NONE     ? UNCHANGED
           : scale == GLIA_SCALE_MINMAX ? ZERO_TO_ONE
                                        : STANDARD;
}

bool glia_fit_input_scaling(const glia_inference *job, const glia_binding *inputs,
                            glia_row_list training, glia_scale scale, glia_error *error) {
    const bool images = scale == GLIA_SCALE_AUTO && job->schema->shape.rank > 0;
    if (!images || inputs->runs[0].cells.type != GLIA_UINT8)
        return fit_side(job->scratch, inputs, training, mapping_of(scale), images, error);
    for (size_t j = 0; j < inputs->side->columns; j++)
        inputs->side->scaling.scale[j] = 1.0 / UINT8_MAX;
    return true;
}

/* Numbers are mapped into the range that the output layer can reach. */
bool glia_fit_target_scaling(const glia_inference *job, const glia_binding *targets,
                             glia_row_list training, glia_scale scale, glia_error *error) {
    const glia_activation output = job->schema->output;
    mapping kind = STANDARD;
    if (scale == GLIA_SCALE_NONE || output == GLIA_SOFTMAX)
        kind = UNCHANGED;
    else if (output == GLIA_SIGMOID || output == GLIA_RELU || output == GLIA_LEAKY_RELU)
        kind = ZERO_TO_ONE;
    else if (output == GLIA_TANH || output == GLIA_BIPOLAR_STEP)
        kind = MINUS_ONE_TO_ONE;
    return job->schema->task == GLIA_CLASSIFICATION ||
           fit_side(job->scratch, targets, training, kind, false, error);
}
