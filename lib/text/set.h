/* The `set` line. Private to this folder. */
#pragma once

#include "text/split.h"

/* Keeps a line for set_apply(). The work waits, so that a text past the limit costs none. */
bool set_note(Text *text, const Statement *at, const Split *split, Error *err);

/* Gives the values of each kept line, in order, to each earlier statement that has its name, as a
 * word or as a name, and that takes the key. It is an error if a key reaches none. */
bool set_apply(Text *text, Error *err);
