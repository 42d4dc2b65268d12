/* An invocation gives one pixel to the ground, mark and texel, if that is the nearest thing. */
#version 460
#include "prelude.glsl"

#include "tile.glsl"

void main()
{
    View view = args.views.at[VIEW_SAMPLE];
    const uint across = tiles_along(view.width);
    const Place place = place_in(view, uvec2(group_index() % across, group_index() / across));
    const Ray ray = world_ray(view, place.pixel);
    if (!place.inside || ray.origin.y <= args.ground_height || ray.direction.y > -1e-7)
        return;

    const float depth = (args.ground_height - ray.origin.y) / ray.direction.y;
    const uint high = mark_high(depth * view.depth_scale, SLOT_GROUND << 8);
    if (high < mark_high_at(view.target, place.index) && view_keeps(view, place.pixel, depth)
        && record_reaches(Records(uint64_t(args.views)).at[0],
                          ray.origin + depth * ray.direction)) {
        view.target.at[place.index] = mark_of(high, SLOT_GROUND << 8);
        store_texel(args.texels, place.index,
                    texel_of(depth, vec3(0.0, 1.0, 0.0), args.ground_colour,
                             0.25 * depth / view.focal, 0u, args.ground_owner));
    }
}
