#include "base/threads.h"

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

/* The stages of a pipe share cores, so an idle thread must sleep rather than spin. This runs
 * before the OpenMP runtime's own constructor, which reads the variable. */
__attribute__((constructor(101))) static void wait_passively(void)
{
    setenv("OMP_WAIT_POLICY", "passive", 0);
}

void threads_set(int count)
{
    if (count == 0)
        count = omp_get_num_procs();
    omp_set_num_threads(count);

    char text[16];
    snprintf(text, sizeof text, "%d", count);
    setenv("LP_NUM_THREADS", text, 1);
}

int threads_count(void)
{
    return omp_get_max_threads();
}
