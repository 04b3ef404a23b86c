/* What a trained map knows beside its codebook: each unit's hits, cluster and answers. */
#include "train/kmeans.h"
#include "train/mapper.h"

#include "base/error.h"

enum { CLUSTER_STARTS = 10, CLUSTER_ROUNDS = 100 };

typedef struct survey {
    const glia_mapper *mapper;
    glia_arena arena;
    size_t units, used;
    size_t *hits;
    float *masses;      /* Of the units that have rows, */
    uint32_t *numbers;  /* which those are, */
    glia_matrix active; /* and their weights. */
} survey;

static float *fact(const survey *at, size_t row, size_t unit) {
    return at->mapper->model->network.parameters +
           glia_tensor_index(at->mapper->layer->tensors[GLIA_FACTS], row, unit);
}

static bool count_hits(survey *at, glia_error *error) {
    const glia_voronoi *voronoi = &at->mapper->voronoi;
    const glia_centres *codebook = &voronoi->centres;
    double *masses = glia_allocate(&at->arena, at->units, sizeof *masses, error);
    at->hits = glia_allocate(&at->arena, at->units, sizeof *at->hits, error);
    at->masses = glia_allocate(&at->arena, at->units, sizeof *at->masses, error);
    at->numbers = glia_allocate(&at->arena, at->units, sizeof *at->numbers, error);
    if (!masses || !at->hits || !at->masses || !at->numbers ||
        !glia_matrix_new(&at->active, &at->arena, at->units, codebook->tensor.rows, error))
        return false;
    for (size_t i = 0; i < voronoi->examples->count; i++) {
        at->hits[voronoi->owners[i]]++;
        masses[voronoi->owners[i]] += glia_example_weight(voronoi->examples, i);
    }
    glia_random random = glia_random_stream(at->mapper->options->seed, GLIA_STREAM_SAMPLE, 1);
    for (size_t unit = 0; unit < at->units; unit++) {
        *fact(at, GLIA_MAP_HITS, unit) = (float)at->hits[unit];
        at->numbers[at->used] = (uint32_t)unit;
        at->used += at->hits[unit] > 0;
    }
    glia_shuffle(&random, at->numbers, at->used);
    for (size_t i = 0; i < at->used; i++) {
        at->masses[i] = (float)masses[at->numbers[i]];
        glia_tensor_get_column(codebook->tensor, codebook->flat, at->numbers[i],
                               glia_matrix_row(at->active, i));
    }
    at->active.rows = at->used;
    return true;
}

/* Clusters are numbered from the largest. */
static void number_clusters(const survey *at, const uint32_t *owners, size_t count, size_t *sizes) {
    memset(sizes, 0, count * sizeof *sizes);
    for (size_t i = 0; i < at->used; i++)
        sizes[owners[i]] += at->hits[at->numbers[i]];
    for (size_t i = 0; i < at->used; i++) {
        size_t rank = 0;
        for (size_t k = 0; k < count; k++)
            rank += sizes[k] > sizes[owners[i]] || (sizes[k] == sizes[owners[i]] && k < owners[i]);
        *fact(at, GLIA_MAP_CLUSTER, at->numbers[i]) = (float)rank;
    }
}

/* k-means on the units, weighted by their rows (Vesanto and Alhoniemi, 2000), from several starts.
 */
static bool find_clusters(survey *at, size_t count, glia_error *error) {
    glia_random random = glia_random_stream(at->mapper->options->seed, GLIA_STREAM_SAMPLE, 2);
    size_t *sizes = glia_allocate(&at->arena, count, sizeof *sizes, error);
    glia_examples units;
    double least = INFINITY;
    bool ok = sizes && glia_examples_of_matrix(&units, &at->arena, at->active, at->masses, error);
    for (size_t start = 0; ok && start < CLUSTER_STARTS; start++) {
        glia_arena arena = {.context = at->arena.context};
        glia_kmeans kmeans;
        ok = glia_kmeans_run(&kmeans, &arena, at->mapper->voronoi.engine, &units, count,
                             CLUSTER_ROUNDS, &random, error);
        if (ok && kmeans.loss < least) {
            least = kmeans.loss;
            number_clusters(at, kmeans.voronoi.owners, count, sizes);
        }
        glia_arena_free(&arena);
    }
    return ok;
}

/* A unit answers with the mean of its rows' targets. For classes it also gets a light row of the
 * overall shares, so that no probability is zero and ties go to the commoner class. */
