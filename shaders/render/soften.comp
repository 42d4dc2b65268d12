/* An invocation writes one pixel's sum, blended with those about it if all are well out of focus.
 * A few samples leave a lens's blur grainy from pixel to pixel, and so small a filter adds nothing
 * that shows to so wide a blur. */
#version 460
#include "prelude.glsl"

#include "texel.glsl"

layout(local_size_x = PASS_GROUP) in;
ARGUMENTS(SoftenArguments, args);

/* Between these radii of blur, in pixels, the filter goes from none to 3 pixels wide, and to 5. */
const vec3 BLURS = vec3(1.2, 2.6, 5.0);

float blur_at(View view, uint index)
{
    const uint high = mark_high_at(view.target, index);
    return view.bokeh
           * abs((high == NO_MARK ? 0.0 : view.depth_scale / mark_depth(high)) - view.defocus);
}

void main()
{
    View view = args.views.at[VIEW_SAMPLE];
    const ivec2 size = ivec2(view.width, view.height);
    const uint index = min(THREAD_INDEX, view.width * view.height - 1u);
    const ivec2 pixel = ivec2(index % view.width, index / view.width);

    float least = blur_at(view, index);
    vec4 narrow = vec4(0.0), wide = vec4(0.0);
    for (int y = -2; y <= 2 && least > BLURS.x; y++) {
        UNROLL
        for (int x = -2; x <= 2; x++) {
            const ivec2 other = clamp(pixel + ivec2(x, y), ivec2(0), size - 1);
            const vec2 apart = abs(vec2(x, y)), three = max(0.5 - 0.25 * apart, 0.0),
                       five = (3.0 - apart) / 9.0;
            const vec4 sum = sum_at(args.sums, uint(other.y * size.x + other.x));
            narrow += three.x * three.y * sum;
            wide += five.x * five.y * sum;
            least = min(least, blur_at(view, uint(other.y * size.x + other.x)));
        }
    }
    const vec2 shares = clamp((least - BLURS.xy) / (BLURS.yz - BLURS.xy), 0.0, 1.0);
    if (THREAD_INDEX == index)
        args.softened.at[index] =
            mix(mix(sum_at(args.sums, index), narrow, shares.x), wide, shares.y);
}
