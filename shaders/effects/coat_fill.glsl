/* The pass COMPOSE of skin.glsl. */
#include "fog/sweep.glsl"
#include "fresnel.glsl"

const int TAPS = 4, RAY_STEPS = 5;
const mat2 GOLDEN_TURN = mat2(-0.7374, 0.6755, -0.6755, -0.7374);
/* A ray from the rim may be bent to something that is up to this many radii nearer. */
const float DEEPEST_RIM = 1.5;

/* Optical depths are for each radius. */
const vec2 GLOSS = vec2(0.87, 0.93), MURK = vec2(0.55, 0.3), DYE = vec2(0.55, 0.7);
const vec2 FILM = vec2(0.06, 0.02), RIM_FILM = vec2(0.6, 0.3), FAR_WALL = vec2(0.4, 0.35);
const float VEIN_GLOW = 1.9, BODY_GLOW = 0.07, RIM_GLOW = 0.3, INNER_GLOW = 0.35, AMBER_GLOW = 0.15,
            AMBER_CORE = 0.24;
/* The share of the light that murk stops which it scatters, and how far forwards. */
const vec2 SCATTERED = vec2(0.5, 0.2);
const float FORWARD = 0.5;

/* Sums over look-ups in the inner view. */
struct Gathered {
    vec3 light;
    vec3 matte;   /* what comes from the things within, for each unit of the skin's glow */
    float clear;  /* the share that the murk lets by */
    float inside; /* how far the ray went within the skin, in radii */
    float beyond; /* the share that passed the far side */
    float weight;
    uint nearest; /* the index of the one that went least far */
    float least;
};

/* Each is dimmed by its own depth before they are blended, which leaves no fringe at an outline. */
void gather(inout Gathered sum, Glance glance, Coat coat, Texel texel, vec3 dye, vec3 sky,
            vec2 place)
{
    Record inner = args.inner[0].at[0];
    const uint index = index_within(glance, 0u, place), kind = coat.hide.amber;
    const uint high = mark_high_at(inner.views[VIEW_SAMPLE].target, index);
    const bool hidden = neighbour_at(glance, texel, place).hides;
    const vec4 drawn = sum_at(inner.sums, index);
    Texel met = texel;
    met.depth += 1e3 * coat.radius;
    if (mark_is_shown(high))
        met = load_texel(inner.texels, index);

    const float pace = length(glance.ray.direction), thickness = unpackHalf2x16(texel.aside).x;
    const float gone = min(met.depth - texel.depth, 1e3 * coat.radius) * pace / coat.radius;
    const float inside = clamp(gone, 0.0, thickness),
                beyond = smoothstep(thickness, thickness + 0.5, gone);
    const float clear = exp(-coat.hide.murk * (MURK[kind] * inside - log(FAR_WALL[kind]) * beyond));
    const vec3 passed = clear * exp2(dye * DYE[kind] * (0.25 + inside + beyond));
    const Surface within = surface_of(met, glance.ray);
    const float facing =
        dot(within.normal, normalize(vec3(0.0, 0.6 * pace, 0.0) - glance.ray.direction));
    if (!has_side(0u) || high == MASKED || hidden || gone < -DEEPEST_RIM)
        return;
    sum.light += passed * (drawn.rgb + (1.0 - drawn.a) * sky);
    sum.matte += passed * within.albedo * ((1.0 - beyond) * (0.15 + max(facing, 0.0)));
    sum.clear += clear;
    sum.inside += inside;
    sum.beyond += beyond;
    sum.weight += 1.0;
    sum.nearest = gone < sum.least ? index : sum.nearest;
    sum.least = min(gone, sum.least);
}

/* If all the others fail, the last look-up is straight ahead. One of the sky serves for all. */
Gathered gather_all(Glance glance, Coat coat, Texel texel, vec3 dye, uint serial)
{
    const vec2 own = vec2(ivec2(glance.pixel)), u = sequence_pair(serial, STRIDES_STRAY);
    const vec2 middle = own + unpackHalf2x16(texel.hidden);
    const float blur = blur_of(glance, coat, texel.depth), angle = 2.0 * PI * u.y;
    const vec3 sky = sky_beyond(args.inner[0].at[0], index_within(glance, 0u, own),
                                (middle + blur * in_disc(u)) * args.inner[0].at[0].zoom
                                    + args.inner[0].at[0].shift,
                                glance.chance);
    Gathered sum = Gathered(vec3(0.0), vec3(0.0), 0.0, 0.0, 0.0, 1e-9, 0u, NEVER);
    vec2 way = vec2(cos(angle), sin(angle));
    UNROLL
    for (int i = 0; i < TAPS; i++) {
        const vec2 place = middle + way * (blur * sqrt((float(i) + u.x) / float(TAPS)));
        gather(sum, glance, coat, texel, dye, sky,
               i + 1 == TAPS && sum.least == NEVER ? own : place);
        way = GOLDEN_TURN * way;
    }
    const float share = 1.0 / sum.weight;
    return Gathered(share * sum.light, share * sum.matte, share * sum.clear, share * sum.inside,
                    share * sum.beyond, 1.0, sum.nearest, sum.least);
}

