/* Fitting the centre, scale and stand-in value of each numeric column. */
#include "data/infer.h"

#include "data/sparse.h"
#include "data/totals.h"

typedef struct summary {
    double count, mean, deviation, minimum, maximum;
} summary;

static summary summarise(const glia_totals *of, size_t j) {
    const double count = of->count[j];
    const double low = of->minimum[j];
    const double high = of->maximum[j];
    if (low == high)
        return (summary){count, low, 0, low, high};
    const double shift = of->sum[j] / count;
    const double deviation = sqrt(of->squares[j] / count - shift * shift);
    /* Squares overflow or vanish at the ends of a double's range, where the range still serves. */
    if (deviation > 0 && isfinite(deviation))
        return (summary){count, of->origin[j] + shift, deviation, low, high};
    return (summary){count, low / 2 + high / 2, high / 2 - low / 2, low, high};
}

/* Two sets of values as one (Chan, Golub and LeVeque, 1979). */
static summary merge(summary a, summary b) {
    if (a.count == 0 || b.count == 0)
        return a.count == 0 ? b : a;
    const double share = b.count / (a.count + b.count);
    const double gap = b.mean - a.mean;
    const double within = hypot(a.deviation * sqrt(1 - share), b.deviation * sqrt(share));
    return (summary){a.count + b.count, a.mean + gap * share,
                     hypot(within, gap * sqrt(share * (1 - share))), fmin(a.minimum, b.minimum),
                     fmax(a.maximum, b.maximum)};
}

typedef enum mapping {
    UNCHANGED,
    STANDARD,
    ZERO_TO_ONE,
    MINUS_ONE_TO_ONE,
    WITHIN_ONE,
    IF_SEEN
} mapping;

/* A constant column gets the scale 0, and so encodes as zeros whatever it holds later. */
static void set_mapping(glia_scaling scaling, size_t column, summary of, mapping kind) {
    const double half_range = of.maximum / 2 - of.minimum / 2;
    scaling.fill[column] = of.mean;
    if (kind == WITHIN_ONE || kind == IF_SEEN) {
        const double largest = fmax(of.maximum, -of.minimum);
        scaling.scale[column] = !isfinite(1 / largest) ? 0 : kind == IF_SEEN ? 1 : 1 / largest;
    }
    if (kind == UNCHANGED || kind >= WITHIN_ONE)
        return;
    const double scale = kind == STANDARD      ? 1 / of.deviation
                         : kind == ZERO_TO_ONE ? 0.5 / half_range
                                               : 1 / half_range;
    scaling.scale[column] = isfinite(scale) ? scale : 0;
    scaling.centre[column] =
        kind == STANDARD ? of.mean : of.minimum + (kind == ZERO_TO_ONE ? 0 : half_range);
}

/* With `channels`, the columns of each share one mapping, as the pixels of an image should. */
static bool fit_side(glia_arena *scratch, const glia_binding *binding, glia_row_list training,
                     mapping kind, const glia_channel_layout *channels, glia_error *error) {
    const glia_side *side = binding->side;
    summary *pooled = glia_allocate(scratch, channels ? channels->count : 0, sizeof *pooled, error);
    for (const glia_run *run = binding->runs; pooled && run < binding->runs + binding->run_count;
         run++) {
        glia_totals totals;
        if (run->categorical)
            continue;
        if (!glia_total_columns(&totals, scratch, &run->cells, training.rows, training.count,
                                error))
            return false;
        for (size_t j = 0, column = run->first_column; j < run->cells.columns; j++, column++) {
            summary *own = channels ? &pooled[column / channels->run % channels->count] : NULL;
            if (own)
                *own = merge(*own, summarise(&totals, j));
            else
                set_mapping(side->scaling, column, summarise(&totals, j), kind);
        }
    }
    for (size_t column = 0; pooled && channels && column < side->columns; column++)
        set_mapping(side->scaling, column, pooled[column / channels->run % channels->count], kind);
    return pooled != NULL;
}

