/* Reads and checks pictures on a thread of its own, ahead of the device. */
#pragma once

#include "frame/frame.h"
#include "post/handover.h"

typedef struct Arrival {
    Picture picture;
    uint8_t *bytes;
    size_t capacity;
} Arrival;

typedef struct Intake {
    StreamReader *reader;
    Handover handover;
    Arrival arrivals[HANDOVER_SLOTS];
    Error trouble;
    double milliseconds; /* from the first byte of each picture to its last */
} Intake;

/* The reader belongs to the thread until intake_stop(). */
bool intake_start(Intake *intake, StreamReader *reader, Error *err);

/* The next picture, which lasts until intake_release(). NULL at the end, and on failure. */
const Arrival *intake_next(Intake *intake, Error *err);

void intake_release(Intake *intake);

/* Safe on a zeroed Intake. */
void intake_stop(Intake *intake);
