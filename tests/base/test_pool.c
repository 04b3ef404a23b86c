#include "support/support.h"

#include "base/context.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_TASKS = 50, MOST_THREADS = 9 };

typedef struct tally {
    int runs[MOST_TASKS];
    atomic_int inside[MOST_THREADS];
    atomic_bool clashed;
} tally;

static void count_task(void *job, size_t task, size_t thread) {
    tally *counts = job;
    if (atomic_fetch_add(&counts->inside[thread], 1) != 0)
        counts->clashed = true;
    counts->runs[task]++;
    atomic_fetch_sub(&counts->inside[thread], 1);
}

/* Returns the pool if every task of many jobs ran exactly once, and otherwise NULL. */
static void *run_jobs(void *pool) {
    for (size_t job = 0; job < 1000; job++) {
        tally counts = {0};
        glia_pool_run(pool, job % MOST_TASKS, count_task, &counts);
        for (size_t task = 0; task < MOST_TASKS; task++)
            if (counts.runs[task] != (task < job % MOST_TASKS) || counts.clashed)
                return NULL;
    }
    return pool;
}

TEST(each_task_runs_once_on_any_number_of_threads) {
    for (size_t threads = 1; threads <= MOST_THREADS; threads += 2)
        assert_non_null(run_jobs(context_with_threads(threads)->pool));
}

/* Ends only when two tasks are inside it at once. */
static void meet(void *job, size_t task, size_t thread) {
    (void)task;
    atomic_size_t *present = job;
    atomic_fetch_or(present, (size_t)1 << thread);
    while (atomic_load(present) != 3)
        sched_yield();
}

TEST(a_worker_takes_part_even_after_it_has_gone_to_sleep) {
    for (int i = 0; i < 3; i++) {
        atomic_size_t present = 0;
        glia_pool_run(context->pool, 2, meet, &present);
        assert_int_equal(present, 3);
        usleep(30000);
    }
}

TEST(callers_can_share_a_pool) {
    pthread_t callers[4];
    for (size_t i = 0; i < COUNT(callers); i++)
        assert_int_equal(pthread_create(&callers[i], NULL, run_jobs, context->pool), 0);
    for (size_t i = 0; i < COUNT(callers); i++) {
        void *result;
        pthread_join(callers[i], &result);
        assert_non_null(result);
    }
}

TEST(a_pool_works_on_after_a_fork) {
    assert_non_null(run_jobs(context->pool));
    usleep(30000);
    const pid_t child = fork();
    if (child == 0) {
        const bool ok = run_jobs(context->pool);
        glia_context_free(context);
        _exit(!ok);
    }
    int status = -1;
    waitpid(child, &status, 0);
    assert_int_equal(status, 0);
}

TEST(a_context_checks_its_options) {
    glia_context_options options = {0};
    assert_fails(glia_context_new(&options, &error), GLIA_ERROR_ARGUMENT,
                 "glia_context_options_default");
    options = glia_context_options_default();
    options.threads = 0;
    assert_fails(glia_context_new(&options, &error), GLIA_ERROR_ARGUMENT, "--threads");
    options = context->options;
    options.allocator.release = NULL;
    assert_fails(glia_context_new(&options, &error), GLIA_ERROR_ARGUMENT, "both");
}

RUN_TESTS(CASE(each_task_runs_once_on_any_number_of_threads),
          CASE(a_worker_takes_part_even_after_it_has_gone_to_sleep), CASE(callers_can_share_a_pool),
          CASE(a_pool_works_on_after_a_fork), CASE(a_context_checks_its_options))
