#include "base/words.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "base/memory.h"

enum { COMPARED = 32 }; /* bytes of a word that a guess looks at */

static const char *after(const char *choice, size_t size)
{
    return choice + size + (choice[size] == '|');
}

int words_find(const char *choices, const char *word)
{
    for (int place = 0; *choices; place++) {
        const size_t size = strcspn(choices, "|");
        if (strncasecmp(choices, word, size) == 0 && !word[size])
            return place;
        choices = after(choices, size);
    }
    return -1;
}

const char *words_at(int *size, const char *choices, int place)
{
    while (place-- > 0)
        choices = after(choices, strcspn(choices, "|"));
    *size = (int)strcspn(choices, "|");
    return choices;
}

/* Levenshtein's distance, in either case. */
static int distance(const char *a, size_t a_size, const char *b, size_t b_size)
{
    int row[COMPARED + 1] = {0};
    for (size_t j = 0; j <= b_size; j++)
        row[j] = (int)j;
    for (size_t i = 0; i < a_size; i++) {
        int diagonal = row[0]++;
        for (size_t j = 0; j < b_size; j++) {
            const int changed =
                diagonal + (tolower((unsigned char)a[i]) != tolower((unsigned char)b[j]));
            diagonal = row[j + 1];
            row[j + 1] = LESSER(changed, LESSER(row[j], row[j + 1]) + 1);
        }
    }
    return row[b_size];
}

void words_offer(Guess *guess, const char *choices)
{
    while (*choices) {
        const size_t size = strcspn(choices, "|");
        const int apart =
            distance(guess->word, strnlen(guess->word, COMPARED), choices, LESSER(size, COMPARED));
        if (!guess->best || apart < guess->distance)
            *guess = (Guess){guess->word, choices, (int)size, apart};
        choices = after(choices, size);
    }
}
