/* Bump allocation for things that die together. */
#ifndef PTXKIT_BASE_ARENA_H
#define PTXKIT_BASE_ARENA_H

#include "base/job.h"
#include "base/poison.h"

#include <stdarg.h>

/* Start one as (struct arena){.job = job}. */
struct arena {
    struct job *job;
    char *next;
    size_t left;
    struct arena_chunk *used, *spare, *large; /* the last are spare too */
};

void arena_grow(struct arena *arena, size_t size);

/* Uninitialized and 8-byte aligned. */
static inline void *arena_alloc(struct arena *arena, size_t size)
{
    size_t taken = (size + RED_ZONE + 7) & ~(size_t)7;
    if (taken >= arena->left)
        arena_grow(arena, taken);
    void *memory = arena->next;
    arena->next += taken;
    arena->left -= taken;
    POISON(memory, taken);
    UNPOISON(memory, size);
    return memory;
}

/* Where the next allocation will stand if it is at most `size`, to be filled before it is made. */
static inline void *arena_peek(struct arena *arena, size_t size)
{
    if (size + RED_ZONE >= arena->left)
        arena_grow(arena, size + RED_ZONE);
    UNPOISON(arena->next, size);
    return arena->next;
}

void *arena_zalloc(struct arena *arena, size_t size);
void *arena_copy(struct arena *arena, const void *data, size_t size);
char *arena_string(struct arena *arena, const char *text, size_t length);
char *arena_printf(struct arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);
char *arena_vprintf(struct arena *arena, const char *format, va_list arguments) PRINTF_LIKE(2, 0);

/* Forgets every allocation and keeps the memory for the next ones. */
void arena_reset(struct arena *arena);

#define ARENA_NEW(arena, type) ((type *)arena_zalloc(arena, sizeof(type)))
#define ARENA_ARRAY(arena, type, count) ((type *)arena_zalloc(arena, sizeof(type) * (count)))

#endif
