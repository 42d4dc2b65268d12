#include "formats/cells.h"

#include "base/decimal.h"
#include "base/memory.h"
#include "base/words.h"

#define VOID " \t,;|\"\x1a"
#define SPREADSHEET_ERRORS "#n/a|#div/0!|#value!|#ref!|#num!|#name?|#null!"

enum { COUNT_DIGITS = 18 };

static bool is_padding(char c, char separator)
{
    return c == ' ' || (c == '\t' && separator != '\t');
}

static const char *after_padding(const char *c, const Cells *cells)
{
    while (c < cells->rest.end && is_padding(*c, cells->dialect.separator))
        c++;
    return c;
}

/* Moves on to the next cell, if this one may end here. */
static inline bool end_cell(Cells *cells, const char *end)
{
    const char separator = cells->dialect.separator, *next = after_padding(end, cells);
    const bool is_last = next == cells->rest.end;
    if (!is_last && (separator == ' ' ? next == end : *next != separator))
        return false;
    cells->rest.start = next + (!is_last && separator != ' ');
    cells->ended = is_last;
    return true;
}

/* Within quotes, two of them stand for one. */
static const char *closing_quote(const char *opening, const char *end)
{
    for (const char *c = opening + 1; c < end; c++)
        if (*c == '"' && (c + 1 == end || *++c != '"'))
            return c - (*c != '"');
    return NULL;
}

bool cells_next(Span *cell, Cells *cells)
{
    if (cells->ended)
        return false;
    const char *start = after_padding(cells->rest.start, cells), *end = start;
    const char *closing =
        start < cells->rest.end && *start == '"' ? closing_quote(start, cells->rest.end) : NULL;
    if (closing && end_cell(cells, closing + 1)) {
        *cell = span_trimmed((Span){start + 1, closing});
        return true;
    }
    const char separator = cells->dialect.separator;
    while (end < cells->rest.end && *end != separator && (separator != ' ' || *end != '\t'))
        end++;
    *cell = span_trimmed((Span){start, end});
    return end_cell(cells, end);
}

bool cells_next_number(double *number, Cells *cells)
{
    const char mark = cells->dialect.mark == MARK_EITHER ? (char)'.' : cells->dialect.mark;
    if (cells->ended || mark == cells->dialect.separator)
        return false;
    const char *end = decimal_scan(number, after_padding(cells->rest.start, cells), mark);
    return end && end_cell(cells, end);
}

bool cell_is_one_of(Span cell, const char *words)
{
    char word[16] = "";
    memcpy(word, cell.start, LESSER(span_size(cell), sizeof word - 1));
    return words_find(words, word) >= 0;
}

bool cell_is_missing(Span cell)
{
    return span_size(cell) == 0 || cell_is_one_of(cell, "na|n/a|null|none|" SPREADSHEET_ERRORS);
}

bool line_is_comment(Span line)
{
    if (span_has_more(&line) && *line.start == '"')
        line.start++;
    if (span_size(line) == 0 || *line.start != '#')
        return (span_size(line) >= 1 && (*line.start == '%' || *line.start == '!'))
               || (span_size(line) >= 2 && memory_same(line.start, "//", 2));
    Span first = {line.start, line.start};
    while (first.end < line.end && !strchr(VOID, *first.end))
        first.end++;
    return !cell_is_one_of(first, SPREADSHEET_ERRORS);
}

static const char *after_void(Span line)
{
    while (line.start < line.end && *line.start && strchr(VOID, *line.start))
        line.start++;
    return line.start;
}

bool line_is_void(Span line)
{
    return after_void(line) == line.end;
}

bool line_is_count(uint64_t *count, Span line)
{
    const char *first = after_void(line), *c = first;
    for (*count = 0; c < line.end && c < first + COUNT_DIGITS && *c >= '0' && *c <= '9'; c++)
        *count = *count * 10 + (uint64_t)(*c - '0');
    return c > first && line_is_void((Span){c, line.end});
}
