#include "base/errand.h"

void errand_start(Errand *errand, void *call(void *), void *argument)
{
    errand->running = pthread_create(&errand->thread, NULL, call, argument) == 0;
    if (!errand->running)
        call(argument);
}

void errand_wait(Errand *errand)
{
    if (errand->running)
        pthread_join(errand->thread, NULL);
    errand->running = false;
}
