/* Cutting one line into its words and its key=value pairs. Private to this folder. */
#pragma once

#include "text/text.h"

typedef struct Pair {
    const char *key;
    const char *value; /* without its quotes */
    bool keyed;
    double frame;
} Pair;

/* Starts zeroed, and serves line after line. The caller frees `pairs`. */
typedef struct Split {
    const char *word; /* NULL if the line is blank */
    const char *name; /* NULL if there is no second word */
    Pair *pairs;      /* those of one key are together, in order of frame */
    size_t count, capacity;
} Split;

/* The parts point into `line`, which gains a zero after each. */
bool split_line(Split *split, char *line, const Statement *at, Error *err);

/* How many pairs, from this one on, share its key. */
size_t split_run(const Split *split, size_t first);
