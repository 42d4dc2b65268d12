/* The `set` line. Private to this folder. */
#pragma once

#include "text/split.h"

/* Gives the line's values to each earlier statement that has its name, as a word or as a name,
 * and that takes the key. It is an error if a key reaches none. */
bool set_apply(Text *text, const Statement *at, const Split *split, Error *err);
