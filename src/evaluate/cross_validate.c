/* Fitting and scoring each candidate on each fold. */
#include "base/dictionary.h"
#include "base/float_mode.h"
#include "base/quiet.h"
#include "data/subset.h"
#include "evaluate/folds.h"
#include "evaluate/metrics.h"
#include "evaluate/search.h"

#include <stdatomic.h>

typedef struct validation_set {
    glia_arena arena;
    glia_cv_results shown;
} validation_set;

/* Of one class, over a candidate's folds. */
typedef struct tally {
    size_t actual, predicted, right;
} tally;

typedef struct pool {
    glia_dictionary labels;
    glia_buffer tallies;
} pool;

typedef struct trials {
    glia_fitter *fit;
    const glia_data *data;
    glia_quiet quiet;
    glia_folds folds;
    glia_candidate *candidates;
    glia_scores *scores; /* candidates x folds */
    glia_task task;      /* Of the first fit. A fold with fewer rows could be judged otherwise. */
    pool *pools;         /* One for each candidate. */
    pthread_mutex_t pool_lock;
    atomic_size_t first_failure;
    glia_error failure;
} trials;

static bool add_to_pool(pool *own, const glia_scores *scores, glia_error *error) {
    const size_t count = scores->target_count > 1 ? 0 : scores->class_count;
    for (size_t k = 0, index; k < count; k++) {
        if (!glia_dictionary_add(&own->labels, glia_span_of(scores->classes[k].label), &index,
                                 error) ||
            (index == own->tallies.size / sizeof(tally) &&
             !glia_buffer_append(&own->tallies, &(tally){0}, sizeof(tally), error)))
            return false;
        tally *counts = (tally *)(void *)own->tallies.bytes + index;
        counts->actual += scores->classes[k].rows;
        counts->right += scores->confusion[k * count + k];
        for (size_t j = 0; j < count; j++)
            counts->predicted += scores->confusion[j * count + k];
    }
    return true;
}

/* A fold that lacks a rare class would score well without it, so these come from all the folds'
 * rows. Their sums are of whole numbers, which leaves no trace of the threads' order. */
static void score_pool(const pool *own, glia_scores *mean) {
    const tally *tallies = (const tally *)(void *)own->tallies.bytes;
    const double unit = 0x1p32;
    double sums[3] = {0};
    double classes = 0;
    for (size_t k = 0; k < own->labels.count; k++) {
        const size_t divisors[] = {2 * tallies[k].predicted, 2 * tallies[k].actual,
                                   tallies[k].actual + tallies[k].predicted};
        for (size_t i = 0; i < GLIA_COUNT(sums); i++)
            sums[i] +=
                round(unit * 2 * (double)tallies[k].right / (double)glia_max(1, divisors[i]));
        classes += divisors[2] > 0;
    }
    if (classes == 0)
        return;
    mean->precision = sums[0] / unit / classes;
    mean->recall = sums[1] / unit / classes;
    mean->f1 = sums[2] / unit / classes;
}

/* The first fit shows whether the model has a choice of tasks. If so, all the rows make it. */
static glia_model *fit_fold(const trials *job, size_t index, const glia_data *training,
                            glia_options options, glia_error *error) {
    glia_model *model = job->fit(training, &options, error);
    const glia_task task = model ? glia_model_describe(model).task : GLIA_TASK_AUTO;
    if (index > 0 || !model || options.task || task >= GLIA_TASK_RECONSTRUCTION ||
        !job->folds.task || task == job->folds.task)
        return model;
    options.task = job->folds.task;
    glia_error own = {GLIA_OK, ""};
    glia_model *other = job->fit(training, &options, &own);
    if (!other && glia_had_memory(&own, error))
        return model;
    glia_model_free(model);
    return other;
}

/* Keeps the numbers of the scores, as their tables go with the model. */
static bool fit_and_score(trials *job, size_t index, glia_arena *arena, glia_error *error) {
    const size_t fold = index % job->folds.count;
    glia_options options = job->candidates[index / job->folds.count].options;
    uint32_t *rows = glia_allocate(arena, job->data->rows, sizeof *rows, error);
    const size_t count = rows ? glia_folds_list(&job->folds, fold, false, rows) : 0;
    glia_data training;
    glia_data test;
    options.task = options.task == GLIA_TASK_AUTO ? job->task : options.task;
    if (!rows || !glia_data_subset(&training, arena, job->data, rows, count, error) ||
        !glia_pick_doubles(&options.row_weights, arena, rows, count, error) ||
        !glia_data_subset(&test, arena, job->data, rows,
                          glia_folds_list(&job->folds, fold, true, rows), error))
        return false;
    glia_model *model = fit_fold(job, index, &training, options, error);
    glia_scores *scores = model ? glia_model_evaluate(model, &test, error) : NULL;
    pthread_mutex_lock(&job->pool_lock);
    const bool ok = scores && add_to_pool(&job->pools[index / job->folds.count], scores, error);
    pthread_mutex_unlock(&job->pool_lock);
    if (ok)
        job->scores[index] = glia_average_scores(scores, 1);
    if (ok && index == 0)
        job->task = glia_model_describe(model).task;
    glia_scores_free(scores);
    glia_model_free(model);
    return ok;
}

