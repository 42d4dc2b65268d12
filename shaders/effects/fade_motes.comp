/* An invocation writes the texel of the mote that won its pixel. Like an opening's, that holds its
 * own light in `aside`, and its own motion in `hidden`. */
#version 460
#include "prelude.glsl"

#include "fade.glsl"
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
    const Spot spot = own_spot(view, fading);
    if (!spot.wanted)
        return;
    const uint number = mark_splat(view.target.at[spot.index]) - (SLOT_MOTES << 8);
    if (number >= MOTE_COUNT)
        return;

    const Mote mote = fading.likeness.motes.at[number];
    const Flight flight = flight_of(fading, mote, number);
    const float depth = dot(flight.place - view.eye, view.axes.z);
    Disc disc = mote_disc(fading, mote, number, flight, view, depth / view.focal);
    disc.radius = max(disc.radius, 0.02 * depth / view.focal);
    const vec3 normal = disc_face(disc, spot.ray, disc_meet(disc, spot.ray, depth));
    const uint unlit = (args.flags & INSTANCE_UNLIT) != 0u ? OWNER_UNLIT : 0u;

    Texel texel =
        texel_of(depth, normal, material_colour(mote.material) * fading.tint, 2.0 * disc.radius,
                 mote.material.finish, args.instance | OWNER_MOTE | unlit);
    texel.aside = rgb9e5_pack(spark_light(fading, fading.front_heat * mote_heat(flight)));
    texel.hidden = motion_pack(
        track_between(record, flight_of(args.fadings.at[VIEW_NOW], mote, number).place,
                      flight_of(args.fadings.at[VIEW_BEFORE], mote, number).place, depth)
            .motion);
    store_texel(record.texels, spot.index, texel);
    view.target.at[spot.index] =
        mark_of(mark_high(depth * view.depth_scale, FADE_SPLAT), FADE_SPLAT);
}
