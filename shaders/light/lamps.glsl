/* The light of lamps and spots. Where there are many, a sample takes a few, at equal steps along a
 * row of their chances. So those that matter most are in every sample, and the rest take turns. */
#ifndef LAMPS_GLSL
#define LAMPS_GLSL

#include "sequence.glsl"
#include "view/load.glsl"

#include "capsules.glsl"
#include "lamp_shadow.glsl"
#include "spills.glsl"
#include "texture.glsl"

struct LampPick {
    uint lamp;
    float weight; /* one over its chance */
};

LampLight load_lamp(LampSet set, uint index)
{
    Reader r = reader_at(uint64_t(set.lamps), index, LampLight_bytes);
    return LampLight(
        LampMap(Longs(read_address(r)), read_vec3(r), read_float(r), read_float(r), read_uint(r)),
        Texture(Words(read_address(r)), read_uint(r), read_uint(r)), read_vec3(r), read_float(r),
        read_vec3(r), read_axes(r), read_float(r), read_float(r), read_float(r));
}

/* Where the row for a point begins. */
uint lamp_row(LampSet set, vec3 point)
{
    LampGrid grid = set.grid;
    const vec3 share = vec3(lamp_grid_share(point.x, grid.centre.x, grid.scale.x),
                            lamp_grid_share(point.y, grid.centre.y, grid.scale.y),
                            lamp_grid_share(point.z, grid.centre.z, grid.scale.z));
    const ivec3 cells = ivec3(grid.cells),
                cell = clamp(ivec3(share * grid.cells), ivec3(0), cells - 1);
    return uint((cell.z * cells.y + cell.y) * cells.x + cell.x) * (set.count + 1u);
}

/* Every invocation takes the same number of steps: lavapipe 22.3 spoils what a `do` loop leaves
 * behind for those that end it early. */
LampPick pick_lamp(LampSet set, uint row, float along)
{
    uvec2 ends = uvec2(0u, set.count);
    vec2 sums = vec2(0.0, float(LAMP_PICKS));
    uint left = set.count - 1u;
    do {
        const uint middle = (ends.x + ends.y) >> 1;
        const float sum = set.grid.rows.at[row + middle];
        const bvec2 moves = bvec2(sum <= along, sum > along);
        ends = mix(ends, uvec2(middle), moves);
        sums = mix(sums, vec2(sum), moves);
    } while ((left >>= 1) > 0u);
    return LampPick(ends.x, 1.0 / (sums.y - sums.x));
}

vec3 cookie_colour(LampLight lamp, vec3 way, vec2 jitter)
{
    Texture cookie = lamp.cookie;
    const float focal = lamp.cookie_focal;
    const vec3 own = axes_project(lamp.beam, way);
    const vec2 place = focal > 0.0 ? 0.5 + clamp(own.xy * (focal / max(own.z, 1e-6)), -0.5, 0.5)
                                   : panorama_place(own);
    if (cookie.width == 0u)
        return vec3(1.0);
    return texture_texel(cookie, place * texture_size(cookie) + jitter - 0.5, focal == 0.0);
}

/* What a lamp sends along a unit direction. */
vec3 lamp_colour(LampLight lamp, vec3 way, vec2 jitter)
{
    vec3 colour = lamp.colour;
    if (HAS(LIGHT_SPOTS))
        colour *= smoothstep(0.0, 1.0, (lamp.edge - distance(way, lamp.beam.z)) * lamp.sharp);
    if (HAS(LIGHT_COOKIES))
        colour *= cookie_colour(lamp, way, jitter);
    return colour;
}

/* A spot as fog takes it, where one point stands for all within the angle `blur`: wider, softer,
 * and as powerful. */
LampLight blurred(LampLight lamp, float blur)
{
    const float rim = 1.0 / lamp.sharp, middle = lamp.edge - 0.5 * rim;
    const float wider_rim = length(vec2(rim, 2.0 * blur)), wider = max(middle, 0.5 * wider_rim);
    if (lamp.edge <= 2.0) {
        lamp.colour *=
            (middle * middle + 0.05 * rim * rim) / (wider * wider + 0.05 * wider_rim * wider_rim);
        lamp.edge = wider + 0.5 * wider_rim;
        lamp.sharp = 1.0 / wider_rim;
    }
    return lamp;
}

/* What goes to the eye from one lamp, and in `share` how much of that no shadow stops. */
vec3 lamp_light(out float share, LampLight lamp, Medium medium, Surface surface, Finish finish,
                vec2 disc, vec2 jitter)
{
    const vec3 from_lamp = surface.position - lamp.at;
    const float radius = HAS(LIGHT_WIDE_LAMPS) ? lamp.radius : 0.0;
    const float away = max(length(from_lamp), 1e-15),
                beyond = max(away, max(radius, surface.grain));
    const vec3 way = from_lamp / away;
    if (HAS(LIGHT_MEDIUM) && HAS(LIGHT_SPOTS))
        lamp = blurred(lamp, 0.5 * surface.grain / beyond);
    const vec3 light = lamp_colour(lamp, way, jitter)
                       * (HAS(LIGHT_DIMMED_LAMPS) ? exp(-medium.haze * away) : 1.0)
                       / (beyond * beyond) * reflect_light(surface, finish, -way, radius / beyond);
    share = 0.0;
    if (light.r + light.g + light.b > 0.0)
        share = lamp_reaches(lamp.map, from_lamp, radius, facing(surface, -way), disc, jitter);
    if (HAS(LIGHT_CAPSULES) && share > 0.0 && lamp.map.count == 0u)
        share = capsules_pass(medium, surface.position, -way, away, radius);
    return light;
}

/* Adds what goes to the eye, with shadows and without. There is at least one lamp. */
void add_lamps(inout vec3 shadowed, inout vec3 open, LampSet set, Medium medium, SpillSet spills,
               Surface surface, Finish finish, uint serial)
{
    const uint row = HAS(LIGHT_MANY_LAMPS) ? lamp_row(set, surface.position) : 0u;
    const float start = sequence_pair(serial, STRIDES_STEP).x;
    const vec2 disc = in_disc(sequence_pair(serial, STRIDES_SUN)),
               jitter = sequence_pair(serial, STRIDES_STRAY);
    uint i = 0u;
    do {
        const LampPick pick =
            HAS(LIGHT_MANY_LAMPS) ? pick_lamp(set, row, float(int(i)) + start) : LampPick(i, 1.0);
        LampLight lamp = load_lamp(set, pick.lamp);
        float share;
        const vec3 light =
            pick.weight * lamp_light(share, lamp, medium, surface, finish, disc, jitter);
        if (HAS_SPILLS) {
            const float away = max(distance(lamp.at, surface.position), 1e-15);
            share *= spills_pass(spills, 0u, surface.position, (lamp.at - surface.position) / away,
                                 away, lamp.radius / away);
        }
        open += light;
        shadowed += share * light;
    } while (++i < min(set.count, LAMP_PICKS));
}

#endif
