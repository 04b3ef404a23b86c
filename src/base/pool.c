/* Each thread starts on its own share of the tasks, so that from job to job it meets the same
 * weights in its cache, and then takes what is left of the others'. The caller never waits for a
 * worker that has not joined the job. A pool thus keeps working when its threads are slow to be
 * scheduled, could not be created, or were lost in a fork. */
#include "base/pool.h"

#include "base/bounds.h"
#include "base/cores.h"
#include "base/float_mode.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdalign.h>
#include <stdatomic.h>
#include <unistd.h>

/* `state` holds the job's number, a bit that says it may be joined, and how many workers have. */
enum { JOINED = 0x7ff, OPEN = 0x800, NEXT_JOB = 0x1000 };

/* A wait spins for about the gap between two products, then yields, then sleeps. */
enum { SPINS = 1000, YIELDS = 400 };

typedef struct worker {
    alignas(GLIA_CACHE_LINE) atomic_size_t next;
    size_t end;
    glia_pool *pool;
    pthread_t thread;
} worker;

struct glia_pool {
    alignas(GLIA_CACHE_LINE) atomic_uint state;
    atomic_bool stopping;
    glia_task_function *function;
    void *job;
    worker *workers; /* The first is the caller. */
    size_t threads;

    alignas(GLIA_CACHE_LINE) atomic_bool busy;
    atomic_uint sleepers;
    size_t started; /* Workers 1 to `started` have threads, in the process `owner`. */
    pid_t owner;    /* 0 before the first job. */
    pthread_mutex_t mutex;
    pthread_cond_t wake;
};

static void wait_a_moment(unsigned waited) {
    if (waited >= SPINS) {
        sched_yield();
        return;
    }
#if defined(__SSE2__)
    _mm_pause();
#elif defined(__aarch64__)
    __asm__ volatile("yield");
#endif
}

static void run_tasks(glia_pool *pool, size_t thread) {
    for (size_t i = 0; i < pool->threads; i++) {
        worker *share = &pool->workers[(thread + i) % pool->threads];
        while (atomic_load_explicit(&share->next, memory_order_relaxed) < share->end) {
            const size_t task = atomic_fetch_add_explicit(&share->next, 1, memory_order_relaxed);
            if (task < share->end)
                pool->function(pool->job, task, thread);
        }
    }
}

static bool has_news(glia_pool *pool, unsigned last_job) {
    return atomic_load(&pool->state) / NEXT_JOB != last_job || atomic_load(&pool->stopping);
}

static void await_news(glia_pool *pool, unsigned last_job) {
    for (unsigned waited = 0; waited < SPINS + YIELDS; waited++) {
        if (has_news(pool, last_job))
            return;
        wait_a_moment(waited);
    }
    pthread_mutex_lock(&pool->mutex);
    atomic_fetch_add(&pool->sleepers, 1);
    while (!has_news(pool, last_job))
        pthread_cond_wait(&pool->wake, &pool->mutex);
    atomic_fetch_sub(&pool->sleepers, 1);
    pthread_mutex_unlock(&pool->mutex);
}

static void *work(void *argument) {
    worker *self = argument;
    glia_pool *pool = self->pool;
    (void)glia_float_mode_enter();
    while (!atomic_load(&pool->stopping)) {
        unsigned state = atomic_load(&pool->state);
        if (state & OPEN) {
            if (!atomic_compare_exchange_weak(&pool->state, &state, state + 1))
                continue;
            run_tasks(pool, (size_t)(self - pool->workers));
            atomic_fetch_sub(&pool->state, 1);
        }
        await_news(pool, state / NEXT_JOB);
    }
    return NULL;
}

static void create_threads(glia_pool *pool) {
    pool->owner = getpid();
    for (; pool->started + 1 < pool->threads; pool->started++) {
        worker *next = &pool->workers[pool->started + 1];
        next->pool = pool;
        if (pthread_create(&next->thread, NULL, work, next) != 0)
            break;
    }
}

/* Workers block every signal, so that the host program's handlers run on its own threads. */
static void start_workers(glia_pool *pool) {
#ifdef _WIN32
    create_threads(pool);
#else
    sigset_t all;
    sigset_t callers;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &callers);
    create_threads(pool);
    pthread_sigmask(SIG_SETMASK, &callers, NULL);
#endif
}

static void wake_sleepers(glia_pool *pool) {
    if (atomic_load(&pool->sleepers) == 0 || pool->owner != getpid())
        return;
    pthread_mutex_lock(&pool->mutex);
    pthread_cond_broadcast(&pool->wake);
    pthread_mutex_unlock(&pool->mutex);
}

glia_pool *glia_pool_new(glia_arena *arena, size_t threads, glia_error *error) {
    glia_pool *pool = glia_allocate(arena, 1, sizeof *pool, error);
    if (!pool)
        return NULL;
    pool->threads =
        glia_min(threads == GLIA_AUTO ? glia_usable_cores() : threads, GLIA_MAX_THREADS);
    pool->mutex = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    pool->wake = (pthread_cond_t)PTHREAD_COND_INITIALIZER;
    pool->workers = glia_allocate(arena, pool->threads, sizeof *pool->workers, error);
    return pool->workers ? pool : NULL;
}

void glia_pool_stop(glia_pool *pool) {
    if (pool->started == 0 || pool->owner != getpid())
        return;
    atomic_store(&pool->stopping, true);
    wake_sleepers(pool);
    for (size_t i = 1; i <= pool->started; i++)
        pthread_join(pool->workers[i].thread, NULL);
    pthread_cond_destroy(&pool->wake);
    pthread_mutex_destroy(&pool->mutex);
}

size_t glia_pool_threads(const glia_pool *pool) {
    return pool ? pool->threads : 1;
}

static void share_out(glia_pool *pool, size_t count) {
    size_t first = 0;
    for (size_t i = 0; i < pool->threads; i++) {
        atomic_store_explicit(&pool->workers[i].next, first, memory_order_relaxed);
        first += count / pool->threads + (i < count % pool->threads);
        pool->workers[i].end = first;
    }
}

void glia_pool_run(glia_pool *pool, size_t count, glia_task_function *function, void *job) {
    if (count < 2 || glia_pool_threads(pool) < 2 || atomic_exchange(&pool->busy, true)) {
        for (size_t task = 0; task < count; task++)
            function(job, task, 0);
        return;
    }
    if (pool->owner == 0)
        start_workers(pool);
    pool->function = function;
    pool->job = job;
    share_out(pool, count);
    atomic_fetch_add(&pool->state, NEXT_JOB | OPEN);
    wake_sleepers(pool);
    run_tasks(pool, 0);
    atomic_fetch_sub(&pool->state, OPEN);
    for (unsigned waited = 0; atomic_load(&pool->state) & JOINED; waited += waited < SPINS)
        wait_a_moment(waited);
    atomic_store_explicit(&pool->busy, false, memory_order_release);
}

void glia_pool_await(const atomic_size_t *turn, size_t value) {
    for (unsigned waited = 0; atomic_load(turn) != value; waited += waited < SPINS)
        wait_a_moment(waited);
}
