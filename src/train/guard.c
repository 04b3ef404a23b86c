#include "train/guard.h"

#include "base/error.h"
#include "train/defaults.h"
#include "train/targets.h"

static const double divergence_ratio = 1e4;

double glia_mean_loss(glia_loop *loop, const glia_examples *examples) {
    const double sum = glia_learner_measure(&loop->learner, examples);
    return sum / glia_examples_weight(examples);
}

/* The loss of the present weights on some of the training rows. */
static double sample_loss(glia_loop *loop) {
    glia_examples sample = loop->training->examples;
    sample.count = glia_min(sample.count, 64);
    return glia_mean_loss(loop, &sample);
}

/* Checks the targets, and finds what an untrained network scores: the network as it starts on a
 * sample, or one that answers zero on all the rows, whichever is worse. */
static bool find_sane_loss(glia_loop *loop, glia_error *error) {
    const glia_examples *examples = &loop->training->examples;
    const glia_side *side = examples->targets.side;
    double *cells = glia_allocate(&loop->learner.arena, side->columns, sizeof *cells, error);
    double squares = 0;
    for (size_t i = 0; cells && loop->training->model->schema.task != GLIA_TASK_CLASSIFICATION &&
                       examples->targets.run_count > 0 && i < examples->count;
         i++) {
        glia_binding_read(&examples->targets, examples->rows[i], cells);
        for (size_t j = 0; j < side->columns; j++) {
            const double target = glia_encoded(side, j, cells[j]);
            squares +=
                isnan(target) || (side->categories && glia_side_field(side, j)->categories.count)
                    ? 0
                    : target * target;
            if (!glia_check_target(&loop->training->model->schema, &loop->training->options,
                                   examples->rows[i], j, cells[j], error)) {
                glia_error_locate(error, "%s", loop->training->data->name);
                return false;
            }
        }
    }
    loop->sane_loss = fmax(fmax(1, squares / (double)examples->count), sample_loss(loop));
    return cells != NULL;
}

bool glia_fail_unscaled(const glia_training *training, glia_error *error) {
    return GLIA_FAIL(
        error, GLIA_ERROR_DATA,
        "%s: its numbers are too large or small to fit as they are; let --scale scale them",
        training->data->name);
}

/* Hebb's weights grow without end by design. */
static bool is_sane(const glia_loop *loop, double loss) {
    return loss / divergence_ratio <= loop->sane_loss ||
           loop->training->options.loss == GLIA_LOSS_HEBB;
}

/* A student may want to watch the weights grow, for as long as they are numbers. */
bool glia_guard_check(const glia_loop *loop, double loss, glia_error *error) {
    const glia_training *training = loop->training;
    const glia_network *network = &training->model->network;
    if ((is_sane(loop, loss) || glia_is_textbook(&training->options)) && isfinite(loss) &&
        loop->learner.engine.kernels->all_finite(network->parameters, network->size))
        return true;
    if (isnan(training->options.learning_rate))
        return glia_fail_unscaled(training, error);
    return GLIA_FAIL(error, GLIA_ERROR_DIVERGED,
                     "training diverged in epoch %zu, where the loss reached %.3g; lower "
                     "--learning-rate from %g%s",
                     glia_min(training->model->history.epoch_count + 1, training->options.epochs),
                     isfinite(loss) ? loss : (double)INFINITY, training->options.learning_rate,
                     training->options.scale == GLIA_SCALE_NONE ? ", or let --scale scale the data"
                                                                : "");
}

static double deciding_loss(glia_loop *loop) {
    const glia_training *training = loop->training;
    return glia_mean_loss(loop,
                          training->validation.count ? &training->validation : &training->examples);
}

/* L-BFGS never makes its objective worse. */
static bool remember_solution(glia_loop *loop, glia_error *error) {
    const glia_network *network = &loop->training->model->network;
    if (!loop->training->tunes || loop->lbfgs)
        return true;
    loop->solution = glia_network_new_array(network, &loop->learner.arena, error);
    if (loop->solution)
        memcpy(loop->solution, network->parameters, network->size * sizeof(float));
    loop->solution_loss = deciding_loss(loop);
    return loop->solution != NULL;
}

static void keep_solution_if_better(glia_loop *loop) {
    const glia_network *network = &loop->training->model->network;
    const double loss = loop->solution ? deciding_loss(loop) : 0;
    if (!loop->solution || loss <= loop->solution_loss)
        return;
    memcpy(network->parameters, loop->solution, network->size * sizeof(float));
    glia_note(loop->learner.arena.context,
              "tuning raised the loss from %.3g to %.3g, so the solved weights are kept; lower "
              "--learning-rate, or use --optimizer lbfgs",
              loop->solution_loss, loss);
}

bool glia_guard_start(glia_loop *loop, glia_error *error) {
    return find_sane_loss(loop, error) && remember_solution(loop, error);
}

/* No epoch's loss has seen the last step, so the final weights are checked too. */
bool glia_guard_finish(glia_loop *loop, glia_error *error) {
    const double loss = sample_loss(loop);
    if (!glia_guard_check(loop, loss, error))
        return false;
    if (!is_sane(loop, loss))
        glia_note(loop->learner.arena.context,
                  "training is diverging, and the loss has reached %.3g; lower --learning-rate",
                  loss);
    keep_solution_if_better(loop);
    return true;
}
