/* Plain decimals, for files of millions, where strtod() and printf() would take most of the time.
 */
#pragma once

enum {
    DECIMAL_EXACT = 15, /* up to this many digits, a number is read as strtod() would read it */
    DECIMAL_BYTES = 32,
};

/* A minus, digits round a mark, an exponent (Clinger, 1990). Gives where it ends, or NULL if the
 * text starts otherwise. Some byte that is no part of a number must follow. */
const char *decimal_scan(double *number, const char *text, char mark);

/* Writes this many significant digits, less trailing zeros, and returns where they end. It may
 * use DECIMAL_BYTES of room. */
char *decimal_print(char *out, double number, int digits);
