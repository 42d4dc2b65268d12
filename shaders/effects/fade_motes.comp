/* An invocation writes the texel of the mote that won a listed pixel. Like an opening's, that holds
 * its own light in `aside`, and its own motion in `hidden`. */
#version 460
#include "prelude.glsl"

#include "fade.glsl"
#include "view/hue.h"
#include "view/mote.glsl"

/* It is hot as it breaks away, cools in the cloud, and flares as it is drawn in. A few stay hot. */
float mote_heat(Flight flight)
{
    const float age = max(flight.age, 0.0), ember = smoothstep(0.75, 1.0, flight.chance.z);
    const float pull = mote_pull(age);
    return (2.0 * exp(-30.0 * age) + 0.05 + 4.0 * pull * pull * pull * pull)
               * (0.15 + flight.chance.y * flight.chance.y)
           + 4.0 * ember * ember;
}

void main()
{
    Record record = args.own.at[0];
    View view = record.views[VIEW_SAMPLE];
    Fading fading = args.fadings.at[VIEW_SAMPLE];
    const uint count = args.work.at[0].count,
               listed = listed_pixels().at[min(THREAD_INDEX, count - 1u)];
    const uvec2 pixel = uvec2(listed & 0xffffu, listed >> 16);
    const uint index = pixel.y * view.width + pixel.x;
    if (THREAD_INDEX >= count)
        return;

    const uint number = mote_of(view.target.at[index]);
    const Ray ray = world_ray(view, pixel);
    const Mote mote = fading.likeness.motes.at[number];
    const Flight flight = flight_of(fading, mote, number);
    const float depth = dot(flight.place - view.eye, view.axes.z);
    Disc disc = mote_disc(fading, mote, number, flight, view, depth / view.focal);
    disc.radius = max(disc.radius, MOTE_LEAST_PIXELS * depth / view.focal);
    const vec3 normal = disc_face(disc, ray, disc_meet(disc, ray, depth));
    const uint unlit = (args.flags & INSTANCE_UNLIT) != 0u ? OWNER_UNLIT : 0u;
    const vec3 colour = material_colour(mote.material) * fading.tint;
    const bool skin = (args.flags & INSTANCE_SKINS) != 0u;

    Texel texel =
        texel_of(depth, normal, skin ? skin_hue(colour, args.amber != 0u) : colour,
                 2.0 * disc.radius, mote.material.finish, args.instance | OWNER_MOTE | unlit);
    texel.aside = rgb9e5_pack(spark_light(fading, fading.front_heat * mote_heat(flight)));
    texel.hidden = motion_pack(
        track_between(record, flight_of(args.fadings.at[VIEW_NOW], mote, number).place,
                      flight_of(args.fadings.at[VIEW_BEFORE], mote, number).place, depth)
            .motion);
    store_texel(record.texels, index, texel);
    view.target.at[index] = mark_of(mark_high(depth * view.depth_scale, FADE_SPLAT), FADE_SPLAT);
}
