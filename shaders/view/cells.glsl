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
    vec3 home; /* its point of the lattice */
    vec3 site;
};

uint gem_bits(vec3 home)
{
    const uvec3 mixed = uvec3(ivec3(home)) * uvec3(0x8da6b343u, 0xd8163841u, 0xcb1ab31fu);
    const uint sum = mixed.x + mixed.y + mixed.z, bits = (sum ^ sum >> 15) * 0x846ca68bu;
    return bits ^ bits >> 16;
}

Gem gem_of(vec3 home)
{
    const vec3 stray = vec3(ivec3(gem_bits(home)) << ivec3(0, 10, 20));
    return Gem(home, home + stray * (SITE_STRAY / 2147483648.0));
}

const int ROWS = 9; /* of the 27 cells about a point of the lattice */

/* A search that is not `wanted` takes
 * none, which saves lavapipe the work as a branch would not. */
int rows_if(bool wanted)
{
    return wanted ? ROWS : 0;
}

Gem gem_beside(vec3 home, int row, int x)
{
    const int z = row * 11 >> 5;
    return gem_of(home + vec3(x, row - 3 * z - 1, z - 1));
}

Gem gem_at(vec3 point, bool wanted)
{
    const vec3 home = round(point);
    vec4 best = vec4(home, 1e9);
    [[dont_unroll]] for (int row = 0; row < rows_if(wanted); row++)
    {
        UNROLL
        for (int x = -1; x <= 1; x++) {
            const Gem other = gem_beside(home, row, x);
            const float away = dot(other.site - point, other.site - point);
            best = away < best.w ? vec4(other.home, away) : best;
        }
    }
    return gem_of(best.xyz);
}

/* The wall of a cell that a point is most nearly beyond. */
struct Wall {
    vec3 apart;  /* from the site to that of the cell behind it */
    float gauge; /* the least size of the cell that holds the point: 1 on the wall */
};

Wall wall_near(Gem gem, vec3 point, bool wanted)
{
    vec4 best = vec4(0.0, 1.0, 0.0, 0.0);
    [[dont_unroll]] for (int row = 0; row < rows_if(wanted); row++)
    {
        UNROLL
        for (int x = -1; x <= 1; x++) {
            const vec3 apart = gem_beside(gem.home, row, x).site - gem.site;
            const float gauge = 2.0 * dot(point - gem.site, apart) / max(dot(apart, apart), 1e-6);
            best = gauge > best.w ? vec4(apart, gauge) : best;
        }
    }
    return Wall(best.xyz, best.w);
}

/* A line's way through a cell, in lengths of `way` from its point. */
struct Chord {
    vec2 ends;   /* where it enters and leaves the cell at the size asked for; empty if it misses */
    float exit;  /* where it leaves the whole cell */
    float spare; /* how much later it would leave but for that wall: little near an edge */
    Gem next;
};

Chord chord_through(Gem gem, float size, vec3 point, vec3 way)
{
    vec2 ends = vec2(-1e9, 1e9);
    vec4 first = vec4(gem.home, 4.0);
    float second = 4.0;
    [[dont_unroll]] for (int row = 0; row < ROWS; row++)
    {
        UNROLL
        for (int x = -1; x <= 1; x++) {
            const Gem other = gem_beside(gem.home, row, x);
            const vec3 apart = other.site - gem.site;
            const float rise = dot(way, apart), pace = 1.0 / (abs(rise) > 1e-9 ? rise : 1e-9);
            const float wall = 0.5 * dot(apart, apart) + 1e-6, past = dot(point - gem.site, apart);
            const float shrunk = (size * wall - past) * pace,
                        exit = pace > 0.0 ? (wall - past) * pace : 4.0;
            ends =
                pace > 0.0 ? vec2(ends.x, min(ends.y, shrunk)) : vec2(max(ends.x, shrunk), ends.y);
            second = min(second, max(exit, first.w));
            first = exit < first.w ? vec4(other.home, exit) : first;
        }
    }
    return Chord(ends, first.w, second - first.w, gem_of(first.xyz));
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
