/* A parallel-for on a few threads, which start with the first job. */
#ifndef GLIA_BASE_POOL_H
#define GLIA_BASE_POOL_H

#include "base/memory.h"

#include <stdatomic.h>

typedef struct glia_pool glia_pool;

/* `thread` is below glia_pool_threads, and no two tasks that run at once share it. */
typedef void glia_task_function(void *job, size_t task, size_t thread);

/* `threads` counts the caller, and may be GLIA_AUTO. */
glia_pool *glia_pool_new(glia_arena *arena, size_t threads, glia_error *error);

/* Ends the threads. Call it before the arena is freed. */
void glia_pool_stop(glia_pool *pool);

/* 1 for NULL. */
size_t glia_pool_threads(const glia_pool *pool);

/* Runs tasks 0 to count - 1 and returns when all are done. They run on the calling thread alone
 * if the pool is NULL or busy with another job. Workers are in the kernels' floating-point mode. */
void glia_pool_run(glia_pool *pool, size_t count, glia_task_function *function, void *job);

/* For tasks that take turns: waits until another running task stores `value`. */
void glia_pool_await(const atomic_size_t *turn, size_t value);

#endif
