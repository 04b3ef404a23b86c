/* What a computation runs on: a table of kernels and a pool of threads. */
#ifndef GLIA_TENSOR_ENGINE_H
#define GLIA_TENSOR_ENGINE_H

#include "base/pool.h"
#include "simd/kernels.h"

typedef struct glia_engine {
    const glia_kernels *kernels;
    glia_pool *pool; /* NULL runs everything on the calling thread. */
    bool owns_pool;
} glia_engine;

/* Uses the pool of the arena's context, or one of its own if there is no context. */
bool glia_engine_start(glia_engine *engine, glia_arena *arena, glia_error *error);

/* Accepts a zeroed engine. Call it before the arena is freed. */
void glia_engine_stop(glia_engine *engine);

/* How many threads a job of about `work` multiply-adds repays. */
static inline size_t glia_engine_threads_for(const glia_engine *engine, size_t work) {
    /* A few microseconds: for less, handing the work and its data to another core costs more. */
    const size_t shares = work / 150000;
    return shares < 2 ? 1 : glia_min(glia_pool_threads(engine->pool), shares);
}

/* The pool if such a job repays it, and otherwise NULL. */
static inline glia_pool *glia_engine_pool_for(const glia_engine *engine, size_t work) {
    return glia_engine_threads_for(engine, work) > 1 ? engine->pool : NULL;
}

#endif
