/* Stand-ins for a context in which the library runs fits of its own: they drop notes. */
#ifndef GLIA_BASE_QUIET_H
#define GLIA_BASE_QUIET_H

#include "base/context.h"

#include <pthread.h>

typedef struct glia_quiet {
    glia_context whole; /* Has all the threads. */
    glia_context alone; /* For each of them at once. Its allocator takes a lock. */
    const glia_allocator *allocator;
    pthread_mutex_t lock;
    bool owns_pool;
} glia_quiet;

/* Stands in for the arena's context. It must not move, and must be stopped even if this fails. */
bool glia_quiet_start(glia_quiet *quiet, glia_arena *arena, glia_error *error);
void glia_quiet_stop(glia_quiet *quiet);

#endif
