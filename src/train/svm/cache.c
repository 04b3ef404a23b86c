#include "train/svm/cache.h"

/* Narrow rows are found again as fast as main memory gives them back, so few are kept. They are
 * also found a few at a time, and used while they are near. A wide set of columns comes from afar
 * for each product, and so serves many rows at once. */
enum { FLOATS_PER_WORK = 1 << 17, FRESH_PER_WORK = 1 << 11, FEWEST_FRESH = 6, MOST_FRESH = 192 };

static size_t fresh_rows(const glia_kernel_problem *problem) {
    return glia_max(FEWEST_FRESH, glia_min(MOST_FRESH, glia_value_work(problem) / 4));
}

bool glia_cache_new(glia_cache *cache, glia_arena *arena, const glia_kernel_problem *problem,
                    size_t bytes, glia_error *error) {
    const size_t stride = glia_matrix_stride(problem->rows);
    const size_t work = glia_value_work(problem);
    const size_t fresh = glia_min(glia_times(stride, problem->rows),
                                  glia_max(FRESH_PER_WORK * work, fresh_rows(problem) * stride));
    const size_t allowed = bytes / sizeof(float) - glia_min(bytes / sizeof(float), fresh);
    *cache = (glia_cache){.floats = glia_min(glia_min(allowed, glia_times(work, FLOATS_PER_WORK)),
                                             glia_times(stride, problem->rows)),
                          .slot_of = glia_allocate(arena, problem->rows, sizeof(uint32_t), error),
                          .key_of = glia_allocate(arena, problem->rows, sizeof(uint32_t), error),
                          .was_used = glia_allocate(arena, problem->rows, sizeof(bool), error),
                          .fresh = glia_allocate(arena, fresh, sizeof(float), error),
                          .fresh_floats = fresh};
    cache->slots.data = glia_allocate_unset(arena, cache->floats, sizeof(float), error);
    return cache->slot_of && cache->key_of && cache->was_used && cache->fresh &&
           cache->slots.data && glia_columns_new(&cache->columns, arena, problem, error);
}

void glia_cache_load(glia_cache *cache, const uint32_t *columns, size_t count) {
    const size_t stride = glia_matrix_stride(count);
    for (size_t slot = 0; slot < cache->filled; slot++)
        cache->slot_of[cache->key_of[slot]] = 0;
    cache->filled = cache->hand = 0;
    cache->slots =
        (glia_matrix){cache->slots.data,
                      glia_min(cache->floats / stride, cache->columns.problem.rows), count, stride};
    glia_columns_load(&cache->columns, columns, count);
}

/* The clock algorithm: a row that has been used since the hand last passed is spared once. */
static size_t free_slot(glia_cache *cache) {
    if (cache->filled < cache->slots.rows)
        return cache->filled++;
    for (;;) {
        const size_t slot = cache->hand;
        cache->hand = (slot + 1) % cache->filled;
        if (!cache->was_used[slot]) {
            cache->slot_of[cache->key_of[slot]] = 0;
            return slot;
        }
        cache->was_used[slot] = false;
    }
}

/* A stretch of the rows to add, whose missing ones are found together. */
typedef struct addition {
    const glia_cache *cache;
    const float *terms[GLIA_CACHE_BATCH];
    const double *factors;
    size_t count;
    uint32_t missing_keys[MOST_FRESH], missing_rows[MOST_FRESH];
    float *destinations[MOST_FRESH];
    glia_matrix fresh;
    size_t kept; /* The first so many of the fresh rows. */
    double *sums;
    size_t share;
} addition;

static void list_terms(addition *job, glia_cache *cache, const uint32_t *keys, size_t count) {
    const size_t most = glia_min(MOST_FRESH, cache->fresh_floats / cache->slots.stride);
    job->fresh = (glia_matrix){cache->fresh, 0, cache->slots.columns, cache->slots.stride};
    for (job->count = 0; job->count < count; job->count++) {
        const uint32_t key = keys[job->count];
        if (cache->slot_of[key]) {
            cache->was_used[cache->slot_of[key] - 1] = true;
            job->terms[job->count] = glia_cache_row(cache, key);
        } else if (job->fresh.rows < most) {
            job->missing_keys[job->fresh.rows] = key;
            job->missing_rows[job->fresh.rows] = cache->rows[key];
            job->terms[job->count] = glia_matrix_row(job->fresh, job->fresh.rows++);
        } else {
            return;
        }
    }
}

static void assign_slots(addition *job, glia_cache *cache) {
    for (size_t i = 0; i < job->kept; i++) {
        const size_t slot = free_slot(cache);
        cache->key_of[slot] = job->missing_keys[i];
        cache->slot_of[job->missing_keys[i]] = (uint32_t)slot + 1;
        cache->was_used[slot] = true;
        job->destinations[i] = glia_matrix_row(cache->slots, slot);
    }
}

/* A slot is overwritten only after its old row has been added. */
static void add_share(void *argument, size_t task, size_t thread) {
    (void)thread;
    const addition *job = argument;
    const size_t first = task * job->share;
    const size_t end = glia_min(first + job->share, glia_round_up(job->fresh.columns, GLIA_PANEL));
    job->cache->columns.problem.engine->kernels->add_rows(job->sums, job->terms, job->factors,
                                                          job->count, first, end);
    for (size_t i = 0; i < job->kept; i++)
        memcpy(job->destinations[i] + first, glia_matrix_row(job->fresh, i) + first,
               (end - first) * sizeof(float));
}

void glia_cache_add(glia_cache *cache, const uint32_t *keys, const double *factors, size_t count,
                    bool keeps, double *sums) {
    enum { WORK_PER_TERM = 8 };
    const glia_engine *engine = cache->columns.problem.engine;
    const size_t columns = cache->slots.columns;
    addition job;
    job.cache = cache;
    job.sums = sums;
    for (size_t done = 0; done < count; done += job.count) {
        list_terms(&job, cache, keys + done, count - done);
        job.factors = factors + done;
        job.kept = keeps ? glia_min(job.fresh.rows, cache->slots.rows) : 0;
        if (job.fresh.rows > 0)
            glia_columns_find(&cache->columns, job.missing_rows, job.fresh);
        assign_slots(&job, cache);
        const size_t threads = glia_engine_threads_for(engine, job.count * columns * WORK_PER_TERM);
        job.share = glia_round_up(glia_divide_up(columns, threads), GLIA_PANEL);
        glia_pool_run(threads > 1 ? engine->pool : NULL, glia_divide_up(columns, job.share),
                      add_share, &job);
    }
}
