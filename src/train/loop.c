#include "train/loop.h"

#include "base/error.h"
#include "train/checkpoint.h"
#include "train/examples.h"
#include "train/options.h"
#include "train/targets.h"

/* Progress is reported after this many multiply-adds of forward passes, some tens of milliseconds
 * of work. A step costs about as much as this many rows more than it has. */
enum { WORK_PER_REPORT = 500000000, STEP_OVERHEAD_ROWS = 8, ROW_OVERHEAD_WORK = 1000 };

static const double divergence_ratio = 1e4;

static glia_history *history_of(const glia_loop *loop) {
    return &loop->training->model->history;
}

static void show_epochs(glia_loop *loop) {
    history_of(loop)->epochs = (glia_epoch *)(void *)loop->epochs.bytes;
    history_of(loop)->epoch_count = loop->epochs.size / sizeof(glia_epoch);
}

static size_t batch_size(const glia_training *training) {
    return glia_min(training->options.batch, training->examples.count);
}

static double fraction_done(const glia_loop *loop) {
    const glia_training *training = loop->training;
    const size_t steps = glia_divide_up(training->examples.count, batch_size(training));
    return (double)loop->learner.optimizer.steps /
           ((double)steps * (double)training->options.epochs);
}

static double mean_loss(glia_loop *loop, const glia_examples *examples) {
    const double sum = glia_learner_measure(&loop->learner, examples, 0, examples->count);
    return sum / glia_examples_weight(examples);
}

/* The loss of the present weights on some of the training rows. */
static double sample_loss(glia_loop *loop) {
    glia_examples sample = loop->training->examples;
    sample.count = glia_min(sample.count, 64);
    return mean_loss(loop, &sample);
}

/* Checks the targets, and finds what an untrained network scores: the network as it starts on a
 * sample, or one that answers zero on all the rows, whichever is worse. */
static bool find_sane_loss(glia_loop *loop, glia_error *error) {
    const glia_examples *examples = &loop->training->examples;
    const glia_side *side = examples->targets.side;
    double *cells = glia_allocate(&loop->learner.arena, side->columns, sizeof *cells, error);
    double squares = 0;
    for (size_t i = 0; cells && side->categories == 0 && i < examples->count; i++) {
        glia_binding_read(&examples->targets, examples->rows[i], cells);
        for (size_t j = 0; j < side->columns; j++) {
            const double target = glia_encoded_target(side, j, cells[j]);
            squares += target * target;
            if (!glia_check_target(side, loop->training->options.loss, examples->rows[i], j,
                                   cells[j], error))
                return false;
        }
    }
    loop->sane_loss = fmax(fmax(1, squares / (double)examples->count), sample_loss(loop));
    return cells != NULL;
}

static bool check_converging(const glia_loop *loop, double loss, glia_error *error) {
    const glia_training *training = loop->training;
    const glia_network *network = &training->model->network;
    if (loss / divergence_ratio <= loop->sane_loss && isfinite(loss) &&
        loop->learner.engine.kernels->all_finite(network->parameters, network->size))
        return true;
    return GLIA_FAIL(error, GLIA_ERROR_DIVERGED,
                     "training diverged in epoch %zu, where the loss reached %.3g; lower "
                     "--learning-rate from %g%s",
                     glia_min(history_of(loop)->epoch_count + 1, training->options.epochs), loss,
                     training->options.learning_rate,
                     training->options.scale == GLIA_SCALE_NONE ? ", or let --scale scale the data"
                                                                : "");
}

/* Each epoch's order depends on the seed and the epoch alone, so that a run can be resumed. */
static void shuffle(const glia_loop *loop, uint32_t *order) {
    const glia_training *training = loop->training;
    glia_random random = glia_random_stream(training->options.seed, GLIA_STREAM_SHUFFLE,
                                            history_of(loop)->epoch_count);
    memcpy(order, training->examples.rows, training->examples.count * sizeof *order);
    if (training->options.shuffle == GLIA_YES && batch_size(training) < training->examples.count)
        glia_shuffle(&random, order, training->examples.count);
}

/* Learns until the epoch ends, a report is due, or the loss is no longer finite. */
static void run_stretch(glia_loop *loop, const glia_examples *shuffled, double *rate) {
    const glia_training *training = loop->training;
    const size_t batch = batch_size(training);
    const size_t work =
        glia_times(batch + STEP_OVERHEAD_ROWS, training->model->network.size + ROW_OVERHEAD_WORK);
    for (size_t steps = WORK_PER_REPORT / work + 1;
         steps > 0 && loop->position < shuffled->count && isfinite(loop->loss_sum); steps--) {
        const size_t rows = glia_min(batch, shuffled->count - loop->position);
        *rate = glia_scheduled_rate(&training->options, history_of(loop)->epoch_count,
                                    fraction_done(loop));
        loop->loss_sum += glia_learner_learn(&loop->learner, shuffled, loop->position, rows, *rate);
        loop->position += rows;
    }
}

