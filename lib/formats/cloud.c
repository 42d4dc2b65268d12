/* From rows of numbers to unfinished splats. */
#include "formats/cloud.h"

#include <ctype.h>
#include <float.h>

#include "base/memory.h"
#include "base/words.h"
#include "formats/surface.h"
#include "splat/lanes.h"

static const Material plain_grey = {.colour = 0xffcccccc};

/* Keeps the letters and digits that come before any bracket. */
static void simplify_name(char *out, size_t size, const char *name)
{
    size_t kept = 0;
    for (; *name && kept + 1 < size && !(kept > 0 && strchr("([", *name)); name++)
        if (isalnum((unsigned char)*name) || (unsigned char)*name > 0x7f)
            out[kept++] = (char)tolower((unsigned char)*name);
    out[kept] = 0;
}

Field field_named(int *rank, const char *name)
{
    static const char *const names[FIELD_COUNT] = {
        [FIELD_X] = "x|px|posx|positionx|pointx|xpos|xcoord|coordx|xm|xmm|points0|easting|east",
        [FIELD_Y] = "y|py|posy|positiony|pointy|ypos|ycoord|coordy|ym|ymm|points1|northing|north",
        [FIELD_Z] = ("z|pz|posz|positionz|pointz|zpos|zcoord|coordz|zm|zmm|points2|elevation|elev|"
                     "height|altitude|alt"),
        [FIELD_NX] = "nx|normalx|normx|xnormal|normals0",
        [FIELD_NY] = "ny|normaly|normy|ynormal|normals1",
        [FIELD_NZ] = "nz|normalz|normz|znormal|normals2",
        [FIELD_RED] = "red|diffusered|r|rf|colorr|colourr|rgb0",
        [FIELD_GREEN] = "green|diffusegreen|g|gf|colorg|colourg|rgb1",
        [FIELD_BLUE] = "blue|diffuseblue|b|bf|colorb|colourb|rgb2",
        [FIELD_ALPHA] = "alpha|diffusealpha",
        [FIELD_GLOSS] = "gloss",
        [FIELD_METAL] = "metal",
        [FIELD_GLOW] = "glow",
        [FIELD_RADIUS] = "radius",
        [FIELD_INTENSITY] = "intensity|reflectance|reflectivity|remission|gray|grey|i",
        [FIELD_SIDES] = "sides",
        [FIELD_VOXEL] = "voxel",
    };
    static const char prefix[] = "scalar"; /* CloudCompare's */
    char simple[32];
    simplify_name(simple, sizeof simple, name);
    const size_t skipped = strncmp(simple, prefix, sizeof prefix - 1) == 0 ? sizeof prefix - 1 : 0;
    for (Field field = FIELD_X; field < FIELD_COUNT; field++) {
        *rank = words_find(names[field], simple + skipped);
        if (*rank >= 0)
            return field;
    }
    return FIELD_NONE;
}

static bool has_three(const Cloud *cloud, Field first)
{
    return cloud->storage[first] && cloud->storage[first + 1] && cloud->storage[first + 2];
}

static bool is_pending(const Cloud *cloud, Field field)
{
    const Storage storage = cloud->storage[field];
    if (field <= FIELD_Z)
        return storage == STORAGE_INTEGER || storage == STORAGE_DOUBLE;
    if (field == FIELD_INTENSITY)
        return storage && !has_three(cloud, FIELD_RED);
    return field >= FIELD_RED && field <= FIELD_METAL && storage > STORAGE_BYTE
           && (field > FIELD_BLUE || has_three(cloud, FIELD_RED));
}

bool cloud_resize(Cloud *cloud, size_t rows, Error *err)
{
    if (rows > POINTS_LIMIT)
        return fail(err, "%s: it passes the limit of %d points; split or thin the cloud",
                    cloud->name, POINTS_LIMIT);
    cloud->points.count = rows;
    bool ok = RESERVE(cloud->points.splats, cloud->points.capacity, rows, err);
    for (Field field = FIELD_X; ok && field < FIELD_COUNT; field++)
        if (is_pending(cloud, field))
            ok = RESERVE(cloud->pending[field], cloud->pending_capacity[field], rows, err);
    return ok;
}

