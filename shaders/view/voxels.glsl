/* A workgroup sets the cells of a grid that one visible cluster's discs pass through. */
#include "draw.glsl"
#include "grid.glsl"

/* A cell that the surface only touches would make a solid seem larger, so surfaces are moved
 * inwards by this share of a cell. */
const float SHRINK = 0.55;

/* Points across a disc are this many cells apart, and at most this many to each side. */
const float POINT_STEP = 0.6, POINTS_ASIDE = 15.0;

void set_cell(Job job, vec3 point, float opacity)
{
    View view = job.view;
    const vec3 seen = view_project(view, sight_see(job.sight, point));
    const vec3 place = vec3(seen.xy + 0.5, seen.z * view.focal);
    const ivec3 size = ivec3(view.width, view.height, round(view.far * view.focal));
    const ivec3 cell = ivec3(place);
    if (any(lessThan(place, vec3(0.0))) || any(greaterThanEqual(place, vec3(size)))
        || !is_there(job.guise, job.flags, point, false)
        || lets_through(job, uvec2(cell.xy + 37 * cell.z), 1.0 - sqrt(max(1.0 - opacity, 0.0))))
        return;
    const uint bit = grid_bit(cell), word = 2u * grid_brick(cell, size.xy >> 2) + (bit >> 5);
    if ((Words(view.target).at[word] >> (bit & 31u) & 1u) == 0u)
        atomicOr(Words(view.target).at[word], 1u << (bit & 31u));
}

void main()
{
    bool present;
    const uint slot = queued_slot(present);
    Job job = job_of(slot);
    const uint count = present ? cluster_splat_count(job.source.cluster) : 0u;
    const float cell = 1.0 / (job.view.focal * max(job.reach.x, max(job.reach.y, job.reach.z)));

    for (uint i = gl_LocalInvocationIndex; i < count; i += gl_WorkGroupSize.x) {
        const Disc disc = disc_of(job.source, i);
        const float shrink = disc.two_sided ? 0.0 : SHRINK * cell;
        const Tangents across = tangents_of(disc.normal);
        const float opacity = opacity_of(job, disc);
        const float step = max(POINT_STEP * cell, disc.radius / POINTS_ASIDE);
        const int aside = int(0.8 * disc.radius / step);
        for (int v = -aside; v <= aside; v++)
            for (int u = -aside; u <= aside; u++)
                set_cell(job,
                         disc.centre - shrink * disc.normal
                             + step * (float(u) * across.u + float(v) * across.v),
                         opacity);
    }
}
