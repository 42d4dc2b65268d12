/* Where a model is only a few cells wide, the rims of its discs are much of what shows. So each
 * coarse level is drawn from all round, and slimmed or swollen until it covers as much as a fine
 * one. Solids slim by drawing their discs closer together, which opens no gaps. */
#include "base/memory.h"
#include "cluster/parts.h"
#include "cluster/silhouette.h"
#include "splat/disc.h"

enum {
    VANTAGES = 12,
    STEPS = 5,
    /* The finest level with no more splats than a share of the points, within these bounds, is
     * taken for the truth. */
    TRUTH_SHARE = 32,
    LEAST_TRUTH = 16000,
    MOST_TRUTH = 80000,
    /* A floor of balls is lit as no floor is, so a tile's root waits for this many more levels. */
    TILE_ROOT_RISE = 3,
};

/* That level covers too much itself: by this share of what the next one adds, and by at most this
 * share of the whole. */
static const float OWN_EXCESS = 0.6f, MOST_EXCESS = 0.08f;

static const float CLOSE_ENOUGH = 0.015f;

/* At the slimmest: how many cells the outermost discs move towards the centre, the least scale that
 * may leave, how many cells all sink along their normals, and the octaves that thin things lose. */
static const float DRAWN_IN = 0.9f, LEAST_SCALE = 0.3f, SUNK = 0.2f, THIN_OCTAVES = 2.5f;

/* A tile fills its casing as seen along an axis, mostly with a level face, and has nearly its bulk.
 * These are the shares of each, and the cosine within which a disc is level. */
static const float TILE_FILL = 0.9f, TILE_FACE = 0.75f, TILE_BULK = 0.66f, LEVEL = 0.9f;

/* In cells: discs of this radius leave no gap in a face, whatever part of a cell it crosses. */
static const float SEALING_RADIUS = 0.9f;

static const vec3 AXES[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};

typedef enum Role { ROLE_FIXED, ROLE_SOLID, ROLE_THIN } Role;

typedef struct Seat {
    Splat *home; /* where a puck goes back to; NULL unless it is of the very level being fitted */
    Role role;
} Seat;

typedef struct Fitter {
    Builder *builder;
    Casing casing;
    vec3 halves; /* in voxels */
    Vantage vantages[VANTAGES];
    float truth;
    vec3 faces; /* 1 along each axis on which the model is a tile */

    /* One cut through the tree: the splats that a view draws, if it asks for this level. */
    int level;
    size_t count;
    Puck *pucks, *tried;
    Seat *seats;
} Fitter;

static size_t cut_count(const Builder *builder, const Part *part, int level)
{
    size_t count = part->level <= level ? part->count : 0;
    for (uint32_t i = 0; part->level > level && i < part->child_count; i++)
        count += cut_count(builder, &builder->closed.at[part->first_child + i], level);
    return count;
}

/* A cone of half angle a has the range 2 sin a / (sin a + cos a) on the octahedron. */
static float thickness_of(const Puck *pucks, size_t count, bool is_sheet)
{
    vec3 mean = {0};
    for (const Puck *p = pucks; p < pucks + count; p++)
        mean = add3(mean, scale3(p->normal, is_sheet && dot(p->normal, mean) < 0 ? -1.0f : 1.0f));
    float cosine = 1;
    for (const Puck *p = pucks; p < pucks + count; p++) {
        const float own = dot(p->normal, mean) / maxf(length(mean), FLT_MIN);
        cosine = minf(cosine, is_sheet ? absf(own) : maxf(own, 0));
    }
    const float sine = sqrtf(1 - cosine * cosine);
    return disc_thickness(2 * sine / (sine + cosine));
}

