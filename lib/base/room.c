#include "base/room.h"

#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/resource.h>

#include "base/memory.h"

size_t room_cap(void)
{
    static _Atomic size_t cap;
    if (cap == 0) {
        struct rlimit space = {RLIM_INFINITY, RLIM_INFINITY}, data = space;
        getrlimit(RLIMIT_AS, &space);
        getrlimit(RLIMIT_DATA, &data);
        cap = LESSER(space.rlim_cur, data.rlim_cur);
    }
    return cap;
}

bool room_lacks(double bytes, const char *purpose, Error *err)
{
    char advice[64] = "";
    if (room_cap() < SIZE_MAX)
        snprintf(advice, sizeof advice, "allow more than ulimit's %.0f MB, or ",
                 (double)room_cap() / 1e6);
    return fail(err, "out of memory: %.0f MB more was needed%s; %suse a smaller input or size",
                ceil(bytes / 1e6), purpose, advice);
}

bool room_check(size_t bytes, const char *purpose, Error *err)
{
    if (room_cap() == SIZE_MAX)
        return true;
    void *trial = mmap(NULL, bytes, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (trial == MAP_FAILED)
        return room_lacks((double)bytes, purpose, err);
    munmap(trial, bytes);
    return true;
}
