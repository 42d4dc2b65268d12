#include "base/paths.h"

#include <sys/stat.h>

#include "base/memory.h"

/* Where the last part of the path begins, if `..` leads back there: it does not from a link. */
static char *way_back(char *path)
{
    char *slash = strrchr(path, '/'), *last = slash ? slash + 1 : path;
    struct stat about;
    return *last && strcmp(last, "..") != 0 && lstat(path, &about) == 0 && S_ISDIR(about.st_mode)
               ? last
               : NULL;
}

/* Returns the end of the copy, which is no longer than the path. */
static char *copy_direct(char *copy, const char *path)
{
    char *end = copy;
    for (const char *slash; (slash = strchr(path, '/')); path = slash + 1) {
        const size_t size = (size_t)(slash - path);
        char *back = NULL;
        if (end > copy && strncmp(path, "../", 3) == 0) {
            end[-1] = 0;
            back = way_back(copy);
            end[-1] = '/';
        }
        if (back)
            end = back;
        else if (strncmp(path, "./", 2) != 0)
            end = mempcpy(end, path, size + 1);
        slash += strspn(slash + 1, "/");
    }
    return stpcpy(end, path) + 1;
}

bool paths_add(Paths *paths, const char *path, Error *err)
{
    if (!RESERVE(paths->names, paths->capacity, paths->size + strlen(path) + 1, err))
        return false;
    paths->size = (size_t)(copy_direct(paths->names + paths->size, path) - paths->names);
    return true;
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

bool paths_sort(Paths *paths, Error *err)
{
    size_t count = 0;
    FOR_EACH_PATH (name, paths)
        count++;
    const char **order = memory_array(count, sizeof *order, err);
    char *sorted = order ? memory_array(paths->size, 1, err) : NULL, *end = sorted;
    if (sorted) {
        count = 0;
        FOR_EACH_PATH (name, paths)
            order[count++] = name;
        qsort(order, count, sizeof *order, compare_names);
        for (size_t i = 0; i < count; i++)
            if (i == 0 || strcmp(order[i], order[i - 1]) != 0)
                end = stpcpy(end, order[i]) + 1;
        free(paths->names);
        *paths = (Paths){sorted, (size_t)(end - sorted), paths->size};
    }
    free(order);
    return sorted;
}

bool paths_has(const Paths *paths, const char *path)
{
    FOR_EACH_PATH (name, paths)
        if (strcmp(name, path) == 0)
            return true;
    return false;
}
