/* One call that runs on another thread while its caller goes on. */
#pragma once

#include <pthread.h>
#include <stdbool.h>

/* Starts zeroed. */
typedef struct Errand {
    pthread_t thread;
    bool running;
} Errand;

/* The call should not use OpenMP. If no thread can be had, it is made here and now. */
void errand_start(Errand *errand, void *call(void *), void *argument);

/* Returns at once if nothing is running. */
void errand_wait(Errand *errand);
