#include "formats/number.h"

#include <math.h>
#include <stdio.h>

#include "base/memory.h"

enum { WORD_LIMIT = 400, WHOLE_DIGITS = 19, EXACT_POWER = 22, GROUP = 3 };

static const double powers[EXACT_POWER + 1] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                               1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                               1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static const char *take_digits(uint64_t *value, const char *c)
{
    uint64_t sum = *value;
    for (; is_digit(*c); c++)
        sum = sum * 10 + (uint64_t)(*c - '0');
    *value = sum;
    return c;
}

const char *number_scan(double *number, const char *text, char mark)
{
    const bool negative = *text == '-';
    uint64_t digits = 0, exponent = 0;
    const char *whole = text + negative, *point = take_digits(&digits, whole);
    const char *fraction = point + (*point == mark), *end = take_digits(&digits, fraction);
    const ptrdiff_t count = (point - whole) + (end - fraction);
    ptrdiff_t power = fraction - end;
    if (*end == 'e' || *end == 'E') {
        const char sign = end[1], *first = end + 1 + (sign == '-' || sign == '+');
        end = take_digits(&exponent, first);
        if (end == first || end > first + 3)
            return NULL;
        power += sign == '-' ? -(ptrdiff_t)exponent : (ptrdiff_t)exponent;
    }
    if (count == 0 || count > WHOLE_DIGITS || power < -EXACT_POWER || power > EXACT_POWER)
        return NULL;
    const double size = power > 0      ? (double)((long double)digits * powers[power])
                        : digits >> 53 ? (double)((long double)digits / powers[-power])
                                       : (double)digits / powers[-power];
    *number = size * (1 - 2 * negative);
    return end;
}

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
        while (last < word.end && is_digit(*last))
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
    while (c < word.end && is_digit(*c))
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

char *number_print(char *out, double number, int digits)
{
    const double size = fabs(number);
    if (digits > 15 || size >= powers[digits] || (size < 1e-4 && size > 0))
        return out + snprintf(out, NUMBER_BYTES, "%.*g", digits, number);
    int places = 0;
    if (size != floor(size))
        while (size * powers[places] < powers[digits - 1])
            places++;
    uint64_t rest = (uint64_t)(size * powers[places] + 0.5);
    for (; places > 0 && rest % 10 == 0; places--)
        rest /= 10;

    char text[NUMBER_BYTES], *start = text + sizeof text;
    for (int place = -places; rest > 0 || place <= 0; place++, rest /= 10) {
        if (place == 0 && places > 0)
            *--start = '.';
        *--start = (char)('0' + rest % 10);
    }
    if (signbit(number))
        *--start = '-';
    return mempcpy(out, start, (size_t)(text + sizeof text - start));
}
