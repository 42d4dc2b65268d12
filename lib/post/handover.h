/* Hands work from one thread to another through two slots, so that one is filled while the other
 * is used. The slots themselves are the caller's. */
#pragma once

#include <pthread.h>

#include "base/error.h"

enum { HANDOVER_SLOTS = 2 };

typedef struct Handover {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    unsigned sent, done;
    unsigned closings; /* either end may close it */

    pthread_t thread;
    bool running;
    void (*work)(void *);
    void *context;
    int threads; /* for the OpenMP regions of `work` */
} Handover;

/* Runs `work`, which is one end of the handover, on a thread. The handover closes when it returns.
 */
bool handover_start(Handover *handover, void (*work)(void *), void *context, Error *err);

/* Waits for a slot to fill. False once the handover is closed. */
bool handover_claim(unsigned *slot, Handover *handover);

void handover_send(Handover *handover);

/* Waits for the oldest slot that was sent. False once the handover is closed and empty. */
bool handover_receive(unsigned *slot, Handover *handover);

void handover_release(Handover *handover);

/* Closes the handover, and waits for its thread. Safe on a zeroed Handover. */
void handover_stop(Handover *handover);
