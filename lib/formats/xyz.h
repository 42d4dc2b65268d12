/* Point clouds in text: XYZ, PTS and CSV, which are one format with many habits. The first lines
 * show how a file is written, and then every row is held to that. Private to this folder. */
#pragma once

#include "formats/cells.h"
#include "formats/cloud.h"

enum {
    XYZ_LINE_LIMIT = 256 << 10,
    XYZ_COLUMN_LIMIT = 1024,
    XYZ_HEADER_KEPT = 256,
};

/* A PTS's count line, and the rows that have followed it. */
typedef struct Scan {
    uint64_t line; /* zero if the file has no counts */
    uint64_t promised, seen;
} Scan;

/* The start of a file. */
typedef struct Opening {
    const char *name;
    bool is_all; /* the lines that it is found from are the whole file */
    Dialect dialect;
    Span preamble, rows; /* the second begins with the first row */
    uint64_t first_line; /* of `rows` */
    size_t width;        /* the cells of a usual row */
    Scan scan;
} Opening;

/* What each cell of a row holds. */
typedef struct Columns {
    uint8_t fields[XYZ_COLUMN_LIMIT]; /* each a Field */
    size_t least, most;               /* cells in a row; empty ones past `most` do not count */
    bool is_guessed;                  /* from the values, so that later ones may prove it wrong */
    bool is_tied;                     /* the values suit two layouts; more of them might not */
    char header[XYZ_HEADER_KEPT];     /* its start, for files that were joined */
} Columns;

/* Reads a whole file. `names` are the user's for its columns, with commas between, or NULL. */
bool xyz_read(Cloud *cloud, Input *in, const char *names, Error *err);

/* Works out the rest of an Opening that has its name, from some whole lines. */
bool xyz_open(Opening *opening, Span text, Error *err);

/* Takes the next line that is neither void, a comment nor a count. */
bool xyz_take_row(Span *row, Span *text);

/* By the user's names, or else by a header, or else by the values. */
bool xyz_find_columns(Columns *columns, const Opening *opening, const char *names, Error *err);

/* Gives fields to the columns that are `numeric`, by their values. */
bool xyz_guess_columns(Columns *columns, const Opening *opening, const bool *numeric, Error *err);
