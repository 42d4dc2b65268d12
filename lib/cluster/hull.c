/* A disc that covers its cell also reaches past it, and at an edge of the model, into the air.
 * Where the model is only a few cells wide that is much of what shows, so those levels are tucked
 * in behind planes that touch the model. Discs come closer together by it, which opens no gaps. */
#include "base/memory.h"
#include "base/simd.h"
#include "cluster/parts.h"

enum {
    PLANES = 64,
    EVEN_PLANES = 40,  /* face evenly all ways; the others, as the model's coarsest splats do */
    SAMPLES = 2048,    /* of the points */
    CELLS_ACROSS = 32, /* at most, in a level that is tucked in */
    NUDGES = 4,
};

/* This share of a disc's reach may stay outside, to fill the notches between it and the next. */
static const float OVERHANG = 0.2f;

/* Of the mean distance between opposite planes; they touch only what stands out. */
static const float ROOT_WIDTH = 0.96f;

/* Lengths are in voxels, about `origin`. */
typedef struct Hull {
    vec3 origin;
    float voxel;
    float x[PLANES], y[PLANES], z[PLANES]; /* the normals */
    float low[PLANES], high[PLANES];       /* where the points lie along them */
} Hull;

static vec3 hull_normal(const Hull *hull, int plane)
{
    return vec3(hull->x[plane], hull->y[plane], hull->z[plane]);
}

static void set_normal(Hull *hull, int plane, vec3 normal)
{
    hull->x[plane] = normal.x;
    hull->y[plane] = normal.y;
    hull->z[plane] = normal.z;
}

static vec3 hull_place(const Hull *hull, const Splat *splat)
{
    return scale3(sub3(splat->position, hull->origin), 1 / hull->voxel);
}

static void choose_normals(Hull *hull, const Parts *closed)
{
    for (int i = 0; i < PLANES; i++) {
        const float z = ((float)(i % EVEN_PLANES) + 0.5f) / EVEN_PLANES, out = sqrtf(1 - z * z);
        const float turn = (float)i * PI * (3 - sqrtf(5));
        set_normal(hull, i, vec3(out * cosf(turn), out * sinf(turn), z));
    }
    int plane = EVEN_PLANES;
    for (size_t i = closed->count; i-- > 0 && plane < PLANES;) {
        const Part *part = &closed->at[i];
        for (size_t k = 0; part->level > 0 && k < part->count && plane < PLANES; k++)
            set_normal(hull, plane++, normal_unpack(part->splats[k].normal));
    }
}

VECTORISED static void touch_points(Hull *hull, const Builder *builder)
{
    const size_t count = builder->points->count;
    for (int i = 0; i < PLANES; i++)
        hull->low[i] = hull->high[i] = 0;
    for (size_t k = 0; k < count; k += 1 + count / SAMPLES) {
        const Splat *splat = &builder->points->splats[builder->order[k]];
        const vec3 place = hull_place(hull, splat);
#pragma omp simd
        for (int i = 0; i < PLANES; i++) {
            hull->low[i] = minf(hull->low[i], dot(place, hull_normal(hull, i)) - 0.25f);
            hull->high[i] = maxf(hull->high[i], dot(place, hull_normal(hull, i)) + 0.25f);
        }
    }
}

/* The samples may have missed something slender, so a plane never cuts off a disc's centre. */
static void tuck(Splat *splat, Origin origin, const Hull *hull)
{
    const vec3 place = hull_place(hull, splat), normal = normal_unpack(splat->normal);
    const float held = 1 - OVERHANG;
    float below[PLANES], above[PLANES], reach[PLANES], fits[PLANES];
#pragma omp simd
    for (int i = 0; i < PLANES; i++) {
        const float cosine = dot(normal, hull_normal(hull, i)),
                    at = dot(place, hull_normal(hull, i));
        below[i] = maxf(at - hull->low[i], 0);
        above[i] = maxf(hull->high[i] - at, 0);
        reach[i] = held * sqrtf(maxf(1 - cosine * cosine, 1e-12f));
        fits[i] = (below[i] + above[i]) / (2 * reach[i]);
    }
    float radius = shape_radius(splat->shape);
    const float layers = splat->shape & SPLAT_TWO_SIDED ? 2 : 1; /* both faces of a plate merge */
    const float least = sqrtf(origin.weight * THIN_SPREAD / layers);
    for (int i = 0; i < PLANES; i++)
        radius = reach[i] > 0.5f * held ? minf(radius, maxf(fits[i], least)) : radius;

    vec3 move = {0};
    for (int nudge = 0; nudge < NUDGES; nudge++) {
        float errors[PLANES];
#pragma omp simd
        for (int i = 0; i < PLANES; i++) {
            const float moved = dot(move, hull_normal(hull, i));
            errors[i] = maxf(radius * reach[i] - below[i] - moved, 0)
                        - maxf(radius * reach[i] - above[i] + moved, 0);
        }
        int worst = 0;
        for (int i = 1; i < PLANES; i++)
            worst = absf(errors[i]) > absf(errors[worst]) ? i : worst;
        if (errors[worst] == 0)
            break;
        move = add3(move, scale3(hull_normal(hull, worst), errors[worst]));
    }
    splat->position = add3(splat->position, scale3(move, hull->voxel));
    splat->shape = shape_pack(radius, splat->shape & SPLAT_TWO_SIDED);
}

VECTORISED static void tuck_part(const Part *part, const Hull *hull)
{
    for (size_t i = 0; i < part->count; i++)
        tuck(&part->splats[i], part->origins[i], hull);
}

/* The root's ball has the model's area, which is too much where parts of it hide others. */
static void trim_root(Splat *ball, const Hull *hull)
{
    float width = 0;
    for (int i = 0; i < EVEN_PLANES; i++)
        width += (hull->high[i] - hull->low[i]) / EVEN_PLANES;
    ball->shape = shape_pack(minf(shape_radius(ball->shape), ROOT_WIDTH * width / 2), true);
}

void hull_tuck_levels(Builder *builder)
{
    const Parts *closed = &builder->closed;
    Hull hull = {.origin = builder->points->splats[builder->order[0]].position,
                 .voxel = (float)builder->grid.voxel};
    choose_normals(&hull, closed);
    touch_points(&hull, builder);

    trim_root(builder->open.at[0].splats, &hull);

    const vec3 size = box_size(builder->open.at[0].box);
    const float least_cell = maxf(size.x, maxf(size.y, size.z)) / CELLS_ACROSS;
#pragma omp parallel for schedule(dynamic, 4) if (closed->count > 64)
    for (size_t i = 0; i < closed->count; i++)
        if (closed->at[i].level > 0 && ldexpf(1, closed->at[i].level) >= least_cell)
            tuck_part(&closed->at[i], &hull);
}
