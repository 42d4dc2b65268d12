/* An invocation adds to the sums whichever part of its pixel's texel the pass shows. */
#version 460
#include "prelude.glsl"

#include "tile.glsl"

void main()
{
    View view = args.views.at[VIEW_SAMPLE];
    const Place place = listed_place(view);
    if (!is_marked(view, place))
        return;
    const Texel texel = load_texel(args.texels, place.index);
    const Surface surface = surface_of(texel, Ray(vec3(0.0), vec3(0.0)));
    const float level = float(int(bits_of(texel.owner, OWNER_INSTANCE_BITS, OWNER_LEVEL_BITS)));
    const vec3 shown = args.pass == PASS_ALBEDO ? surface.albedo
                       : args.pass == PASS_NORMAL
                           ? surface.normal
                           : vec3(args.pass == PASS_DEPTH ? texel.depth : level + 1.0);
    add_to_sums(place, vec4(shown, 1.0));
}
