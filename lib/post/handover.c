#include "post/handover.h"

#include <omp.h>
#include <string.h>

static void count(Handover *handover, unsigned *counter)
{
    pthread_mutex_lock(&handover->lock);
    ++*counter;
    pthread_cond_broadcast(&handover->changed);
    pthread_mutex_unlock(&handover->lock);
}

static void *run(void *context)
{
    Handover *handover = context;
    omp_set_num_threads(handover->threads);
    handover->work(handover->context);
    count(handover, &handover->closings);
    return NULL;
}

bool handover_start(Handover *handover, void (*work)(void *), void *context, Error *err)
{
    *handover = (Handover){PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, .work = work,
                           .context = context, .threads = omp_get_max_threads()};
    const int trouble = pthread_create(&handover->thread, NULL, run, handover);
    handover->running = trouble == 0;
    return handover->running || fail(err, "cannot start a thread: %s", strerror(trouble));
}

bool handover_claim(unsigned *slot, Handover *handover)
{
    pthread_mutex_lock(&handover->lock);
    while (!handover->closings && handover->sent - handover->done == HANDOVER_SLOTS)
        pthread_cond_wait(&handover->changed, &handover->lock);
    const bool open = !handover->closings;
    *slot = handover->sent % HANDOVER_SLOTS;
    pthread_mutex_unlock(&handover->lock);
    return open;
}

void handover_send(Handover *handover)
{
    count(handover, &handover->sent);
}

bool handover_receive(unsigned *slot, Handover *handover)
{
    pthread_mutex_lock(&handover->lock);
    while (!handover->closings && handover->sent == handover->done)
        pthread_cond_wait(&handover->changed, &handover->lock);
    const bool any = handover->sent != handover->done;
    *slot = handover->done % HANDOVER_SLOTS;
    pthread_mutex_unlock(&handover->lock);
    return any;
}

void handover_release(Handover *handover)
{
    count(handover, &handover->done);
}

void handover_stop(Handover *handover)
{
    if (!handover->running)
        return;
    count(handover, &handover->closings);
    pthread_join(handover->thread, NULL);
    handover->running = false;
}
