/* The passes of opening.glsl, for membranes and ambers. They have been drawn like any instance, and
 * their inner view is the same world without them.
 *
 * MARK claims the pixels whose texels are theirs; or all, for an eye within one. AIM wrinkles the
 * texel, bends the ray, and unmasks the inner view from the skin's depth on, both here and where
 * the ray will look. COMPOSE gathers that light, dims it by depth, and adds the skin's own. FINISH
 * gives the pixel the skin's motion. */
#version 460
#include "prelude.glsl"

#include "effects/skin.h"
#include "light/light.glsl"

#define OWN_MAIN
const bool RELAYS = false, CLEAR = false;
#include "opening.glsl"

#include "fog/sweep.glsl"
#include "fresnel.glsl"
#include "tissue.glsl"

BUFFER8(SkinSets, Skins);

const uint INSTANCE_MASK = (1u << OWNER_INSTANCE_BITS) - 1u;
const uint TAG_MASK = 0x1ffu; /* the spare bits of a mark, which keep those of its instance */

const int TAPS = 4, RAY_STEPS = 6;
/* In radii: the blur, and the most that a ray is bent aside. And the most of each, in radians. */
const vec2 BLUR = vec2(0.05, 0.015);
const float BEND = 0.2, WIDEST_BLUR = 0.012, WIDEST_BEND = 0.06;
const float INDEX = 1.45;

/* For membrane, then amber. Optical depths are for each radius. */
const vec2 GLOSS = vec2(0.87, 0.93), MURK = vec2(0.55, 0.3), DYE = vec2(0.55, 0.7);
const vec2 FILM = vec2(0.06, 0.02), RIM_FILM = vec2(0.6, 0.3), FAR_WALL = vec2(0.4, 0.35);
const float VEIN_GLOW = 2.2, BODY_GLOW = 0.1, AMBER_GLOW = 0.15, AMBER_CORE = 0.24;
/* Light that murk scatters many times comes out brighter than light scattered once. */
const vec2 SCATTERED = vec2(0.5, 0.2);
const float FORWARD = 0.35;

/* The skin at a pixel. */
struct Coat {
    Hide hide;
    Axes to_ball;  /* from world space to where its box runs from -1 to 1 */
    vec3 centre;   /* in world space */
    vec3 to_radii; /* from there */
    float radius;  /* in world space */
    bool around;   /* the eye */
};

Skins own_skins()
{
    return SkinSets(args.effect).at[0];
}

Coat coat_of(Glance glance, uint owner)
{
    Skins skins = own_skins();
    Instance instance = load_instance(glance.record.instances, owner & INSTANCE_MASK);
    Reader r = reader_at(skins.hides, skins.numbers.at[owner & INSTANCE_MASK], Hide_bytes);
    const Hide hide = Hide(read_vec3(r), read_float(r), read_vec3(r), read_float(r), read_float(r),
                           read_float(r), read_float(r), read_float(r), read_float(r),
                           read_float(r), read_float(r), read_uint(r));
    const vec3 size = hide.half_size;
    const Axes a = instance.to_model, b = instance.to_world.axes;
    const float radius = pow(size.x * size.y * size.z, 1.0 / 3.0);
    return Coat(hide, Axes(a.x / size, a.y / size, a.z / size),
                transform_apply(instance.to_world, hide.centre), size / radius,
                radius * pow(abs(dot(cross(b.x, b.y), b.z)), 1.0 / 3.0), skins.around != NO_SKIN);
}

Ray ray_in_ball(Coat coat, Ray ray)
{
    return Ray(axes_apply(coat.to_ball, ray.origin - coat.centre),
               axes_apply(coat.to_ball, ray.direction));
}

/* In pixels. */
float blur_of(Glance glance, Coat coat, float depth)
{
    return glance.view.focal * coat.hide.blur
           * (coat.around ? 0.3 * WIDEST_BLUR
                          : min(BLUR[coat.hide.amber] * coat.radius / depth, WIDEST_BLUR));
}

void claim(Glance glance)
{
    View view = glance.view;
    Skins skins = own_skins();
    const uint64_t old = view.target.at[glance.index];
    uint high = uint(old >> 32), owner = skins.around;
    bool own = owner != NO_SKIN && high != MASKED;
    if (owner != NO_SKIN) {
        high = mark_high(1e-9, 0u);
    } else if (mark_is_shown(high) && mark_splat(old) >> 8 != SLOT_OPENING) {
        owner = glance.record.texels.at[glance.index].owner;
        if ((owner & OWNER_GROUND) == 0u)
            own = (glance.record.instances.at[owner & INSTANCE_MASK].flags & skins.flag) != 0u;
    }
    if (own)
        view.target.at[glance.index] =
            mark_of(high & ~0xffu | own_splat() >> 23, own_splat()) | (owner & TAG_MASK);
}

