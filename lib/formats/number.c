#include "formats/number.h"

#include <ctype.h>
#include <math.h>

#include "base/memory.h"

enum { WORD_LIMIT = 400, GROUP = 3 };

static bool starts_with(const char *c, Span word, const char *prefix)
{
    return (size_t)(word.end - c) >= strlen(prefix) && memcmp(c, prefix, strlen(prefix)) == 0;
}

/* The bytes of a sign that groups thousands, if one stands here before three digits. */
static size_t grouping_at(const char *c, Span word, char mark)
{
    const char *const signs[] = {mark == '.' ? "," : ".", " ",           "'", "\xc2\xa0",
                                 "\xe2\x80\xaf",          "\xe2\x80\x99"};
    for (size_t i = mark == MARK_EITHER; i < COUNT_OF(signs); i++) {
        if (!starts_with(c, word, signs[i]))
            continue;
        const char *first = c + strlen(signs[i]), *last = first;
        while (last < word.end && isdigit((unsigned char)*last))
            last++;
        return last - first == GROUP ? strlen(signs[i]) : 0;
    }
    return 0;
}

/* Spells a number as the C library reads it. False if it has a mark of the wrong kind. */
static bool respell(char *out, Span word, char mark)
{
    static const char minus[] = "\xe2\x88\x92";
    const char *c = word.start;
    if (starts_with(c, word, minus) || *c == '-' || *c == '+') {
        *out++ = *c == '+' ? '+' : '-';
        c += *c == *minus ? strlen(minus) : 1;
    }
    const char *first = c;
    while (c < word.end && isdigit((unsigned char)*c))
        *out++ = *c++;
    const bool may_group = c > first && c - first <= GROUP && *first != '0';
    for (size_t sign = 0; may_group && (sign = grouping_at(c, word, mark)); c += sign + GROUP)
        out = mempcpy(out, c + sign, GROUP);
    for (; c < word.end; c++) {
        const bool is_mark = *c == '.' || (*c == ',' && c + 1 < word.end);
        if (is_mark && mark != MARK_EITHER && *c != mark)
            return false;
        *out++ = is_mark ? (char)'.' : *c;
    }
    *out = 0;
    return true;
}

bool number_parse(double *number, Span word, char mark)
{
    char text[WORD_LIMIT], *end = NULL;
    if (span_size(word) == 0 || span_size(word) >= sizeof text
        || memchr(word.start, 0, span_size(word)) || !respell(text, word, mark))
        return false;
    *number = strtod(text, &end);
    if (fabs(*number) == 1 && *end == '#' && end[-1] == '.') { /* Microsoft's 1.#QNAN and 1.#INF */
        *number = NAN;
        return true;
    }
    return end != text && !*end;
}

char number_mark(Span word)
{
    double number = 0;
    const bool by_point = number_parse(&number, word, '.');
    return by_point == number_parse(&number, word, ',') ? MARK_EITHER : by_point ? '.' : ',';
}
