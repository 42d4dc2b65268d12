/* A list of files' names, such as those that a result was made from. */
#pragma once

#include <stddef.h>
#include <string.h>

#include "base/error.h"

/* Zeroed, it is empty. The names lie end to end, each with its NUL; release them with free(). */
typedef struct Paths {
    char *names;
    size_t size, capacity;
} Paths;

// NOLINTBEGIN(bugprone-macro-parentheses): it declares `name`
#define FOR_EACH_PATH(name, paths)                                                         \
    for (const char *name = (paths)->names; name && name < (paths)->names + (paths)->size; \
         name += strlen(name) + 1)
// NOLINTEND(bugprone-macro-parentheses)

/* Adds a name without its detours, since Make takes `a/../b` and `b` for two files. */
bool paths_add(Paths *paths, const char *path, Error *err);

/* Puts the names in order, and drops repeats. */
bool paths_sort(Paths *paths, Error *err);

bool paths_has(const Paths *paths, const char *path);
