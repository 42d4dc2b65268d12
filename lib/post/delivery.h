/* Encodes and writes prints on a thread of its own, behind the device. */
#pragma once

#include "post/develop.h"
#include "post/handover.h"

typedef struct Delivery {
    Output *out;
    StreamWriter *writer;
    StreamHead head;
    PostFormat format;
    bool with_alpha;

    Handover handover;
    Print prints[HANDOVER_SLOTS];
    ImageSize video; /* as the Y4M header gave it */
    uint8_t *scratch;
    size_t scratch_capacity;
    Error trouble;
    double milliseconds;
} Delivery;

/* The Cli's output and writer belong to the thread until delivery_stop(). */
bool delivery_start(Delivery *delivery, Cli *cli, const PostOptions *options, Error *err);

/* A print to develop, and then to send. NULL if writing has failed. */
Print *delivery_claim(Delivery *delivery, Error *err);

void delivery_send(Delivery *delivery);

/* Waits until all that was sent is written. Safe on a zeroed Delivery. */
bool delivery_stop(Delivery *delivery, Error *err);
