/* Importing files that lie in memory. */
#pragma once

#include "files.h"
#include "formats/import.h"

static inline bool import_with(Import *import, const ImportOptions *options, const void *data,
                               size_t size, Error *err)
{
    Input in = memory_input(data, size);
    *import = (Import){options, .report = &(Report){0}};
    const bool ok = import_file(import, &in, err);
    input_close(&in);
    assert_true(!ok || splats_are_possible(import->points.splats, import->points.count));
    if (!ok)
        points_free(&import->points);
    return ok;
}

static inline bool import_bytes(Import *import, const void *data, size_t size, Error *err)
{
    return import_with(import, &(ImportOptions){0}, data, size, err);
}

static inline Import imported(const void *data, size_t size)
{
    Import import;
    Error err = {0};
    assert_ok(import_bytes(&import, data, size, &err));
    return import;
}

/* With its position about zero. */
static inline Splat first_splat(const void *data, size_t size)
{
    Import import = imported(data, size);
    const double *origin = import.head.origin;
    Splat splat = import.points.splats[0];
    splat.position =
        add3(splat.position, vec3((float)origin[0], (float)origin[1], (float)origin[2]));
    points_free(&import.points);
    return splat;
}

static inline void assert_refused(const char *text, const char *words)
{
    Error err = {0};
    assert_that(!import_bytes(&(Import){0}, text, strlen(text), &err) && strstr(err.message, words),
                "wanted '%s', got '%s' for:\n%.400s", words, err.message, text);
}

/* Of every direction, material and size, for a voxel of 0.25. */
static inline void random_splats(Splat *splats, int count, uint32_t seed)
{
    Random random = {seed};
    for (int i = 0; i < count; i++)
        splats[i] =
            (Splat){random_direction(&random),
                    normal_pack(random_direction(&random)),
                    {random_next(&random), random_next(&random) & 0x3fffffff},
                    shape_pack(i % 5 ? SPLAT_RADIUS : random_between(&random, 0.1f, 90), true)};
}
