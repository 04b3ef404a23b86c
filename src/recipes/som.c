/* A self-organising map: one layer, and no gradient. */
#include "recipes/fit.h"

#include "base/number.h"
#include "layers/activation.h"
#include "layers/map.h"
#include "train/defaults.h"
#include "train/map_start.h"
#include "train/options.h"

/* A plane cannot be wrapped round a torus. */
static bool choose(glia_options *options, const glia_schema *schema, glia_error *error) {
    options->output = glia_usual_output(schema);
    if (options->init == GLIA_INIT_AUTO)
        options->init = options->torus == GLIA_YES ? GLIA_INIT_SAMPLE : GLIA_INIT_PCA;
    if (options->topology == GLIA_TOPOLOGY_AUTO)
        options->topology = GLIA_TOPOLOGY_RECTANGULAR;
    options->validation = 0;
    if (options->init != GLIA_INIT_PCA && options->init != GLIA_INIT_SAMPLE)
        return GLIA_FAIL(error, GLIA_ERROR_ARGUMENT, "a map's --init is pca or sample");
    return glia_option_needs(!isnan(options->init_range), false, "init-range", "--init uniform",
                             error);
}

/* Options of single steps choose the online rule, and so does a neighbourhood that can sum to zero.
 */
static bool choose_solver(glia_options *options, glia_error *error) {
    const bool has_steps = glia_options_has(options, GLIA_OPTIONS_RATE) || options->batch == 1 ||
                           options->schedule > GLIA_SCHEDULE_CONSTANT ||
                           options->step_epochs != GLIA_AUTO || !isnan(options->step_factor) ||
                           options->shuffle == GLIA_YES;
    const bool is_hat = options->neighborhood == GLIA_NEIGHBORHOOD_MEXICAN_HAT;
    if (options->solver == GLIA_SOLVER_AUTO)
        options->solver = has_steps || is_hat || glia_is_textbook(options) ? GLIA_SOLVER_ONLINE
                                                                           : GLIA_SOLVER_BATCH;
    const bool is_online = options->solver == GLIA_SOLVER_ONLINE;
    if (!is_online && options->solver != GLIA_SOLVER_BATCH)
        return GLIA_FAIL(error, GLIA_ERROR_ARGUMENT, "a map's --solver is batch or online");
    if (options->batch != GLIA_AUTO && options->batch != (is_online ? 1 : GLIA_ALL_ROWS))
        return GLIA_FAIL(error, GLIA_ERROR_ARGUMENT,
                         "a map learns from one row at a time or from all; see --solver");
    if (has_steps && !is_online)
        return GLIA_FAIL(error, GLIA_ERROR_ARGUMENT,
                         "a rate, a schedule and shuffling apply only with --solver online");
    return glia_option_needs(is_hat, is_online, "neighborhood mexican-hat",
                             "--solver online, as its weights can sum to zero", error) &&

           glia_option_needs(options->learning_rate > 1, false, "learning-rate",
                             "a value up to 1, for a map", error);
}

/* A bubble reaches about as far as a Gaussian of half its radius. */
static bool choose_radii(glia_options *options, const glia_grid *grid, glia_error *error) {
    if (options->neighborhood == GLIA_NEIGHBORHOOD_AUTO)
        options->neighborhood = GLIA_NEIGHBORHOOD_GAUSSIAN;
    if (options->neighborhood == GLIA_NEIGHBORHOOD_WINNER)
        return glia_option_needs(!isnan(options->radius) || !isnan(options->final_radius), false,
                                 isnan(options->radius) ? "final-radius" : "radius",
                                 "a --neighborhood other than winner", error);
    const double reach = options->neighborhood == GLIA_NEIGHBORHOOD_GAUSSIAN ? 1 : 2;
    const double side = (double)glia_max(grid->width, grid->height);
    const double last = reach * (options->solver == GLIA_SOLVER_ONLINE ? 0.4 : 0.7);
    glia_default_real(&options->radius,
                      fmax(reach * side / (options->init == GLIA_INIT_PCA ? 5 : 3),
                           fmax(options->final_radius, last)));
    glia_default_real(&options->final_radius,
                      glia_is_textbook(options) ? options->radius : fmin(options->radius, last));
    return true;
}

