#include "soup/companion.h"

#include <ctype.h>
#include <dirent.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static bool is_file(const char *path)
{
    struct stat about;
    return stat(path, &about) == 0 && S_ISREG(about.st_mode);
}

/* The path has a slash. Of several matches, the first in order is taken. */
static bool mend_case(char *path)
{
    char *last = strrchr(path, '/') + 1;
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%.*s", (int)(last - path), path);
    DIR *listing = opendir(folder);
    if (!listing)
        return false;
    bool found = false;
    for (const struct dirent *entry; (entry = readdir(listing));) {
        if (strcasecmp(entry->d_name, last) == 0 && (!found || strcmp(entry->d_name, last) < 0)) {
            memcpy(last, entry->d_name, strlen(last));
            found = true;
        }
    }
    closedir(listing);
    return found && is_file(path);
}

static bool search(char path[PATH_MAX], const char *name, const char *beside)
{
    const char *slash = beside ? strrchr(beside, '/') : NULL;
    const char *folder = slash ? beside : ".";
    const int size = slash ? (int)(slash - beside) : 1;
    if (*name == '/' && is_file(name))
        return snprintf(path, PATH_MAX, "%s", name) < PATH_MAX;
    for (const char *rest = name; rest; rest = strchr(rest, '/')) {
        rest += *rest == '/';
        if (snprintf(path, PATH_MAX, "%.*s/%s", size, folder, rest) < PATH_MAX
            && (is_file(path) || mend_case(path)))
            return true;
    }
    return false;
}

static void unescape(char *name)
{
    for (const char *from = name; (*name = *from); name++, from++) {
        if (*from == '%' && isxdigit((uint8_t)from[1]) && isxdigit((uint8_t)from[2])) {
            *name = (char)strtol((char[]){from[1], from[2], 0}, NULL, 16);
            from += 2;
        }
    }
}

bool companion_find(char path[PATH_MAX], const char *name, const char *beside)
{
    char plain[PATH_MAX];
    snprintf(plain, sizeof plain, "%s", name);
    for (char *c = plain; (c = strchr(c, '\\'));)
        *c = '/';
    beside = beside && is_file(beside) ? beside : NULL;
    if (search(path, plain, beside))
        return true;
    unescape(plain);
    return strchr(name, '%') && search(path, plain, beside);
}
