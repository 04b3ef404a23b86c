#include "tensor/distance.h"

/* Past this, |c|^2 times the sharpness leaves the exponent with fewer than five digits. */
static const float most_cancelled = 100;

static glia_product product_for(const glia_centres *centres, const glia_matrix *in, glia_matrix out,
                                glia_finish finish) {
    out.columns = centres->count;
    glia_product product =
        glia_product_of(in, glia_tensor_panels(centres->tensor, centres->flat), &out);
    product.bias = centres->half_squares;
    product.finish = finish;
    return product;
}

static void subtract_from(const glia_centres *centres, const glia_engine *engine, const float *row,
                          size_t stride, glia_matrix out) {
    glia_product product = product_for(centres, &(glia_matrix){NULL, 1, centres->tensor.rows, 0},
                                       out, GLIA_FINISH_STORE);
    product.a = row;
    product.a_depth_stride = stride;
    engine->kernels->subtract(&product, &(glia_block){0, 1, 0, centres->count});
}

void glia_centres_measure(const glia_centres *centres, const glia_engine *engine) {
    static const float zero = 0;
    subtract_from(centres, engine, &zero, 0, (glia_matrix){centres->half_squares, 1, 0, 0});
}

void glia_centres_subtract(const glia_centres *centres, const glia_engine *engine, const float *row,
                           float *out) {
    subtract_from(centres, engine, row, 1, (glia_matrix){out, 1, 0, 0});
}

bool glia_centres_would_cancel(const glia_centres *centres, const float *sharpness) {
    int found = 0;
    for (size_t j = 0; j < centres->count; j++)
        found |= -2 * centres->half_squares[j] * sharpness[j] > most_cancelled;
    return found;
}

void glia_find_gaussians(const glia_centres *centres, const glia_engine *engine,
                         const glia_distance_finish *finish, bool subtracts, const glia_matrix *in,
                         const glia_matrix *out) {
    glia_product product = product_for(centres, in, *out, GLIA_FINISH_GAUSSIAN);
    product.distances = finish;
    engine->kernels->start_notes(in, &finish->notes, !subtracts, false);
    if (subtracts)
        glia_multiply_by(engine, &product, engine->kernels->subtract, false);
    else
        glia_multiply(engine, &product, in);
}

/* The sums of a deep product wait in memory between its parts. */
size_t glia_search_notes(size_t width, size_t count) {
    return GLIA_SEARCH_NOTES + (width > GLIA_SHALLOW ? count : 0);
}

static float subtract_one(const glia_centres *centres, const float *row, size_t centre) {
    const float *column = centres->flat + glia_tensor_index(centres->tensor, 0, centre);
    float sum = 0;
    for (size_t k = 0; k < centres->tensor.rows; k++)
        sum += (row[k] - column[k * GLIA_PANEL]) * (row[k] - column[k * GLIA_PANEL]);
    return sum;
}

static void search(const glia_centres *centres, const glia_kernels *kernels, const glia_matrix *in,
                   const glia_matrix *notes, bool both) {
    const glia_engine alone = {.kernels = kernels};
    const bool subtracts = in->rows == 1;
    const glia_matrix own = glia_matrix_rows(*notes, 0, in->rows);
    const glia_matrix sums = {own.data + GLIA_SEARCH_NOTES, in->rows, 0,
                              in->columns > GLIA_SHALLOW ? own.stride
                                                         : glia_matrix_stride(centres->count)};
    glia_product product =
        product_for(centres, in, sums, both ? GLIA_FINISH_TWO_NEAREST : GLIA_FINISH_NEAREST);
    product.distances = &(glia_distance_finish){own, NULL, 0};
    kernels->start_notes(in, &own, !subtracts, true);
    if (subtracts)
        glia_multiply_by(&alone, &product, kernels->subtract, false);
    else
        glia_multiply(&alone, &product, in);
    kernels->end_notes(&own, both);
}

/* A distance that is small beside the row's length has lost digits, and is found again. If it has
 * lost most of them, so is the centre. */
void glia_find_nearest(const glia_centres *centres, const glia_kernels *kernels,
                       const glia_matrix *in, const glia_matrix *notes, bool both) {
    search(centres, kernels, in, notes, both);
    for (size_t row = 0; row < in->rows; row++) {
        const glia_matrix alone = glia_matrix_rows(*in, row, 1);
        const glia_matrix own = glia_matrix_rows(*notes, row, 1);
        float *note = own.data;
        if (note[GLIA_NOTE_DISTANCE] < 1e-4F * note[GLIA_NOTE_SQUARE])
            search(centres, kernels, &alone, &own, both);
        else if (note[GLIA_NOTE_DISTANCE] < 0.01F * note[GLIA_NOTE_SQUARE])
            note[GLIA_NOTE_DISTANCE] =
                subtract_one(centres, alone.data, (size_t)note[GLIA_NOTE_FIRST]);
    }
}
