#include "base/error.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>

void error_record(Error *err, const char *format, ...)
{
    if (atomic_exchange(&err->failed, true))
        return;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(err->message, sizeof err->message, format, arguments);
    va_end(arguments);

    /* Messages quote users' text, which must not break the line or drive the terminal. */
    for (char *c = err->message; *c; c++)
        if (iscntrl((unsigned char)*c))
            *c = '?';
}
