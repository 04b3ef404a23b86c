#include "train/quantiles.h"

#include "base/number.h"
#include "layers/bins.h"

#include <stdlib.h>

enum { MOST_SAMPLED = 4096, MOST_CELLS = 1 << 22 };

/* For each encoded input, `rows` of its values in ascending order. */
typedef struct sorted_inputs {
    double *values;
    size_t inputs, rows;
} sorted_inputs;

static bool sort_inputs(sorted_inputs *sorted, const glia_examples *examples, glia_arena *scratch,
                        glia_error *error) {
    const size_t inputs = examples->inputs.side->features;
    const size_t rows = glia_min(glia_min(examples->count, MOST_SAMPLED), MOST_CELLS / inputs + 2);
    glia_random random = glia_random_stream(0, GLIA_STREAM_SAMPLE, 0);
    glia_examples sample;
    double *row = glia_allocate(scratch, inputs, sizeof *row, error);
    *sorted =
        (sorted_inputs){glia_allocate(scratch, inputs, rows * sizeof *row, error), inputs, rows};
    if (!row || !sorted->values ||
        !glia_examples_sample(&sample, scratch, examples, rows, &random, error))
        return false;
    for (size_t i = 0; i < rows; i++) {
        glia_encode_exactly(&examples->inputs, sample.rows[i], row);
        for (size_t j = 0; j < inputs; j++)
            sorted->values[j * rows + i] = row[j];
    }
    for (size_t j = 0; j < inputs; j++)
        qsort(sorted->values + j * rows, rows, sizeof *row, glia_compare_doubles);
    return true;
}

/* Counts the bins of all inputs when each is cut `each` ways, and sets those of `network`, if any.
 * Equal quantiles share a bin, and an input with a single one needs none. */
static size_t cut(const sorted_inputs *sorted, size_t each, const glia_network *network) {
    size_t count = 0;
    for (size_t input = 0; input < sorted->inputs; input++) {
        const double *values = sorted->values + input * sorted->rows;
        const double last = values[sorted->rows - 1];
        double low = values[0];
        for (size_t k = 1; k <= each; k++) {
            const double high = values[k * (sorted->rows - 1) / each];
            if (high == low || (low == values[0] && high == last))
                continue;
            if (network)
                glia_bins_set(network->layers, network->parameters, count, input, (float)low,
                              (float)high);
            count++;
            low = high;
        }
    }
    return count;
}

bool glia_count_bins(const glia_examples *examples, size_t each, size_t *count, glia_arena *scratch,
                     glia_error *error) {
    sorted_inputs sorted;
    if (!sort_inputs(&sorted, examples, scratch, error))
        return false;
    *count = cut(&sorted, each, NULL);
    return true;
}

bool glia_place_bins(const glia_network *network, const glia_examples *examples,
                     glia_arena *scratch, glia_error *error) {
    const size_t count = network->layers->tensors[GLIA_WEIGHTS].columns;
    sorted_inputs sorted;
    if (network->layers->kind != &glia_bins_layer || count == 0)
        return true;
    if (!sort_inputs(&sorted, examples, scratch, error))
        return false;
    size_t best = 1;
    size_t used = 0;
    for (size_t each = 2; each <= glia_min(count, 256) && used < count; each++) {
        const size_t needed = cut(&sorted, each, NULL);
        best = needed > used && needed <= count ? each : best;
        used = best == each ? needed : used;
    }
    for (size_t bin = cut(&sorted, best, network); bin < count; bin++)
        glia_bins_set(network->layers, network->parameters, bin, 0, 0, 0);
    return true;
}
