/* Rays aimed at beacons find what glows. Each beacon gets a run of a probe's rays that is as long
 * as it seems to matter there, and they count only what they meet of that beacon. */
#version 460
#include "prelude.glsl"

#include "gather.glsl"

/* Walls may hide the brightest, so the faint get more than their share. */
const float TEMPER = 0.7;

Beacon load_beacon(uint index)
{
    Reader r = reader_at(uint64_t(args.beacons), index, Beacon_bytes);
    return Beacon(read_vec3(r), read_vec3(r), read_float(r), 0u);
}

float importance(Beacon beacon, vec3 point)
{
    const vec3 apart = beacon.centre - point;
    return pow(max(beacon.power / (dot(apart, apart) + dot(beacon.reach, beacon.reach)), 1e-30),
               TEMPER);
}

/* A direction, and the share of the sphere that it stands for. From afar it is towards a point of
 * the sides that the box shows; from close by it may be any. */
vec4 aim_at(Beacon beacon, vec3 point, vec2 u)
{
    const vec3 apart = point - beacon.centre, outside = max(abs(apart) - beacon.reach, 0.0);
    const vec3 cones = 4.0 * beacon.reach.yzx * beacon.reach.zxy * outside;
    const vec3 ends = vec3(cones.x, cones.x + cones.y, cones.x + cones.y + cones.z);
    const float along = u.x * ends.z;
    const vec3 side = along < ends.x   ? vec3(1, 0, 0)
                      : along < ends.y ? vec3(0, 1, 0)
                                       : vec3(0, 0, 1);
    const vec2 on_side =
        2.0 * vec2((dot(ends, side) - along) / max(dot(cones, side), 1e-37), u.y) - 1.0;
    const vec3 way =
        beacon.reach * (side * sign(apart) + side.zxy * on_side.x + side.yzx * on_side.y) - apart;
    const float away = max(length(way), 1e-12);
    const bool close = length(outside) < 0.25 * length(beacon.reach);
    return close ? vec4(on_sphere(u), 1.0)
                 : vec4(way / away, ends.z / (4.0 * PI * away * away * away));
}

void main()
{
    Shells shells = Shells(args.near.at[0], args.far.at[0]);
    if (THREAD_INDEX >= args.count)
        return;
    const Lookout lookout = args.lookouts.at[THREAD_INDEX];
    float whole = 0.0;
    for (uint i = 0u; i < args.beacon_count; i++)
        whole += importance(load_beacon(i), lookout.position);

    Gathered slice = Gathered(NO_LIGHT, 0.0);
    Beacon beacon = Beacon(vec3(0.0), vec3(1.0), 0.0, 0u);
    uint taken = 0u;
    float run = 1.0, run_end = 0.0;
    for (uint i = 0u; i < SLICE_RAYS; i++) {
        const uint ray = args.slice * SLICE_RAYS + i;
        const vec2 u = lattice_point(ray, lookout.probe);
        for (; run_end <= u.x && taken < args.beacon_count; taken++) {
            beacon = load_beacon(taken);
            run = max(importance(beacon, lookout.position) / whole, 1e-9);
            run_end += run;
        }
        const vec4 aim =
            aim_at(beacon, lookout.position,
                   vec2(clamp((run_end - u.x) / run, 0.0, 1.0),
                        random_fraction(ray * STRIDES_STEP.x + random_hash(~lookout.probe))));
        const Found found = trace(shells, lookout.position, aim.xyz,
                                  distance(lookout.position, beacon.centre) + length(beacon.reach),
                                  random_hash(ray) + lookout.probe * 77u);
        if (found.hit.beacon == taken && !found.hit.behind)
            add_ray(slice.light,
                    aim.w / run
                        * rgb9e5_unpack((found.far ? shells.far.surfels : shells.near.surfels)
                                            .at[found.hit.facet]
                                            .glow),
                    aim.xyz);
    }
    add_slice(args.glows, lookout.probe, slice);
}
