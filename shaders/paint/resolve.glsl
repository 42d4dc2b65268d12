/* What the passes that turn claims into texels share. */
#include "paint.glsl"

#include "canvas.glsl"
#include "render/texel.glsl"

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
