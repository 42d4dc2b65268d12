/* Writing JSON. */
#pragma once

#include <stdio.h>

/* Writes `size` bytes of text in quotes. Bytes that are not UTF-8 become U+FFFD. */
void json_string(FILE *out, const char *text, size_t size);
