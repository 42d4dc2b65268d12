/* Words that users type: finding one among choices, and guessing which was meant. */
#pragma once

#include <stddef.h>

/* The place of a word, in either case, among choices such as "png|pfm"; -1 if it is not there. */
int words_find(const char *choices, const char *word);

/* The choice at a place, which is `*size` bytes long. */
const char *words_at(int *size, const char *choices, int place);

/* Set `word` in a zeroed Guess, and offer it candidates. */
typedef struct Guess {
    const char *word;
    const char *best; /* the nearest so far, `size` bytes long; NULL before the first */
    int size, distance;
} Guess;

/* Offers each of the choices, such as "add|subtract". */
void words_offer(Guess *guess, const char *choices);
