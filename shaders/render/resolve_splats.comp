/* An invocation decodes the splat that won its pixel, and writes the pixel's texel. */
#version 460
#include "prelude.glsl"

#include "tile.glsl"
#include "view/disc.glsl"

/* Where a surface is rough, its coarse discs may lie within the finer ones that cast the shadows.
 * So they are lit from nearer the eye, by this many spacings for each radius of their thickness. */
const float BURIED = 1.0;

void main()
{
    View view = args.views.at[VIEW_SAMPLE];
    Instance instance = args.instances.at[0]; /* free to load here; see reader.glsl */
    const Place place = listed_place(view);
    const uint splat = place.inside ? mark_splat(view.target.at[place.index]) : NO_MARK;
    if (splat >> 8 >= SLOT_LIMIT)
        return;

    const Entry entry = load_entry(args.visible, splat >> 8);
    if (HAS(RESOLVE_MANY_INSTANCES))
        instance = load_instance(args.instances, entry.owner >> VIEW_BITS);
    Source source = source_of(instance, entry.cluster);
    const Disc disc = disc_of(source, splat & 0xffu);
    const Material material = disc_material(source, disc);

    const Ray ray = world_ray(view, place.pixel);
    const Ray own = Ray(axes_apply(instance.to_model, ray.origin - instance.to_world.at),
                        axes_apply(instance.to_model, ray.direction));
    const float rough_depth =
        dot(disc.centre - own.origin, own.direction) / dot(own.direction, own.direction);
    const vec2 meeting = disc_meet(disc, own, rough_depth);
    const float depth = max(meeting.x, 1e-9 / view.depth_scale);

    const vec3 across = axes_project(instance.to_model, disc_face(disc, own, meeting));
    const float thinning = inversesqrt(dot(across, across)); /* of the model, along the normal */
    const uint owner = entry.owner >> VIEW_BITS
                       | cluster_level(source.cluster) << OWNER_INSTANCE_BITS
                       | ((instance.flags & INSTANCE_UNLIT) != 0u ? OWNER_UNLIT : 0u);
    const float spacing = ldexp(source.voxel, int(cluster_level(source.cluster)));
    const float grain = disc.radius * thinning, buried = BURIED * source.sink * spacing * thinning;
    Texel texel = texel_of(depth, across * thinning, material_colour(material) * instance.tint,
                           grain, material.finish, owner);
    texel.aside = aside_pack(normalize(ray.direction) * -buried, grain);
    store_texel(args.texels, place.index, texel);
}
