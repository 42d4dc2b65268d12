/* How the library reports failure: a function returns false and leaves one line in an Error. */
#pragma once

#include <stdbool.h>

/* Starts zeroed. It keeps the first failure, which is the cause of any that follow. */
typedef struct Error {
    _Atomic bool failed;
    char message[1024];
} Error;

/* Records "WHERE: what is wrong; what to do". Safe from any thread. */
void error_record(Error *err, const char *format, ...) __attribute__((format(printf, 2, 3)));

static inline bool error_result(void)
{
    return false;
}

/* error_record() as an expression that is false: `return fail(err, ...)`. */
#define fail(...) (error_record(__VA_ARGS__), error_result())
