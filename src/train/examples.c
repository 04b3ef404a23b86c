#include "train/examples.h"

#include "base/error.h"
#include "data/sparse.h"
#include "data/surprises.h"

static bool is_learnable(const glia_binding *targets, size_t row) {
    for (size_t i = 0; i < targets->run_count; i++)
        if (targets->runs[i].categorical &&
            glia_cell(&targets->runs[i].cells, row, 0) == GLIA_UNKNOWN_CATEGORY)
            return false;
    return glia_binding_is_complete(targets, row);
}

bool glia_examples_select(glia_examples *examples, glia_arena *arena, const glia_schema *schema,
                          const glia_data *data, glia_error *error) {
    const bool has_classes =
        schema->task == GLIA_TASK_CLASSIFICATION && schema->targets.columns == 1;
    *examples = (glia_examples){.rows = glia_allocate(arena, data->rows, sizeof(uint32_t), error),
                                .classes = has_classes ? schema->targets.categories : 1,
                                .weight_unit = 1};
    if (schema->task == GLIA_TASK_RECONSTRUCTION && !schema->mirrors)
        return GLIA_FAIL(error, GLIA_ERROR_ARGUMENT,
                         "a decoder has no targets to learn; train its autoencoder");
    examples->targets = (glia_binding){.side = &schema->targets,
                                       .runs = glia_allocate(arena, 0, sizeof(glia_run), error)};
    if (!examples->rows || !examples->targets.runs ||
        (glia_schema_has_targets(schema) &&
         !glia_bind(&examples->targets, arena, schema, &schema->targets, data, GLIA_QUIET, error)))
        return false;
    for (size_t row = 0; row < data->rows; row++)
        if (is_learnable(&examples->targets, row))
            examples->rows[examples->count++] = (uint32_t)row;
    if (examples->count == 0)
        return GLIA_FAIL(error, GLIA_ERROR_DATA, "%s has no row with a target to learn",
                         data->name);
    if (examples->count < data->rows)
        glia_note(arena->context, "%s: leaving out %zu row%s whose target is missing or unknown",
                  data->name, data->rows - examples->count,
                  glia_plural(data->rows - examples->count));
    return true;
}

size_t glia_examples_class(const glia_examples *examples, size_t row) {
    return examples->classes > 1 ? (size_t)glia_cell(&examples->targets.runs[0].cells, row, 0) : 0;
}

double glia_examples_weight(const glia_examples *examples) {
    double sum = 0;
    for (size_t i = 0; examples->weights && i < examples->count; i++)
        sum += (double)examples->weights[examples->rows[i]];
    return examples->weights ? sum : (double)examples->count;
}

double glia_examples_penalty(const glia_examples *examples, const glia_options *options) {
    return options->l2 > 0 ? options->l2 / (glia_examples_weight(examples) * examples->weight_unit)
                           : 0;
}

/* Each class's share is rounded so that the shares add up, and no class gives up its last row. */
typedef struct quota {
    size_t rows, held_out;
} quota;

static size_t set_quotas(const glia_examples *examples, double fraction, quota *quotas) {
    size_t seen = 0;
    size_t total = 0;
    for (size_t i = 0; i < examples->count; i++)
        quotas[glia_examples_class(examples, examples->rows[i])].rows++;
    for (quota *own = quotas; own < quotas + examples->classes; own++) {
        seen += own->rows;
        const size_t due = glia_max(1, (size_t)(fraction * (double)seen + 0.5));
        const size_t most = glia_min((size_t)ceil(fraction * (double)own->rows), own->rows - 1);
        own->held_out = glia_min(due - total, most);
        total += own->held_out;
    }
    return total;
}

bool glia_examples_split(glia_examples *examples, glia_examples *held_out, glia_arena *arena,
                         double fraction, uint64_t seed, glia_error *error) {
    const size_t count = examples->count;
    quota *quotas = glia_allocate(arena, examples->classes, sizeof *quotas, error);
    uint32_t *places = glia_allocate(arena, count, sizeof *places, error);
    bool *is_held = glia_allocate(arena, count, sizeof *is_held, error);
    if (!quotas || !places || !is_held)
        return false;
    if (set_quotas(examples, fraction, quotas) == 0)
        return GLIA_FAIL(error, GLIA_ERROR_DATA,
                         "%zu rows are too few to hold any out; use --validation 0", count);
    for (size_t i = 0; i < count; i++)
        places[i] = (uint32_t)i;
    glia_random random = glia_random_stream(seed, GLIA_STREAM_SPLIT, 0);
    glia_shuffle(&random, places, count);
    for (size_t i = 0; i < count; i++) {
        quota *own = &quotas[glia_examples_class(examples, examples->rows[places[i]])];
        is_held[places[i]] = own->held_out > 0;
        own->held_out -= own->held_out > 0;
    }
    /* Both parts keep the order of the data. */
    examples->count = 0;
    *held_out = *examples;
    held_out->rows = places;
    for (size_t i = 0; i < count; i++) {
        glia_examples *part = is_held[i] ? held_out : examples;
        part->rows[part->count++] = examples->rows[i];
    }
    return true;
}

