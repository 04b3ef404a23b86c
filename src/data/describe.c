/* What a data set holds, for the user. */
#include "data/dataset.h"

#include "data/sparse.h"

static size_t count_missing(const glia_cells *cells, size_t rows) {
    size_t missing = 0;
    for (size_t row = 0; cells->type != GLIA_TYPE_UINT8 && row < rows; row++)
        for (size_t column = 0; column < cells->columns; column++)
            missing += isnan(glia_cell(cells, row, column)) != 0;
    return missing;
}

glia_data_info glia_data_describe(const glia_data *data) {
    const glia_sparse_cells *sparse = glia_data_sparse(data);
    glia_data_info info = {data->format,
                           data->rows,
                           data->columns,
                           data->target_columns,
                           0,
                           glia_data_blocks(data)->shape,
                           sparse ? sparse->starts[data->rows] - sparse->starts[0] : GLIA_AUTO,
                           data->separator,
                           data->notation.decimal,
                           data->notation.dates,
                           data->weights != NULL};
    for (size_t i = 0; sparse && i < info.nonzeros; i++)
        info.missing +=
            isnan(glia_cell_at(sparse->type, sparse->values, sparse->starts[0] + i)) != 0;
    for (size_t i = sparse != NULL; i < glia_data_block_count(data); i++)
        info.missing += count_missing(&glia_data_blocks(data)[i].cells, data->rows);
    return info;
}

/* Without the memory to count them, none is commonest. */
static void summarise_words(glia_column_summary *summary, const glia_data *data,
                            glia_data_view view) {
    glia_arena scratch = {.context = data->arena.context};
    size_t *counts = glia_allocate(&scratch, view.words->count, sizeof *counts, NULL);
    summary->column.category_count = view.words->count;
    summary->column.categories = glia_dictionary_words(view.words);
    for (size_t row = 0; counts && row < data->rows; row++)
        if (!isnan(glia_cell(&view.cells, row, 0)))
            counts[(size_t)glia_cell(&view.cells, row, 0)]++;
    for (size_t rank = 0; counts && rank < GLIA_COMMONEST; rank++) {
        size_t best = 0;
        for (size_t k = 0; k < view.words->count; k++)
            best = counts[k] > counts[best] ? k : best;
        summary->commonest[rank].value = counts[best] ? summary->column.categories[best] : NULL;
        summary->commonest[rank].rows = counts[best];
        counts[best] = 0;
    }
    glia_arena_free(&scratch);
}

glia_column_summary glia_data_column(const glia_data *data, size_t index) {
    if (index >= data->columns)
        return (glia_column_summary){0};
    const glia_data_view view = glia_data_view_of(data, index);
    const glia_sparse_cells *sparse = view.block->sparse;
    glia_column_summary summary = {.column = {.name = view.name, .is_date = view.is_date},
                                   .minimum = NAN,
                                   .maximum = NAN,
                                   .mean = NAN,
                                   .problem = view.problem};
    double sum = 0;
    for (size_t row = 0; row < data->rows; row++) {
        const double value =
            sparse ? glia_sparse_cell(sparse, row, index) : glia_cell(&view.cells, row, 0);
        summary.missing += isnan(value) != 0;
        summary.minimum = fmin(summary.minimum, value);
        summary.maximum = fmax(summary.maximum, value);
        sum += isnan(value) ? 0 : value;
    }
    if (view.words) {
        summary.minimum = summary.maximum = NAN;
        summarise_words(&summary, data, view);
        return summary;
    }
    if (summary.missing < data->rows)
        summary.mean = sum / (double)(data->rows - summary.missing);
    return summary;
}
