/* Numbers in text, as other tools write and read them. No locale has a say. */
#pragma once

#include "formats/rows.h"

/* A decimal mark is '.' or ',', and then the other may group thousands; or else it is this. */
enum { MARK_EITHER = 0 };

/* The usual form, quickly: a sign, digits round a mark, an exponent. Gives where it ends, or NULL
 * if the text starts otherwise. Some byte that is no part of a number must follow. */
const char *number_scan(double *number, const char *text, char mark);

/* Whether the whole word is a number in any form, or a name for infinity or NaN. */
bool number_parse(double *number, Span word, char mark);

/* The decimal mark that a number must have been written with: MARK_EITHER for 12 and for 1,234. */
char number_mark(Span word);

enum { NUMBER_BYTES = 32 };

/* Writes this many significant digits, less trailing zeros, and returns where they end. It may
 * use NUMBER_BYTES of room. */
char *number_print(char *out, double number, int digits);
