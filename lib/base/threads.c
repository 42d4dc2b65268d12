#include "base/threads.h"

#include <malloc.h>
#include <omp.h>
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>

#include "base/memory.h"
#include "base/room.h"

/* A tool has up to five teams, the driver's included, so their stacks take under a third of a cap.
 */
enum { CAP_IN_STACKS = 16 };

/* The stages of a pipe share cores, so an idle thread must sleep rather than spin. This runs
 * before the OpenMP runtime's own constructor, which reads the variable. */
__attribute__((constructor(101))) static void wait_passively(void)
{
    setenv("OMP_WAIT_POLICY", "passive", 0);
}

size_t threads_stack_size(void)
{
    size_t size = 0;
    pthread_attr_t usual;
    pthread_attr_init(&usual);
    pthread_attr_getstacksize(&usual, &size);
    pthread_attr_destroy(&usual);
    return size;
}

/* Each thread reserves a stack, and 64 MB for a heap of its own. They start at once, while there is
 * room, since OpenMP has no way to say that one could not. Returns how many there are. */
static int start_under_cap(int count)
{
    const size_t most = GREATER(room_cap() / CAP_IN_STACKS / threads_stack_size(), 1);
    mallopt(M_ARENA_MAX, 1);
    omp_set_num_threads((int)LESSER((size_t)count, most));
    int started = 0;
#pragma omp parallel reduction(+ : started)
    started++;
    return started;
}

void threads_set(int count)
{
    if (count == 0)
        count = omp_get_num_procs();
    if (room_cap() < SIZE_MAX)
        count = start_under_cap(count);
    omp_set_num_threads(count);

    char text[16];
    snprintf(text, sizeof text, "%d", count);
    setenv("LP_NUM_THREADS", text, 1);
}

int threads_count(void)
{
    return omp_get_max_threads();
}
