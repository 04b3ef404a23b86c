#include "train/lbfgs.h"

#include "base/bounds.h"
#include "base/error.h"
#include "train/moments.h"
#include "train/whitening.h"

enum {
    MOST_PAIRS = 20,
    FEWEST_PAIRS = 5,
    PAIR_NUMBERS = 1 << 22,
    MOST_TRIALS = 25,
    CALM_STEPS = 3
};

/* A line search must leave at most this share of the slope. */
static const double flatter = 0.9;

/* The objective at some distance along the direction. */
typedef struct point {
    double distance, value, slope;
} point;

/* Vectors hold the `size` parameters that learn, first the `weights` that decay. */
struct glia_lbfgs {
    glia_learner *learner;
    const glia_examples *examples;
    const glia_kernels *kernels;
    size_t size, weights;
    uint32_t *places; /* In the network's flat array. */
    double mass;      /* Of the rows. */
    glia_whitening whitening;

    double *origin, *direction, *gradient; /* Of a line search, in the network's coordinates. */
    double *white_gradient, *white_direction;
    double loss, value; /* Of the present weights; NaN before the first step. */

    /* A ring of the latest moves, each followed by the change that it made to the gradient. */
    double *pairs;
    size_t capacity, pair_count;
    double curvatures[MOST_PAIRS];
    size_t calm_steps; /* In a row, that gained less than the tolerance. */
};

static void list_places(glia_lbfgs *lbfgs, const glia_network *network, bool decaying) {
    for (size_t i = 0; i < network->layer_count * GLIA_FACTS; i++) {
        const glia_layer *layer = &network->layers[i / GLIA_FACTS];
        const glia_tensor tensor = layer->tensors[i % GLIA_FACTS];
        if (!glia_layer_learns(layer) ||
            decaying != (i % GLIA_FACTS == GLIA_WEIGHTS && !layer->kind->never_decays))
            continue;
        for (size_t column = 0; column < tensor.columns; column++)
            for (size_t row = 0; row < tensor.rows; row++)
                lbfgs->places[lbfgs->size++] = (uint32_t)glia_tensor_index(tensor, row, column);
    }
}

static bool check_repeatable(const glia_network *network, glia_error *error) {
    for (size_t i = 0; i < network->layer_count; i++)
        if (network->layers[i].kind->training_only)
            return GLIA_FAIL(error, GLIA_ERROR_ARGUMENT,
                             "L-BFGS needs the same loss each time, so it cannot train %s",
                             network->layers[i].text);
    return true;
}

glia_lbfgs *glia_lbfgs_new(glia_learner *learner, const glia_examples *examples,
                           glia_error *error) {
    const glia_network *network = &learner->model->network;
    glia_lbfgs *lbfgs = glia_allocate(&learner->arena, 1, sizeof *lbfgs, error);
    uint32_t *places =
        glia_allocate(&learner->arena, network->parameter_count, sizeof *places, error);
    if (!lbfgs || !places || !check_repeatable(network, error))
        return NULL;
    *lbfgs = (glia_lbfgs){.learner = learner,
                          .examples = examples,
                          .kernels = learner->engine.kernels,
                          .places = places,
                          .mass = glia_examples_weight(examples),
                          .value = NAN};
    list_places(lbfgs, network, true);
    lbfgs->weights = lbfgs->size;
    list_places(lbfgs, network, false);
    lbfgs->capacity = glia_min(MOST_PAIRS, FEWEST_PAIRS + PAIR_NUMBERS / (lbfgs->size + 1));
    double **const vectors[] = {&lbfgs->origin,         &lbfgs->direction,       &lbfgs->gradient,
                                &lbfgs->white_gradient, &lbfgs->white_direction, &lbfgs->pairs};
    double *numbers = glia_allocate(
        &learner->arena, glia_times(lbfgs->size, GLIA_COUNT(vectors) - 1 + 2 * lbfgs->capacity),
        sizeof *numbers, error);
    for (size_t i = 0; numbers && i < GLIA_COUNT(vectors); i++)
        *vectors[i] = numbers + i * lbfgs->size;
    return numbers && glia_whitening_new(&lbfgs->whitening, learner, examples, error) ? lbfgs
                                                                                      : NULL;
}

static double dot(const glia_lbfgs *lbfgs, const double *a, const double *b) {
    return lbfgs->kernels->dot(a, b, lbfgs->size);
}

static void add(const glia_lbfgs *lbfgs, double *to, double factor, const double *from) {
    lbfgs->kernels->add_multiple(to, factor, from, lbfgs->size);
}

