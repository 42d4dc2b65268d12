#include "formats/rows.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"

enum { NUMBER_LIMIT = 400, EXACT_DIGITS = 19, LINE_STEP = 256 };

Span span_after_mark(Span text)
{
    if (span_size(text) >= 3 && memcmp(text.start, "\xef\xbb\xbf", 3) == 0)
        text.start += 3;
    return text;
}

/* It searches a step at a time, so that a text without one of the two costs no more. */
static const char *find_line_end(Span text)
{
    for (; text.start < text.end; text.start += LESSER(span_size(text), LINE_STEP)) {
        const size_t step = LESSER(span_size(text), LINE_STEP);
        const char *feed = memchr(text.start, '\n', step);
        const char *back = memchr(text.start, '\r', feed ? (size_t)(feed - text.start) : step);
        if (feed || back)
            return back ? back : feed;
    }
    return text.end;
}

bool span_take_line(Span *line, Span *text, bool is_whole)
{
    const char *end = find_line_end(*text), *next = end;
    next += next < text->end && *next == '\r';
    if (text->start == text->end || (next == text->end && !is_whole))
        return false;
    next += next < text->end && *next == '\n';
    *line = (Span){text->start, end};
    text->start = next;
    return true;
}

static bool is_blank(char c)
{
    return c == ' ' || c == '\t';
}

bool span_has_more(Span *line)
{
    while (line->start < line->end && is_blank(*line->start))
        line->start++;
    return line->start < line->end;
}

Span span_take_word(Span *line)
{
    span_has_more(line);
    const char *start = line->start;
    while (line->start < line->end && !is_blank(*line->start))
        line->start++;
    return (Span){start, line->start};
}

/* Any form that the C library reads, and Microsoft's 1.#QNAN and 1.#INF. */
static bool take_unusual_number(double *number, Span *line)
{
    Span rest = *line;
    const Span word = span_take_word(&rest);
    char text[NUMBER_LIMIT], *end = NULL;
    if (span_size(word) >= sizeof text)
        return false;
    *(char *)mempcpy(text, word.start, span_size(word)) = 0;
    char *comma = strchr(text, ',');
    if (comma && comma[1])
        *comma = '.';
    *number = strtod(text, &end);
    if (fabs(*number) == 1 && *end == '#' && end[-1] == '.')
        *number = NAN;
    else if (end == text || end != text + span_size(word))
        return false;
    *line = rest;
    return true;
}

static const char *take_digits(uint64_t *value, const char *c)
{
    for (; *c >= '0' && *c <= '9'; c++)
        *value = *value * 10 + (uint64_t)(*c - '0');
    return c;
}

bool span_take_number(double *number, Span *line)
{
    static const double powers[EXACT_DIGITS + 1] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,
                                                    1e7,  1e8,  1e9,  1e10, 1e11, 1e12, 1e13,
                                                    1e14, 1e15, 1e16, 1e17, 1e18, 1e19};
    if (!span_has_more(line))
        return false;
    const bool negative = *line->start == '-';
    uint64_t digits = 0;
    const char *whole = line->start + negative, *point = take_digits(&digits, whole);
    const char *fraction = point + (*point == '.'), *end = take_digits(&digits, fraction);
    const ptrdiff_t count = (point - whole) + (end - fraction);
    if (count == 0 || count > EXACT_DIGITS || (end < line->end && !is_blank(*end)))
        return take_unusual_number(number, line);
    *number = (double)digits / powers[end - fraction] * (1 - 2 * negative);
    line->start = end;
    return true;
}
