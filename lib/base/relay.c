#include "base/relay.h"

#include <pthread.h>

#include "base/memory.h"
#include "base/threads.h"

/* Delivery waits on one of several conditions, so that a turn's end wakes few threads. */
enum { BELLS = 64 };

typedef struct Baton {
    pthread_mutex_t fetching, delivering;
    pthread_cond_t bells[BELLS];
    size_t fetched, delivered;
} Baton;

/* False when no turn is left. A turn that was taken must be delivered, even after a failure. */
static bool take_turn(size_t *turn, const Relay *relay, Baton *baton, void *scratch, Error *err)
{
    pthread_mutex_lock(&baton->fetching);
    *turn = baton->fetched;
    const bool taken = *turn < relay->turns && !err->failed
                       && (!relay->fetch || relay->fetch(relay->job, scratch, *turn, err));
    baton->fetched += taken;
    pthread_mutex_unlock(&baton->fetching);
    return taken;
}

static void deliver(size_t turn, const Relay *relay, Baton *baton, void *scratch, Error *err)
{
    pthread_mutex_lock(&baton->delivering);
    while (baton->delivered != turn)
        pthread_cond_wait(&baton->bells[turn % BELLS], &baton->delivering);
    if (!err->failed)
        relay->deliver(relay->job, scratch, turn, err);
    baton->delivered++;
    pthread_mutex_unlock(&baton->delivering);
    pthread_cond_broadcast(&baton->bells[(turn + 1) % BELLS]);
}

static void take_turns(const Relay *relay, Baton *baton, Error *err)
{
    void *scratch = memory_array(relay->scratch_size, 1, err);
    for (size_t turn = 0; take_turn(&turn, relay, baton, scratch, err);) {
        relay->work(relay->job, scratch, turn, err);
        if (relay->deliver)
            deliver(turn, relay, baton, scratch, err);
        if (relay->finish)
            relay->finish(scratch);
    }
    free(scratch);
}

bool relay_run(const Relay *relay, Error *err)
{
    Baton baton = {.fetching = PTHREAD_MUTEX_INITIALIZER, .delivering = PTHREAD_MUTEX_INITIALIZER};
    for (int i = 0; i < BELLS; i++)
        pthread_cond_init(&baton.bells[i], NULL);

#pragma omp parallel num_threads(relay->threads ? relay->threads \
                                                : threads_count()) if (relay->turns > 1)
    take_turns(relay, &baton, err);

    for (int i = 0; i < BELLS; i++)
        pthread_cond_destroy(&baton.bells[i]);
    return !err->failed;
}
