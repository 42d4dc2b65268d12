/* The cells of a crystal, and how much of each is there. All is in cell space; see druse.h. */
#ifndef CELLS_GLSL
#define CELLS_GLSL

#include "base/random.h"
#include "view/druse.h"

/* How far a site may stray each way. With more, cells two steps apart would often meet. */
const float SITE_STRAY = 0.4;

/* A cell grows during this share of the time between the two fronts, and then only cools. */
const float GROWING_SHARE = 0.5;

/* One cell. */
struct Gem {
    ivec3 home; /* its point of the lattice */
    vec3 site;
};

/* A cell's seed is the dot product of its home with these, so that of a neighbour costs one sum. */
const uvec3 SEED_STEPS = uvec3(0x8da6b343u, 0xd8163841u, 0xcb1ab31fu);

uint seed_of(ivec3 home)
{
    const uvec3 parts = uvec3(home) * SEED_STEPS;
    return parts.x + parts.y + parts.z;
}

vec3 site_stray(uint seed)
{
    const uint mixed = (seed ^ seed >> 15) * 0x846ca68bu;
    return vec3(ivec3(mixed ^ mixed >> 16) << ivec3(0, 10, 20)) * (SITE_STRAY / 2147483648.0);
}

Gem gem_of(ivec3 home)
{
    return Gem(home, home + site_stray(seed_of(home)));
}

/* The 27 cells about a point of the lattice are searched in rows of three. */
const int ROWS = 9;

/* A search that is not `wanted` takes none, which saves lavapipe work as a branch would not. */
int rows_if(bool wanted)
{
    return wanted ? ROWS : 0;
}

/* From that point to one of them. Lavapipe is slow to divide. */
ivec3 step_to(int row, int i)
{
    const int layer = row * 11 >> 5;
    return ivec3(i, row - 3 * layer, layer) - 1;
}

/* From that point, whose seed is given, to one of their sites. */
vec3 site_about(uint seed, int row, int i)
{
    const ivec3 step = step_to(row, i);
    return vec3(step) + site_stray(seed + seed_of(step));
}

/* A number with the place of one of the 27 in its last five bits. So the
 * least or greatest of them brings its cell along. */
float tagged(float number, int row, int i)
{
    return intBitsToFloat(floatBitsToInt(number) & ~31 | 3 * row + i);
}

Gem gem_tagged(ivec3 home, float number)
{
    const int tag = floatBitsToInt(number) & 31, row = tag * 11 >> 5;
    return gem_of(home + step_to(row, tag - 3 * row));
}

Gem gem_at(vec3 point, bool wanted)
{
    const ivec3 home = ivec3(round(point));
    const uint seed = seed_of(home);
    float least = 9.0;
    [[dont_unroll]] for (int row = 0; row < rows_if(wanted); row++)
    {
        UNROLL
        for (int i = 0; i < 3; i++) {
            const vec3 apart = site_about(seed, row, i) - (point - home);
            least = min(least, tagged(dot(apart, apart) + 1e-9, row, i));
        }
    }
    return gem_tagged(home, least);
}

/* The wall of a cell that a point is most nearly beyond. */
struct Wall {
    vec3 apart;  /* from the site to that of the cell behind it */
    float gauge; /* the least size of the cell that holds the point: 1 on the wall */
};

Wall wall_near(Gem gem, vec3 point, bool wanted)
{
    const uint seed = seed_of(gem.home);
    float most = 1e-9;
    [[dont_unroll]] for (int row = 0; row < rows_if(wanted); row++)
    {
        UNROLL
        for (int i = 0; i < 3; i++) {
            const vec3 apart = site_about(seed, row, i) - (gem.site - gem.home);
            most = max(most,
                       tagged(dot(point - gem.site, apart) / max(dot(apart, apart), 0.01), row, i));
        }
    }
    return Wall(gem_tagged(gem.home, most).site - gem.site, 2.0 * most);
}

/* A line's way through a cell, in lengths of `way` from a point in that. */
struct Chord {
    vec2 ends;   /* where it enters and leaves the cell at the size asked for; empty if it misses */
    float exit;  /* where it leaves the whole cell */
    float spare; /* how much later it would leave but for that wall: little near an edge */
    Gem next;
};

Chord chord_through(Gem gem, float size, vec3 point, vec3 way)
{
    const float NO_EXIT = 4.0;
    const uint seed = seed_of(gem.home);
    vec2 ends = vec2(-NO_EXIT, NO_EXIT);
    float first = NO_EXIT, second = NO_EXIT;
    [[dont_unroll]] for (int row = 0; row < ROWS; row++)
    {
        UNROLL
        for (int i = 0; i < 3; i++) {
            const vec3 apart = site_about(seed, row, i) - (gem.site - gem.home);
            const float rise = dot(way, apart), pace = 1.0 / (abs(rise) > 1e-9 ? rise : 1e-9);
            const float wall = 0.5 * max(dot(apart, apart), 0.01),
                        past = dot(point - gem.site, apart);
            const float shrunk = (size * wall - past) * pace;
            const float exit =
                tagged(pace > 0.0 ? max((wall - past) * pace, 1e-9) : NO_EXIT, row, i);
            ends =
                pace > 0.0 ? vec2(ends.x, min(ends.y, shrunk)) : vec2(max(ends.x, shrunk), ends.y);
            second = min(second, max(exit, first));
            first = min(first, exit);
        }
    }
    return Chord(ends, first, second - first, gem_tagged(gem.home, first));
}

/* How far a site lies within what a front leaves there. Below zero if it does not. */
float depth_within(Front front, vec3 site)
{
    const float away = distance(site, front.centre);
    return min(front.reveal - away, away - front.erode);
}

/* The share of the time between the two fronts for which a cell has been there. */
float gem_age(Druse druse, Gem gem)
{
    const float now = depth_within(druse.now, gem.site),
                earlier = depth_within(druse.earlier, gem.site);
    return min(now, earlier) > 0.0 ? 1.0
                                   : max(max(now, earlier), 0.0) / max(abs(now - earlier), 1e-20);
}

float gem_size(float age)
{
    const float left = max(1.0 - age / GROWING_SHARE, 0.0);
    return 1.0 - left * left;
}

/* The least and the most of depth_within() for the two fronts. */
vec2 depths_within(Druse druse, vec3 point)
{
    const float now = depth_within(druse.now, point), earlier = depth_within(druse.earlier, point);
    return vec2(min(now, earlier), max(now, earlier));
}

/* Bounds on those for the sites of all cells that a ball of the model touches. */
vec2 ball_depths(Druse druse, vec3 centre, float radius)
{
    const Axes axes = druse.to_cells;
    const float reach =
        CELL_REACH + radius * max(length(axes.x), max(length(axes.y), length(axes.z)));
    return depths_within(druse, axes_apply(axes, centre)) + vec2(-reach, reach);
}

/* Whether a point of the model lies in a cell that is there, as far as that has grown. */
bool cells_hold(Druse druse, vec3 model_point, bool wanted)
{
    const vec3 point = axes_apply(druse.to_cells, model_point);
    const vec2 depths = depths_within(druse, point);
    const bool unsure = wanted && depths.x < CELL_REACH && depths.y > -CELL_REACH;
    const Gem gem = gem_at(point, unsure);
    const float size = unsure ? gem_size(gem_age(druse, gem)) : float(depths.x > 0.0);
    return wall_near(gem, point, size > 0.0 && size < 1.0).gauge < size;
}

#endif
