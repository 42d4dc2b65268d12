/* Where a ball lies in a view. */
#ifndef BOUNDS_GLSL
#define BOUNDS_GLSL

#include "rays.glsl"

/* The pixels, both ends included, that could see anything within `reach` of `centre` along each of
 * the view's axes, however near the eye. */
ivec4 pixels_near(View view, vec3 centre, vec3 reach)
{
    const vec2 depths = max(centre.z + vec2(-reach.z, reach.z), 1e-6 * reach.z);
    const vec2 scales = view.focal / vec2(divisor(view, depths.x), divisor(view, depths.y));
    const vec2 blurs = view.blur * abs(1.0 / depths - view.defocus);
    const vec2 low = centre.xy - reach.xy, high = centre.xy + reach.xy;
    const vec2 size = vec2(ivec2(view.width, view.height));
    const vec2 first = min(low * scales.x - blurs.x, low * scales.y - blurs.y) + view.centre;
    const vec2 last = max(high * scales.x + blurs.x, high * scales.y + blurs.y) + view.centre;
    return ivec4(ceil(clamp(first, vec2(0.0), size)), floor(clamp(last, vec2(-1.0), size - 1.0)));
}

#endif
