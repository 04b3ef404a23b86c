/* Allocation and checked sizes. Each object owns one arena and frees it in one call, so no failure
 * path has anything of its own to undo. */
#ifndef GLIA_BASE_MEMORY_H
#define GLIA_BASE_MEMORY_H

#include "glia.h"

enum { GLIA_CACHE_LINE = 64 };

#define GLIA_COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* A list of blocks from one context's allocator. Start it as {.context = context}. */
typedef struct glia_arena {
    glia_context *context;
    struct glia_arena_block *blocks;
} glia_arena;

/* `count` zeroed items on a cache line's boundary. Not NULL for a count of zero. */
void *glia_allocate(glia_arena *arena, size_t count, size_t size, glia_error *error);
/* The same without the zeros, so that pages which are never used cost nothing. */
void *glia_allocate_unset(glia_arena *arena, size_t count, size_t size, glia_error *error);
char *glia_copy_text(glia_arena *arena, const char *text, size_t length, glia_error *error);

/* A zeroed object whose first member is the arena that holds it and all it owns. */
void *glia_new_object(glia_context *context, size_t size, glia_error *error);

/* `arena` may itself lie in one of its blocks. */
void glia_arena_free(glia_arena *arena);

/* Frees such an object, given the member that lies `offset` into it, or NULL. */
static inline void glia_free_shown(void *shown, size_t offset) {
    if (shown)
        glia_arena_free((glia_arena *)(void *)((char *)shown - offset));
}

/* Bytes that can grow, aligned for any scalar. Start it as {.arena = arena}. */
typedef struct glia_buffer {
    glia_arena *arena;
    char *bytes;
    size_t size, capacity;
} glia_buffer;

/* Makes room for `extra` bytes past `size`, which it does not change. */
bool glia_buffer_reserve(glia_buffer *buffer, size_t extra, glia_error *error);
bool glia_buffer_append(glia_buffer *buffer, const void *bytes, size_t size, glia_error *error);

/* Gives the bytes back before the arena ends, and leaves the buffer empty. */
void glia_buffer_release(glia_buffer *buffer);

/* These saturate at SIZE_MAX, which no allocation or limit accepts, so sizes never wrap. */
static inline size_t glia_times(size_t a, size_t b) {
    size_t product;
    return __builtin_mul_overflow(a, b, &product) ? SIZE_MAX : product;
}

static inline size_t glia_plus(size_t a, size_t b) {
    return a > SIZE_MAX - b ? SIZE_MAX : a + b;
}

static inline size_t glia_min(size_t a, size_t b) {
    return a < b ? a : b;
}

static inline size_t glia_max(size_t a, size_t b) {
    return a > b ? a : b;
}

static inline size_t glia_divide_up(size_t a, size_t b) {
    return a / b + (a % b != 0);
}

static inline size_t glia_round_up(size_t a, size_t multiple) {
    return glia_times(glia_divide_up(a, multiple), multiple);
}

#endif