/* What white murk sends to the eye, by the lights of the inner view. */
vec3 murk_light(Glance glance, Coat coat, Texel texel, float inside, uint serial, bool wanted)
{
    const vec3 way = normalize(glance.ray.direction);
    const vec2 u = sequence_pair(serial, STRIDES_SUN);
    const vec3 point = glance.ray.origin + texel.depth * glance.ray.direction
                       + way * (coat.radius * min(inside, 1.0) * (0.15 + 0.5 * u.x));
    const vec3 outwards = coat.around ? vec3(0.0, 1.0, 0.0) : normal_unpack(texel.normal);
    const Lit lit = light_surface(args.lighting, args.inner[0].at[0].views[VIEW_SAMPLE],
                                  point_in_fog(point, outwards, FORWARD, coat.radius * inside),
                                  -way, serial, wanted);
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
    const float light = sum * sweep.angle / sweep.core + 0.25 * min(inside, 2.0);
    return AMBER_GLOW * (0.8 + 0.3 * throb(coat.hide.beat)) * light * sqrt(0.2 * light)
           * exp2(dye * (0.55 + 1.5 / (1.0 + 0.6 * light)));
}

/* Each beat runs up the veins, and dimly lights the body. */
vec3 membrane_light(Glance glance, Coat coat, Texel texel, vec3 dye, float vein, float rim,
                    Gathered seen)
{
    const Ray ball = ray_in_ball(coat, glance.ray);
    const vec3 place =
        ball.origin + (coat.around ? ball_span(ball, FAR_SIDE).y : texel.depth) * ball.direction;
    const float wave =
        throb(coat.hide.beat - 0.3 * place.y - 0.06 * sin(4.0 * place.x + 3.0 * place.z));
    return VEIN_GLOW * vein * vein * (0.015 + wave * wave) * exp2(dye * (1.6 - 0.6 * vein))
           + (0.4 + wave)
                 * ((BODY_GLOW * (1.0 - seen.clear) + RIM_GLOW * rim * rim) * (1.0 - vein)
                        * exp2(1.6 * dye)
                    + INNER_GLOW * seen.matte * exp2(0.5 * dye));
}

Texel filled(Glance glance, Coat coat, Texel texel, bool wanted)
{
    const uint kind = coat.hide.amber, serial = pixel_serial(glance.pixel, glance.view.serial);
    const Surface surface = surface_of(texel, glance.ray);
    const vec3 hue = min(surface.albedo, 1.0);
    const float brightest = max(max(hue.r, hue.g), max(hue.b, 1e-4));
    const vec3 dye = log2(max(hue / brightest, 0.02));

    const float cosine = -dot(normalize(glance.ray.direction), surface.normal), rim = 1.0 - cosine;
    const Gathered seen = gather_all(glance, coat, texel, dye, serial);
    const float vein =
        unpackHalf2x16(texel.aside).y * (coat.around ? coat.sunk * seen.beyond : 1.0);
    const vec3 murk =
        HAS(LIGHT_MEDIUM) ? murk_light(glance, coat, texel, seen.inside, serial, wanted) : args.sky;
    vec3 light = seen.light + (1.0 - seen.clear) * hue * exp2(0.6 * dye) * murk, glow = vec3(0.0);
    if (HAS(SKIN_AMBERS) && kind == 1u)
        glow = amber_light(glance, coat, texel, dye, seen.inside, serial);
    if (HAS(SKIN_MEMBRANES) && kind == 0u)
        glow = membrane_light(glance, coat, texel, dye, vein, rim, seen);

    /* The model's own glow throbs too. The film on the outside is lit as a surface, under its wet
     * coat. */
    const float film =
        coat.around ? 0.0 : min(coat.hide.murk, 1.0) * (FILM[kind] + RIM_FILM[kind] * rim * rim);
    const float covered = mix(film, 0.85, vein);
    light = (light * (1.0 - covered) + coat.hide.glow * sqrt(brightest) * glow)
                * (1.0 - fresnel(cosine, INDEX))
            + surface.albedo * (surface.glow * (0.6 + 0.8 * throb(coat.hide.beat)));
    texel = texel_of(texel.depth, surface.normal,
                     coat.around ? vec3(0.0)
                                 : covered * hue * exp2((0.4 + vein) * dye - 0.5 - 1.5 * vein),
                     surface.grain, material_pack(vec3(0.0), 1.0, GLOSS[kind], 0.0, 0.0).finish,
                     texel.owner | (coat.around ? OWNER_RELAYED : 0u));
    texel.hidden = seen.nearest;
    texel.aside = rgb9e5_pack(light);
    return texel;
}
