/* An invocation finds the surface of the bricks that won its pixel, and writes the pixel's texel.
 */
#version 460
#include "prelude.glsl"

#include "aim.glsl"
#include "render/tile.glsl"
#include "spot.glsl"

/* A cell that is more pixels wide than this blends all its crossings. A smaller one gives each
 * sample one of them. */
const float BLENDED_PIXELS = 1.25;

const float FOG_BLUR = 1.0; /* how widely fog blurs what it covers, in reaches */

/* How far the drawn surface may lie from the true one, in cells; and a proxy, in its own voxels. */
const float GRAIN_CELLS = 0.7, PROXY_GRAIN = 1.0;

/* Fog scatters highlights. One that reaches this share of the model's size has lost half of the
 * gloss that it can lose. */
const float DULLING_REACH = 0.004, DULLED_GLOSS = 0.3;

uint dulled(Material material, Solid solid)
{
    const float half_way = DULLING_REACH * length(vec3(solid.high - solid.low));
    const float kept = mix(1.0, DULLED_GLOSS, solid.reach / (solid.reach + half_way));
    return material.finish & ~0xffu | quantise(material_gloss(material) * kept, 255.0);
}

/* What a pixel's ray met, in the solid's voxels. */
struct Sighted {
    Spot spot;
    float depth;
    float grain;
    int level;
};

Sighted look(View view, Solid solid, Aim aim, Place place, float depth)
{
    const Ray ray = sight_ray(
        solid.sight, view_ray(view, vec2(ivec2(place.pixel)), eye_stray(view, place.pixel)));
    const uint bits = random_hash(random_hash(view.serial) + place.index);
    const vec3 blur = FOG_BLUR * solid.reach * (unpackUnorm4x8(bits).xyz - 0.5);
    int level = level_for(view, solid, aim, depth);
    const Probe probe =
        seek_surface(solid, level, aim.least, ray.origin + depth * ray.direction + blur);

    const bool foggy = solid.reach > 0.0;
    const float size = cell_size(level), speed = length(ray.direction);
    const bool blends = size > BLENDED_PIXELS * footprint(view, solid, depth) && solid.reach < size;
    const uint edges =
        blends ? crossed_edges(probe) : one_edge(probe, ray.direction, random_fraction(bits));
    const Spot spot =
        spot_of(solid, level, probe, edges, foggy ? vec3(0.0) : ray.direction / speed);

    /* A point in fog is lit as if it lay on the fog's outside, which would else shade it. */
    return Sighted(spot, max(depth + clamp(spot.ahead, -1.0, 1.0) * size / speed, 0.5 * depth),
                   GRAIN_CELLS * size + FUZZ_MARGIN * solid.reach - aim.offset, level);
}

Texel resolve(View view, Place place, uint64_t mark)
{
    const uint number = mark_instance(mark);
    Instance instance = load_instance(args.instances, number);
    Solid solid = solid_of(view, instance);
    const Sighted seen = look(view, solid, aim_of(view, solid, number, place.pixel), place,
                              mark_depth(uint(mark >> 32) & ~0xffu) / view.depth_scale);

    const vec3 across = axes_project(instance.to_model, normalize(seen.spot.normal));
    const float thinning = inversesqrt(dot(across, across)); /* of the model, along the normal */
    const float grain =
        max(seen.grain * solid.voxel, HAS(MARCH_LAMPS) ? PROXY_GRAIN * instance.voxel : 0.0);
    const uint owner = number | uint(seen.level) << OWNER_INSTANCE_BITS
                       | ((instance.flags & INSTANCE_UNLIT) != 0u ? OWNER_UNLIT : 0u);
    return texel_of(seen.depth, across * thinning,
                    material_colour(seen.spot.material) * instance.tint, grain * thinning,
                    dulled(seen.spot.material, solid), owner);
}

void main()
{
    View view = args.views.at[VIEW_SAMPLE];
    const Place place = listed_place(view);
    const uint64_t mark = place.inside ? view.target.at[place.index] : ~0ul;
    if (mark_is_bricks(mark))
        store_texel(args.texels, place.index, resolve(view, place, mark));
}