static bool finish_epoch(glia_loop *loop, glia_error *error) {
    const glia_training *training = loop->training;
    const glia_network *network = &training->model->network;
    glia_history *history = history_of(loop);
    glia_epoch epoch = {loop->loss_sum / glia_examples_weight(&training->examples), NAN};
    if (!check_converging(loop, epoch.loss, error))
        return false;
    if (loop->best) {
        epoch.validation_loss = mean_loss(loop, &training->validation);
        if (!isfinite(epoch.validation_loss))
            return GLIA_FAIL(error, GLIA_ERROR_DIVERGED,
                             "the validation loss diverged in epoch %zu; look for a huge value in "
                             "the data, or lower --learning-rate",
                             history->epoch_count + 1);
        if (history->best_epoch == 0 ||
            epoch.validation_loss < history->epochs[history->best_epoch - 1].validation_loss) {
            history->best_epoch = history->epoch_count + 1;
            memcpy(loop->best, network->parameters, network->size * sizeof(float));
        }
    }
    loop->position = 0;
    loop->loss_sum = 0;
    const bool ok = glia_buffer_append(&loop->epochs, &epoch, sizeof epoch, error);
    show_epochs(loop);
    return ok;
}

/* It depends on the history alone, so a resumed run ends where an unbroken one does. */
static glia_stop reason_to_stop(const glia_history *history, const glia_options *options) {
    const size_t done = history->epoch_count;
    if (done > 0 && history->epochs[done - 1].loss <= options->stop_loss)
        return GLIA_STOP_LOSS;
    if (done > 1 &&
        fabs(history->epochs[done - 1].loss - history->epochs[done - 2].loss) < options->min_change)
        return GLIA_STOP_MIN_CHANGE;
    if (done >= options->epochs)
        return GLIA_STOP_EPOCHS;
    if (history->best_epoch > 0 && done - history->best_epoch >= glia_max(options->patience, 1))
        return GLIA_STOP_VALIDATION;
    return GLIA_STOP_NONE;
}

/* Returns whether the caller wants the run to go on. */
static bool report(const glia_loop *loop, double rate) {
    const glia_options *options = &loop->training->options;
    const glia_history *history = history_of(loop);
    const bool finished = loop->position == 0;
    const glia_epoch latest =
        history->epoch_count ? history->epochs[history->epoch_count - 1] : (glia_epoch){NAN, NAN};
    const glia_progress progress = {.epoch = history->epoch_count + !finished,
                                    .epochs = options->epochs,
                                    .epoch_finished = finished,
                                    .fraction = fraction_done(loop),
                                    .loss = finished ? latest.loss
                                                     : loop->loss_sum / (double)loop->position,
                                    .validation_loss = latest.validation_loss,
                                    .learning_rate = rate};
    if (!options->progress)
        return true;
    glia_float_mode_set(loop->training->callers_mode);
    const bool goes_on = options->progress(options->progress_user, &progress);
    loop->training->callers_mode = glia_float_mode_enter();
    return goes_on;
}

static bool is_checkpoint_due(const glia_loop *loop) {
    const glia_options *options = &loop->training->options;
    const glia_history *history = history_of(loop);
    return options->checkpoint && (history->stop == GLIA_STOP_CALLBACK ||
                                   (loop->position == 0 && options->checkpoint_every > 0 &&
                                    history->epoch_count % options->checkpoint_every == 0));
}

static bool run_epochs(glia_loop *loop, glia_error *error) {
    const glia_options *options = &loop->training->options;
    glia_history *history = history_of(loop);
    glia_examples shuffled = loop->training->examples;
    shuffled.rows = glia_allocate(&loop->learner.arena, shuffled.count, sizeof(uint32_t), error);
    if (!shuffled.rows)
        return false;
    history->stop = reason_to_stop(history, options);
    for (bool first = true; history->stop == GLIA_STOP_NONE; first = false) {
        double rate = 0;
        if (first || loop->position == 0)
            shuffle(loop, shuffled.rows);
        run_stretch(loop, &shuffled, &rate);
        if ((loop->position == shuffled.count || !isfinite(loop->loss_sum)) &&
            !finish_epoch(loop, error))
            return false;
        history->stop = reason_to_stop(history, options);
        if (!report(loop, rate) && history->stop == GLIA_STOP_NONE)
            history->stop = GLIA_STOP_CALLBACK;
        if (is_checkpoint_due(loop) && !glia_checkpoint_save(loop, error))
            return false;
    }
    return true;
}

static bool set_up(glia_loop *loop, glia_error *error) {
    glia_training *training = loop->training;
    glia_model *model = training->model;
    if (!training->options.validation_data)
        glia_examples_tame(&training->validation, training->data);
    model->history.training_rows = training->examples.count;
    model->history.validation_rows = training->validation.count;
    if (!glia_learner_start(&loop->learner, model, &training->options, error) ||
        !glia_learner_prepare(&loop->learner, batch_size(training), error) ||
        !glia_options_record(&training->options, &model->history, error) ||
        !find_sane_loss(loop, error))
        return false;
    if (training->validation.count > 0) {
        loop->best = glia_network_new_array(&model->network, &loop->learner.arena, error);
        if (!loop->best)
            return false;
    }
    const bool ok = !training->resumed.model || glia_checkpoint_restore(loop, error);
    show_epochs(loop);
    return ok;
}

/* No epoch's loss has seen the last step, so the final weights are checked too. */
static bool keep_best(glia_loop *loop, glia_error *error) {
    const glia_network *network = &loop->training->model->network;
    if (loop->best && history_of(loop)->best_epoch > 0)
        memcpy(network->parameters, loop->best, network->size * sizeof(float));
    return check_converging(loop, sample_loss(loop), error);
}

bool glia_train(glia_training *training, glia_error *error) {
    glia_loop loop = {.training = training, .epochs.arena = &training->model->history.arena};
    const bool ok = set_up(&loop, error) && run_epochs(&loop, error) && keep_best(&loop, error);
    glia_learner_stop(&loop.learner);
    return ok;
}
