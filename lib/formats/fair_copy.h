/* The plain copy of a mesh's text that assimp is given. Private to this folder. */
#pragma once

#include "formats/foreign.h"

enum { FAIR_NUMBERS = 7 };

/* Set `name`, `rest` and `err` in a zeroed one. */
typedef struct FairCopy {
    const char *name;
    Span rest;   /* of the original */
    size_t line; /* the number of the last one taken */
    Error *err;

    Point origin;
    char *text;
    size_t size, capacity;
} FairCopy;

/* The numbers of one line. */
typedef struct Numbers {
    double values[FAIR_NUMBERS];
    Span words[FAIR_NUMBERS]; /* empty for a value that is not as it was written */
    size_t count;
} Numbers;

/* Takes the next line that is not empty, and its first word. False at the end, or after a failure.
 */
bool fair_next(FairCopy *copy, Span *keyword, Span *line);

/* Takes a line of `least` or more numbers. */
bool fair_numbers(Numbers *numbers, const FairCopy *copy, Span line, size_t least);

/* Looks ahead at the lines with this keyword. If they lie so far from zero that floats would lose
 * their detail, the first becomes the origin. */
void fair_choose_origin(FairCopy *copy, const char *keyword);

/* Takes the origin from the first three numbers. */
void fair_shift(Numbers *numbers, const FairCopy *copy);

bool fair_put(FairCopy *copy, Span text);
bool fair_put_text(FairCopy *copy, const char *text);
bool fair_put_numbers(FairCopy *copy, const char *keyword, const Numbers *numbers);

/* Fails at the current line. */
bool fair_refuse(const FairCopy *copy, const char *what);

/* Has assimp read the copy, unless there was a failure, and frees it. */
bool fair_hand_over(Soup *soup, FairCopy *copy, Foreign foreign);
