/* Sharing the machines, the cache and the reports among the threads. */
#include "train/svm/worker.h"

#include <time.h>

/* Some tens of milliseconds. */
static const double work_per_report = 1e9;

typedef struct member {
    glia_worker worker;
    struct crew *crew;
    bool is_caller;
    double unreported;
} member;

typedef struct crew {
    const glia_machines *machines;
    glia_engine engine, inner; /* The second is what a machine runs on. */
    glia_linear_rows linear;
    member *members;
    size_t size;
    atomic_size_t next, finished;
    atomic_bool is_stopped;
    double fraction;
} crew;

static void report(crew *all, double own) {
    const double done = ((double)atomic_load(&all->finished) + own) / (double)all->machines->count;
    all->fraction = fmax(all->fraction, fmin(done, 1));
    if (!atomic_load(&all->is_stopped) &&
        !glia_report(all->machines->training,
                     &(glia_progress){1, 1, false, all->fraction, NAN, NAN, NAN}))
        atomic_store(&all->is_stopped, true);
}

static bool beat(void *user, double work, double fraction) {
    member *own = user;
    own->unreported += work;
    if (own->is_caller && own->unreported >= work_per_report) {
        report(own->crew, ((double)own->worker.round + fraction) / (double)own->worker.rounds);
        own->unreported = 0;
    }
    return !atomic_load(&own->crew->is_stopped);
}

/* The caller's thread, when it has no more to do, stays to report and to hear of a stop. */
static void await_others(crew *all) {
    enum { NAPS_PER_REPORT = 200 };
    for (size_t naps = 1; atomic_load(&all->finished) < all->machines->count; naps++) {
        nanosleep(&(struct timespec){0, 100000}, NULL);
        if (naps % NAPS_PER_REPORT == 0)
            report(all, 0);
    }
}

static void work(void *argument, size_t task, size_t thread) {
    crew *all = argument;
    member *own = &all->members[task];
    own->is_caller = thread == 0;
    for (size_t machine; (machine = atomic_fetch_add(&all->next, 1)) < all->machines->count;) {
        if (!atomic_load(&all->is_stopped))
            glia_worker_solve(&own->worker, machine);
        atomic_fetch_add(&all->finished, 1);
    }
    if (own->is_caller && all->machines->training->options.progress)
        await_others(all);
}

static void count_entries(const glia_machines *machines, glia_kernel_problem *problem) {
    const glia_csr all =
        glia_csr_rows(problem->examples->sparse, machines->order, 0, problem->examples->count);
    for (size_t i = 0; i < all.rows; i++)
        problem->longest = glia_max(problem->longest, glia_csr_row_at(&all, i).count);
    for (size_t m = 0; m < (machines->is_pairwise ? machines->count : 1); m++) {
        const glia_stretches own = glia_machine_rows(machines, m);
        const glia_csr first = glia_csr_rows(all, machines->order, own.firsts[0], own.counts[0]);
        const glia_csr second = glia_csr_rows(all, machines->order, own.firsts[1], own.counts[1]);
        problem->entries =
            glia_max(problem->entries, glia_csr_entries(&first) + glia_csr_entries(&second));
    }
}

/* Each member needs its own copy of a machine's rows. Those past one copy of the data come out of
 * the cache, and may take half of it. */
static bool hire_for_smo(crew *all, glia_arena *arena, glia_error *error) {
    const glia_machines *machines = all->machines;
    const glia_training *training = machines->training;
    const size_t budget = (size_t)fmin(training->options.cache * 0x1p20, (double)(SIZE_MAX / 4));
    glia_kernel_problem problem = {&all->inner,
                                   &training->examples,
                                   glia_kernel_function_of(&training->options),
                                   machines->most_rows,
                                   machines->sides,
                                   0,
                                   0};
    if (training->examples.sparse.starts)
        count_entries(machines, &problem);
    const size_t each = glia_max(1, glia_columns_size(&problem));
    const size_t free = training->examples.count / machines->most_rows;
    all->size = glia_min(all->size, free + budget / 2 / each);
    all->inner.pool = all->size > 1 ? NULL : all->engine.pool;
    const size_t left = budget - (all->size - glia_min(all->size, free)) * each;
    for (size_t i = 0; i < all->size; i++) {
        all->members[i].worker.smo = glia_smo_new(arena, &problem, left / all->size,
                                                  machines->count > 1 ? budget / 2 : budget, error);
        if (!all->members[i].worker.smo)
            return false;
    }
    return true;
}

static bool hire_for_descent(crew *all, glia_arena *arena, glia_error *error) {
    const glia_machines *machines = all->machines;
    bool ok = glia_linear_rows_new(&all->linear, arena, &all->engine, &machines->training->examples,
                                   error);
    for (size_t i = 0; ok && i < all->size; i++)
        ok = glia_descender_new(&all->members[i].worker.descender, arena, &all->linear,
                                machines->most_rows * machines->sides, error);
    return ok;
}

/* Threads take whole machines, unless those are too few; then they share each one's products. */
static bool hire(crew *all, glia_arena *arena, glia_error *error) {
    const glia_machines *machines = all->machines;
    const glia_training *training = machines->training;
    const bool is_smo = training->options.solver == GLIA_SOLVER_SMO;
    const size_t threads = glia_engine_threads_for(
        &all->engine, glia_times(glia_times(machines->count, machines->most_rows), 1000));
    all->inner = all->engine;
    all->size = is_smo && 2 * machines->count <= threads ? 1 : glia_min(threads, machines->count);
    all->members = glia_allocate(arena, all->size, sizeof(member), error);
    for (size_t i = 0; all->members && i < all->size; i++) {
        member *own = &all->members[i];
        if (!glia_worker_new(&own->worker, arena, machines, error))
            return false;
        own->crew = all;
        own->unreported = work_per_report;
        own->worker.pulse = (glia_pulse){beat, own};
    }
    return all->members && (is_smo ? hire_for_smo : hire_for_descent)(all, arena, error);
}

bool glia_machines_solve(const glia_machines *machines, bool *is_whole, glia_error *error) {
    glia_arena arena = {.context = machines->training->model->arena.context};
    crew all = {.machines = machines};
    const bool ok = glia_engine_start(&all.engine, &arena, error) && hire(&all, &arena, error);
    if (ok) {
        report(&all, 0); /* The other threads may leave the caller's no machine to report from. */
        glia_pool_run(all.size > 1 ? all.engine.pool : NULL, all.size, work, &all);
    }
    *is_whole = !atomic_load(&all.is_stopped);
    glia_engine_stop(&all.engine);
    glia_arena_free(&arena);
    return ok;
}
