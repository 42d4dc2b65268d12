/* An invocation gives its pixel to the face of a cloak's cut, if it sees that; or else makes the
 * instance's texel glow by how near it is to the cut, or to the front of a dissolve. */
#version 460
#include "prelude.glsl"

#include "fade.glsl"
#include "view/sheer.glsl"

/* In the model's radii: the widths of the bright line at an edge, and of the glow that leads it. */
const float LINE = 0.012, AURA = 0.07;
const float LINE_HEAT = 5.0, AURA_HEAT = 0.8, FACE_HEAT = 0.5;

/* In cells. A face is surely in the solid at the first distance. Its true outline is that of the
 * backs of the splats, which are seen through it; but those are believed only within the second. */
const float SURELY_IN = -0.15, PERHAPS_IN = 1.2;

float heat_near(Fading fading, float heights)
{
    const float away = max(heights, 0.0) * fading.span / fading.radius;
    return LINE_HEAT * exp(-away / LINE) + AURA_HEAT * exp(-away / AURA);
}

/* A texel gives off its albedo times its glow. So it takes the colour of the light as that grows.
 */
Texel heated(Texel texel, Fading fading, float heat)
{
    const vec2 blue_grain = unpackHalf2x16(texel.blue_grain);
    const vec3 albedo = vec3(unpackHalf2x16(texel.red_green), blue_grain.x);
    const float own = material_glow(Material(0u, texel.finish));
    const vec3 light = albedo * max(own, 0.0) + spark_light(fading, heat);
    const float most = max(max(light.r, light.g), max(light.b, 1e-9)), taken = min(heat, 1.0);
    const vec3 colour = mix(albedo, light / most, taken);
    const float glow = luminance(light) / max(luminance(colour), 0.02);
    texel.red_green = packHalf2x16(colour.rg);
    texel.blue_grain = packHalf2x16(vec2(colour.b, blue_grain.y));
    texel.finish =
        texel.finish & 0xffffu | glow_pack(min(glow, 1e4) + min(own, 0.0) * (1.0 - taken)) << 16;
    return texel;
}

/* Veins of light crawl over it, and it is hottest at its rim. */
Texel face_texel(View view, Fading fading, vec3 point, float depth, float distance)
{
    const vec3 place = 3.5 * point * fading.lumps;
    const vec3 swirl =
        eddies(place + 0.4 * eddies(1.7 * place.yzx + waves(vec3(13.0, 17.0, 23.0) * args.time)));
    const float vein = 1.0 - min(abs(swirl.x + swirl.y + swirl.z), 1.0);
    const float rim = smoothstep(-1.4, 0.2, distance);
    const float heat = FACE_HEAT * (0.6 + 3.0 * vein * vein * vein) + 0.6 * LINE_HEAT * rim * rim;
    return heated(texel_of(depth, -fading.sweep, 0.3 * fading.spark, 0.25 * depth / view.focal, 0u,
                           args.instance | OWNER_UNLIT),
                  fading, heat * fading.cut_heat);
}

void main()
{
    Record record = args.own.at[0];
    View view = record.views[VIEW_SAMPLE];
    Fading fading = args.fadings.at[VIEW_SAMPLE];
    const Spot spot = own_spot(view, fading);
    if (!spot.wanted)
        return;
    Texel texel = sky_texel();
    if (spot.high != NO_MARK && mark_splat(view.target.at[spot.index]) >> 8 != SLOT_OPENING)
        texel = load_texel(record.texels, spot.index);
    const vec3 normal = normal_unpack(texel.normal);
    const float away = dot(normal, normalize(spot.ray.direction));
    const bool backwards = is_solid(texel) && away > 0.0;

    const float rise = dot(fading.way, spot.own.direction);
    const float depth =
        (min(fading.cut, 4.0) - height_at(fading, spot.own.origin)) / max(rise, 1e-20);
    const bool crosses = (FADES & INSTANCE_CLOAK) != 0u && rise > 1e-20
                         && depth > view_start(view, spot.pixel) && depth < depth_of(view, spot);
    const vec3 point = point_on(spot.own, crosses ? depth : 0.0);
    const float distance =
        (field_at(fading.likeness.distances, fading.likeness, point) - 128.0) / DISTANCE_STEPS;

    const bool within = crosses && distance < (backwards ? PERHAPS_IN : SURELY_IN)
                        && solidity_at(fading, FADES, point).y > 0.0;
    if (is_formed(own_guise(), args.flags, point, within)
        && !sees_through(args.instance, spot.pixel, view.serial, fading.opacity)) {
        store_texel(record.texels, spot.index, face_texel(view, fading, point, depth, distance));
        view.target.at[spot.index] =
            mark_of(mark_high(depth * view.depth_scale, FADE_SPLAT), FADE_SPLAT);
    } else if (is_solid(texel)) {
        const vec2 solidity = solidity_at(fading, FADES, point_on(spot.own, texel.depth));
        const float inside = (FADES & INSTANCE_DISSOLVE) != 0u ? smoothstep(0.3, 0.5, away) : 0.0;
        texel.normal = inside > 0.0 ? normal_pack(-normal) : texel.normal;
        texel.hidden = inside > 0.0 ? 0u : texel.hidden;
        const float heat =
            fading.cut_heat * heat_near(fading, min(solidity.x, 9.0))
            + fading.front_heat
                  * (0.7 * heat_near(fading, 1.6 * min(solidity.y, 9.0)) + 0.35 * inside);
        store_texel(record.texels, spot.index, heated(texel, fading, heat));
    }
}
