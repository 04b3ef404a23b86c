#include "base/memory.h"

#include "base/context.h"
#include "base/error.h"

#include <stdalign.h>
#include <string.h>

typedef struct glia_arena_block {
    alignas(max_align_t) struct glia_arena_block *previous;
    struct glia_arena_block *next;
} block;

/* Points a block's neighbours, or the arena, at `forward` and `backward`. */
static void relink(glia_arena *arena, const block *old, block *forward, block *backward) {
    *(old->previous ? &old->previous->next : &arena->blocks) = forward;
    if (old->next)
        old->next->previous = backward;
}

/* Resizes the payload at `bytes`, or makes a new one if that is NULL. */
static char *resize(glia_arena *arena, char *bytes, size_t size, glia_error *error) {
    const glia_allocator *allocator = glia_context_allocator(arena->context);
    const size_t total = glia_plus(size, sizeof(block));
    if (total > PTRDIFF_MAX) {
        glia_set_error(error, GLIA_ERROR_LIMIT, "the job needs more memory than can be addressed");
        return NULL;
    }
    block *old = bytes ? (block *)(void *)bytes - 1 : NULL;
    block *fresh = allocator->reallocate(allocator->user, old, total);
    if (!fresh) {
        glia_set_error(error, GLIA_ERROR_MEMORY, "out of memory: %zu bytes were refused", total);
        return NULL;
    }
    if (!bytes)
        *fresh = (block){.next = arena->blocks};
    relink(arena, fresh, fresh, fresh);
    return (char *)(fresh + 1);
}

void *glia_allocate_unset(glia_arena *arena, size_t count, size_t size, glia_error *error) {
    char *bytes =
        resize(arena, NULL, glia_plus(glia_times(count, size), GLIA_CACHE_LINE - 1), error);
    return bytes ? bytes + (0 - (uintptr_t)bytes) % GLIA_CACHE_LINE : NULL;
}

void *glia_allocate(glia_arena *arena, size_t count, size_t size, glia_error *error) {
    void *bytes = glia_allocate_unset(arena, count, size, error);
    return bytes ? memset(bytes, 0, count * size) : NULL;
}

char *glia_copy_text(glia_arena *arena, const char *text, size_t length, glia_error *error) {
    char *copy = resize(arena, NULL, glia_plus(length, 1), error);
    if (!copy)
        return NULL;
    memcpy(copy, text, length);
    copy[length] = '\0';
    return copy;
}

void *glia_new_object(glia_context *context, size_t size, glia_error *error) {
    glia_arena arena = {.context = context};
    glia_arena *object = glia_allocate(&arena, 1, size, error);
    if (object)
        *object = arena;
    return object;
}

void glia_arena_free(glia_arena *arena) {
    const glia_allocator allocator = *glia_context_allocator(arena->context);
    block *next = arena->blocks;
    arena->blocks = NULL;
    while (next) {
        block *current = next;
        next = current->next;
        allocator.release(allocator.user, current);
    }
}

bool glia_buffer_reserve(glia_buffer *buffer, size_t extra, glia_error *error) {
    const size_t needed = glia_plus(buffer->size, extra);
    if (buffer->bytes && needed <= buffer->capacity)
        return true;
    const size_t capacity = glia_max(needed, glia_plus(buffer->capacity, buffer->capacity / 2));
    char *bytes = resize(buffer->arena, buffer->bytes, capacity, error);
    if (!bytes)
        return false;
    buffer->bytes = bytes;
    buffer->capacity = capacity;
    return true;
}

bool glia_buffer_append(glia_buffer *buffer, const void *bytes, size_t size, glia_error *error) {
    if (!glia_buffer_reserve(buffer, size, error))
        return false;
    if (size > 0)
        memcpy(buffer->bytes + buffer->size, bytes, size);
    buffer->size += size;
    return true;
}

void glia_buffer_release(glia_buffer *buffer) {
    if (!buffer->bytes)
        return;
    const glia_allocator *allocator = glia_context_allocator(buffer->arena->context);
    block *old = (block *)(void *)buffer->bytes - 1;
    relink(buffer->arena, old, old->next, old->previous);
    allocator->release(allocator->user, old);
    *buffer = (glia_buffer){.arena = buffer->arena};
}