static bool find_answers(survey *at, glia_error *error) {
    const glia_voronoi *voronoi = &at->mapper->voronoi;
    const glia_examples *examples = voronoi->examples;
    const size_t width = examples->targets.side->features;
    double *sums = glia_allocate(&at->arena, at->units + 2, width * sizeof *sums, error);
    if (!sums)
        return false;
    double *overall = sums + at->units * width;
    double *row = overall + width;
    const double mass = glia_examples_weight(examples);
    for (size_t i = 0; i < examples->count; i++) {
        const double weight = glia_example_weight(examples, i);
        glia_encode_exactly(&examples->targets, examples->rows[i], row);
        voronoi->engine->kernels->add_multiple(sums + voronoi->owners[i] * width, weight, row,
                                               width);
        voronoi->engine->kernels->add_multiple(overall, weight / mass, row, width);
    }
    for (size_t i = 0; i < at->used; i++) {
        const size_t unit = at->numbers[i];
        const double own = (double)at->masses[i];
        const double prior =
            examples->targets.side->categories ? own / (double)at->hits[unit] / 2 : 0;
        for (size_t k = 0; k < width; k++)
            *fact(at, GLIA_MAP_ANSWERS + k, unit) =
                (float)((sums[unit * width + k] + prior * overall[k]) / (own + prior));
    }
    return true;
}

/* A unit without rows takes the cluster and the answers of the nearest that has some. */
static bool fill_empty_units(survey *at, glia_error *error) {
    const glia_voronoi *whole = &at->mapper->voronoi;
    glia_centres active = {.tensor = {0, at->active.columns, glia_max(at->used, 2)},
                           .count = at->used};
    glia_matrix empty;
    glia_examples units;
    glia_voronoi nearest;
    active.flat = glia_allocate(&at->arena, glia_tensor_size(active.tensor), sizeof(float), error);
    if (!active.flat ||
        !glia_matrix_new(&empty, &at->arena, at->units - at->used, at->active.columns, error))
        return false;
    for (size_t i = 0; i < at->used; i++)
        glia_tensor_set_column(active.tensor, active.flat, i, glia_matrix_row(at->active, i));
    for (size_t unit = 0, i = 0; unit < at->units; unit++)
        if (at->hits[unit] == 0)
            glia_tensor_get_column(whole->centres.tensor, whole->centres.flat, unit,
                                   glia_matrix_row(empty, i++));
    if (!glia_examples_of_matrix(&units, &at->arena, empty, NULL, error) ||
        !glia_voronoi_new(&nearest, &at->arena, whole->engine, &units, active, error))
        return false;
    glia_voronoi_assign(&nearest, NULL);
    const size_t rows = at->mapper->layer->tensors[GLIA_FACTS].rows;
    for (size_t unit = 0, i = 0; unit < at->units; i += at->hits[unit++] == 0)
        for (size_t row = GLIA_MAP_CLUSTER; at->hits[unit] == 0 && row < rows; row++)
            *fact(at, row, unit) = *fact(at, row, at->numbers[nearest.owners[i]]);
    return true;
}

static bool fill_table(survey *at, glia_error *error) {
    const size_t wanted = at->mapper->options->clusters;
    const bool has_clusters = wanted != GLIA_AUTO;
    const bool has_targets = glia_schema_has_targets(&at->mapper->model->schema);
    for (size_t unit = 0; unit < at->units; unit++)
        *fact(at, GLIA_MAP_CLUSTER, unit) = 0;
    if (!count_hits(at, error) ||
        (has_clusters && !find_clusters(at, glia_min(wanted, at->used), error)) ||
        (has_targets && !find_answers(at, error)) ||
        (at->used < at->units && !fill_empty_units(at, error)))
        return false;
    for (size_t unit = 0; !has_targets && unit < at->units; unit++)
        *fact(at, GLIA_MAP_ANSWERS, unit) =
            has_clusters ? *fact(at, GLIA_MAP_CLUSTER, unit) : (float)unit;
    if (has_clusters && wanted > at->used)
        glia_note(at->arena.context,
                  "only %zu of the map's units have rows, so it has no more clusters than that",
                  at->used);
    return true;
}

bool glia_mapper_survey(glia_mapper *mapper, glia_error *error) {
    const glia_grid *grid = &mapper->layer->setting.grid;
    const glia_tally tally = glia_voronoi_assign(&mapper->voronoi, grid);
    const double rows = (double)mapper->voronoi.examples->count;
    survey at = {.mapper = mapper,
                 .arena.context = mapper->model->arena.context,
                 .units = glia_grid_units(grid)};
    mapper->model->history.quantization_error = tally.distance / rows;
    mapper->model->history.topographic_error = (double)tally.torn / rows;
    const bool ok = fill_table(&at, error);
    glia_arena_free(&at.arena);
    return ok;
}
