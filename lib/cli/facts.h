/* Named facts, as lines for people or as one JSON object. They gather in memory, so that a failure
 * leaves no half of a report. */
#pragma once

#include <stdio.h>

#include "base/shared.h"
#include "stream/output.h"

/* It must stay where facts_begin() filled it. */
typedef struct Facts {
    bool json;
    FILE *text;
    char *buffer;
    size_t size;
    int depth;     /* 1 in a list, 2 in one of its items */
    bool is_first; /* nothing is in the innermost yet */
} Facts;

bool facts_begin(Facts *facts, bool json, Error *err);

void facts_count(Facts *facts, const char *name, uint64_t count);
void facts_truth(Facts *facts, const char *name, bool truth);

/* One number, or a vector. They are finite, and this many of their digits are significant. */
void facts_numbers(Facts *facts, const char *name, const double *numbers, int count, int digits);

/* A position about an origin, with the digits that facts_place_digits() says it deserves. */
void facts_place(Facts *facts, const char *name, const double origin[3], vec3 at);
int facts_place_digits(const double origin[3]);

/* Any bytes are safe here: none can break the JSON, or drive a terminal. */
void facts_text(Facts *facts, const char *name, const char *text);

/* The same for each line of a text, as a list. */
void facts_lines(Facts *facts, const char *name, const char *text);

/* Opens a list, or with a NULL name one of its items, which holds facts. Lists do not nest. */
void facts_open(Facts *facts, const char *name);
void facts_close(Facts *facts);

bool facts_write(Facts *facts, Output *out, Error *err);

/* Safe on a zeroed Facts. */
void facts_free(Facts *facts);
