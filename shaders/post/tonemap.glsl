/* From linear light of any strength to linear light from 0 to 1. */

/* The shoulder of Khronos's PBR Neutral: colours are as they are up to a knee, and beyond it keep
 * their hue as they near white. Its toe is left out: that takes away the 4% which a glossy surface
 * reflects, and would crush the darks of a matte one. */
vec3 tonemap_neutral(vec3 colour)
{
    const float knee = 0.8, room = 1 - knee, bleaching = 0.15;
    const float peak = max(largest(colour), knee);
    const float fitted = 1 - room * room / (peak - knee + room);
    const vec3 shoulder =
        mix(vec3(fitted), colour * (fitted / peak), 1 / (bleaching * (peak - fitted) + 1));
    return peak > knee ? shoulder : colour;
}

/* As in film, each layer catches some light of the other colours, so that strong colours burn out
 * to white, and has an S-shaped response. Mid grey is lifted a little. */
vec3 tonemap_filmic(vec3 colour)
{
    const vec3 luminance = vec3(0.2126, 0.7152, 0.0722);
    const float crosstalk = 0.14, regained = 0.13, contrast = 1.5, grey = 0.18, white = 1.01,
                lift = 1.12;
    const vec3 layers = mix(colour, vec3(dot(colour, luminance)), crosstalk);
    const vec3 exposed = pow(max(layers / grey, 1e-9), vec3(contrast));
    const vec3 density = white * exposed / (exposed + (white / (lift * grey) - 1));
    return mix(density, vec3(dot(density, luminance)), -regained);
}

vec3 tonemap(vec3 colour, uint kind)
{
    colour = clamp(colour, 0, 1e9);
    if (kind == TONEMAP_NEUTRAL)
        colour = tonemap_neutral(colour);
    else if (kind == TONEMAP_FILMIC)
        colour = tonemap_filmic(colour);
    return clamp(colour, 0, 1);
}
