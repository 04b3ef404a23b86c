#include "base/quiet.h"

static void *reallocate_in_turn(void *user, void *block, size_t size) {
    glia_quiet *quiet = user;
    pthread_mutex_lock(&quiet->lock);
    void *moved = quiet->allocator->reallocate(quiet->allocator->user, block, size);
    pthread_mutex_unlock(&quiet->lock);
    return moved;
}

static void release_in_turn(void *user, void *block) {
    glia_quiet *quiet = user;
    pthread_mutex_lock(&quiet->lock);
    quiet->allocator->release(quiet->allocator->user, block);
    pthread_mutex_unlock(&quiet->lock);
}

bool glia_quiet_start(glia_quiet *quiet, glia_arena *arena, glia_error *error) {
    const glia_context *context = arena->context;
    *quiet = (glia_quiet){.allocator = glia_context_allocator(context),
                          .lock = PTHREAD_MUTEX_INITIALIZER};
    quiet->whole.options.allocator = *quiet->allocator;
    quiet->whole.pool = context ? context->pool : glia_pool_new(arena, GLIA_AUTO, error);
    quiet->owns_pool = !context && quiet->whole.pool;
    quiet->alone.options.allocator = (glia_allocator){reallocate_in_turn, release_in_turn, quiet};
    quiet->alone.pool = glia_pool_new(arena, 1, error);
    return quiet->whole.pool && quiet->alone.pool;
}

void glia_quiet_stop(glia_quiet *quiet) {
    if (quiet->owns_pool)
        glia_pool_stop(quiet->whole.pool);
    if (quiet->alone.pool)
        glia_pool_stop(quiet->alone.pool);
    pthread_mutex_destroy(&quiet->lock);
}
