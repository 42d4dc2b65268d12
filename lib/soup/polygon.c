/* Ear clipping. Only a reflex corner can lie in an ear, so a convex face takes linear time. */
#include "soup/polygon.h"

#include "base/affine.h"
#include "base/memory.h"

enum { SMALL = 32 };

typedef struct Corner {
    double x, y;
    uint32_t before, after;
    uint32_t reflex; /* not this corner's own: a slot in the list of those that may be reflex */
    bool is_cut;
    bool is_blocked; /* it was no ear, and its neighbours are still the same */
} Corner;

typedef struct Ring {
    Corner *corners;
    uint32_t reflex_count;
} Ring;

/* Above zero for a left turn. */
static double turn(const Corner *a, const Corner *b, const Corner *c)
{
    return (b->x - a->x) * (c->y - a->y) - (b->y - a->y) * (c->x - a->x);
}

static double turn_at(const Ring *ring, uint32_t at)
{
    const Corner *corners = ring->corners;
    return turn(&corners[corners[at].before], &corners[at], &corners[corners[at].after]);
}

/* Looks along the axis nearest to the face's normal, from the side where it runs anticlockwise. */
static void flatten(Ring *ring, const uint32_t *indices, uint32_t count, const vec3 *positions)
{
    const Point first = point_from(positions[indices[0]]);
    Point area = {0};
    for (uint32_t i = 2; i < count; i++)
        area = point_add(area, point_cross(point_sub(point_from(positions[indices[i - 1]]), first),
                                           point_sub(point_from(positions[indices[i]]), first)));
    const bool along_x = fabs(area.x) > fmax(fabs(area.y), fabs(area.z));
    const bool along_y = !along_x && fabs(area.y) > fabs(area.z);
    const double side = copysign(1, along_x ? area.x : along_y ? area.y : area.z);
    for (uint32_t i = 0; i < count; i++) {
        const Point p = point_sub(point_from(positions[indices[i]]), first);
        ring->corners[i] = (Corner){.x = side
                                         * (along_x   ? p.y
                                            : along_y ? p.z
                                                      : p.x),
                                    .y = along_x   ? p.z
                                         : along_y ? p.x
                                                   : p.y,
                                    .before = (i + count - 1) % count,
                                    .after = (i + 1) % count};
    }
    for (uint32_t i = 0; i < count; i++)
        if (!(turn_at(ring, i) > 0))
            ring->corners[ring->reflex_count++].reflex = i;
}

static bool coincide(const Corner *a, const Corner *b)
{
    return a->x == b->x && a->y == b->y;
}

static bool is_ear(Ring *ring, uint32_t at)
{
    Corner *corners = ring->corners;
    const Corner *b = &corners[at], *a = &corners[b->before], *c = &corners[b->after];
    const double area = turn(a, b, c);
    for (uint32_t slot = 0; area > 0 && slot < ring->reflex_count;) {
        const Corner *p = &corners[corners[slot].reflex];
        if (p->is_cut) {
            corners[slot].reflex = corners[--ring->reflex_count].reflex;
            continue;
        }
        if (turn(c, a, p) >= 0 && turn(a, b, p) >= 0 && turn(b, c, p) >= 0 && !coincide(p, a)
            && !coincide(p, b) && !coincide(p, c))
            return false;
        slot++;
    }
    return area >= 0;
}

/* A face that crosses itself may have no ears. After a whole round without one, the rest of it is
 * cut anyhow. Passing over a corner after each cut keeps the triangles from being a long fan. */
static void clip(uint32_t (*triangles)[3], Ring *ring, const uint32_t *indices, uint32_t count)
{
    Corner *corners = ring->corners;
    bool is_tangled = false;
    for (uint32_t at = 1, passed = 0; count >= 3;) {
        const uint32_t before = corners[at].before, after = corners[at].after;
        is_tangled |= passed > count;
        if (count > 3 && !is_tangled && (corners[at].is_blocked || !is_ear(ring, at))) {
            corners[at].is_blocked = true;
            at = after;
            passed++;
            continue;
        }
        memcpy(triangles++, (uint32_t[]){indices[before], indices[at], indices[after]},
               sizeof *triangles);
        corners[at].is_cut = true;
        corners[before].is_blocked = corners[after].is_blocked = false;
        corners[before].after = after;
        corners[after].before = before;
        at = corners[after].after;
        passed = 0;
        count--;
    }
}

bool polygon_cut(uint32_t (*triangles)[3], const uint32_t *corners, uint32_t count,
                 const vec3 *positions, Error *err)
{
    if (count == 3) {
        memcpy(triangles, corners, sizeof *triangles);
        return true;
    }
    Corner small[SMALL];
    Ring ring = {count <= SMALL ? small : memory_array(count, sizeof(Corner), err), 0};
    if (!ring.corners)
        return false;
    flatten(&ring, corners, count, positions);
    clip(triangles, &ring, corners, count);
    if (count > SMALL)
        free(ring.corners);
    return true;
}
