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

const float FOG_BLUR = 1.0; /* across, in reaches */
const float GRAIN_CELLS = 0.35;

/* Fog scatters highlights. One that reaches this share of the model's size has lost half of the
 * gloss that it can lose. */
const float DULLING_REACH = 0.004, DULLED_GLOSS = 0.3;

uint dulled(Material material, Solid solid)
{
    const float half_way = DULLING_REACH * length(vec3(solid.high - solid.low));
    const float kept = mix(1.0, DULLED_GLOSS, solid.reach / (solid.reach + half_way));
    return material.finish & ~0xffu | quantise(material_gloss(material) * kept, 255.0);
}

void resolve(View view, Place place, uint64_t mark)
{
    const uint number = bits_of(uint(mark), 0u, MARK_INSTANCE_BITS);
    Instance instance = args.instances.at[number];
    Solid solid = solid_of(view, instance);
    const float depth = mark_depth(unpackUint2x32(mark).y & ~0xffu) / view.depth_scale;
    const Ray ray = sight_ray(
        solid.sight, view_ray(view, vec2(ivec2(place.pixel)), eye_stray(view, place.pixel)));

    const Aim aim = aim_of(view, solid, number, place.pixel);
    const uint bits = random_hash(random_hash(view.serial) + place.index);
    int level = level_for(view, solid, aim, depth);
    vec3 point = ray.origin + depth * ray.direction;
    if (HAS(MARCH_FUZZ)) /* fog blurs what it covers */
        point += FOG_BLUR * solid.reach * (unpackUnorm4x8(bits).xyz - 0.5);
    const Probe probe = seek_surface(solid, level, aim.least, point);

    const bool blends = cell_size(level) > BLENDED_PIXELS * footprint(view, solid, depth);
    const uint edges = crossed_edges(probe);
    const float speed = length(ray.direction), foggy = solid.reach > 0.0 ? 1.0 : 0.0;
    Spot spot =
        spot_of(solid, level, probe, blends ? edges : one_edge(edges, random_fraction(bits)),
                ray.direction * ((1.0 - foggy) / speed));
    spot.material.finish = dulled(spot.material, solid);

    /* A point in fog is lit as if it lay on the fog's outside, which would else shade it. */
    const vec3 across = axes_project(instance.to_model, normalize(spot.normal));
    const float thinning = inversesqrt(dot(across, across)); /* of the model, along the normal */
    const float grain = GRAIN_CELLS * cell_size(level) + FUZZ_MARGIN * solid.reach - aim.offset;
    const uint owner = number | uint(level) << OWNER_INSTANCE_BITS
                       | ((instance.flags & INSTANCE_UNLIT) != 0u ? OWNER_UNLIT : 0u);
    args.texels.at[place.index] =
        texel_of(max(depth + clamp(spot.ahead, -1.0, 1.0) * cell_size(level) / speed, 0.5 * depth),
                 across * thinning, material_colour(spot.material) * instance.tint,
                 grain * solid.head.at[0].voxel * thinning, spot.material.finish, owner);
}

void main()
{
    View view = args.views.at[VIEW_SAMPLE];
    const Place place = listed_place(view);
    const uint64_t mark = place.inside ? view.target.at[place.index] : ~0ul;
    if (unpackUint2x32(mark).y != NO_MARK && mark_splat(mark) >> 8 >= SLOT_BRICKS)
        resolve(view, place, mark);
}
