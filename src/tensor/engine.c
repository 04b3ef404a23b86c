#include "tensor/engine.h"

#include "base/context.h"

/* A few microseconds: below this, handing the work and its data to another core costs more. */
enum { WORK_PER_THREAD = 150000 };

bool glia_engine_start(glia_engine *engine, glia_arena *arena, glia_error *error) {
    *engine = (glia_engine){.kernels = glia_kernels_choose(error)};
    if (!engine->kernels)
        return false;
    engine->pool = arena->context ? arena->context->pool : glia_pool_new(arena, GLIA_AUTO, error);
    engine->owns_pool = engine->pool && !arena->context;
    return engine->pool != NULL;
}

void glia_engine_stop(glia_engine *engine) {
    if (engine->owns_pool)
        glia_pool_stop(engine->pool);
}

size_t glia_engine_threads_for(const glia_engine *engine, size_t work) {
    if (work < 2 * (size_t)WORK_PER_THREAD)
        return 1;
    return glia_min(glia_pool_threads(engine->pool), work / WORK_PER_THREAD);
}
