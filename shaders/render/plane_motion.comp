/* An invocation writes where one quad of pixels was in the picture before, and how far its history
 * can be trusted, from the texels. */
#version 460
#include "prelude.glsl"

#include "frame/planes.h"
#include "texel.glsl"

layout(local_size_x = PASS_GROUP) in;
ARGUMENTS(MotionArguments, args);

/* A point in the space of each picture's view; for the sky, a direction. */
struct Path {
    vec3 now;
    vec3 before;
    float trust;
    bool sky;
};

Path path_at(View view, View now, View before, uvec2 pixel)
{
    const uint index = pixel.y * view.width + pixel.x;
    const Ray ray = world_ray(view, pixel);
    Path path = Path(ray.direction, ray.direction, args.trust,
                     !was_seen(view, index, args.sums.at[index].a));
    if (!path.sky) {
        const uint owner = args.texels.at[index].owner,
                   number = bits_of(owner, 0u, OWNER_INSTANCE_BITS);
        path.now = path.before = ray.origin + args.texels.at[index].depth * ray.direction;
        if ((owner & OWNER_GROUND) == 0u && number < args.trail_count) {
            const vec3 own = axes_apply(args.instances.at[number].to_model,
                                        path.now - args.instances.at[number].to_world.at);
            const Trail trail = args.trails.at[number];
            path = Path(transform_apply(trail.now, own), transform_apply(trail.before, own),
                        path.trust * trail.trust, false);
        }
        path.now -= now.eye;
        path.before -= before.eye;
    }
    path.now = axes_project(now.axes, path.now);
    path.before = axes_project(before.axes, path.before);
    return path;
}

void main()
{
    View view = args.views.at[VIEW_SAMPLE], now = args.views.at[VIEW_NOW],
         before = args.views.at[VIEW_BEFORE];
    const uint quad = THREAD_INDEX, across = plane_pitch(view.width) / QUAD;
    const uint y = quad / across, first = (quad - y * across) * QUAD;
    if (y >= view.height)
        return;

    uvec4 motions = uvec4(0u);
    uint approaches = 0u, weights = 0u;
    for (uint i = 0u; i < QUAD; i++) {
        uint motion = 0u;
        if (first + i < view.width) {
            const Path path = path_at(view, now, before, uvec2(first + i, y));
            const bool ahead = path.now.z > 0.0 && path.before.z > 0.0;
            const bool moved = path.now != path.before || now.focal != before.focal;
            const vec2 shift =
                view_project(before, path.before).xy - view_project(now, path.now).xy;
            motion = motion_pack(!moved ? vec2(0.0) : ahead ? shift : vec2(MOTION_TOP));
            approaches |= approach_pack(ahead && !path.sky ? log2(path.before.z / path.now.z) : 0.0)
                          << 8u * i;
            weights |= share_pack(path.trust) << 8u * i;
        }
        motions = uvec4(motions.yzw, motion);
    }
    Quads(args.motion).at[quad] = motions;
    args.approach.at[quad] = approaches;
    if (args.weighed != 0u)
        args.weight.at[quad] = weights;
}
