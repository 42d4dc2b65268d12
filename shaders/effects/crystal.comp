/* An invocation turns its pixel's texel, if that is of crystal, into one facet of a gem. The eye's
 * ray is refracted there and passes a few walls of cells, each of which mirrors the scene's light
 * in the colours of a thin film. All that becomes the texel's colour and glow; the common pass then
 * adds the facet's own reflection, the sky's shadows and the fog.
 */
#version 460
#include "prelude.glsl"

#include "light/light.glsl"
#include "render/tile.glsl"
#include "view/bulk.glsl"
#include "view/guise.glsl"
#include "view/load.glsl"

const float INDEX = 1.45; /* of refraction */
const int WALLS = 3;

const float FACETING = 0.92; /* how far a facet's normal leaves the model's for a flat one */
const float BEVEL = 0.022;   /* the width of the cut along each edge, in cells */
const float BEVEL_TILT = 0.55;
const float FACET_GLOSS = 0.8;

const float SEAM = 0.05;      /* the width of the bright line where walls meet, in cells */
const float WALL_SHARE = 0.4; /* of what reaches a wall, it mirrors about this much */
const float WALL_GLOSS = 0.62, WALL_METAL = 0.7;
const float IRIDESCENCE = 0.4;
const float DEEPENING = 0.7; /* of the colour, for each cell that the ray has passed */
const float SOAK = 1.0;      /* cells that light passes to the first wall; more to the later ones */
const float MILK = 0.65;     /* how much light is scattered just under the facet */
const float SHEEN = 0.3, SHEEN_PALLOR = 0.3;
const float FLASH = 20.0; /* radiance */

const float PAST_WALL = 0.003; /* cells */

/* A point on the outside, in cell space. */
struct Facet {
    Gem gem;
    vec3 point;
    vec3 normal;
    float edge; /* 1 on a bevel, or else 0 */
};

/* Four numbers from 0 to 1. */
vec4 chances(uint bits)
{
    return unpackUnorm4x8(random_hash(bits));
}

/* The nearest of 26 directions, which each cell turns its own way. */
vec3 flattened(Gem gem, vec3 normal)
{
    const vec3 pole = normalize(chances(seed_of(gem.home)).xyz - 0.499);
    const Tangents across = tangents_of(pole);
    const Axes axes = Axes(across.u, across.v, pole);
    return normalize(axes_apply(axes, round(1.4 * axes_project(axes, normal))));
}

/* Where the model's surface passes through a cell. */
Facet cut_facet(Gem gem, Wall wall, float size, vec3 point, vec3 normal)
{
    const vec3 aside = wall.apart - dot(wall.apart, normal) * normal;
    const float edge =
        step(0.5 * (size - wall.gauge) * dot(wall.apart, wall.apart), BEVEL * length(aside));
    const vec3 face = mix(normal, flattened(gem, normal), FACETING);
    return Facet(gem, point, normalize(face + aside * (edge * BEVEL_TILT)), edge);
}

/* Interference in a film that is so many waves of green light thick. Its mean is white. */
vec3 film_colour(float waves)
{
    return 1.0 + IRIDESCENCE * cos(2.0 * PI * (waves + vec3(0.0, 0.3, 0.6)));
}

struct Interior {
    vec3 colour; /* to be lit as matte is */
    vec3 light;  /* of suns and lamps, on its way to the eye */
    float level; /* about how much light there is */
};

/* The light that comes from about one direction. The depth stands as the grain, so that nothing
 * nearer than that casts a shadow. */
Lit light_from(View view, vec3 position, vec3 direction, float depth, uint serial)
{
    const Surface wall = Surface(position, direction, vec3(1.0), WALL_GLOSS, WALL_METAL, 0.0, depth,
                                 0.0, vec4(0.0), false);
    return light_surface(args.lighting, view, wall, direction, serial, true);
}

/* `to_cells` is from the world, in which `outside` is. Each wall has its own strength and film,
 * and both shade off across it. */
Interior look_inside(View view, Surface outside, Axes to_cells, Facet facet, vec3 way, uint serial)
{
    const SkyLight sky = args.lighting.at[0].sky;
    const float ambient = 0.5 * luminance(sky.above + sky.below) + 1e-6;
    const float unit = 1.0 / length(axes_apply(to_cells, outside.normal));
    const vec3 tone = max(outside.albedo, 1e-4);
    const float brightest = max(tone.r, max(tone.g, tone.b));
    Interior seen = Interior(vec3(0.0), vec3(0.0), ambient);
    Gem gem = facet.gem;
    float travelled = 0.0, left = 1.0;
    way = refract(way, faceforward(facet.normal, way, facet.normal), 1.0 / INDEX);
    [[dont_unroll]] for (int i = 0; i < WALLS; i++)
    {
        const Chord chord = chord_through(gem, 1.0, facet.point + travelled * way, way);
        const vec3 normal = normalize(chord.next.site - gem.site + 1e-6);
        const vec4 own = chances(seed_of(gem.home) + seed_of(chord.next.home));
        const float cosine = abs(dot(normal, way));
        travelled += chord.exit;

        const vec3 mirrored = normalize(axes_project(to_cells, reflect(way, normal)));
        const Lit lit = light_from(view, outside.position, mirrored,
                                   unit * SOAK * exp2(1.4 * (float(i) + own.w)), serial);
        const float seam = exp(-chord.spare * cosine / SEAM);
        const float across = dot(facet.point + travelled * way - gem.site, own.xyz - 0.5);
        const float share = WALL_SHARE * (0.15 + 1.7 * own.x * own.x) * (1.5 - cosine);
        const vec3 colour = brightest * pow(tone / brightest, vec3(0.5 + DEEPENING * travelled))
                            * film_colour(own.y + 1.2 * cosine + 0.5 * across)
                            * (left * (share * exp2(2.0 * across) + 0.35 * seam));
        seen.colour += colour * clamp(luminance(lit.sky) / ambient, 0.6, 3.0);
        seen.light += colour * lit.shadowed;
        seen.level += 0.2 * luminance(lit.shadowed);
        left *= 1.0 - 0.5 * min(share, 1.0);
        gem = chord.next;
    }
    return seen;
}

