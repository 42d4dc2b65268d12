/* Many small allocations that never move, and are freed together. */
#pragma once

#include <stddef.h>

#include "base/error.h"

/* Starts zeroed. */
typedef struct Arena {
    char *block; /* it begins with a pointer to the block before */
    size_t used, size;
} Arena;

/* Zeroed, and aligned for pointers and doubles; NULL on failure. */
void *arena_take(Arena *arena, size_t size, Error *err);

/* A copy of `size` bytes, with a zero after them; NULL on failure. */
char *arena_copy(Arena *arena, const void *data, size_t size, Error *err);

/* Takes over all that `other` holds, and leaves it empty. */
void arena_adopt(Arena *arena, Arena *other);

void arena_free(Arena *arena);
