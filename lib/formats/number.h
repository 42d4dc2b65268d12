/* Numbers in text, as other tools write them. No locale has a say. */
#pragma once

#include "formats/rows.h"

/* A decimal mark is '.' or ',', and then the other may group thousands; or else it is this. */
enum { MARK_EITHER = 0 };

/* Whether the whole word is a number in any form, or a name for infinity or NaN. */
bool number_parse(double *number, Span word, char mark);

/* The decimal mark that a number must have been written with: MARK_EITHER for 12 and for 1,234. */
char number_mark(Span word);
