/* The cells of a line in a table of text. */
#pragma once

#include "formats/number.h"

typedef struct Dialect {
    char separator; /* a space stands for any run of spaces and tabs */
    char mark;      /* the decimal mark, or MARK_EITHER */
} Dialect;

/* Set `rest` to a line, which some byte that is no part of a number must follow. */
typedef struct Cells {
    Span rest;
    Dialect dialect;
    bool ended;
} Cells;

/* Takes the next cell, without its quotes or the blanks round it. False after the last. */
bool cells_next(Span *cell, Cells *cells);

/* Takes the next cell if it is a plain number. That is the quick way; all else is cells_next()'s.
 */
bool cells_next_number(double *number, Cells *cells);

/* In either case, among short words such as "na|null". */
bool cell_is_one_of(Span cell, const char *words);

/* Whether it is empty, or a word such as NA that stands for no value. */
bool cell_is_missing(Span cell);

/* Whether a line starts with # or // or the like. */
bool line_is_comment(Span line);

/* Whether a line has nothing but blanks, quotes and separators. */
bool line_is_void(Span line);

/* Whether a line is one whole number, as begins each scan of a PTS. */
bool line_is_count(uint64_t *count, Span line);
