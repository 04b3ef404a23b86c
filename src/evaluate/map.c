/* Describing a map, as it was trained or on other rows. */
#include "layers/map.h"

#include "base/error.h"
#include "base/float_mode.h"
#include "data/decode.h"
#include "evaluate/metrics.h"
#include "model/predict.h"

typedef struct map_set {
    glia_arena arena;
    glia_map shown;
    glia_map_unit *units;
    size_t *cluster_rows;
} map_set;

static double mean_distance(const glia_model *model, size_t unit) {
    const glia_layer *layer = model->network.layers;
    const glia_tensor codebook = layer->tensors[GLIA_WEIGHTS];
    const float *weights = model->network.parameters;
    size_t neighbours[8];
    const size_t count = glia_grid_neighbours(&layer->setting.grid, unit, neighbours);
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        double square = 0;
        for (size_t k = 0; k < codebook.rows; k++)
            square += pow((double)weights[glia_tensor_index(codebook, k, unit)] -
                              (double)weights[glia_tensor_index(codebook, k, neighbours[i])],
                          2);
        sum += sqrt(square);
    }
    return sum / (double)count;
}

static const char *label_of(const glia_model *model, size_t unit, float *answers) {
    const glia_side *targets = &model->schema.targets;
    if (model->schema.task != GLIA_TASK_CLASSIFICATION)
        return NULL;
    glia_tensor_get_column(model->network.layers->tensors[GLIA_FACTS], model->network.parameters,
                           unit, answers);
    return glia_dictionary_words(&targets->fields->categories)[glia_decode_class(
        targets, targets->fields, answers + GLIA_MAP_ANSWERS)];
}

static bool describe_units(map_set *set, const glia_model *model, glia_error *error) {
    const glia_layer *layer = model->network.layers;
    const glia_grid *grid = &layer->setting.grid;
    const size_t count = glia_grid_units(grid);
    float *answers =
        glia_allocate(&set->arena, layer->tensors[GLIA_FACTS].rows, sizeof *answers, error);
    set->units = glia_allocate(&set->arena, count, sizeof *set->units, error);
    set->cluster_rows = glia_allocate(&set->arena, count, sizeof *set->cluster_rows, error);
    if (!answers || !set->units || !set->cluster_rows)
        return false;
    set->shown = (glia_map){.grid = *grid,
                            .units = set->units,
                            .cluster_rows = set->cluster_rows,
                            .quantization_error = model->history.quantization_error,
                            .topographic_error = model->history.topographic_error};
    for (size_t unit = 0; unit < count; unit++) {
        glia_map_unit *own = &set->units[unit];
        *own = (glia_map_unit){
            .u_height = mean_distance(model, unit),
            .hits = glia_map_count(layer, model->network.parameters, GLIA_MAP_HITS, unit),
            .cluster = glia_map_count(layer, model->network.parameters, GLIA_MAP_CLUSTER, unit),
            .label = label_of(model, unit, answers)};
        glia_grid_place(grid, unit, &own->across, &own->down);
        set->shown.clusters = glia_max(set->shown.clusters, own->cluster + 1);
    }
    return true;
}

/* Adds a cell to a running mean and, if it has room for them, to the squares about it (Welford). */
static void add_cell(double value, double *count, double *mean, double *squares) {
    const double before = value - *mean;
    *mean += before / ++*count;
    if (squares)
        *squares += before * (value - *mean);
}

/* The rows of `means` are the clusters, then the whole, then its deviations. */
static bool profile(map_set *set, const glia_binding *inputs, const glia_predictions *found,
                    glia_error *error) {
    const size_t terms = inputs->side->features;
    const size_t clusters = set->shown.clusters;
    double *means = glia_allocate(&set->arena, 2 * clusters + 4, terms * sizeof *means, error);
    const glia_term *list = set->shown.terms = glia_side_terms(inputs->side, &set->arena, error);
    if (!means || !list)
        return false;
    double *whole = means + clusters * terms;
    double *counts = whole + 2 * terms;
    double *cells = counts + (clusters + 1) * terms;
    for (size_t row = 0; row < found->rows; row++) {
        const size_t own = found->places[row].cluster * terms;
        glia_binding_read(inputs, row, cells);
        for (size_t k = 0, first = 0; k < terms; k++) {
            const double cell = cells[list[k].column];
            first = k > 0 && list[k].column == list[k - 1].column ? first : k;
            if (isnan(cell))
                continue;
            const double value = list[k].category ? cell == (double)(k - first) : cell;
            add_cell(value, &counts[own + k], &means[own + k], NULL);
            add_cell(value, &counts[clusters * terms + k], &whole[k], &whole[terms + k]);
        }
    }
    for (size_t i = 0; i < (clusters + 1) * terms; i++)
        means[i] = counts[i] > 0 ? means[i] : (double)NAN;
    for (size_t k = 0; k < terms; k++)
        whole[terms + k] = sqrt(whole[terms + k] / counts[clusters * terms + k]);
    set->shown.term_count = terms;
    set->shown.cluster_means = means;
    set->shown.means = whole;
    set->shown.deviations = whole + terms;
    return true;
}

static bool describe_rows(map_set *set, const glia_model *model, const glia_data *data,
                          glia_error *error) {
    glia_arena scratch = {.context = model->arena.context};
    glia_predictions *found = glia_predict(model, data, GLIA_WISH_NO_VALUES, error);
    glia_binding inputs;
    const bool ok = found &&
                    glia_bind(&inputs, &scratch, &model->schema, &model->schema.inputs, data,
                              GLIA_QUIET, error) &&
                    profile(set, &inputs, found, error);
    for (size_t unit = 0; unit < glia_grid_units(&set->shown.grid); unit++)
        set->units[unit].hits = 0;
    for (size_t row = 0; ok && row < found->rows; row++)
        set->units[found->places[row].unit].hits++;
    if (ok)
        glia_score_places(&set->shown.grid, found, &set->shown.quantization_error,
                          &set->shown.topographic_error);
    glia_predictions_free(found);
    glia_arena_free(&scratch);
    return ok;
}

glia_map *glia_model_map(const glia_model *model, const glia_data *data, glia_error *error) {
    if (!GLIA_GIVEN(model, error))
        return NULL;
    if (!glia_model_is_map(model)) {
        glia_set_error(error, GLIA_ERROR_ARGUMENT, "this model is \"%.60s\", and no map",
                       model->kind);
        return NULL;
    }
    map_set *set = glia_new_object(model->arena.context, sizeof *set, error);
    const glia_float_mode callers = glia_float_mode_enter();
    const bool ok = set && describe_units(set, model, error) &&
                    (!data || describe_rows(set, model, data, error));
    glia_float_mode_set(callers);
    for (size_t unit = 0; ok && unit < glia_grid_units(&set->shown.grid); unit++) {
        set->cluster_rows[set->units[unit].cluster] += set->units[unit].hits;
        set->shown.rows += set->units[unit].hits;
    }
    if (set && !ok)
        glia_arena_free(&set->arena);
    return ok ? &set->shown : NULL;
}

void glia_map_free(glia_map *map) {
    glia_free_shown(map, offsetof(map_set, shown));
}
