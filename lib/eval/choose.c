/* Which instruction set the native kernels use. */
#include <strings.h>

#include "base/memory.h"
#include "eval/kernels.h"

extern const Kernels kernels_avx512, kernels_avx2, kernels_baseline;

bool kernels_choose(const Kernels **kernels, Error *err)
{
    const Kernels *usable[3];
    size_t count = 0;
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq"))
        usable[count++] = &kernels_avx512;
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")
        && __builtin_cpu_supports("bmi2"))
        usable[count++] = &kernels_avx2;
#endif
    usable[count++] = &kernels_baseline;

    const char *wanted = getenv("IMPASTO_SIMD");
    for (size_t i = 0; i < count; i++) {
        *kernels = usable[i];
        if (!wanted || !*wanted || strcasecmp(wanted, usable[i]->name) == 0)
            return true;
    }
    return fail(err, "IMPASTO_SIMD is '%.60s', which this processor lacks; unset it, or give %s",
                wanted, usable[0]->name);
}