static mapping mapping_of(glia_scale scale) {
    return scale == GLIA_SCALE_NONE     ? UNCHANGED
           : scale == GLIA_SCALE_MINMAX ? ZERO_TO_ONE
                                        : STANDARD;
}

/* Where most cells are zero they stay so. Rows that are all within 1 have been scaled by their
 * maker, as by tf-idf, and their columns keep their proportions. */
static bool fit_sparse(glia_context *context, const glia_binding *inputs, glia_row_list training,
                       glia_scale scale, bool pooled, glia_error *error) {
    glia_arena scratch = {.context = context};
    glia_totals totals;
    const bool ok =
        glia_total_sparse(&totals, &scratch, inputs, training.rows, training.count, error);
    mapping kind = scale == GLIA_SCALE_AUTO && glia_binding_density(inputs) <= 0.5
                       ? IF_SEEN
                       : mapping_of(scale);
    for (size_t j = 0; ok && kind == IF_SEEN && j < inputs->side->columns; j++)
        if (totals.maximum[j] > 1 || totals.minimum[j] < -1)
            kind = WITHIN_ONE;
    summary all = {0};
    for (size_t j = 0; ok && pooled && j < inputs->side->columns; j++)
        all = merge(all, summarise(&totals, j));
    for (size_t j = 0; ok && j < inputs->side->columns; j++)
        set_mapping(inputs->side->scaling, j, pooled ? all : summarise(&totals, j), kind);
    glia_arena_free(&scratch);
    return ok;
}

bool glia_fit_input_scaling(const glia_inference *job, const glia_binding *inputs,
                            glia_row_list training, glia_scale scale, glia_channel_layout channels,
                            glia_error *error) {
    const bool images = scale == GLIA_SCALE_AUTO && job->schema->shape.rank > 0;
    if (inputs->sparse)
        return fit_sparse(job->scratch->context, inputs, training, scale, images, error);
    if (!images || inputs->runs[0].cells.type != GLIA_TYPE_UINT8)
        return fit_side(job->scratch, inputs, training, mapping_of(scale),
                        images ? &channels : NULL, error);
    for (size_t j = 0; j < inputs->side->columns; j++)
        inputs->side->scaling.scale[j] = GLIA_PIXEL_SCALE;
    return true;
}

/* Numbers are mapped into the range that the output layer can reach. */
bool glia_fit_target_scaling(const glia_inference *job, const glia_binding *targets,
                             glia_row_list training, glia_scale scale, glia_error *error) {
    const glia_activation output = job->schema->output;
    mapping kind = STANDARD;
    if (scale == GLIA_SCALE_NONE || output == GLIA_ACTIVATION_SOFTMAX)
        kind = UNCHANGED;
    else if (output == GLIA_ACTIVATION_SIGMOID || output == GLIA_ACTIVATION_BINARY_STEP ||
             output == GLIA_ACTIVATION_RELU || output == GLIA_ACTIVATION_LEAKY_RELU)
        kind = ZERO_TO_ONE;
    else if (output == GLIA_ACTIVATION_TANH || output == GLIA_ACTIVATION_BIPOLAR_STEP)
        kind = MINUS_ONE_TO_ONE;
    return job->schema->task != GLIA_TASK_REGRESSION ||
           fit_side(job->scratch, targets, training, kind, NULL, error);
}

/* A column is far if a sample of it lies within a tenth of its mean, which is its fill. */
void glia_centre_far_columns(const glia_binding *binding, glia_row_list training) {
    const glia_scaling *scaling = &binding->side->scaling;
    const size_t sample = glia_min(training.count, 64);
    for (const glia_run *run = binding->runs; run < binding->runs + binding->run_count; run++) {
        for (size_t j = 0, at = run->first_column; !run->categorical && j < run->cells.columns;
             j++, at++) {
            const double mean = scaling->fill[at];
            size_t near = 0;
            while (
                near < sample &&
                !(fabs(glia_cell(&run->cells, training.rows[near * (training.count / sample)], j) -
                       mean) > fabs(mean) / 10))
                near++;
            if (near == sample && scaling->centre[at] == 0)
                scaling->centre[at] = mean;
        }
    }
}