/* A finite number stays finite, so that it meets the limit on coordinates and is not dropped. */
VECTORISED static void narrow(float *restrict out, const double *column, size_t count)
{
#pragma omp simd
    for (size_t i = 0; i < count; i++) {
        const bool too_large = (fabs(column[i]) > FLT_MAX) & (fabs(column[i]) <= DBL_MAX);
        out[i] = (float)(too_large ? FLT_MAX : column[i]);
    }
}

VECTORISED static void pack_normals(uint32_t *out, const Batch *batch)
{
#pragma omp simd
    for (size_t i = 0; i < batch->count; i++) {
        const float x = (float)batch->columns[FIELD_NX][i], y = (float)batch->columns[FIELD_NY][i],
                    z = (float)batch->columns[FIELD_NZ][i];
        const float size = absf(x) + absf(y) + absf(z);
        const uint32_t word = normal_pack(vec3(x, y, z));
        out[i] = ((size > FLT_MIN) & (size <= FLT_MAX)) ? word : NORMAL_UNKNOWN;
    }
}

static void put_shade(Splat *splats, const Batch *batch, Field field)
{
    const size_t count = batch->count; /* which a byte might alias */
    for (size_t i = 0; i < count; i++)
        *shade_of(&splats[i], field) = (uint8_t)(int)batch->columns[field][i];
}

static void put_glow(Splat *splats, const Batch *batch)
{
    for (size_t i = 0; i < batch->count; i++)
        splats[i].material.finish |=
            glow_pack(isnan(batch->columns[FIELD_GLOW][i]) ? 0
                                                           : (float)batch->columns[FIELD_GLOW][i])
            << 16;
}

static void put_pending(float *out, const Batch *batch, Field field)
{
    const double *column = batch->columns[field];
    for (size_t i = 0; i < batch->count; i++)
        out[i] = (float)(field <= FIELD_Z ? column[i] - (float)column[i] : column[i]);
}

void cloud_put(Cloud *cloud, size_t first, const Batch *batch)
{
    uint32_t normals[BATCH_ROWS];
    if (has_three(cloud, FIELD_NX))
        pack_normals(normals, batch);
    else
        memset(normals, 0xff, sizeof normals);

    float at[3][BATCH_ROWS];
    for (Field field = FIELD_X; field <= FIELD_Z; field++)
        narrow(at[field], batch->columns[field], batch->count);

    Splat *splats = cloud->points.splats + first;
    const double(*columns)[BATCH_ROWS] = batch->columns;
    const bool has_radius = cloud->storage[FIELD_RADIUS], has_sides = cloud->storage[FIELD_SIDES];
    for (size_t i = 0; i < batch->count; i++)
        splats[i] = (Splat){
            .position = vec3(at[0][i], at[1][i], at[2][i]),
            .normal = normals[i],
            .material = plain_grey,
            .shape = unfinished_shape(has_radius ? (float)columns[FIELD_RADIUS][i] : 0,
                                      !has_sides || columns[FIELD_SIDES][i] != 1),
        };

    for (Field field = has_three(cloud, FIELD_RED) ? FIELD_RED : FIELD_ALPHA; field <= FIELD_METAL;
         field++)
        if (cloud->storage[field] == STORAGE_BYTE)
            put_shade(splats, batch, field);
    if (cloud->storage[FIELD_VOXEL] && first == 0 && batch->count > 0)
        cloud->voxel = columns[FIELD_VOXEL][0];
    if (cloud->storage[FIELD_GLOW])
        put_glow(splats, batch);
    for (Field field = FIELD_X; field < FIELD_COUNT; field++)
        if (cloud->pending[field])
            put_pending(cloud->pending[field] + first, batch, field);
}

static bool resize_target(void *target, size_t rows, Error *err)
{
    return cloud_resize(target, rows, err);
}

static void put_in_target(void *target, size_t first, Batch *batch)
{
    cloud_put(target, first, batch);
}

Sink cloud_sink(Cloud *cloud)
{
    return (Sink){cloud, resize_target, put_in_target};
}

void cloud_free(Cloud *cloud)
{
    points_free(&cloud->points);
    for (Field field = FIELD_X; field < FIELD_COUNT; field++)
        free(cloud->pending[field]);
    *cloud = (Cloud){0};
}