static void add_part(Fitter *f, const Part *part)
{
    const float voxel = (float)f->builder->grid.voxel;
    const bool is_own = part->level == f->level && part->level > 0;
    Splat splats[CLUSTER_SPLATS];
    Puck *pucks = f->pucks + f->count;
    bool is_sheet = true;
    part_splats(splats, part, f->builder);
    for (size_t i = 0; i < part->count; i++, f->count++) {
        const vec3 offset = scale3(sub3(splats[i].position, f->casing.centre), 1 / voxel);
        const bool is_two_sided = splats[i].shape & SPLAT_TWO_SIDED;
        pucks[i] = (Puck){axes_project(f->casing.axes, offset),
                          axes_project(f->casing.axes, normal_unpack(splats[i].normal)),
                          shape_radius(splats[i].shape), .is_two_sided = is_two_sided,
                          .sinks = !is_two_sided && part->level > 0};
        f->seats[f->count].home = is_own ? &part->splats[i] : NULL;
        f->seats[f->count].role = !is_own                    ? ROLE_FIXED
                                  : part->origins[i].is_thin ? ROLE_THIN
                                                             : ROLE_SOLID;
        is_sheet &= is_two_sided;
    }
    const float thickness =
        part == f->builder->open.at ? 1 : thickness_of(pucks, part->count, is_sheet);
    for (Puck *p = pucks; p < pucks + part->count; p++)
        p->thickness = p->is_two_sided && !is_sheet ? DISC_THINNEST : thickness;
}

static void add_cut(Fitter *f, const Part *part)
{
    if (part->level <= f->level)
        add_part(f, part);
    for (uint32_t i = 0; part->level > f->level && i < part->child_count; i++)
        add_cut(f, &f->builder->closed.at[part->first_child + i]);
}

static void take_cut(Fitter *f, int level)
{
    f->level = level;
    f->count = 0;
    add_cut(f, f->builder->open.at);
}

static float mean_area(const Fitter *f, const Puck *pucks)
{
    float areas[VANTAGES], sum = 0;
#pragma omp parallel for schedule(dynamic) if (f->count > LEAST_TRUTH / 4)
    for (int i = 0; i < VANTAGES; i++)
        areas[i] = silhouette_area(&f->vantages[i], pucks, f->count);
    for (int i = 0; i < VANTAGES; i++)
        sum += areas[i];
    return sum / VANTAGES;
}

/* A convex thing shows a quarter of its area, on average. */
static float bulk_of(const Fitter *f)
{
    const vec3 h = f->halves;
    return f->truth / (2 * (h.x * h.y + h.y * h.z + h.z * h.x));
}

static bool is_tile_along(Fitter *f, vec3 axis)
{
    const float face = 4 * f->halves.x * f->halves.y * f->halves.z / dot(f->halves, axis);
    Vantage sides[2];
    vantage_set(&sides[0], axis, f->halves);
    if (silhouette_area(&sides[0], f->pucks, f->count) < TILE_FILL * face)
        return false;

    size_t level = 0;
    for (const Puck *p = f->pucks; p < f->pucks + f->count; p++)
        if (absf(dot(p->normal, axis)) > LEVEL)
            f->tried[level++] = *p;
    vantage_set(&sides[1], scale3(axis, -1), f->halves);
    return maxf(silhouette_area(&sides[0], f->tried, level),
                silhouette_area(&sides[1], f->tried, level))
           >= TILE_FACE * face;
}

static void learn_truth(Fitter *f, int level)
{
    for (int i = 0; i < VANTAGES; i++) {
        const float z = ((float)i + 0.5f) / VANTAGES, out = sqrtf(1 - z * z);
        const float turn = (float)i * PI * (3 - sqrtf(5)), sign = i % 2 ? 1 : -1;
        vantage_set(&f->vantages[i], scale3(vec3(out * cosf(turn), out * sinf(turn), z), sign),
                    f->halves);
    }
    take_cut(f, level + 1);
    const float coarser = mean_area(f, f->pucks);
    take_cut(f, level);
    f->truth = mean_area(f, f->pucks);
    if (level > 0)
        f->truth -= clampf(OWN_EXCESS * (coarser - f->truth), 0, MOST_EXCESS * f->truth);
    for (size_t i = 0; i < COUNT_OF(AXES) && bulk_of(f) >= TILE_BULK; i++)
        f->faces = is_tile_along(f, AXES[i]) ? add3(f->faces, AXES[i]) : f->faces;
}

/* Tiles are laid edge to edge, so their faces must reach every corner; the casing trims them. */
static void seal_faces(Fitter *f)
{
    const float cell = ldexpf(1, f->level);
    for (size_t i = 0; i < f->count; i++) {
        Puck *p = &f->pucks[i];
        const vec3 n = mul3(p->normal, f->faces);
        const bool is_ball = p->thickness == 1 && f->builder->is_tile;
        if (f->seats[i].home && (is_ball || dot(n, n) > 0.25f)) {
            const float whole = length(f->halves) + (is_ball ? 0 : length(p->centre));
            p->radius = maxf(p->radius, is_ball ? whole : minf(SEALING_RADIUS * cell, whole));
            f->seats[i].role = ROLE_FIXED;
        }
    }
}

