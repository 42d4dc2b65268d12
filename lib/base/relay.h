/* Work in numbered turns on all threads, between a source and a sink that both need order. */
#pragma once

#include <stddef.h>

#include "base/error.h"

typedef bool RelayStep(void *job, void *scratch, size_t turn, Error *err);

/* One thread takes a turn through all its steps, with the same scratch memory. */
typedef struct Relay {
    void *job;
    size_t turns;
    size_t scratch_size; /* bytes, not initialised */
    RelayStep *fetch;    /* one turn at a time, in order, until it is false; may be NULL */
    RelayStep *work;     /* any number at once */
    RelayStep *deliver;  /* one at a time, in order, while later turns are fetched; may be NULL */
    void (*finish)(void *scratch); /* ends each fetched turn, even after a failure; may be NULL */
    int threads;                   /* zero for all */
} Relay;

/* Stops soon after any step fails. */
bool relay_run(const Relay *relay, Error *err);
