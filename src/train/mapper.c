#include "train/mapper.h"

enum { UNITS_AT_ONCE = 128 };

/* A block of rows costs its length for each unit and row, beside the width for the products. */
static size_t block_rows(size_t width) {
    return width < 48 ? 6 : width < 200 ? 12 : 24;
}

static bool make_room(glia_mapper *mapper, glia_arena *arena, glia_error *error) {
    const glia_tensor codebook = mapper->layer->tensors[GLIA_WEIGHTS];
    const size_t padded = mapper->padded = glia_round_up(codebook.columns, GLIA_PANEL);
    const size_t block = block_rows(codebook.rows);
    glia_organising *online = &mapper->online;
    *online = (glia_organising){.lattice = &mapper->lattice,
                                .half_squares = mapper->voronoi.centres.half_squares,
                                .keep = glia_allocate(arena, padded, sizeof(float), error),
                                .shares = glia_allocate(arena, padded, sizeof(float), error)};
    if (!online->keep || !online->shares)
        return false;
    if (mapper->options->solver == GLIA_SOLVER_ONLINE)
        return glia_matrix_new(&online->table, arena, block, codebook.columns, error) &&
               glia_matrix_new(&online->products, arena, block, block, error);
    const size_t units = glia_min(UNITS_AT_ONCE, 1 + (1 << 22) / codebook.columns);
    mapper->totals = glia_allocate(arena, glia_tensor_size(codebook), sizeof(float), error);
    return mapper->totals &&
           glia_matrix_new(&mapper->shares, arena, units, codebook.columns, error) &&
           glia_matrix_new(&mapper->sums, arena, units, codebook.rows, error);
}

/* A unit in the brim of the Mexican hat that never wins would be driven off without end. It is kept
 * within the range of the rows, widened by that range on each side. */
static bool put_up_fence(glia_mapper *mapper, glia_arena *arena, glia_error *error) {
    const glia_examples *examples = mapper->voronoi.examples;
    const size_t width = examples->inputs.side->features;
    float *low = mapper->fence = glia_allocate(arena, width, 2 * sizeof *low, error);
    double *row = glia_allocate(arena, width, sizeof *row, error);
    if (!low || !row)
        return false;
    float *high = low + width;
    for (size_t i = 0; i < examples->count; i++) {
        glia_encode_exactly(&examples->inputs, examples->rows[i], row);
        for (size_t k = 0; k < width; k++) {
            low[k] = i == 0 || (float)row[k] < low[k] ? (float)row[k] : low[k];
            high[k] = i == 0 || (float)row[k] > high[k] ? (float)row[k] : high[k];
        }
    }
    for (size_t k = 0; k < width; k++) {
        const float range = high[k] - low[k];
        low[k] -= range;
        high[k] += range;
    }
    return true;
}

static void keep_within_fence(const glia_mapper *mapper) {
    const glia_centres *centres = &mapper->voronoi.centres;
    const size_t width = centres->tensor.rows;
    for (size_t first = 0; first < centres->count; first += GLIA_PANEL) {
        for (size_t k = 0; k < width; k++) {
            float *weights = centres->flat + glia_tensor_index(centres->tensor, k, first);
            const float low = mapper->fence[k];
            const float high = mapper->fence[width + k];
            for (size_t j = 0; j < glia_min(GLIA_PANEL, centres->count - first); j++)
                weights[j] = weights[j] < low ? low : weights[j] > high ? high : weights[j];
        }
    }
    glia_centres_measure(centres, mapper->voronoi.engine);
}

glia_mapper *glia_mapper_new(glia_arena *arena, const glia_engine *engine, glia_model *model,
                             const glia_options *options, const glia_examples *examples,
                             glia_error *error) {
    glia_mapper *mapper = glia_allocate(arena, 1, sizeof *mapper, error);
    const glia_layer *layer = model->network.layers;
    const glia_centres centres = {layer->tensors[GLIA_WEIGHTS], model->network.parameters,
                                  glia_grid_units(&layer->setting.grid), NULL};
    if (!mapper)
        return NULL;
    *mapper = (glia_mapper){.model = model, .options = options, .layer = layer};
    const bool ok = glia_lattice_new(&mapper->lattice, arena, &layer->setting.grid,
                                     options->neighborhood, error) &&
                    glia_voronoi_new(&mapper->voronoi, arena, engine, examples, centres, error) &&
                    make_room(mapper, arena, error) &&
                    (options->neighborhood != GLIA_NEIGHBORHOOD_MEXICAN_HAT ||
                     put_up_fence(mapper, arena, error));
    return ok ? mapper : NULL;
}

/* By a constant factor for each step, which a radius of zero would not allow. */
double glia_map_radius(const glia_options *options, double done) {
    const double first = fmax(options->radius, 0.01);
    return first * pow(fmax(options->final_radius, 0.01) / first, done);
}

