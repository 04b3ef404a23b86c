#include "base/context.h"

#include "base/bounds.h"
#include "base/error.h"

#include <stdlib.h>

static void *system_reallocate(void *user, void *block, size_t size) {
    (void)user;
    return realloc(block, size);
}

static void system_release(void *user, void *block) {
    (void)user;
    free(block);
}

const glia_allocator *glia_context_allocator(const glia_context *context) {
    static const glia_allocator system = {system_reallocate, system_release, NULL};
    return context && context->options.allocator.reallocate ? &context->options.allocator : &system;
}

glia_context_options glia_context_options_default(void) {
    return (glia_context_options){.initialized = GLIA_INITIALIZED, .threads = GLIA_AUTO};
}

static bool check_options(const glia_context_options *options, glia_error *error) {
    if (!glia_check_initialized(options->initialized, "glia_context_options_default", error))
        return false;
    if (options->threads != GLIA_AUTO &&
        (options->threads < 1 || options->threads > GLIA_MAX_THREADS))
        return GLIA_FAIL(error, GLIA_ERROR_ARGUMENT, "--threads must be from 1 to %d, not %zu",
                         GLIA_MAX_THREADS, options->threads);
    if (!options->allocator.reallocate != !options->allocator.release)
        return GLIA_FAIL(error, GLIA_ERROR_ARGUMENT,
                         "an allocator needs both `reallocate` and `release`");
    return true;
}

glia_context *glia_context_new(const glia_context_options *options, glia_error *error) {
    /* The context comes from its own allocator, so a stand-in serves until it exists. */
    glia_context first = {.options = options ? *options : glia_context_options_default()};
    if (!check_options(&first.options, error))
        return NULL;
    glia_context *context = glia_new_object(&first, sizeof *context, error);
    if (!context)
        return NULL;
    context->options = first.options;
    context->arena.context = context;
    context->pool = glia_pool_new(&context->arena, first.options.threads, error);
    if (context->pool)
        return context;
    glia_arena_free(&context->arena);
    return NULL;
}

void glia_context_free(glia_context *context) {
    if (!context)
        return;
    glia_pool_stop(context->pool);
    glia_arena_free(&context->arena);
}
