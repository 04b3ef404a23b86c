#include "tensor/engine.h"

#include "base/context.h"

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
