/* The colour and finish of paint. */
#include "light/surface.glsl"

/* How far strokes differ, in the square roots of their colours: in value, from warm to cool, and
 * from green to violet. */
const vec3 BROKEN = vec3(0.085, 0.048, 0.027);
/* The share of a ridge's slope that the scene's lights see. */
const float RIDGE_TILT = 0.55;

/* Roots of colours are near enough to even steps for the eye. */
vec3 broken(vec3 colour, vec3 chance)
{
    const vec3 root = sqrt(colour), shift = BROKEN * chance;
    const float value = dot(root, vec3(0.3, 0.5, 0.2));
    const vec3 hue = shift.y * vec3(1.0, 0.1, -1.2) + shift.z * vec3(0.8, -0.8, 1.0);
    const vec3 mixed = max(root * (1.0 + shift.x) + hue * sqrt(value) * (1.0 - 0.45 * value), 0.0);
    return mixed * mixed;
}

/* A brush holds two colours, which its bristles draw out side by side. In some strokes they
 * scrape down to the underlay. */
vec3 pigment_of(Stroke stroke, Look look, Relief relief, vec3 tint)
{
    const float tone = byte_fraction(relief.tone, 0u), dragged = byte_fraction(relief.tone, 1u);
    const vec3 chance =
        mix(stroke_chances(stroke, 4u).xyz, 1.3 * stroke_chances(stroke, 5u).xyz, dragged);
    const vec3 loaded = mix(material_colour(stroke.material),
                            material_colour(Material(stroke.dragged, 0u)), dragged);
    const float groove = smoothstep(0.5, 0.46, tone) * max(stroke_chances(stroke, 4u).w, 0.0);
    const vec3 mixed = broken(max(loaded * tint, 0.0), look.hand.broken * chance);
    return mix(mixed, look.underlay, 0.7 * look.underlaid * groove) * tone * (255.0 / 128.0);
}

/* A painting shows its ridges in its shadows too, by the light of the room that it hangs in: here,
 * from above on the left. `rising` is the paint's slope in the picture. */
float ridge_light(vec2 rising)
{
    const float facing = dot(rising, vec2(0.5, 0.85));
    return 1.0 + 0.5 * facing * inversesqrt(1.0 + facing * facing);
}

/* About a highlight the paint is thin, and its dragged streaks show the underlay. */
vec3 under_highlights(vec3 colour, Look look, Relief relief, vec3 normal, vec3 to_eye)
{
    if (!HAS(PAINT_GLARE))
        return colour;
    const uint suns = look.underlaid > 0.0 ? args.lighting.at[0].sun_count : 0u;
    const vec3 mirror = reflect(-to_eye, normal);
    float glare = 0.0;
    for (uint i = 0u; i < suns; i++)
        glare += min(luminance(args.lighting.at[0].suns[i].colour), 1.0)
                 * smoothstep(0.8, 0.97, -dot(mirror, args.lighting.at[0].suns[i].axes.z));
    return mix(colour, look.underlay,
               min(glare, 1.0) * (0.1 + 0.45 * byte_fraction(relief.tone, 1u)));
}

/* Ridges hold the most oil, and glint. */
uint wet_finish(Material material, Look look, vec2 slope)
{
    const float gloss =
        max(material_gloss(material), look.hand.gloss * smoothstep(0.15, 0.5, length(slope)));
    return (material.finish & ~0xffu) | quantise(gloss, 255.0);
}
