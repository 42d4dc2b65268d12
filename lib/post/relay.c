#include "post/relay.h"

#include <omp.h>
#include <string.h>

static void count(Relay *relay, unsigned *counter)
{
    pthread_mutex_lock(&relay->lock);
    ++*counter;
    pthread_cond_broadcast(&relay->changed);
    pthread_mutex_unlock(&relay->lock);
}

static void *run(void *context)
{
    Relay *relay = context;
    omp_set_num_threads(relay->threads);
    relay->work(relay->context);
    count(relay, &relay->closings);
    return NULL;
}

bool relay_start(Relay *relay, void (*work)(void *), void *context, Error *err)
{
    *relay = (Relay){PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, .work = work,
                     .context = context, .threads = omp_get_max_threads()};
    const int trouble = pthread_create(&relay->thread, NULL, run, relay);
    relay->running = trouble == 0;
    return relay->running || fail(err, "cannot start a thread: %s", strerror(trouble));
}

bool relay_claim(unsigned *slot, Relay *relay)
{
    pthread_mutex_lock(&relay->lock);
    while (!relay->closings && relay->sent - relay->done == RELAY_SLOTS)
        pthread_cond_wait(&relay->changed, &relay->lock);
    const bool open = !relay->closings;
    *slot = relay->sent % RELAY_SLOTS;
    pthread_mutex_unlock(&relay->lock);
    return open;
}

void relay_send(Relay *relay)
{
    count(relay, &relay->sent);
}

bool relay_receive(unsigned *slot, Relay *relay)
{
    pthread_mutex_lock(&relay->lock);
    while (!relay->closings && relay->sent == relay->done)
        pthread_cond_wait(&relay->changed, &relay->lock);
    const bool any = relay->sent != relay->done;
    *slot = relay->done % RELAY_SLOTS;
    pthread_mutex_unlock(&relay->lock);
    return any;
}

void relay_release(Relay *relay)
{
    count(relay, &relay->done);
}

void relay_stop(Relay *relay)
{
    if (!relay->running)
        return;
    count(relay, &relay->closings);
    pthread_join(relay->thread, NULL);
    relay->running = false;
}
