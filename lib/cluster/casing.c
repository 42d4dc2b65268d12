/* A tight box nearly always lies flat against two faces of what it holds, so the axes that are
 * tried come from pairs of normals. */
#include "base/memory.h"
#include "base/simd.h"
#include "cluster/parts.h"

enum { SAMPLES = 256, TRIES = 24 };

/* The samples miss corners, so other axes than the model's own must leave this share of the area
 * or less. */
static const float WORTH_TURNING = 0.9f;

/* A solid's points lie on its surface, within this many voxels. Those of a sheet stop short of its
 * edge by this share of their radius. */
static const float SOLID_MARGIN = 0.02f, SHEET_MARGIN = 0.6f;

/* Of a box's size and of its distance from the origin: what rounding its axes and centre may take.
 */
static const float TURN_ERROR = 2e-4f, PLACE_ERROR = 0x1p-22f;

static Box box_about(vec3 centre, vec3 reach)
{
    return (Box){sub3(centre, reach), add3(centre, reach)};
}

static Box splats_along(Axes axes, const Splat *splats, size_t count, vec3 origin, float voxel)
{
    Box box = BOX_EMPTY;
    for (const Splat *s = splats; s < splats + count; s++) {
        const float margin =
            s->shape & SPLAT_TWO_SIDED ? SHEET_MARGIN * shape_radius(s->shape) : SOLID_MARGIN;
        box = box_join(box, box_about(axes_project(axes, sub3(s->position, origin)),
                                      scale3(vec3(1, 1, 1), margin * voxel)));
    }
    return box;
}

static float area_along(Axes axes, const Splat *samples, float voxel)
{
    const vec3 size =
        scale3(box_size(splats_along(axes, samples, SAMPLES, samples->position, voxel)), 1 / voxel);
    return size.x * size.y + size.y * size.z + size.z * size.x;
}

/* Z is one sample's normal, and X the part across it of the next normal that is far from it. */
static Axes axes_at(const Splat *samples, int first)
{
    const vec3 z = normal_unpack(samples[first].normal);
    vec3 y = tangents_of(z).u;
    for (int i = 1; i < SAMPLES; i++) {
        const vec3 other = normal_unpack(samples[(first + i) % SAMPLES].normal);
        if (absf(dot(other, z)) < 0.5f) {
            y = normalize(cross(z, other));
            break;
        }
    }
    return (Axes){cross(y, z), y, z};
}

static Axes choose_axes(const Builder *builder)
{
    const float voxel = (float)builder->grid.voxel;
    Splat samples[SAMPLES];
    for (size_t i = 0; i < SAMPLES; i++)
        samples[i] = builder->points->splats[builder->order[i * builder->points->count / SAMPLES]];

    Axes best = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    float least = WORTH_TURNING * area_along(best, samples, voxel);
    for (int i = 0; i < TRIES; i++) {
        const Axes axes = axes_at(samples, i * SAMPLES / TRIES);
        const float area = area_along(axes, samples, voxel);
        best = area < least ? axes : best;
        least = minf(area, least);
    }
    return best;
}

/* Whether a leaf, whose points lie within its box's diagonal of the first, could leave `known`. */
static bool may_stand_out(const Part *leaf, const Builder *builder, Axes axes, vec3 origin,
                          Box known)
{
    const Splat *first = &builder->points->splats[builder->order[leaf->first_point]];
    const float reach =
        (length(box_size(leaf->box)) + shape_radius(first->shape)) * (float)builder->grid.voxel;
    const vec3 place = axes_project(axes, sub3(first->position, origin));
    const vec3 room = min3(sub3(place, known.min), sub3(known.max, place));
    return minf(room.x, minf(room.y, room.z)) < reach;
}

Casing casing_find(const Builder *builder)
{
    const Parts *closed = &builder->closed;
    const Axes axes = choose_axes(builder);
    const vec3 origin = builder->open.at[0].splats->position;
    const float voxel = (float)builder->grid.voxel;

    Box known = BOX_EMPTY, box = BOX_EMPTY;
    for (const Part *part = closed->at; part < closed->at + closed->count; part++) {
        const Splat *first = &builder->points->splats[builder->order[part->first_point]];
        known = box_join(known, splats_along(axes, first, part->level == 0, origin, voxel));
    }
#pragma omp parallel for schedule(dynamic, 64) reduction(join : box) if (closed->count > 512)
    for (size_t i = 0; i < closed->count; i++) {
        const Part *part = &closed->at[i];
        if (part->level == 0 && may_stand_out(part, builder, axes, origin, known)) {
            Splat splats[CLUSTER_SPLATS];
            part_splats(splats, part, builder);
            box = box_join(box, splats_along(axes, splats, part->count, origin, voxel));
        }
    }
    box = box_join(box, known);

    const vec3 centre = add3(origin, axes_apply(axes, scale3(add3(box.min, box.max), 0.5f)));
    const vec3 halves = scale3(box_size(box), 0.5f);
    const float error = TURN_ERROR * length(halves) + PLACE_ERROR * length(centre);
    return (Casing){centre, axes, add3(halves, vec3(error, error, error))};
}