/* Finds the loss, the value and the gradient of the present weights. */
static void evaluate(glia_lbfgs *lbfgs) {
    glia_learner *learner = lbfgs->learner;
    const float *parameters = learner->model->network.parameters;
    const double l2 = glia_optimizer_l2(&learner->optimizer, learner->options);
    const double per_mass = (double)lbfgs->examples->count / lbfgs->mass;
    lbfgs->loss = glia_learner_gather_rows(learner, glia_whole_batch(lbfgs->examples));
    lbfgs->value = lbfgs->loss / lbfgs->mass;
    for (size_t i = 0; i < lbfgs->size; i++) {
        const double weight = i < lbfgs->weights ? (double)parameters[lbfgs->places[i]] : 0;
        lbfgs->gradient[i] = (double)learner->gradient[lbfgs->places[i]] * per_mass + l2 * weight;
        lbfgs->value += l2 * weight * weight / 2;
    }
    glia_learner_clear_gradient(learner);
}

static point move_to(glia_lbfgs *lbfgs, double distance) {
    float *parameters = lbfgs->learner->model->network.parameters;
    for (size_t i = 0; i < lbfgs->size; i++)
        parameters[lbfgs->places[i]] = (float)(lbfgs->origin[i] + distance * lbfgs->direction[i]);
    evaluate(lbfgs);
    return (point){distance, lbfgs->value, dot(lbfgs, lbfgs->gradient, lbfgs->direction)};
}

static double *move_of(const glia_lbfgs *lbfgs, size_t pair) {
    return lbfgs->pairs + pair % lbfgs->capacity * 2 * lbfgs->size;
}

/* The two loops. With no pairs, the step would reach zero if the objective were a parabola. */
static void choose_direction(glia_lbfgs *lbfgs) {
    const size_t size = lbfgs->size;
    const size_t end = lbfgs->pair_count;
    const size_t first = end - glia_min(end, lbfgs->capacity);
    const double *curvatures = lbfgs->curvatures;
    double *direction = lbfgs->white_direction;
    double shares[MOST_PAIRS];
    memcpy(direction, lbfgs->white_gradient, size * sizeof *direction);
    for (size_t k = end; k-- > first;) {
        shares[k - first] =
            dot(lbfgs, move_of(lbfgs, k), direction) / curvatures[k % lbfgs->capacity];
        add(lbfgs, direction, -shares[k - first], move_of(lbfgs, k) + size);
    }
    const double *change = end ? move_of(lbfgs, end - 1) + size : direction;
    const double length = end ? curvatures[(end - 1) % lbfgs->capacity] / dot(lbfgs, change, change)
                              : fmin(1, 2 * fabs(lbfgs->value) / dot(lbfgs, change, change));
    for (size_t i = 0; i < size; i++)
        direction[i] *= -length;
    for (size_t k = first; k < end; k++) {
        const double share =
            dot(lbfgs, move_of(lbfgs, k) + size, direction) / curvatures[k % lbfgs->capacity];
        add(lbfgs, direction, -shares[k - first] - share, move_of(lbfgs, k));
    }
    memcpy(lbfgs->direction, direction, size * sizeof *direction);
    glia_unwhiten(&lbfgs->whitening, lbfgs->direction);
}

/* Near the minimum a loss in floats is too coarse to show a gain, but its slope is not (Hager and
 * Zhang, 2005). */
static bool is_lower(point start, point trial) {
    return trial.value <= start.value + 1e-4 * trial.distance * start.slope ||
           (trial.value <= start.value + 1e-6 * fabs(start.value) &&
            trial.slope <= -0.8 * start.slope);
}

/* The lowest point of the parabola through both, kept off the ends. */
static double between(point low, point high) {
    const double width = high.distance - low.distance;
    const double share = -low.slope * width / (2 * (high.value - low.value - low.slope * width));
    return low.distance + width * fmin(fmax(share, 0.05), 0.6);
}

/* Leaves the weights at a point that meets Wolfe's conditions, or else at the last lower one. */
static point search_line(glia_lbfgs *lbfgs, point start) {
    point low = start;
    point high = {INFINITY, 0, 0};
    double distance = 1;
    for (size_t trials = 0; trials < MOST_TRIALS && start.slope < 0; trials++) {
        const point trial = move_to(lbfgs, distance);
        const bool lower = isfinite(trial.slope) && is_lower(start, trial);
        if (lower && trial.slope >= flatter * start.slope)
            return trial;
        *(lower ? &low : &high) = trial;
        if (high.distance - low.distance < 0.1 * low.distance)
            break;
        distance = isinf(high.distance) ? 4 * distance : between(low, high);
    }
    return move_to(lbfgs, low.distance);
}

static void whiten_gradient(glia_lbfgs *lbfgs, double *to) {
    memcpy(to, lbfgs->gradient, lbfgs->size * sizeof *to);
    glia_whiten(&lbfgs->whitening, to);
}

/* A move that shows no curvature would spoil the others, and so the memory starts afresh. */
static void remember(glia_lbfgs *lbfgs, double distance) {
    double *move = move_of(lbfgs, lbfgs->pair_count);
    double *change = move + lbfgs->size;
    whiten_gradient(lbfgs, change);
    for (size_t i = 0; i < lbfgs->size; i++) {
        const double before = lbfgs->white_gradient[i];
        lbfgs->white_gradient[i] = change[i];
        change[i] -= before;
        move[i] = distance * lbfgs->white_direction[i];
    }
    const double curvature = dot(lbfgs, move, change);
    lbfgs->curvatures[lbfgs->pair_count % lbfgs->capacity] = curvature;
    lbfgs->pair_count = curvature > 0 ? lbfgs->pair_count + 1 : 0;
}