/* `girth` runs from -1, the slimmest, to 1. Only thin things swell. */
static float try_girth(Fitter *f, float girth)
{
    const float cell = ldexpf(1, f->level), slim = maxf(-girth, 0);
    const float scale = 1 - slim * minf(DRAWN_IN * cell / length(f->halves), 1 - LEAST_SCALE);
    const float thin_scale = exp2f(THIN_OCTAVES * girth);
    for (size_t i = 0; i < f->count; i++) {
        Puck p = f->pucks[i];
        if (f->seats[i].role == ROLE_SOLID) {
            const float sunk = p.sinks ? slim * SUNK * minf(cell, p.radius) : 0;
            p.centre = scale3(sub3(p.centre, scale3(p.normal, sunk)), scale);
            p.radius *= scale;
        } else if (f->seats[i].role == ROLE_THIN) {
            p.centre = scale3(p.centre, scale);
            p.radius *= thin_scale;
        }
        f->tried[i] = p;
    }
    return logf(maxf(mean_area(f, f->tried), FLT_MIN) / f->truth);
}

/* By false position. The best that was found is left in `tried`. */
static void find_girth(Fitter *f)
{
    float near = 0, near_error = try_girth(f, near);
    if (absf(near_error) < CLOSE_ENOUGH)
        return;
    float far = near_error > 0 ? -1 : 1, far_error = try_girth(f, far), error = far_error;
    for (int step = 0; step < STEPS && near_error * far_error < 0 && absf(error) >= CLOSE_ENOUGH;
         step++) {
        const float girth = mixf(near, far, near_error / (near_error - far_error));
        error = try_girth(f, girth);
        *(error * near_error > 0 ? &near : &far) = girth;
        *(error * near_error > 0 ? &near_error : &far_error) = error;
    }
}

static void put_back(const Fitter *f, const Puck *pucks)
{
    const float voxel = (float)f->builder->grid.voxel;
    for (size_t i = 0; i < f->count; i++) {
        const Puck *p = &pucks[i];
        if (f->seats[i].home) {
            f->seats[i].home->position =
                add3(f->casing.centre, axes_apply(f->casing.axes, scale3(p->centre, voxel)));
            f->seats[i].home->shape = shape_pack(maxf(p->radius, 0x1p-24f), p->is_two_sided);
        }
    }
}

static void fit_levels(Fitter *f, int truth_level)
{
    learn_truth(f, truth_level);
    f->builder->is_tile = length(f->faces) > 0;
    if (f->builder->is_tile) {
        seal_faces(f);
        put_back(f, f->pucks);
    }
    for (int level = truth_level + 1; level <= f->builder->open.at->level && f->truth > 0;
         level++) {
        take_cut(f, level);
        seal_faces(f);
        find_girth(f);
        put_back(f, f->tried);
    }
    Part *root = f->builder->open.at;
    if (f->builder->is_tile)
        root->level = (uint8_t)LESSER(root->level + TILE_ROOT_RISE, (int)CLUSTER_LEVELS - 1);
}

bool levels_fit(Builder *builder, Error *err)
{
    const Part *root = builder->open.at;
    builder->casing = casing_find(builder);
    root->splats->position = builder->casing.centre;

    const size_t most =
        LESSER(GREATER(builder->points->count / TRUTH_SHARE, LEAST_TRUTH), MOST_TRUTH);
    int level = root->level;
    while (level > 0 && cut_count(builder, root, level - 1) <= most)
        level--;

    const size_t count = cut_count(builder, root, level);
    Fitter f = {
        .builder = builder,
        .casing = builder->casing,
        .halves = scale3(builder->casing.halves, (float)(1 / builder->grid.voxel)),
        .pucks = memory_array(count, sizeof *f.pucks, err),
        .tried = memory_array(count, sizeof *f.tried, err),
        .seats = memory_array(count, sizeof *f.seats, err),
    };
    const bool ok = f.pucks && f.tried && f.seats;
    if (ok)
        fit_levels(&f, level);
    free(f.pucks);
    free(f.tried);
    free(f.seats);
    return ok;
}
