/* Finding the files that a mesh names, which have often been moved since it was saved. */
#pragma once

#include <limits.h>
#include <stdbool.h>

/* Looks for a regular file from the folder of `beside`, or the current one if that is NULL or a
 * pipe: by the whole name, then by ever less of its start. The name may have backslashes, a URI's
 * escapes, or the wrong case in its last part. */
bool companion_find(char path[PATH_MAX], const char *name, const char *beside);
