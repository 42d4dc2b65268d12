#include "base/memory.h"

#include <stdint.h>
#include <string.h>
#include <sys/mman.h>

#include "base/room.h"

enum { PAGE = 4096, HUGE_PAGE = 2 << 20, LARGE = 4 << 20 };

/* Page faults are most of the cost of filling a large array, and huge pages have 1/512 as many. */
void memory_prefer_huge_pages(void *array, size_t size)
{
    const size_t lead = (uintptr_t)array % PAGE;
    if (size >= LARGE)
        madvise((char *)array - lead, size + lead, MADV_HUGEPAGE);
}

static void *checked(void *array, size_t count, size_t size, Error *err)
{
    if (array)
        memory_prefer_huge_pages(array, count * size);
    else
        room_lacks((double)count * (double)size, "", err);
    return array;
}

void *memory_array(size_t count, size_t size, Error *err)
{
    return checked(reallocarray(NULL, GREATER(count, 1), size), count, size, err);
}

void *memory_zeroed(size_t count, size_t size, Error *err)
{
    return checked(calloc(GREATER(count, 1), size), count, size, err);
}

/* Linux moves a mapping with its huge pages whole only if its length is a multiple of theirs. This
 * rounds a large count up to that, less a little for the allocator's header. */
static size_t filling_huge_pages(size_t count, size_t size)
{
    if (size > PAGE / 2 || count < LARGE / size || count > SIZE_MAX / 2 / size)
        return count;
    return (DIVIDE_UP(count * size + PAGE, HUGE_PAGE) * HUGE_PAGE - PAGE / 4) / size;
}

bool memory_reserve(void *array_pointer, size_t *capacity, size_t count, size_t size, Error *err)
{
    if (count <= *capacity)
        return true;
    const size_t grown = filling_huge_pages(GREATER(count, *capacity + *capacity / 2 + 16), size);
    void *array = NULL;
    memcpy(&array, array_pointer, sizeof array);
    array = checked(reallocarray(array, grown, size), grown, size, err);
    if (!array)
        return false;
    memcpy(array_pointer, &array, sizeof array);
    *capacity = grown;
    return true;
}
