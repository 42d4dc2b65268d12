/* Hands work from one thread to another through two slots, so that one is filled while the other
 * is used. The slots themselves are the caller's. */
#pragma once

#include <pthread.h>

#include "base/error.h"

enum { RELAY_SLOTS = 2 };

typedef struct Relay {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    unsigned sent, done;
    unsigned closings; /* either end may close it */

    pthread_t thread;
    bool running;
    void (*work)(void *);
    void *context;
    int threads; /* for the OpenMP regions of `work` */
} Relay;

/* Runs `work`, which is one end of the relay, on a thread. The relay closes when it returns. */
bool relay_start(Relay *relay, void (*work)(void *), void *context, Error *err);

/* Waits for a slot to fill. False once the relay is closed. */
bool relay_claim(unsigned *slot, Relay *relay);

void relay_send(Relay *relay);

/* Waits for the oldest slot that was sent. False once the relay is closed and empty. */
bool relay_receive(unsigned *slot, Relay *relay);

void relay_release(Relay *relay);

/* Closes the relay, and waits for its thread. Safe on a zeroed Relay. */
void relay_stop(Relay *relay);
