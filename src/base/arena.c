#include "base/arena.h"

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

enum { CHUNK_SIZE = 64 * 1024 };

struct arena_chunk {
    struct arena_chunk *next;
    size_t size;
};

/* One that is too small is freed, so the spare ones never hold much more than was once in use. */
static struct arena_chunk *take_spare(struct arena *arena, struct arena_chunk **list, size_t size)
{
    struct arena_chunk *chunk = *list;
    if (!chunk)
        return NULL;
    *list = chunk->next;
    if (chunk->size >= size)
        return chunk;
    job_free(arena->job, chunk);
    return NULL;
}

void arena_grow(struct arena *arena, size_t size)
{
    bool is_large = size > CHUNK_SIZE;
    struct arena_chunk *chunk = take_spare(arena, is_large ? &arena->large : &arena->spare, size);
    if (!chunk) {
        size = is_large ? size + size / 4 : CHUNK_SIZE;
        chunk = job_alloc(arena->job, sizeof *chunk + size);
        chunk->size = size;
        POISON(chunk + 1, size);
    }
    chunk->next = arena->used;
    arena->used = chunk;
    arena->next = (char *)(chunk + 1);
    arena->left = chunk->size;
}

void *arena_zalloc(struct arena *arena, size_t size)
{
    return memset(arena_alloc(arena, size), 0, size);
}

void *arena_copy(struct arena *arena, const void *data, size_t size)
{
    void *copy = arena_alloc(arena, size);
    return size ? memcpy(copy, data, size) : copy;
}

char *arena_string(struct arena *arena, const char *text, size_t length)
{
    char *copy = arena_alloc(arena, length + 1);
    if (length)
        memcpy(copy, text, length);
    copy[length] = '\0';
    return copy;
}

char *arena_vprintf(struct arena *arena, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(NULL, 0, format, again);
    va_end(again);
    if (length < 0)
        job_abort(arena->job, JOB_OUT_OF_MEMORY, "out of memory");
    char *text = arena_alloc(arena, (size_t)length + 1);
    vsnprintf(text, (size_t)length + 1, format, arguments);
    return text;
}

char *arena_printf(struct arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = arena_vprintf(arena, format, arguments);
    va_end(arguments);
    return text;
}

void arena_reset(struct arena *arena)
{
    while (arena->used) {
        struct arena_chunk *chunk = arena->used;
        arena->used = chunk->next;
        struct arena_chunk **list = chunk->size > CHUNK_SIZE ? &arena->large : &arena->spare;
        POISON(chunk + 1, chunk->size);
        chunk->next = *list;
        *list = chunk;
    }
    arena->left = 0;
}