/* Online, Kohonen advises 500 steps for each unit. */
bool glia_resolve_map(glia_options *options, const glia_grid *grid, size_t rows,
                      glia_error *error) {
    if (!choose_solver(options, error) || !choose_radii(options, grid, error))
        return false;
    if (options->clusters != GLIA_AUTO && options->clusters > glia_grid_units(grid))
        return GLIA_FAIL(error, GLIA_ERROR_ARGUMENT, "--clusters cannot pass the map's %zu units",
                         glia_grid_units(grid));
    if (options->solver == GLIA_SOLVER_ONLINE) {
        options->batch = 1;
        glia_default_real(&options->learning_rate, 0.3);
        glia_default_count(
            &options->epochs,
            glia_max(rows < 300000 ? 10 : 3, glia_min(1000, 500 * glia_grid_units(grid) / rows)));
        if (options->schedule == GLIA_SCHEDULE_AUTO && !glia_is_textbook(options) &&
            options->step_epochs == GLIA_AUTO && isnan(options->step_factor))
            options->schedule = GLIA_SCHEDULE_COSINE;
    }
    glia_default_count(&options->epochs, glia_max(10, glia_min(50, 2000000 / rows)));
    return glia_resolve_loop(options, rows, error);
}

/* Five units for the root of the rows (Vesanto et al., 2000), on a square with an even side. */
static bool choose_grid(glia_options *options, glia_grid *grid, size_t rows, glia_arena *scratch,
                        glia_error *error) {
    enum { SIZE = 48 };
    const size_t clusters = options->clusters == GLIA_AUTO ? 0 : options->clusters;
    const size_t side = 2 * (size_t)ceil(sqrt(fmax(5 * sqrt((double)rows), (double)clusters)) / 2);
    char *text = glia_allocate(scratch, SIZE, 1, error);
    if (!text)
        return false;
    glia_format(text, SIZE, "%zux%zu", side, side);
    options->grid = options->grid ? options->grid : text;
    *grid =
        (glia_grid){0, 0, options->topology == GLIA_TOPOLOGY_HEXAGONAL, options->torus == GLIA_YES};
    if (glia_grid_parse(grid, glia_span_of(options->grid), error))
        return true;
    glia_error_locate(error, "--grid %.60s", options->grid);
    return false;
}

static bool learn(glia_training *training, glia_arena *scratch, glia_error *error) {
    glia_options *options = &training->options;
    glia_model *model = training->model;
    const glia_span output = glia_activation_name(options->output);
    char layer[2 * GLIA_LAYER_TEXT];
    glia_grid grid;
    if (!choose_grid(options, &grid, training->examples.count, scratch, error) ||
        !glia_resolve_map(options, &grid, training->examples.count, error))
        return false;
    glia_format(layer, sizeof layer, "som:%zux%zu:%s:%s:%zu:%.*s", grid.width, grid.height,
                grid.is_hexagonal ? "hexagonal" : "rectangular", grid.is_torus ? "torus" : "flat",
                model->schema.targets.features, GLIA_QUOTE(output));
    glia_centre_inputs(training);
    return glia_build_layers(model, layer, options, error) && glia_start_map(training, error) &&
           glia_train(training, error);
}

glia_model *glia_fit_som(const glia_data *data, const glia_options *options, glia_error *error) {
    static const glia_recipe recipe = {
        .kind = "som",
        .subject = "a map",
        .option_groups = (GLIA_OPTIONS_FIT & ~GLIA_OPTIONS_VALIDATION) | GLIA_OPTIONS_GRID |
                         GLIA_OPTIONS_MAP | GLIA_OPTIONS_SOLVER,
        .tasks = GLIA_TASK(GLIA_TASK_CLUSTERING) | GLIA_SUPERVISED,
        .choose = choose,
        .learn = learn};
    return glia_fit(&recipe, data, options, error);
}
