/* The pass AIM of skin.glsl. */

/* How far a ray goes once it is bent, in radii; and the most that it is seen to stray, in radians.
 */
const float BEND = 0.2, WIDEST_BEND = 0.06;

/* How far aside the ray looks, in pixels. */
vec2 bend_of(Glance glance, Coat coat, Texel texel, vec3 normal, float thickness)
{
    View view = glance.view;
    const vec3 way = normalize(glance.ray.direction);
    const vec3 turn = axes_project(view.axes, refract(way, normal, 1.0 / INDEX) - way);
    const vec3 own = axes_project(view.axes, glance.ray.direction);
    const float reach = BEND * coat.radius * min(0.5 + 0.5 * thickness, 4.0 * thickness);
    const vec2 bend = (turn.xy - own.xy * turn.z) * view.focal * coat.hide.refraction
                      * min(reach / texel.depth, 2.0 * WIDEST_BEND);
    const vec2 place = vec2(ivec2(glance.pixel));
    const bool hidden = neighbour_at(glance, texel, place + bend).hides,
               half_hidden = neighbour_at(glance, texel, place + 0.5 * bend).hides;
    return bend * (!hidden ? 1.0 : !half_hidden ? 0.5 : 0.0);
}

/* Of all the depths that a pixel of the inner view is told to start at, it takes the deepest. */
void unmask_from(Glance glance, vec2 place, float start, bool wanted)
{
    const uint index = unmask(glance, 0u, place, wanted);
    if (wanted && has_side(0u))
        atomicMax(Words(INNER[0].views[VIEW_SAMPLE].starts).at[index], floatBitsToUint(start));
}

/* Where something else is seen, the skin is taken to go on flat behind it. */
void look_aside(Glance glance, Coat coat, Texel texel, vec3 normal, vec2 offset, bool wanted)
{
    View view = glance.view;
    const vec2 place = vec2(ivec2(glance.pixel)) + offset;
    const Neighbour there = neighbour_at(glance, texel, place);
    const float closing = min(dot(glance.ray.direction, normal), -0.05);
    const float slant = dot(offset, axes_project(view.axes, normal).xy) / view.focal;
    const float rise = texel.depth * (closing / min(closing + slant, -0.05) - 1.0);
    const float start = texel.depth + clamp(rise, -coat.radius, 0.1 * coat.radius);
    const float past = there.depth < texel.depth ? there.depth + 0.08 * coat.radius : 0.0;
    unmask_from(glance, place, max(start, past), wanted && !there.skin);
}

/* It leaves the bend in `hidden`; and in `aside`, the thickness in radii and the vein. The far side
 * is never drawn, and is guessed from the box and from how squarely the ray comes in. */
Texel wrinkled(Glance glance, Coat coat, Texel texel, bool wanted)
{
    const bool amber = coat.hide.amber != 0u;
    const vec3 way = normalize(glance.ray.direction), plain = normal_unpack(texel.normal);
    const Ray own = ray_in_ball(coat, glance.ray);
    const float pace = length(glance.ray.direction) / coat.radius;
    const float exit = max(ball_span(own, FAR_SIDE).y, 0.0);
    const float thickness =
        pace * (coat.around ? exit : mix(0.2, 2.0, abs(dot(way, plain))) / length(own.direction));

    const vec3 place =
        coat.to_radii * (own.origin + (coat.around ? exit : texel.depth) * own.direction);
    const Tissue tissue = tissue_at(place, coat.hide.seed, pace * texel.depth / glance.view.focal);
    const vec3 own_slope =
        amber ? resin_slope(place, coat.hide.seed) : tissue.slope * mix(0.3, 1.0, coat.hide.veins);
    const vec3 slope = coat.radius * axes_project(coat.to_ball, coat.to_radii * own_slope);
    vec3 normal = coat.around ? plain : plain - slope + plain * dot(slope, plain);
    normal = normalize(normal - way * max(dot(normal, way) + 0.03, 0.0));

    const vec2 bend = bend_of(glance, coat, texel, normal, thickness);
    unmask_from(glance, vec2(ivec2(glance.pixel)), texel.depth, wanted);
    look_aside(glance, coat, texel, plain,
               bend + blur_of(glance, coat, texel.depth) * in_disc(glance.chance), wanted);

    const vec3 hue = skin_hue(surface_of(texel, glance.ray).albedo, amber)
                     * (amber ? 1.0 : 1.0 + 0.35 * coat.hide.veins * tissue.mottle);
    const float grain = unpackHalf2x16(texel.blue_grain).y * texel.depth;
    texel = texel_of(texel.depth, normal, hue, grain, texel.finish,
                     texel.owner & ~OWNER_UNLIT | OWNER_OPENING);
    texel.hidden = packHalf2x16(bend);
    texel.aside =
        packHalf2x16(vec2(min(thickness, 1e3), amber ? 0.0 : tissue.vein * coat.hide.veins));
    return texel;
}
