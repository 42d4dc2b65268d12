/* What every unit test includes: cmocka, and seeded random numbers. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

/* cmocka's fail() would hide the library's. */
#include <cmocka.h>
#undef fail
#undef fail_msg

#include "base/error.h"
#include "base/random.h"

/* Ends the test with a printf-style message, which should hold the seed, unless `holds`. */
#define assert_that(holds, ...)       \
    do {                              \
        if (!(holds)) {               \
            print_error(__VA_ARGS__); \
            print_error("\n");        \
            stop_test();              \
        }                             \
    } while (0)

/* Runs a library call that takes `&err`, and ends the test with its message if it fails. */
#define assert_ok(call) assert_that(call, "%s", err.message)

_Noreturn static inline void stop_test(void)
{
    mock_assert(0, "see the message above", __FILE__, __LINE__);
    __builtin_trap();
}
