/* Arrays whose size is checked, and whose failure says how much was needed. free() frees them. */
#pragma once

#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define LESSER(a, b) ((a) < (b) ? (a) : (b))
#define GREATER(a, b) ((a) > (b) ? (a) : (b))
#define DIVIDE_UP(a, b) (((a) + (b)-1) / (b))

/* `count` items, not initialised; NULL only on failure. Large arrays lie on huge pages. */
void *memory_array(size_t count, size_t size, Error *err);

/* The same, zeroed. */
void *memory_zeroed(size_t count, size_t size, Error *err);

/* Gives a large array from elsewhere the same pages, if it has not been touched yet. */
void memory_prefer_huge_pages(void *array, size_t size);

/* Makes room for `count` items in the array that `array_pointer` points to, keeping what it
 * holds. Growth is geometric. On failure the array is as it was. */
bool memory_reserve(void *array_pointer, size_t *capacity, size_t count, size_t size, Error *err);

#define RESERVE(array, capacity, count, err) \
    memory_reserve(&(array), &(capacity), count, sizeof *(array), err)

static inline bool memory_same(const void *a, const void *b, size_t bytes)
{
    return bytes == 0 || memcmp(a, b, bytes) == 0;
}

/* Whether two arrays are the same bit for bit. Their items must have no padding. */
#define SAME_BYTES(a, b, count) memory_same(a, b, (count) * sizeof *(a))
