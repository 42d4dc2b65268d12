/* What the passes that turn claims into texels share. */
#include "tasks.glsl"

#include "canvas.glsl"
#include "render/texel.glsl"

/* The invocation's pixel in a list of places. The first stands in for those that are not there. */
uvec2 listed_pixel(uint list)
{
    const uint place = places_of(list).at[has_task(list, THREAD_INDEX) ? THREAD_INDEX : 0u];
    return uvec2(place & 0xffffu, place >> 16);
}

vec3 world_normal(Instance instance, vec3 normal)
{
    return normalize(axes_project(instance.to_model, normal) * instance.stretch);
}

uint owner_of(uint64_t claim, Instance instance, Stroke stroke)
{
    return claim_instance(claim) | uint(stroke.layer) << OWNER_INSTANCE_BITS
           | ((instance.flags & INSTANCE_UNLIT) != 0u ? OWNER_UNLIT : 0u);
}

void put_paint(View view, uint index, Texel texel)
{
    store_texel(args.texels, index, texel);
    view.target.at[index] =
        mark_of(mark_high(texel.depth * view.depth_scale, SLOT_STROKE << 8), SLOT_STROKE << 8);
}
