#include "base/decimal.h"

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { WHOLE_DIGITS = 19, EXACT_POWER = 22 };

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

const char *decimal_scan(double *number, const char *text, char mark)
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
    const double size = power > 0      ? (double)digits * powers[power]
                        : digits >> 53 ? (double)((long double)digits / powers[-power])
                                       : (double)digits / powers[-power];
    *number = size * (1 - 2 * negative);
    return end;
}

char *decimal_print(char *out, double number, int digits)
{
    const double size = fabs(number);
    if (digits > 15 || size >= powers[digits] || (size < 1e-4 && size > 0))
        return out + snprintf(out, DECIMAL_BYTES, "%.*g", digits, number);
    int places = 0;
    if (size != floor(size))
        while (size * powers[places] < powers[digits - 1])
            places++;
    uint64_t rest = (uint64_t)(size * powers[places] + 0.5);
    for (; places > 0 && rest % 10 == 0; places--)
        rest /= 10;

    char text[DECIMAL_BYTES], *start = text + sizeof text;
    for (int place = -places; rest > 0 || place <= 0; place++, rest /= 10) {
        if (place == 0 && places > 0)
            *--start = '.';
        *--start = (char)('0' + rest % 10);
    }
    if (signbit(number))
        *--start = '-';
    return mempcpy(out, start, (size_t)(text + sizeof text - start));
}
