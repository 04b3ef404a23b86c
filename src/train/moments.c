#include "train/moments.h"

static void encode(const glia_moments *moments, size_t place, const float *hidden, double *to) {
    const glia_examples *examples = moments->examples;
    for (size_t j = 0; hidden && j < moments->inputs; j++)
        to[j] = (double)hidden[j];
    if (!hidden)
        glia_encode_exactly(&examples->inputs, examples->rows[place], to);
    if (moments->size > moments->inputs)
        glia_encode_exactly(&examples->targets, examples->rows[place], to + moments->inputs);
}

/* Measured from the mean of some rows, a column like 1e9 +- 1 does not cancel. */
bool glia_moments_start(glia_moments *moments, glia_arena *arena, const glia_engine *engine,
                        const glia_examples *examples, size_t hidden, bool with_targets,
                        glia_error *error) {
    const size_t inputs = hidden ? hidden : examples->inputs.side->features;
    const size_t size = inputs + (with_targets ? examples->targets.side->features : 0);
    const size_t sample = hidden ? 0 : glia_min(examples->count, 64);
    *moments = (glia_moments){.examples = examples,
                              .inputs = inputs,
                              .size = size,
                              .means = glia_allocate(arena, size, sizeof(double), error),
                              .row = glia_allocate(arena, size + 1, sizeof(double), error)};
    if (!moments->means || !moments->row)
        return false;
    for (size_t i = 0; i < sample; i++) {
        encode(moments, i * (examples->count / sample), NULL, moments->row);
        for (size_t j = 0; j < size; j++)
            moments->means[j] += (moments->row[j] - moments->means[j]) / (double)(i + 1);
    }
    return glia_gram_new(&moments->products, arena, engine, size + 1, error);
}

void glia_moments_add(glia_moments *moments, size_t place, const float *hidden) {
    const double root = sqrt(glia_example_weight(moments->examples, place));
    encode(moments, place, hidden, moments->row);
    for (size_t j = 0; j < moments->size; j++)
        moments->row[j] = (moments->row[j] - moments->means[j]) * root;
    moments->row[moments->size] = root;
    glia_gram_add(&moments->products, moments->row);
}

void glia_moments_finish(glia_moments *moments) {
    glia_gram *products = &moments->products;
    const size_t size = moments->size;
    double *shifts = moments->row;
    glia_gram_flush(products);
    moments->weight = *glia_gram_at(products, size, size);
    for (size_t j = 0; j < size; j++) {
        shifts[j] = *glia_gram_at(products, j, size) / moments->weight;
        moments->means[j] += shifts[j];
    }
    for (size_t i = 0; i < size; i++) {
        double *row = glia_gram_at(products, i, i);
        for (size_t j = 0; j < size - i; j++)
            row[j] = row[j] / moments->weight - shifts[i] * shifts[i + j];
    }
}

/* The categories of a text column always add up to one, so only numbers are worth a note. */
void glia_note_dependence(const glia_cholesky *factor, const glia_side *side,
                          const glia_data *data) {
    for (size_t column = side->columns; factor->null_count > 0 && column-- > 0;) {
        const glia_field *field = glia_side_field(side, column);
        const size_t feature = field->first_feature + column - field->first_column;
        for (size_t i = 0; field->categories.count == 0 && i < factor->null_count; i++) {
            if (fabs(factor->nulls[i * side->features + feature]) < 1e-7)
                continue;
            glia_note(data->arena.context,
                      "%s: input %s follows from the other inputs, so many sets of coefficients "
                      "fit alike; these are the smallest once the columns are scaled",
                      data->name, glia_label_column(field->name, column).text);
            return;
        }
    }
}
