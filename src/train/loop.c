#include "train/loop.h"

#include "base/error.h"
#include "data/sparse.h"
#include "train/checkpoint.h"
#include "train/defaults.h"
#include "train/guard.h"
#include "train/mistakes.h"
#include "train/options.h"

/* Progress is reported after this many multiply-adds of forward passes, some tens of milliseconds
 * of work. A step costs about as much as this many rows more than it has. */
enum { WORK_PER_REPORT = 500000000, STEP_OVERHEAD_ROWS = 8, ROW_OVERHEAD_WORK = 1000 };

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

/* Each epoch's order depends on the seed and the epoch alone, so that a run can be resumed. */
static void shuffle(const glia_loop *loop, uint32_t *order) {
    const glia_training *training = loop->training;
    glia_random random = glia_random_stream(training->options.seed, GLIA_STREAM_SHUFFLE,
                                            history_of(loop)->epoch_count);
    memcpy(order, training->examples.rows, training->examples.count * sizeof *order);
    if (training->options.shuffle == GLIA_YES && batch_size(training) < training->examples.count)
        glia_shuffle(&random, order, training->examples.count);
}

/* A step of RPROP may well raise the loss, so none follows one that is low enough. */
static double take_whole_step(glia_loop *loop, const glia_examples *examples) {
    glia_learner *learner = &loop->learner;
    const glia_options *options = &loop->training->options;
    if (loop->mapper) {
        const double done = loop->planned_steps > 1
                                ? (double)learner->optimizer.steps / (loop->planned_steps - 1)
                                : 0;
        learner->optimizer.steps++;
        return glia_mapper_take_batch(loop->mapper, glia_map_radius(options, done));
    }
    if (loop->lbfgs) {
        learner->optimizer.steps++;
        return glia_lbfgs_step(loop->lbfgs);
    }
    const double loss = glia_learner_gather_rows(learner, glia_whole_batch(examples));
    if (isfinite(loss) && !(loss / loop->mass <= options->stop_loss))
        glia_learner_step(learner, options->learning_rate);
    return loss;
}

/* Learns from the next rows: from one batch, or online from several, but not past `end`. */
static void advance(glia_loop *loop, const glia_examples *shuffled, size_t end) {
    const glia_training *training = loop->training;
    const glia_timetable timetable = {&training->options, history_of(loop)->epoch_count,
                                      loop->planned_steps};
    glia_learner *learner = &loop->learner;
    glia_batch batch = {shuffled, loop->position,
                        glia_min(batch_size(training), shuffled->count - loop->position)};
    loop->rate = glia_timetable_rate(&timetable, learner->optimizer.steps);
    if (glia_takes_all_rows(&training->options)) {
        loop->loss_sum += take_whole_step(loop, shuffled);
    } else if (learner->online.job.stages || loop->mapper) {
        batch.count = end - loop->position;
        loop->loss_sum += glia_online_learn(&learner->online, batch, &timetable);
        loop->rate = glia_timetable_rate(&timetable, learner->optimizer.steps - 1);
    } else {
        loop->loss_sum += glia_learner_learn(learner, batch, loop->rate);
    }
    loop->position += batch.count;
}

/* Learns until the epoch ends, a report is due, or the loss is no longer finite. */
static void run_stretch(glia_loop *loop, const glia_examples *shuffled) {
    const glia_training *training = loop->training;
    const size_t batch = batch_size(training);
    const size_t work = glia_times(batch + STEP_OVERHEAD_ROWS,
                                   glia_plus(training->model->network.work, ROW_OVERHEAD_WORK));
    const size_t end =
        glia_min(shuffled->count, loop->position + (WORK_PER_REPORT / work + 1) * batch);
    double seen = NAN; /* The weights of steps change only where there is a loss. */
    while (loop->position < end && isfinite(loop->loss_sum)) {
        const size_t look = glia_pocket_next(loop);
        advance(loop, shuffled, glia_min(end, look));
        if (loop->position >= look && loop->loss_sum != seen) {
            glia_pocket_offer(loop);
            seen = loop->loss_sum;
        }
    }
}

