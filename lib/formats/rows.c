#include "formats/rows.h"

#include <string.h>

#include "base/decimal.h"
#include "base/memory.h"
#include "formats/number.h"

enum { LINE_STEP = 256 };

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

Span span_trimmed(Span text)
{
    span_has_more(&text);
    while (text.end > text.start && is_blank(text.end[-1]))
        text.end--;
    return text;
}

Span span_take_word(Span *line)
{
    span_has_more(line);
    const char *start = line->start;
    while (line->start < line->end && !is_blank(*line->start))
        line->start++;
    return (Span){start, line->start};
}

bool span_take_number(double *number, Span *line)
{
    if (!span_has_more(line))
        return false;
    const char *end = decimal_scan(number, line->start, '.');
    Span rest = *line;
    if (end && (end == line->end || is_blank(*end)))
        rest.start = end;
    else if (!number_parse(number, span_take_word(&rest), MARK_EITHER))
        return false;
    *line = rest;
    return true;
}