double glia_lbfgs_step(glia_lbfgs *lbfgs) {
    const float *parameters = lbfgs->learner->model->network.parameters;
    if (isnan(lbfgs->value)) {
        evaluate(lbfgs);
        whiten_gradient(lbfgs, lbfgs->white_gradient);
    }
    if (!isfinite(lbfgs->value))
        return lbfgs->value;
    for (size_t i = 0; i < lbfgs->size; i++)
        lbfgs->origin[i] = (double)parameters[lbfgs->places[i]];
    choose_direction(lbfgs);
    const point start = {0, lbfgs->value,
                         dot(lbfgs, lbfgs->white_gradient, lbfgs->white_direction)};
    const point end = search_line(lbfgs, start);
    remember(lbfgs, end.distance);
    /* The slopes measure a small gain, and the values a large one. The objective may tend to zero.
     */
    const double by_slopes = -end.distance * (start.slope + end.slope) / 2;
    const double gain = fmax(by_slopes, start.value - end.value - 1e-6 * fabs(start.value));
    const bool is_stuck = end.slope < flatter * start.slope;
    const bool is_calm =
        is_stuck || !(gain > lbfgs->learner->options->tolerance * fmax(fabs(end.value), 1e-3));
    lbfgs->pair_count = is_stuck ? 0 : lbfgs->pair_count;
    lbfgs->calm_steps = is_calm ? lbfgs->calm_steps + 1 : 0;
    return lbfgs->loss;
}

bool glia_lbfgs_has_converged(const glia_lbfgs *lbfgs) {
    return lbfgs->calm_steps >= CALM_STEPS;
}

/* Without a penalty, the weights of classes that a plane parts grow until floats give out. */
void glia_lbfgs_remark(const glia_lbfgs *lbfgs, const glia_data *data) {
    const glia_learner *learner = lbfgs->learner;
    const glia_model *model = learner->model;
    double steepest = 0;
    if (lbfgs->whitening.inputs == 0 || model->history.epoch_count == 0)
        return;
    glia_note_dependence(&lbfgs->whitening.factor, &model->schema.inputs, data);
    for (size_t i = 0; learner->options->scale != GLIA_SCALE_NONE && i < lbfgs->weights; i++)
        steepest = fmax(steepest, fabs(lbfgs->origin[i]));
    if (model->schema.task == GLIA_TASK_CLASSIFICATION &&
        glia_optimizer_l2(&learner->optimizer, learner->options) == 0 &&
        (steepest > 25 || lbfgs->value < 1e-6))
        glia_note(data->arena.context,
                  "%s: some classes seem to be parted perfectly, so their coefficients have no "
                  "finite best value; give --l2",
                  data->name);
    else if (model->history.stop == GLIA_STOP_EPOCHS)
        glia_note(data->arena.context,
                  "%s: L-BFGS has not converged after %zu epochs; give it more --epochs",
                  data->name, model->history.epoch_count);
}

/* Where steps are cheap, it goes on to the last digit. Where they are not, the more parameters each
 * row must settle, the less the data can tell the last digits anyway. */
double glia_lbfgs_usual_tolerance(size_t rows, size_t parameters) {
    const double work = (double)rows * (double)parameters;
    const double share = (double)parameters / (double)rows;
    if (work < 1e7)
        return work < 1e6 ? 1e-12 : 1e-9;
    return fmin(work < 1e8 ? 1e-6 : 5e-4, pow(10, ceil(log10(0.03 * share * share))));
}

static size_t kept_numbers(const glia_lbfgs *lbfgs) {
    return glia_min(lbfgs->pair_count, lbfgs->capacity) * 2 * lbfgs->size;
}

void glia_lbfgs_put(glia_writer *writer, const glia_lbfgs *lbfgs) {
    glia_put_size(writer, lbfgs->calm_steps);
    glia_put_size(writer, lbfgs->pair_count);
    for (size_t i = 0; i < kept_numbers(lbfgs); i++)
        glia_put_double(writer, lbfgs->pairs[i]);
}

void glia_lbfgs_get(glia_reader *reader, glia_lbfgs *lbfgs) {
    lbfgs->calm_steps = glia_get_size(reader, CALM_STEPS);
    lbfgs->pair_count = glia_get_size(reader, GLIA_MAX_EPOCHS);
    for (size_t i = 0; i < kept_numbers(lbfgs); i++)
        lbfgs->pairs[i] = glia_get_double(reader);
    for (size_t k = 0; k < lbfgs->capacity; k++)
        lbfgs->curvatures[k] = dot(lbfgs, move_of(lbfgs, k), move_of(lbfgs, k) + lbfgs->size);
}