static bool finish_epoch(glia_loop *loop, glia_error *error) {
    const glia_training *training = loop->training;
    const glia_network *network = &training->model->network;
    glia_history *history = history_of(loop);
    glia_epoch epoch = {loop->loss_sum / loop->mass, NAN};
    if (!glia_guard_check(loop, epoch.loss, error))
        return false;
    if (training->validation.count > 0) {
        epoch.validation_loss = glia_mean_loss(loop, &training->validation);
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

/* It depends on a checkpoint's state alone, so a resumed run ends where an unbroken one does. */
static glia_stop reason_to_stop(glia_loop *loop) {
    const glia_history *history = history_of(loop);
    const glia_options *options = &loop->training->options;
    const size_t done = history->epoch_count;
    if (loop->position > 0)
        return GLIA_STOP_NONE;
    if (done > 0 && history->epochs[done - 1].loss <= options->stop_loss &&
        !glia_average_is_wrong(loop))
        return GLIA_STOP_LOSS;
    if (loop->lbfgs && glia_lbfgs_has_converged(loop->lbfgs))
        return GLIA_STOP_CONVERGED;
    if (done > 1 &&
        fabs(history->epochs[done - 1].loss - history->epochs[done - 2].loss) < options->min_change)
        return GLIA_STOP_MIN_CHANGE;
    if (done >= options->epochs)
        return GLIA_STOP_EPOCHS;
    if (history->best_epoch > 0 && done - history->best_epoch >= glia_max(options->patience, 1))
        return GLIA_STOP_VALIDATION;
    return GLIA_STOP_NONE;
}

bool glia_report(glia_training *training, const glia_progress *progress) {
    const glia_options *options = &training->options;
    if (!options->progress)
        return true;
    glia_float_mode_set(training->callers_mode);
    const bool goes_on = options->progress(options->progress_user, progress);
    training->callers_mode = glia_float_mode_enter();
    return goes_on;
}

bool glia_record_solution(glia_training *training, double loss, glia_stop stop, glia_error *error) {
    glia_history *history = &training->model->history;
    history->epochs = glia_allocate(&history->arena, 1, sizeof(glia_epoch), error);
    if (!history->epochs || !glia_options_record(&training->options, history, error))
        return false;
    history->stop = stop;
    history->training_rows = training->examples.count;
    history->epochs[history->epoch_count++] = (glia_epoch){loss, NAN};
    if (stop != GLIA_STOP_CALLBACK)
        glia_report(training, &(glia_progress){1, 1, true, 1, loss, NAN, NAN});
    return true;
}

static bool report(const glia_loop *loop) {
    const glia_options *options = &loop->training->options;
    const glia_history *history = history_of(loop);
    const bool finished = loop->position == 0;
    const glia_epoch latest =
        history->epoch_count ? history->epochs[history->epoch_count - 1] : (glia_epoch){NAN, NAN};
    const glia_progress progress = {
        .epoch = history->epoch_count + !finished,
        .epochs = options->epochs,
        .epoch_finished = finished,
        .fraction = (double)loop->learner.optimizer.steps / loop->planned_steps,
        .loss = finished ? latest.loss : loop->loss_sum / (double)loop->position,
        .validation_loss = latest.validation_loss,
        .learning_rate = loop->rate};
    return glia_report(loop->training, &progress);
}

static bool is_checkpoint_due(const glia_loop *loop) {
    const glia_options *options = &loop->training->options;
    const glia_history *history = history_of(loop);
    return options->checkpoint && (history->stop == GLIA_STOP_CALLBACK ||
                                   (loop->position == 0 && options->checkpoint_every > 0 &&
                                    history->epoch_count % options->checkpoint_every == 0));
}

static bool survey(const glia_loop *loop, glia_error *error) {
    return !loop->mapper || glia_mapper_survey(loop->mapper, error);
}

static bool run_epochs(glia_loop *loop, glia_error *error) {
    glia_history *history = history_of(loop);
    glia_examples shuffled = loop->training->examples;
    shuffled.rows = glia_allocate(&loop->learner.arena, shuffled.count, sizeof(uint32_t), error);
    if (!shuffled.rows)
        return false;
    history->stop = reason_to_stop(loop);
    for (bool first = true; history->stop == GLIA_STOP_NONE; first = false) {
        if (first || loop->position == 0)
            shuffle(loop, shuffled.rows);
        run_stretch(loop, &shuffled);
        if ((loop->position == shuffled.count || !isfinite(loop->loss_sum)) &&
            !finish_epoch(loop, error))
            return false;
        history->stop = reason_to_stop(loop);
        if (!report(loop) && history->stop == GLIA_STOP_NONE)
            history->stop = GLIA_STOP_CALLBACK;
        if (is_checkpoint_due(loop) && !(survey(loop, error) && glia_checkpoint_save(loop, error)))
            return false;
    }
    return true;
}

static bool check_batch(const glia_network *network, size_t batch, glia_error *error) {
    for (const glia_layer *layer = network->layers;
         batch == 1 && layer <= glia_network_output(network); layer++)
        if (layer->kind == &glia_batchnorm_layer && layer->reuse == 1)
            return GLIA_FAIL(error, GLIA_ERROR_ARGUMENT,
                             "batchnorm needs a --batch of two or more rows");
    return true;
}

static bool prepare_optimizer(glia_loop *loop, glia_error *error) {
    glia_training *training = loop->training;
    glia_learner *learner = &loop->learner;
    const size_t rows = training->examples.count;
    const size_t batch = batch_size(training);
    /* With no penalty at all, L-BFGS drives hidden units into saturation and stalls there. */
    if (training->options.optimizer == GLIA_OPTIMIZER_LBFGS &&
        training->model->network.layer_count > 1 && !glia_is_textbook(&training->options))
        glia_default_real(&training->options.l2, 0.001);
    learner->optimizer.penalty = glia_examples_penalty(&training->examples, &training->options);
    const size_t measured =
        glia_pass_affordable_rows(&training->model->network, glia_min(rows, 64));
    if (!check_batch(&training->model->network, batch, error) ||
        !glia_learner_prepare(learner, glia_max(batch, measured), error) ||
        (batch == 1 && !glia_learner_prepare_online(learner, rows, error)) ||
        (training->examples.sparse.starts && batch < rows &&
         !glia_learner_prepare_lazy(learner, &training->examples, batch, error)) ||
        (glia_takes_all_rows(&training->options) &&
         !glia_learner_prepare_shards(learner, rows, error)))
        return false;
    if (training->options.optimizer != GLIA_OPTIMIZER_LBFGS)
        return true;
    glia_default_real(&training->options.tolerance,
                      glia_lbfgs_usual_tolerance(rows, training->model->network.parameter_count));
    loop->lbfgs = glia_lbfgs_new(learner, &training->examples, error);
    return loop->lbfgs != NULL;
}

static bool prepare_mapper(glia_loop *loop, glia_error *error) {
    glia_training *training = loop->training;
    glia_learner *learner = &loop->learner;
    loop->mapper = glia_mapper_new(&learner->arena, &learner->engine, training->model,
                                   &training->options, &training->examples, error);
    if (!loop->mapper ||
        !glia_learner_prepare(learner, glia_pass_affordable_rows(&training->model->network, 64),
                              error) ||
        (!glia_takes_all_rows(&training->options) &&
         !glia_learner_prepare_online(learner, training->examples.count, error)))
        return false;
    learner->online.mapper = loop->mapper;
    return true;
}

/* The rows are encoded once, where that keeps them sparse and the first layer can take them so. */
static bool keep_sparse(glia_loop *loop, glia_error *error) {
    glia_training *training = loop->training;
    glia_network *network = &training->model->network;
    glia_examples *validation = &training->validation;
    network->is_fed_sparsely =
        network->layers->takes_sparse && glia_binding_stays_sparse(&training->examples.inputs);
    if (!network->is_fed_sparsely) {
        training->examples.sparse = (glia_csr){0};
        return true;
    }
    if (!glia_examples_keep_sparse(&training->examples, &loop->learner.arena, error))
        return false;
    validation->sparse = training->examples.sparse;
    return !training->options.validation_data ||
           glia_encode_sparsely(&validation->inputs, &validation->sparse, &loop->learner.arena,
                                error);
}

/* A full batch is normalised in parts, which must each be a fair sample even of a sorted file. */
static void mix_full_batch(const glia_training *training) {
    glia_random random = glia_random_stream(training->options.seed, GLIA_STREAM_SAMPLE, 1);
    if (batch_size(training) == training->examples.count &&
        glia_network_has(&training->model->network, &glia_batchnorm_layer))
        glia_shuffle(&random, training->examples.rows, training->examples.count);
}

static bool set_up(glia_loop *loop, glia_error *error) {
    glia_training *training = loop->training;
    glia_model *model = training->model;
    if (!training->options.validation_data)
        glia_examples_tame(&training->validation, training->data);
    mix_full_batch(training);
    model->history.training_rows = training->examples.count;
    model->history.validation_rows = training->validation.count;
    loop->mass = glia_examples_weight(&training->examples);
    loop->planned_steps = (double)glia_divide_up(training->examples.count, batch_size(training)) *
                          (double)training->options.epochs;
    if (!glia_learner_start(&loop->learner, model, &training->options, error) ||
        !keep_sparse(loop, error) ||
        !(glia_model_is_map(model) ? prepare_mapper : prepare_optimizer)(loop, error) ||
        !glia_options_record(&training->options, &model->history, error) ||
        !glia_guard_start(loop, error))
        return false;
    if (training->validation.count > 0 || training->options.variant > GLIA_VARIANT_PLAIN) {
        loop->best = glia_network_new_array(&model->network, &loop->learner.arena, error);
        if (!loop->best)
            return false;
    }
    if (training->resumed.model && !glia_checkpoint_restore(loop, error))
        return false;
    show_epochs(loop);
    glia_pocket_start(loop);
    return true;
}

static bool keep_best(glia_loop *loop, glia_error *error) {
    const glia_network *network = &loop->training->model->network;
    if (loop->best && history_of(loop)->best_epoch > 0)
        memcpy(network->parameters, loop->best, network->size * sizeof(float));
    if (!glia_guard_finish(loop, error))
        return false;
    glia_mistakes_finish(loop);
    if (loop->lbfgs)
        glia_lbfgs_remark(loop->lbfgs, loop->training->data);
    return survey(loop, error);
}

bool glia_train(glia_training *training, glia_error *error) {
    glia_loop loop = {.training = training, .epochs.arena = &training->model->history.arena};
    const bool ok = set_up(&loop, error) && run_epochs(&loop, error) && keep_best(&loop, error);
    training->model->network.is_fed_sparsely = false;
    glia_learner_stop(&loop.learner);
    return ok;
}
