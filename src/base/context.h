#ifndef GLIA_BASE_CONTEXT_H
#define GLIA_BASE_CONTEXT_H

#include "base/memory.h"
#include "base/pool.h"

struct glia_context {
    glia_arena arena;
    glia_context_options options;
    glia_pool *pool;
};

/* The C library's allocator when `context` is NULL. */
const glia_allocator *glia_context_allocator(const glia_context *context);

#endif