bool glia_examples_sample(glia_examples *sample, glia_arena *arena, const glia_examples *examples,
                          size_t count, glia_random *random, glia_error *error) {
    uint32_t *rows = glia_allocate(arena, examples->count, sizeof *rows, error);
    if (!rows)
        return false;
    memcpy(rows, examples->rows, examples->count * sizeof *rows);
    glia_shuffle(random, rows, examples->count);
    *sample = *examples;
    sample->rows = rows;
    sample->count = glia_min(count, examples->count);
    return true;
}

bool glia_examples_encode(const glia_examples *examples, size_t count, glia_matrix *rows,
                          glia_arena *arena, const glia_engine *engine, glia_error *error) {
    if (!glia_matrix_new(rows, arena, count, examples->inputs.side->features, error))
        return false;
    glia_encode(engine, &examples->inputs, &(glia_rows){NULL, examples->rows, 0}, rows);
    return true;
}

bool glia_examples_keep_sparse(glia_examples *examples, glia_arena *arena, glia_error *error) {
    return examples->sparse.starts || !glia_binding_stays_sparse(&examples->inputs) ||
           glia_encode_sparsely(&examples->inputs, &examples->sparse, arena, error);
}

double glia_examples_row_length(const glia_examples *examples) {
    const glia_binding *inputs = &examples->inputs;
    return (double)inputs->side->features *
           (glia_binding_stays_sparse(inputs) ? glia_binding_density(inputs) : 1);
}

double glia_example_square(const glia_examples *examples, size_t place, double *room) {
    double square = 0;
    if (examples->sparse.starts)
        return glia_csr_square(glia_csr_row_at(&examples->sparse, examples->rows[place]));
    glia_encode_exactly(&examples->inputs, examples->rows[place], room);
    for (size_t j = 0; j < examples->inputs.side->features; j++)
        square += room[j] * room[j];
    return square;
}

void glia_example_add(const glia_examples *examples, size_t row, double factor, double *room,
                      double *sums) {
    if (examples->sparse.starts) {
        const glia_csr_row own = glia_csr_row_at(&examples->sparse, row);
        for (size_t k = 0; k < own.count; k++)
            sums[own.indices[k]] += factor * (double)own.values[k];
        return;
    }
    glia_encode_exactly(&examples->inputs, row, room);
    for (size_t j = 0; j < examples->inputs.side->features; j++)
        sums[j] += factor * room[j];
}

bool glia_examples_of_matrix(glia_examples *examples, glia_arena *arena, glia_matrix rows,
                             const float *weights, glia_error *error) {
    glia_side *side = glia_allocate(arena, 1, sizeof *side, error);
    glia_run *run = glia_allocate(arena, 1, sizeof *run, error);
    *examples = (glia_examples){.inputs = {.side = side, .runs = run, .run_count = 1},
                                .rows = glia_allocate(arena, rows.rows, sizeof(uint32_t), error),
                                .count = rows.rows,
                                .classes = 1,
                                .weights = weights,
                                .weight_unit = 1};
    if (!side || !run || !examples->rows)
        return false;
    run->cells =
        (glia_cells){rows.data, GLIA_TYPE_FLOAT, rows.columns, rows.stride * sizeof(float)};
    for (size_t i = 0; i < rows.rows; i++)
        examples->rows[i] = (uint32_t)i;
    return glia_side_of_numbers(side, arena, 0, rows.columns, error);
}

void glia_examples_tame(glia_examples *held_out, const glia_data *data) {
    size_t kept = 0;
    size_t wild = 0;
    for (size_t i = 0; i < held_out->count; i++) {
        const uint32_t row = held_out->rows[i];
        if (glia_is_wild(&held_out->inputs, row) || glia_is_wild(&held_out->targets, row))
            wild = row;
        else
            held_out->rows[kept++] = row;
    }
    if (kept == 0 || kept == held_out->count)
        return;
    glia_note(data->arena.context,
              "%s: leaving out %zu validation row%s with a value far from all training rows, such "
              "as row %zu",
              data->name, held_out->count - kept, glia_plural(held_out->count - kept), wild + 1);
    held_out->count = kept;
}
