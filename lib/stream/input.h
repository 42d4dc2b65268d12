/* Bytes from a file or a pipe, read once from start to end, with a look ahead. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

typedef struct Input {
    const char *name; /* for messages: the path, or "stdin" */
    const char *path; /* NULL for standard input */
    int fd;
    uint64_t offset; /* bytes taken so far */
    uint8_t *buffer;
    size_t capacity, start, end;
} Input;

typedef struct Bytes {
    const uint8_t *data;
    size_t size;
} Bytes;

/* NULL or "-" is standard input. The path must outlive the Input. */
bool input_open(Input *in, const char *path, Error *err);

/* The size of a named regular file; zero for any other input. */
size_t input_known_size(const Input *in);

/* Shows at least `want` bytes without taking them; fewer only at the end of the input, so
 * SIZE_MAX shows it all. A zero byte follows them. They last until the next peek or read. */
bool input_peek(Bytes *out, Input *in, size_t want, Error *err);

/* Takes bytes that a peek has shown. */
void input_take(Input *in, size_t size);

/* Reads exactly `size` bytes. An input that ends sooner is an error. */
bool input_read(void *out, size_t size, Input *in, Error *err);

/* Safe on a zeroed Input. */
void input_close(Input *in);
