/* The thread count that OpenMP regions and the software Vulkan driver share. */
#pragma once

#include <stddef.h>

enum { THREADS_LIMIT = 1024 };

/* Zero means every core that this process may use. A cap on memory may make it fewer. Call it
 * before opening a device. */
void threads_set(int count);

int threads_count(void);

/* The bytes that a new thread reserves. */
size_t threads_stack_size(void);