/* What the outer view shows at a place, to a pixel of a skin. */
struct Neighbour {
    bool skin;
    bool hides; /* it is another skin, in front: the inner view shows what that holds */
    float depth;
};

Neighbour neighbour_at(Glance glance, Texel texel, vec2 place)
{
    View view = glance.view;
    const ivec2 pixel =
        ivec2(clamp(place + 0.5, vec2(0.0), vec2(ivec2(view.width, view.height) - 1)));
    const uint64_t mark = view.target.at[pixel.y * int(view.width) + pixel.x];
    const float depth = mark_depth(uint(mark >> 32)) / view.depth_scale;
    const bool skin = mark_splat(mark) == own_splat();
    return Neighbour(
        skin, skin && ((uint(mark) ^ texel.owner) & TAG_MASK) != 0u && depth < texel.depth, depth);
}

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
    return !neighbour_at(glance, texel, place + bend).hides         ? bend
           : !neighbour_at(glance, texel, place + 0.5 * bend).hides ? 0.5 * bend
                                                                    : vec2(0.0);
}

/* Where something else is seen, the skin is taken to go on flat behind it. */
void look_aside(Glance glance, Coat coat, Texel texel, vec3 normal, vec2 offset)
{
    View view = glance.view;
    const vec2 place = vec2(ivec2(glance.pixel)) + offset;
    const Neighbour there = neighbour_at(glance, texel, place);
    const float closing = min(dot(glance.ray.direction, normal), -0.05);
    const float slant = dot(offset, axes_project(view.axes, normal).xy) / view.focal;
    const float rise = texel.depth * (closing / min(closing + slant, -0.05) - 1.0);
    const float start = texel.depth + clamp(rise, -coat.radius, 0.1 * coat.radius);
    const float past = there.depth < texel.depth ? there.depth + 0.08 * coat.radius : 0.0;
    if (!there.skin)
        unmask(glance, 0u, place, max(start, past));
}

Texel drawn_texel(Glance glance)
{
    Skins skins = own_skins();
    return skins.around == NO_SKIN
               ? load_texel(glance.record.texels, glance.index)
               : texel_of(1e-9 / glance.view.depth_scale, -normalize(glance.ray.direction),
                          skins.colour, 0.0, 0u, skins.around);
}

/* It leaves the bend in `hidden`; and in `aside`, the thickness in radii and the vein. The far side
 * is never drawn, and is guessed from the box and from how squarely the ray comes in. */
void wrinkle(Glance glance)
{
    Texel texel = drawn_texel(glance);
    const Coat coat = coat_of(glance, texel.owner);
    const bool amber = coat.hide.amber != 0u;
    const vec3 way = normalize(glance.ray.direction), plain = normal_unpack(texel.normal);
    const Ray own = ray_in_ball(coat, glance.ray);
    const float pace = length(glance.ray.direction) / coat.radius;
    const float exit = max(ball_span(own, 1.25).y, 0.0);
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
    unmask(glance, 0u, vec2(ivec2(glance.pixel)), texel.depth);
    look_aside(glance, coat, texel, plain,
               bend + blur_of(glance, coat, texel.depth) * in_disc(glance.chance));

    const vec3 hue = skin_hue(surface_of(texel, glance.ray).albedo, amber)
                     * (amber ? 1.0 : 1.0 + 0.25 * coat.hide.veins * tissue.mottle);
    const float grain = unpackHalf2x16(texel.blue_grain).y * texel.depth;
    texel =
        texel_of(texel.depth, normal, hue, grain, 0u, texel.owner & ~OWNER_UNLIT | OWNER_OPENING);
    texel.hidden = packHalf2x16(bend);
    texel.aside =
        packHalf2x16(vec2(min(thickness, 1e3), amber ? 0.0 : tissue.vein * coat.hide.veins));
    store_texel(glance.record.texels, glance.index, texel);
}

/* Sums over look-ups in the inner view. */
struct Gathered {
    vec3 light;
    float clear;  /* the share that the murk lets by */
    float inside; /* how far the ray went within the skin, in radii */
    float beyond; /* the share that passed the far side */
    float weight;
    uint nearest; /* the index of the one that went least far */
    float least;
};

