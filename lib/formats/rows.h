/* Lines of text that hold numbers, as other tools write them. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "stream/input.h"

/* Text that need not end in a zero byte. */
typedef struct Span {
    const char *start, *end;
} Span;

static inline Span span_of(Bytes bytes)
{
    return (Span){(const char *)bytes.data, (const char *)bytes.data + bytes.size};
}

static inline size_t span_size(Span span)
{
    return (size_t)(span.end - span.start);
}

/* Whether a word is this keyword, which is of lower-case letters, in either case. */
static inline bool span_is(Span word, const char *keyword)
{
    for (; word.start < word.end && *keyword; word.start++, keyword++)
        if ((*word.start | ' ') != *keyword)
            return false;
    return word.start == word.end && !*keyword;
}

/* The text without its byte-order mark, if it has one. */
Span span_after_mark(Span text);

/* Moves the next line from `text` to `line`, without its LF, CRLF or CR. False if there is none;
 * unless the text `is_whole`, that includes a last line that might go on. */
bool span_take_line(Span *line, Span *text, bool is_whole);

/* Takes spaces and tabs, and says whether anything is left. */
bool span_has_more(Span *line);

/* Without the spaces and tabs at either end. */
Span span_trimmed(Span text);

/* Takes the next word, which is empty at the end of the line. */
Span span_take_word(Span *line);

/* Takes the next word if it is a number, with a decimal point or comma, or a name for infinity
 * or NaN. Some byte that is no part of a number must follow the line. */
bool span_take_number(double *number, Span *line);
