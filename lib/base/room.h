/* Living under `ulimit -v` or `-d`, which count memory that is reserved and never used, and saying
 * what was needed when there is too little. */
#pragma once

#include <stddef.h>

#include "base/error.h"

/* The bytes that the process was allowed when this was first called; SIZE_MAX for any number. */
size_t room_cap(void);

/* Fails, saying that `bytes` more were needed. `purpose` is "", or such as " for a PNG". */
bool room_lacks(double bytes, const char *purpose, Error *err);

/* The same, unless the cap leaves that much: before code of others that would crash without it. */
bool room_check(size_t bytes, const char *purpose, Error *err);