/* Each is dimmed by its own depth before they are blended, which leaves no fringe at an outline. */
void gather(inout Gathered sum, Glance glance, Coat coat, Texel texel, vec3 dye, vec2 offset,
            float weight)
{
    Record inner = args.inner[0].at[0];
    const vec2 place = vec2(ivec2(glance.pixel)) + offset;
    const uint index = index_within(glance, 0u, place), kind = coat.hide.amber;
    Beyond seen = beyond_at(inner, index, glance.chance);
    const float thickness = unpackHalf2x16(texel.aside).x;
    const float gone = min(seen.depth - texel.depth, 1e3 * coat.radius)
                       * length(glance.ray.direction) / coat.radius;
    if (mark_high_at(inner.views[VIEW_SAMPLE].target, index) == MASKED || gone < -1.5
        || neighbour_at(glance, texel, place).hides)
        return;
    const float inside = clamp(gone, 0.0, thickness),
                beyond = smoothstep(thickness, thickness + 0.5, gone);
    const float clear = exp(-coat.hide.murk * (MURK[kind] * inside - log(FAR_WALL[kind]) * beyond));
    sum.light += weight * clear * seen.light * exp2(dye * DYE[kind] * (0.25 + inside + beyond));
    sum.clear += weight * clear;
    sum.inside += weight * inside;
    sum.beyond += weight * beyond;
    sum.weight += weight;
    sum.nearest = gone < sum.least ? index : sum.nearest;
    sum.least = min(gone, sum.least);
}

/* The last look-up is straight ahead, for when all the others fail. */
Gathered gather_all(Glance glance, Coat coat, Texel texel, vec3 dye, uint serial)
{
    const vec2 bend = unpackHalf2x16(texel.hidden), u = sequence_pair(serial, STRIDES_STRAY);
    const float blur = blur_of(glance, coat, texel.depth);
    Gathered sum = Gathered(vec3(0.0), 0.0, 0.0, 0.0, 1e-9, 0u, NEVER);
    for (int i = 0; i <= TAPS && has_side(0u) && (i < TAPS || sum.least == NEVER); i++) {
        const vec2 spot = in_disc(vec2((float(i) + u.x) / float(TAPS), u.y + 0.382 * float(i)));
        gather(sum, glance, coat, texel, dye, i < TAPS ? bend + blur * spot : vec2(0.0), 1.0);
    }
    const float share = 1.0 / sum.weight;
    return Gathered(share * sum.light, share * sum.clear, share * sum.inside, share * sum.beyond,
                    1.0, sum.nearest, sum.least);
}

/* What white murk sends to the eye, by the lights of the inner view. */
vec3 murk_light(Glance glance, Coat coat, Texel texel, float inside, uint serial)
{
    Record inner = args.inner[0].at[0];
    const vec3 way = normalize(glance.ray.direction);
    const vec2 u = sequence_pair(serial, STRIDES_SUN);
    const vec3 point = glance.ray.origin + texel.depth * glance.ray.direction
                       + way * (coat.radius * min(inside, 1.0) * (0.15 + 0.5 * u.x));
    const vec3 outwards = coat.around ? vec3(0.0, 1.0, 0.0) : normal_unpack(texel.normal);
    const Lit lit = light_surface(inner.lighting, inner.views[VIEW_SAMPLE],
                                  point_in_fog(point, outwards, FORWARD, coat.radius * inside),
                                  -way, serial, true);
    return SCATTERED[coat.hide.amber] * (2.0 * lit.shadowed + lit.sky * lit.clear);
}

/* The light at an amber's centre, scattered along the ray. It reddens on its way out. */
vec3 amber_light(Glance glance, Coat coat, Texel texel, vec3 dye, float inside, uint serial)
{
    const Ray ball = ray_in_ball(coat, glance.ray);
    const float pace = length(ball.direction);
    const vec3 way = ball.direction / pace, entry = ball.origin + texel.depth * ball.direction;
    const float nearest = -dot(entry, way),
                end = inside * coat.radius * pace / length(glance.ray.direction);
    const vec3 miss = entry + nearest * way;
    Sweep sweep = sweep_over(vec2(0.0, end) - nearest, length(vec4(miss, AMBER_CORE)), RAY_STEPS,
                             sequence_pair(serial, STRIDES_STEP).x);
    const vec2 turn = vec2(cos(coat.hide.turn), sin(coat.hide.turn));
    float sum = 0.0;
    UNROLL
    for (int i = 0; i < RAY_STEPS; i++) {
        const vec3 point = miss + sweep_aside(sweep) * way;
        const float away = length(point) + 1e-6;
        sum += mix(1.0, rays_towards(point / away, coat.hide.seed, turn),
                   coat.hide.veins * smoothstep(0.0, AMBER_CORE, away));
    }
    const float light = sum * sweep.angle / sweep.core + 0.1 * min(inside, 2.0);
    return AMBER_GLOW * (0.8 + 0.3 * throb(coat.hide.beat)) * light * sqrt(0.2 * light)
           * exp2(dye * (0.55 + 1.5 / (1.0 + 0.6 * light)));
}

