#include "base/arena.h"

#include <string.h>

#include "base/memory.h"

enum { ALIGNMENT = 8, SMALLEST_BLOCK = 64 << 10, LARGEST_BLOCK = 8 << 20 };

void *arena_take(Arena *arena, size_t size, Error *err)
{
    size = DIVIDE_UP(size, ALIGNMENT) * ALIGNMENT;
    if (!arena->block || size > arena->size - arena->used) {
        const size_t usual = LESSER(GREATER(2 * arena->size, SMALLEST_BLOCK), LARGEST_BLOCK);
        const size_t block_size = GREATER(usual, size + ALIGNMENT);
        char *block = memory_zeroed(block_size, 1, err);
        if (!block)
            return NULL;
        memcpy(block, &arena->block, sizeof(char *));
        *arena = (Arena){block, ALIGNMENT, block_size};
    }
    arena->used += size;
    return arena->block + arena->used - size;
}

char *arena_copy(Arena *arena, const void *data, size_t size, Error *err)
{
    char *copy = arena_take(arena, size + 1, err);
    return copy ? memcpy(copy, data, size) : NULL;
}

void arena_adopt(Arena *arena, Arena *other)
{
    char *oldest = NULL;
    for (char *block = other->block; block; memcpy(&block, oldest, sizeof block))
        oldest = block;
    if (oldest) {
        memcpy(oldest, &arena->block, sizeof arena->block);
        *arena = *other;
        *other = (Arena){0};
    }
}

void arena_free(Arena *arena)
{
    while (arena->block) {
        char *block = arena->block;
        memcpy(&arena->block, block, sizeof(char *));
        free(block);
    }
    *arena = (Arena){0};
}