/* The texel of a mark of a wall, but for its normal. */
Texel wall_texel(View view, Instance instance, Bulk bulk, Ray ray, uint64_t mark)
{
    const float depth = mark_depth(uint(mark >> 32) | 0x80u) / view.depth_scale;
    const vec3 point =
        axes_apply(instance.to_model, ray.origin + depth * ray.direction - instance.to_world.at);
    return texel_of(
        depth, vec3(0.0, 1.0, 0.0), bulk_at(bulk, bulk_place(bulk, point)).rgb * instance.tint,
        0.5 * bulk.voxel * instance.stretch, 0u,
        mark_instance(mark) | ((instance.flags & INSTANCE_UNLIT) != 0u ? OWNER_UNLIT : 0u));
}

/* A texel has one colour, for the light that it scatters and the light that it gives. */
Texel gem_texel(Texel texel, vec3 normal, Interior seen)
{
    const float glow = min(luminance(seen.light) / max(luminance(seen.colour), 1e-6), 6e4);
    const vec3 colour = (seen.colour * seen.level + seen.light) / (seen.level + glow);
    Texel gem = texel_of(texel.depth, normal, min(colour, 6e4),
                         unpackHalf2x16(texel.blue_grain).y * texel.depth,
                         quantise(FACET_GLOSS, 255.0) | glow_pack(glow) << 16, texel.owner);
    gem.aside = texel.aside;
    gem.hidden = texel.hidden;
    return gem;
}

/* Adds what lies at the facet itself: a sheen towards the outline and along the bevel, and the
 * flash of a cell that is forming or going. */
Interior under_facet(Interior seen, Surface outside, Facet facet, vec3 way, float age)
{
    const float grazing = 1.0 - abs(dot(facet.normal, way)), youth = (1.0 - age) * (1.0 - age);
    const vec3 sheen = film_colour(1.5 * grazing + chances(seed_of(facet.gem.home)).w)
                       * mix(outside.albedo, vec3(1.0), SHEEN_PALLOR);
    seen.colour =
        MILK * seen.colour + SHEEN * sheen * (grazing * grazing * grazing + 0.7 * facet.edge);
    seen.light += seen.colour * (outside.glow + FLASH * youth * youth);
    return seen;
}

Texel cut_gem(View view, Instance instance, Place place, uint64_t mark)
{
    Druse druse = guise_of(args.instances, instance).druse;
    const Ray ray = world_ray(view, place.pixel);
    const bool on_wall = mark_is_wall(mark);
    Texel texel = on_wall ? wall_texel(view, instance, druse.bulk, ray, mark)
                          : load_texel(args.texels, place.index);
    const Surface outside = surface_of(texel, ray);

    const Axes to_cells = Axes(axes_apply(druse.to_cells, instance.to_model.x),
                               axes_apply(druse.to_cells, instance.to_model.y),
                               axes_apply(druse.to_cells, instance.to_model.z));
    const vec3 way = normalize(axes_apply(to_cells, ray.direction));
    const vec3 point =
        axes_apply(to_cells, ray.origin + texel.depth * ray.direction - instance.to_world.at);
    const Gem gem = gem_at(point + (on_wall ? PAST_WALL : 0.0) * way, true);
    const Wall wall = wall_near(gem, point, true);
    const float age = gem_age(druse, gem);
    const Facet facet = on_wall ? Facet(gem, point, normalize(wall.apart + 1e-6), 0.0)
                                : cut_facet(gem, wall, age > 0.0 ? gem_size(age) : 1.0, point,
                                            normalize(axes_apply(to_cells, outside.normal)));

    Interior seen = Interior(outside.albedo, vec3(0.0), 1.0);
    if (HAS(CRYSTAL_LIT)) {
        seen = look_inside(view, outside, to_cells, facet, way,
                           pixel_serial(place.pixel, view.serial));
        seen = under_facet(seen, outside, facet, way, age > 0.0 ? age : 1.0);
        texel.owner |= age > 0.0 && age < 1.0 ? OWNER_FORMING : 0u;
    }
    return gem_texel(texel, normalize(axes_project(to_cells, facet.normal)), seen);
}

void main()
{
    View view = args.views.at[VIEW_SAMPLE];
    const Place place = listed_place(view);
    const uint64_t mark = place.inside ? view.target.at[place.index] : ~0ul;
    const uint number = instance_shown(place.index, mark);
    Instance instance = load_instance(args.instances, number == NO_INSTANCE ? 0u : number);
    if (number != NO_INSTANCE && (instance.flags & INSTANCE_CRYSTAL) != 0u)
        store_texel(args.texels, place.index, cut_gem(view, instance, place, mark));
}