/* Adds the neighbourhoods of the units that have rows, from `unit` on, and returns the next. */
static size_t add_neighbourhoods(const glia_mapper *mapper, size_t unit, float radius,
                                 float *masses) {
    const glia_voronoi *voronoi = &mapper->voronoi;
    const glia_tensor codebook = mapper->layer->tensors[GLIA_WEIGHTS];
    size_t count = 0;
    for (; unit < codebook.columns && count < mapper->shares.rows; unit++) {
        const float mass = voronoi->masses[unit];
        if (mass == 0)
            continue;
        float *restrict shares = glia_matrix_row(mapper->shares, count);
        voronoi->engine->kernels->neighbourhood(&mapper->lattice, unit, radius, shares);
        for (size_t j = 0; j < codebook.columns; j++)
            masses[j] += mass * shares[j];
        memcpy(glia_matrix_row(mapper->sums, count++), glia_matrix_row(voronoi->sums, unit),
               codebook.rows * sizeof(float));
    }
    const glia_matrix sums = glia_matrix_rows(mapper->sums, 0, count);
    const glia_matrix shares = glia_matrix_rows(mapper->shares, 0, count);
    if (count > 0)
        glia_tensor_add_product(voronoi->engine, (glia_tensor){0, codebook.rows, codebook.columns},
                                mapper->totals, &sums, &shares);
    return unit;
}

/* A unit that no row reaches stays where it is. */
double glia_mapper_take_batch(glia_mapper *mapper, double radius) {
    const glia_tensor codebook = mapper->layer->tensors[GLIA_WEIGHTS];
    float *masses = memset(mapper->online.shares, 0, codebook.columns * sizeof *masses);
    const double loss = glia_voronoi_assign(&mapper->voronoi, NULL).loss;
    if (!isfinite(loss))
        return loss;
    glia_voronoi_add_up(&mapper->voronoi);
    memset(mapper->totals, 0, codebook.rows * mapper->padded * sizeof(float));
    for (size_t unit = 0; unit < codebook.columns;)
        unit = add_neighbourhoods(mapper, unit, (float)radius, masses);
    for (size_t j = 0; j < codebook.columns; j++) {
        mapper->online.keep[j] = masses[j] > 1e-30F ? 0 : 1;
        masses[j] = masses[j] > 1e-30F ? 1 / masses[j] : 0;
    }
    mapper->voronoi.engine->kernels->mix_columns(
        mapper->model->network.parameters + codebook.offset, mapper->online.keep, mapper->totals,
        masses, codebook.rows, codebook.columns);
    return loss;
}

/* Judged by one row's distance, beside the length of the farthest unit. */
static bool would_cancel(const glia_mapper *mapper, const glia_engine *engine, const float *row) {
    const glia_centres *centres = &mapper->voronoi.centres;
    float *halves = mapper->online.shares;
    float nearest = -INFINITY;
    float farthest = 0;
    glia_centres_subtract(centres, engine, row, halves);
    for (size_t j = 0; j < centres->count; j++) {
        nearest = halves[j] > nearest ? halves[j] : nearest;
        farthest = centres->half_squares[j] < farthest ? centres->half_squares[j] : farthest;
    }
    return nearest > 3e-5F * farthest;
}

static void multiply_block(const glia_centres *centres, const glia_engine *engine,
                           const glia_matrix *block, const glia_organising *job) {
    glia_product product =
        glia_product_of(block, glia_tensor_panels(centres->tensor, centres->flat), &job->table);
    glia_multiply(engine, &product, block);
    product = glia_product_of(block, glia_matrix_panels(*block), &job->products);
    product.b_transposed = true;
    glia_multiply_by(engine, &product, engine->kernels->multiply, false);
}

/* For a block of one row, from which everything is then measured. */
static void subtract_block(const glia_centres *centres, const glia_engine *engine,
                           const glia_matrix *block, const glia_organising *job) {
    glia_centres_subtract(centres, engine, block->data, job->table.data);
    memset(job->half_squares, 0, centres->count * sizeof(float));
    job->products.data[0] = 0;
}

/* The kernel takes a block of steps on the rows' products with the codebook and with each other,
 * and leaves the share of each row in each unit. So the codebook is read and written once for a
 * block, by two products, where the plain rule would do so for each row. */
double glia_mapper_take_rows(glia_mapper *mapper, glia_matrix rows, const float *rates,
                             const float *radii, const float *weights) {
    const glia_centres *centres = &mapper->voronoi.centres;
    const glia_engine *engine = &(glia_engine){.kernels = mapper->voronoi.engine->kernels};
    glia_organising job = mapper->online;
    double loss = 0;
    glia_centres_measure(centres, engine);
    const bool subtracts = would_cancel(mapper, engine, rows.data);
    for (size_t first = 0; first < rows.rows && isfinite(loss); first += job.table.rows) {
        job.table.rows = job.products.rows = job.products.columns =
            subtracts ? 1 : glia_min(job.table.rows, rows.rows - first);
        job.rates = rates + first;
        job.radii = radii + first;
        job.weights = weights ? weights + first : NULL;
        const glia_matrix block = glia_matrix_rows(rows, first, job.table.rows);
        (subtracts ? subtract_block : multiply_block)(centres, engine, &block, &job);
        loss += engine->kernels->organise(&job);
        engine->kernels->mix_columns(centres->flat + centres->tensor.offset, job.keep, NULL, NULL,
                                     rows.columns, centres->count);
        glia_tensor_add_product(engine, centres->tensor, centres->flat, &block, &job.table);
        if (mapper->fence)
            keep_within_fence(mapper);
    }
    return loss;
}
