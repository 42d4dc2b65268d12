/* The thread count that OpenMP regions and the software Vulkan driver share. */
#pragma once

enum { THREADS_LIMIT = 1024 };

/* Zero means every core that this process may use. Call it before opening a device. */
void threads_set(int count);

int threads_count(void);
