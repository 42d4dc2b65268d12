/* How a text cloud is written: its separator, its decimal mark, and where its rows begin. */
#include <inttypes.h>

#include "base/memory.h"
#include "formats/xyz.h"

enum { TELLING_LINES = 400, MANY_WORDS = 16 };

/* How many of a line's cells are of each sort. */
typedef struct Tally {
    size_t cells, numbers, words;
    bool starts_with_number;
} Tally;

/* What the rows look like under one separator. */
typedef struct Trial {
    char separator;
    Tally usual;
    size_t merit;
} Trial;

static Tally tally_of(Span line, char separator)
{
    Tally tally = {0};
    Cells cells = {line, {separator, MARK_EITHER}, false};
    double number = 0;
    for (Span cell; cells_next(&cell, &cells); tally.cells++) {
        const bool is_number = number_parse(&number, cell, '.') || number_parse(&number, cell, ',');
        tally.numbers += is_number;
        tally.words += !is_number && !cell_is_missing(cell);
        tally.starts_with_number |= is_number && tally.cells == 0;
    }
    return tally;
}

bool xyz_take_row(Span *row, Span *text)
{
    uint64_t count = 0;
    while (span_take_line(row, text, true))
        if (!line_is_void(*row) && !line_is_comment(*row) && !line_is_count(&count, *row))
            return true;
    return false;
}

/* The usual row is found by Boyer and Moore's vote. The right separator gives rows of one width,
 * with three numbers or more and few words. */
static Trial try_separator(Span text, char separator)
{
    Trial trial = {.separator = separator};
    Tally tallies[TELLING_LINES];
    size_t count = 0, lead = 0;
    for (Span row; count < TELLING_LINES && xyz_take_row(&row, &text);) {
        const Tally tally = tally_of(row, separator);
        if (tally.numbers < 3 && count == 0)
            continue;
        tallies[count++] = tally;
        if (tally.numbers < 3)
            continue;
        if (lead <= 1 || tally.cells == trial.usual.cells) {
            lead = tally.cells == trial.usual.cells ? lead + 1 : 1;
            trial.usual = tally;
        } else {
            lead--;
        }
    }
    for (const Tally *t = tallies; t < tallies + count; t++)
        if (t->numbers >= 3)
            trial.merit += (t->cells == trial.usual.cells ? 2 : 1)
                           * (MANY_WORDS - LESSER(t->words, MANY_WORDS - 1));
    return trial;
}

/* A damaged row counts, so that it is refused and not taken for a title. */
static bool is_like_row(Span line, const Trial *trial)
{
    const Tally tally = tally_of(line, trial->separator);
    if (tally.cells == trial->usual.cells && tally.numbers > 0)
        return tally.words <= trial->usual.words + 1 || tally.numbers > tally.words;
    return (tally.numbers >= 2 && tally.words <= trial->usual.words)
           || (tally.starts_with_number && tally.numbers > tally.words);
}

/* In a CSV from pandas, columns with no names are headed 0, 1, 2 and so on, perhaps after an empty
 * cell. That could be a point only among others that are written as whole numbers. */
static bool numbers_the_columns(Span line, Span rest, char separator)
{
    Cells cells = {line, {separator, MARK_EITHER}, false};
    uint64_t next = 0, number = 0;
    for (Span cell; cells_next(&cell, &cells);)
        if ((next > 0 || span_size(cell) > 0)
            && !(line_is_count(&number, cell) && number == next++))
            return false;
    return separator != ' '
           && (*line.start == separator || memchr(rest.start, '.', span_size(rest)));
}

static void find_first_row(Opening *opening, Span text, const Trial *trial)
{
    opening->preamble = text;
    opening->rows = text;
    uint64_t count = 0;
    opening->first_line = 1;
    for (Span line; span_take_line(&line, &text, true); opening->first_line++) {
        if (line_is_count(&count, line))
            opening->scan = (Scan){opening->first_line, count, 0};
        else if (!line_is_void(line) && !line_is_comment(line) && is_like_row(line, trial)
                 && !(opening->first_line == 1
                      && numbers_the_columns(line, text, trial->separator)))
            break;
        opening->rows = text;
    }
    opening->preamble.end = opening->rows.start;
}

/* The mark that most numbers prove. Where none does, every mark stands before three digits. */
static bool find_mark(Opening *opening, Error *err)
{
    size_t points = 0, commas = 0;
    Span with_point = {0}, with_comma = {0}, text = opening->rows;
    double number = 0;
    for (Span row; points + commas < TELLING_LINES && xyz_take_row(&row, &text);) {
        Cells cells = {row, opening->dialect, false};
        for (Span cell; cells_next(&cell, &cells);) {
            const bool has_point = memchr(cell.start, '.', span_size(cell));
            if (!has_point && !memchr(cell.start, ',', span_size(cell)))
                continue;
            const char mark = number_mark(cell);
            points += mark == '.';
            commas += mark == ',';
            if (number_parse(&number, cell, MARK_EITHER))
                *(has_point ? &with_point : &with_comma) = cell;
        }
    }
    const bool by_comma = points + commas > 0 ? commas > points : with_comma.start != NULL;
    if (points + commas > 0 || with_comma.start || with_point.start)
        opening->dialect.mark = by_comma ? ',' : '.';
    return points + commas > 0 || !by_comma
           || (!with_point.start && opening->dialect.separator != ',')
           || fail(err,
                   "%s: the comma in '%.*s' may mark decimals or thousands; save the numbers with "
                   "a decimal point and no grouping",
                   opening->name, (int)span_size(with_comma), with_comma.start);
}

bool xyz_open(Opening *opening, Span text, Error *err)
{
    if (memchr(text.start, 0, LESSER(span_size(text), 1024)))
        return fail(err,
                    "%s: it is in no format that can be imported; unpack it, or save it as PLY or "
                    "as UTF-8 text",
                    opening->name);
    if (span_size(text) > 3 && memory_same(text.start, "OFF", 3) && text.start[3] < ' ')
        return fail(err, "%s: an OFF cannot be imported; save it as PLY", opening->name);
    Trial best = {0};
    for (const char *separator = ";\t|, "; *separator; separator++) {
        const Trial trial = try_separator(text, *separator);
        best = trial.merit > best.merit ? trial : best;
    }
    if (best.merit == 0 && !opening->is_all)
        return fail(err,
                    "%s: it has no rows of x, y and z within the limit of %d bytes; save a scan as "
                    "PLY or CSV, or run a sculpt through sdf-eval first",
                    opening->name, XYZ_LINE_LIMIT);
    if (best.merit == 0)
        return fail(err,
                    "%s: it has no rows of x, y and z; save a scan as PLY or CSV, or run a sculpt "
                    "through sdf-eval first",
                    opening->name);
    opening->dialect = (Dialect){best.separator, MARK_EITHER};
    opening->width = best.usual.cells;
    find_first_row(opening, text, &best);
    if (opening->width > XYZ_COLUMN_LIMIT)
        return fail(err, "%s:%" PRIu64 ": the row passes the limit of %d columns; cut some out",
                    opening->name, opening->first_line, XYZ_COLUMN_LIMIT);
    return find_mark(opening, err);
}