/* The failure that is reported is the first in order, whichever thread meets it. */
static void run_trial(trials *job, size_t index, glia_context *context) {
    glia_arena arena = {.context = context};
    glia_error error;
    const bool ok =
        index > atomic_load(&job->first_failure) || fit_and_score(job, index, &arena, &error);
    glia_arena_free(&arena);
    pthread_mutex_lock(&job->quiet.lock);
    if (!ok && index < atomic_load(&job->first_failure)) {
        atomic_store(&job->first_failure, index);
        job->failure = error;
    }
    pthread_mutex_unlock(&job->quiet.lock);
}

static void run_later_trial(void *argument, size_t task, size_t thread) {
    trials *job = argument;
    (void)thread;
    run_trial(job, task + 1, &job->quiet.alone);
}

/* The first fit runs by itself, and gives the notes on the data. */
static bool run_trials(trials *job, size_t count, glia_error *error) {
    run_trial(job, 0, job->data->arena.context);
    const glia_float_mode callers = glia_float_mode_enter();
    glia_pool_run(job->quiet.whole.pool, count - 1, run_later_trial, job);
    glia_float_mode_set(callers);
    const size_t failed = atomic_load(&job->first_failure);
    if (failed != SIZE_MAX && error) {
        *error = job->failure;
        if (failed > 0 && error->code != GLIA_ERROR_ARGUMENT && error->code != GLIA_ERROR_MEMORY)
            glia_error_locate(error, "fold %zu", failed % job->folds.count + 1);
    }
    return failed == SIZE_MAX;
}

static bool rank(glia_cv_results *shown, const trials *job, const char *name, glia_error *error) {
    const size_t folds = job->folds.count;
    for (size_t i = 0; i < shown->candidate_count; i++) {
        job->candidates[i].folds = job->scores + i * folds;
        job->candidates[i].mean = glia_average_scores(job->candidates[i].folds, folds);
        score_pool(&job->pools[i], &job->candidates[i].mean);
    }
    const glia_measure *measure = glia_find_measure(name, &job->candidates->mean, error);
    for (size_t i = 0; measure && i < shown->candidate_count; i++) {
        glia_candidate *own = &job->candidates[i];
        double squares = 0;
        own->score = glia_measure_of(measure, &own->mean);
        for (size_t k = 0; k < folds; k++)
            squares += pow(glia_measure_of(measure, &own->folds[k]) - own->score, 2);
        own->deviation = folds > 1 ? sqrt(squares / (double)(folds - 1)) : (double)NAN;
        if ((own->score - job->candidates[shown->best].score) * measure->sign > 0)
            shown->best = i;
        shown->score = measure->name;
    }
    return measure != NULL;
}

static bool check_options(const glia_options *options, const glia_cv_options *how,
                          glia_error *error) {
    return glia_check_initialized(options->initialized, "glia_options_default", error) &&
           glia_check_initialized(how->initialized, "glia_cv_options_default", error) &&
           (!how->score || glia_find_measure(how->score, NULL, error)) &&
           (!(options->checkpoint || options->resume || options->progress) ||
            GLIA_FAIL(error, GLIA_ERROR_ARGUMENT,
                      "checkpoints and progress do not apply to cross-validation"));
}

static bool validate(validation_set *set, trials *job, glia_arena *scratch,
                     const glia_options *options, const glia_cv_options *how, glia_error *error) {
    glia_cv_results *shown = &set->shown;
    if (!glia_quiet_start(&job->quiet, scratch, error) || !check_options(options, how, error) ||
        !glia_folds_deal(&job->folds, scratch, job->data, options, how, error))
        return false;
    shown->folds = job->folds.count;
    shown->candidates = job->candidates =
        glia_list_candidates(&set->arena, how->search, options, &shown->candidate_count, error);
    if (!job->candidates)
        return false;
    const size_t count = glia_times(shown->candidate_count, shown->folds);
    job->scores = glia_allocate(&set->arena, count, sizeof *job->scores, error);
    glia_arena shared = {.context = &job->quiet.alone};
    job->pools = glia_allocate(scratch, shown->candidate_count, sizeof *job->pools, error);
    for (size_t i = 0; job->pools && i < shown->candidate_count; i++)
        job->pools[i] = (pool){glia_dictionary_in(&shared), {.arena = &shared}};
    const bool ok = job->scores && job->pools && run_trials(job, count, error) &&
                    rank(shown, job, how->score, error);
    glia_arena_free(&shared);
    return ok;
}

glia_cv_options glia_cv_options_default(void) {
    return (glia_cv_options){.initialized = GLIA_INITIALIZED, .folds = GLIA_AUTO, .holdout = NAN};
}

glia_cv_results *glia_cross_validate(glia_fitter *fit, const glia_data *data,
                                     const glia_options *options, const glia_cv_options *how,
                                     glia_error *error) {
    if (!GLIA_GIVEN(fit, error) || !GLIA_GIVEN(data, error))
        return NULL;
    const glia_options usual = glia_options_default();
    const glia_cv_options usual_way = glia_cv_options_default();
    glia_arena scratch = {.context = data->arena.context};
    trials job = {.fit = fit,
                  .data = data,
                  .pool_lock = PTHREAD_MUTEX_INITIALIZER,
                  .first_failure = SIZE_MAX};
    validation_set *set = glia_new_object(scratch.context, sizeof *set, error);
    if (!set)
        return NULL;
    const bool ok =
        validate(set, &job, &scratch, options ? options : &usual, how ? how : &usual_way, error);
    glia_quiet_stop(&job.quiet);
    glia_arena_free(&scratch);
    if (ok)
        return &set->shown;
    glia_arena_free(&set->arena);
    return NULL;
}

void glia_cv_results_free(glia_cv_results *results) {
    glia_free_shown(results, offsetof(validation_set, shown));
}
