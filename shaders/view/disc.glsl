/* A splat's shape, in its model's space: a disc with some thickness, or a flattened ball. Where
 * the surface is smooth it is thin, so that outlines are true; where the surface bends sharply it
 * is thicker, so that creases leave no gap. The one splat for a whole model is a ball. */
#ifndef DISC_GLSL
#define DISC_GLSL

#include "load.glsl"
#include "rays.glsl"
#include "splat/disc.h"

/* The half thickness, in radii, on a solid's flat faces. */
const float FLAT_THICKNESS = 0.03;

/* Within this cosine of edge on, a two-sided disc may show either side. */
const float EDGE_ON = 0.6;

const float UNBOUNDED = 1e38;

struct Disc {
    vec3 centre;
    vec3 normal;
    float radius;
    float flatness; /* (radius / half thickness)^2 - 1 */
    float sink;     /* how far it goes into its solid when seen edge on */
    bool two_sided;
    bool flush;  /* see casing.glsl */
    vec3 bounds; /* and how far from the centre of the casing it shows, along its axes */
    uint last;   /* the word that holds its material */
};

/* A cluster, ready to give its discs. */
struct Source {
    Cluster cluster;
    Decoder decoder;
    Words words;
    float voxel;
    float flatness;
    float sink; /* in radii; none at level 0, whose points leave creases barely covered */
};

float flatness_of(float thickness)
{
    return 1.0 / (thickness * thickness) - 1.0;
}

Source source_of(Instance instance, uint index)
{
    const Cluster cluster = load_cluster(instance.clusters, index);
    const Decoder decoder = cluster_decoder(cluster);
    const vec2 spread = decoder.normal_step * vec2(int(decoder.u.mask), int(decoder.v.mask));
    const bool whole = index == 0u && cluster_level(cluster) > 0u;
    const float widest = max(abs(spread.x), abs(spread.y));
    const bool wall = decoder.z.mask == 1u && spread == vec2(1.0); /* two faces, back to back */
    const bool level = (widest == 0.0 || wall) && !cluster_has(cluster, CLUSTER_TWO_SIDED);
    const float thickness = whole ? 1.0 : level ? FLAT_THICKNESS : disc_thickness(widest);
    return Source(cluster, decoder, instance.words, instance.voxel, flatness_of(thickness),
                  cluster_level(cluster) > 0u ? thickness : 0.0);
}

Disc disc_of(Source source, uint splat)
{
    const uint place = source.cluster.words + splat * source.decoder.stride;
    const uint first = source.words.at[place];
    uint last = first;
    if (source.decoder.stride > 1u)
        last = source.words.at[place + 1u];
    const float radius = decode_radius(source.decoder, last) * source.voxel;
    const bool two_sided = splat >= cluster_one_sided_count(source.cluster);
    const bool plate = two_sided && cluster_one_sided_count(source.cluster) > 0u;
    return Disc(decode_position(source.decoder, first), decode_normal(source.decoder, first, last),
                radius, plate ? flatness_of(DISC_THINNEST) : source.flatness,
                two_sided ? 0.0 : source.sink * radius, two_sided, false, vec3(UNBOUNDED), last);
}

/* A disc as it is drawn for an eye that looks along `from_eye`. Towards an outline it sinks, so
 * that its thickness lies within the solid, and does not fatten it. */
Disc disc_seen(Disc disc, vec3 from_eye)
{
    const float away = dot(disc.normal, from_eye);
    disc.centre -=
        disc.normal * (disc.sink * disc_sinking(away * away / max(dot(from_eye, from_eye), 1e-37)));
    return disc;
}

Material disc_material(Source source, Disc disc)
{
    const PaletteWords places = palette_places(source.cluster, source.decoder, disc.last);
    Words words = source.words;
    return decode_material(
        source.cluster, source.decoder, disc.last,
        PaletteWords(Material(words.at[places.from.colour], words.at[places.from.finish]),
                     Material(words.at[places.to.colour], words.at[places.to.finish]),
                     words.at[places.widths]));
}

/* A vector in the space where the disc is a ball: its own three parts, and the stretch along the
 * normal as a fourth. */
vec4 disc_space(Disc disc, vec3 v)
{
    return vec4(v, dot(v, disc.normal) * sqrt(disc.flatness));
}

/* Where a ray comes nearest the disc's centre in that space, which for a thin disc is where it
 * crosses the plane: the depth, and the square of the miss in radii. */
vec2 disc_meet(Disc disc, Ray ray, float near_depth)
{
    const vec4 along = disc_space(disc, ray.direction);
    const vec4 apart =
        disc_space(disc, (ray.origin - disc.centre) + near_depth * ray.direction) / disc.radius;
    const float travel = -dot(along, apart) / dot(along, along);
    const vec4 miss = apart + travel * along;
    return vec2(near_depth + travel * disc.radius, dot(miss, miss));
}

/* The normal that a ray sees, given what disc_meet() found. A two-sided disc shows the side that
 * faces the ray; but nearly edge on, the side where the ray enters, which at an outline is the
 * outer one. */
vec3 disc_face(Disc disc, Ray ray, vec2 meeting)
{
    const vec4 along = disc_space(disc, ray.direction);
    const float early = disc.radius * sqrt(max(1.0 - meeting.y, 1e-4) / dot(along, along));
    const vec3 entry =
        ((ray.origin - disc.centre) + (meeting.x - early) * ray.direction) / disc.radius;
    const float height = dot(entry, disc.normal) * sqrt(disc.flatness + 1.0);
    const bool turned =
        disc.two_sided && EDGE_ON * height < dot(normalize(ray.direction), disc.normal);
    const bool ball = disc.flatness == 0.0 && dot(entry, entry) > 0.0;
    return ball ? normalize(entry) : turned ? -disc.normal : disc.normal;
}

/* A view, from within an instance's model. */
struct Sight {
    vec3 eye;
    Axes axes; /* the view's, in the model's space */
    Axes rows; /* their inverse: axes_project() by them goes into the view's space */
};

Sight sight_of(View view, Instance instance)
{
    const Axes there = instance.to_model, back = instance.to_world.axes;
    return Sight(axes_apply(there, view.eye - instance.to_world.at),
                 Axes(axes_apply(there, view.axes.x), axes_apply(there, view.axes.y),
                      axes_apply(there, view.axes.z)),
                 Axes(axes_project(back, view.axes.x), axes_project(back, view.axes.y),
                      axes_project(back, view.axes.z)));
}

/* The way that a view looks at a point of the model. */
vec3 sight_towards(Sight sight, View view, vec3 point)
{
    return mix(point - sight.eye, sight.axes.z, view.parallel);
}

/* A point of the model, in the view's space. */
vec3 sight_see(Sight sight, vec3 point)
{
    return axes_project(sight.rows, point - sight.eye);
}

/* A ray of the view's space, in the model's. */
Ray sight_ray(Sight sight, Ray own)
{
    return Ray(sight.eye + axes_apply(sight.axes, own.origin),
               axes_apply(sight.axes, own.direction));
}

#endif