/* Each beat runs up the veins, and dimly lights the body. */
vec3 membrane_light(Glance glance, Coat coat, Texel texel, vec3 dye, float vein, float murk)
{
    const Ray ball = ray_in_ball(coat, glance.ray);
    const vec3 place =
        ball.origin + (coat.around ? ball_span(ball, 1.25).y : texel.depth) * ball.direction;
    const float wave =
        throb(coat.hide.beat - 0.3 * place.y - 0.06 * sin(4.0 * place.x + 3.0 * place.z));
    return VEIN_GLOW * vein * vein * (0.04 + wave * wave) * exp2(dye * (1.6 - 0.6 * vein))
           + BODY_GLOW * murk * (0.3 + wave) * exp2(1.3 * dye);
}

void fill(Glance glance)
{
    Texel texel = load_texel(glance.record.texels, glance.index);
    const Coat coat = coat_of(glance, texel.owner);
    const uint kind = coat.hide.amber, serial = pixel_serial(glance.pixel, glance.view.serial);
    const Surface surface = surface_of(texel, glance.ray);
    const vec3 hue = min(surface.albedo, 1.0);
    const float brightest = max(max(hue.r, hue.g), max(hue.b, 1e-4));
    const vec3 dye = log2(max(hue / brightest, 0.02));

    const Gathered seen = gather_all(glance, coat, texel, dye, serial);
    const float vein = unpackHalf2x16(texel.aside).y * (coat.around ? seen.beyond : 1.0);
    const vec3 murk =
        HAS(LIGHT_MEDIUM) ? murk_light(glance, coat, texel, seen.inside, serial) : args.sky;
    vec3 light = seen.light + (1.0 - seen.clear) * hue * exp2(0.6 * dye) * murk, glow = vec3(0.0);
    if (HAS(SKIN_AMBERS) && kind == 1u)
        glow = amber_light(glance, coat, texel, dye, seen.inside, serial);
    if (HAS(SKIN_MEMBRANES) && kind == 0u)
        glow = membrane_light(glance, coat, texel, dye, vein, 1.0 - seen.clear);

    /* The film on the outside is lit as a surface, under its wet coat. */
    const float cosine = -dot(normalize(glance.ray.direction), surface.normal), rim = 1.0 - cosine;
    const float film =
        coat.around ? 0.0 : min(coat.hide.murk, 1.0) * (FILM[kind] + RIM_FILM[kind] * rim * rim);
    const float covered = mix(film, 0.85, vein);
    light = (light * (1.0 - covered) + coat.hide.glow * sqrt(brightest) * glow)
            * (1.0 - fresnel(cosine, INDEX));
    texel =
        texel_of(texel.depth, surface.normal,
                 coat.around ? vec3(0.0) : covered * hue * exp2((0.4 + vein) * dye - 0.5 - vein),
                 surface.grain, material_pack(vec3(0.0), 1.0, GLOSS[kind], 0.0, 0.0).finish,
                 texel.owner | (coat.around ? OWNER_RELAYED : 0u));
    texel.hidden = seen.nearest;
    texel.aside = rgb9e5_pack(light);
    store_texel(glance.record.texels, glance.index, texel);
}

/* History follows the skin, and is trusted less where what is within slides by more than the blur
 * would hide. */
void follow(Glance glance)
{
    const Texel texel = load_texel(glance.record.texels, glance.index);
    const Coat coat = coat_of(glance, texel.owner);
    glance.record.texels.at[glance.index].owner = texel.owner & ~OWNER_OPENING;
    Track track = track_at(glance.record, glance.pixel, true, NEVER);
    if (has_side(0u)) {
        const Track within =
            track_through(beyond_at(args.inner[0].at[0], texel.hidden, glance.chance), NEVER);
        const float shown = within.depth < texel.depth + 2.0 * coat.radius ? 1.0 : 0.2;
        const float slip = shown * distance(within.motion, track.motion)
                           / (1.0 + 0.5 * blur_of(glance, coat, texel.depth));
        track.trust = min(track.trust, mix(1.0, within.trust, shown)) / (1.0 + slip * slip);
        if (coat.around)
            track = within;
    }
    track.trust *= coat.hide.trust;
    store_texel(glance.record.texels, glance.index, with_track(texel, track));
    if (coat.around)
        Words(glance.view.target).at[2u * glance.index + 1u] =
            mark_high(min(track.depth, 0.99 * NEVER) * glance.view.depth_scale, own_splat());
}

void main()
{
    bool inside;
    Glance glance = own_glance(inside);
    if (!inside)
        return;
    if (OWN_PASS == OPENING_MARK)
        claim(glance);
    else if (!is_own(glance.view, glance.index))
        return;
    else if (OWN_PASS == OPENING_AIM)
        wrinkle(glance);
    else if (OWN_PASS == OPENING_COMPOSE)
        fill(glance);
    else
        follow(glance);
}
