/* The passes that join an opening's views to the one that it stands in. A workgroup takes a tile of
 * the opening's rectangle, and an invocation one pixel.
 *
 * MARK gives it the pixels where it is nearest. AIM writes their texels, and unmasks the one pixel
 * of each inner view that each will look at; `hidden` and `aside` hold their indices. Once those
 * views are lit, COMPOSE leaves the light that comes through in `aside`, and in `hidden` the index
 * that the pixel's motion follows. The texel is then lit and fogged like any other. After a
 * picture's last sample, FINISH gives it the depth and the motion of what is seen. */
#include "render/track.glsl"

layout(local_size_x = PASS_GROUP) in;
ARGUMENTS(OpeningArguments, args);

const uint OWN_PASS = FEATURES >> OPENING_PASS_SHIFT & 3u;
/* A pass that composes with lights has a shader of its own, or a driver would take the time to read
 * that code for the other passes too. */
#ifdef NO_COMPOSING
#define COMPOSES false
#else
#define COMPOSES (OWN_PASS == OPENING_COMPOSE)
#endif
const uint SECOND_SIDE = 0x80000000u; /* in an index */

/* Free to load here; see reader.glsl. */
Record INNER[2] = Record[](args.inner[0].at[0], args.inner[1].at[0]);

/* One pixel of the view that the opening stands in. */
struct Glance {
    Record record;
    View view;
    uvec2 pixel;
    uint index;
    Ray ray;
    vec2 chance; /* from 0 to 1, and unlike for each pixel and sample */
};

/* The opening's own surface there. */
struct Face {
    vec3 normal;
    vec3 albedo;
    float gloss;
    float shade;    /* 1 to take nothing from the sky; on to 2, its highlights fade too */
    vec2 places[2]; /* where it looks in each inner view, in the outer one's pixels */
};

/* What an inner view shows at one pixel. */
struct Beyond {
    Record record;
    uvec2 pixel;
    Ray ray;     /* in its world */
    float depth; /* NEVER for the sky */
    vec3 light;
    vec3 sky; /* what would be seen were only fog in the way */
};

/* What comes through. */
struct Passed {
    vec3 light;
    uint side; /* whose motion the pixel takes */
};

/* Each kind of opening defines these, and the constants RELAYS, if it has no surface to light, and
 * SIDES and CLEAR, as in its Effect. */

/* Where the pixel's ray meets it, or NEVER. */
float opening_depth(Glance glance);

Face opening_face(Glance glance, float depth);

Passed opening_light(Glance glance, Texel texel, Beyond first, Beyond second);

/* In the outer view's pixels and units; track_through() is the usual one. */
Track opening_track(Glance glance, Texel texel, Beyond beyond);

uint own_splat()
{
    return SLOT_OPENING << 8 | args.number;
}

bool is_own(View view, uint index)
{
    return mark_splat(view.target.at[index]) == own_splat();
}

/* Of the view's pixel that is nearest to a place. */
uint index_near(View view, vec2 place)
{
    const ivec2 pixel =
        ivec2(clamp(place + 0.5, vec2(0.0), vec2(ivec2(view.width, view.height) - 1)));
    return uint(pixel.y * int(view.width) + pixel.x);
}

bool has_side(uint side)
{
    return (args.sides >> side & 1u) != 0u;
}

vec3 backdrop_at(Record record, vec2 place, vec2 chance)
{
    View view = record.views[VIEW_SAMPLE];
    const vec2 size = vec2(ivec2(record.backdrop_width, record.backdrop_height));
    const vec2 scale = size / vec2(ivec2(view.width, view.height));
    const ivec2 texel = ivec2(clamp((place + 0.5) * scale - 0.5 + chance, vec2(0.0), size - 1.0));
    return rgb9e5_unpack(
        record.backdrop.at[texel.y * int(plane_pitch(record.backdrop_width)) + texel.x]);
}

/* The backdrop at a place, behind the fog of a pixel. */
vec3 sky_beyond(Record record, uint index, vec2 place, vec2 chance)
{
    const vec4 fog = record.background_share * sum_at(record.background, index);
    return fog.rgb + (1.0 - fog.a) * backdrop_at(record, place, chance);
}

/* Of a view that has been lit. */
Beyond beyond_at(Record record, uint index, vec2 chance)
{
    View view = record.views[VIEW_SAMPLE];
    const uint row = index / view.width, high = mark_high_at(view.target, index);
    const uvec2 pixel = uvec2(index - row * view.width, row);
    const vec4 drawn = record.share * sum_at(record.sums, index);
    const vec3 sky = sky_beyond(record, index, vec2(ivec2(pixel)), chance);
    return Beyond(record, pixel, world_ray(view, pixel),
                  high == NO_MARK ? NEVER : record.texels.at[index].depth,
                  drawn.rgb + (1.0 - drawn.a) * sky, sky);
}

/* Where there was no room for the view, there is only its sky. */
Beyond beyond_side(Glance glance, uint side, uint index)
{
    Beyond beyond = beyond_at(INNER[side], index, glance.chance);
    if (!has_side(side)) {
        beyond.depth = NEVER;
        beyond.light = beyond.sky = args.sky;
    }
    return beyond;
}

Track track_through(Beyond beyond, float farthest)
{
    const Track own = track_at(beyond.record, beyond.pixel, beyond.depth < NEVER, farthest);
    return Track(own.motion / beyond.record.zoom, own.approach, own.trust,
                 own.depth < NEVER ? min(own.depth * beyond.record.unit, NEVER) : NEVER);
}

void mark(Glance glance)
{
    View view = glance.view;
    const float depth = opening_depth(glance);
    const uint high = mark_high(depth * view.depth_scale, own_splat());
    if (depth < NEVER && high < mark_high_at(view.target, glance.index)
        && view_keeps(view, glance.pixel, depth)
        && record_reaches(glance.record, glance.ray.origin + depth * glance.ray.direction))
        view.target.at[glance.index] = mark_of(high, own_splat());
}

/* Of the inner view's pixel that is looked at for a place in the outer one. */
uint index_within(Glance glance, uint side, vec2 place)
{
    Record record = INNER[side];
    View view = record.views[VIEW_SAMPLE];
    const vec2 last = vec2(ivec2(view.width, view.height) - 1);
    const ivec2 pixel =
        ivec2(clamp(place * record.zoom + record.shift + glance.chance, vec2(0.0), last));
    return has_side(side) ? uint(pixel.y) * view.width + uint(pixel.x) : 0u;
}

uint unmask(Glance glance, uint side, vec2 place, bool wanted)
{
    View view = INNER[side].views[VIEW_SAMPLE];
    const uint index = index_within(glance, side, place);
    if (wanted && has_side(side))
        view.target.at[index] = ~0ul;
    return index;
}

void aim(Glance glance)
{
    View view = glance.view;
    const float depth = max(opening_depth(glance), 1e-9 / view.depth_scale);
    const Face face = opening_face(glance, depth);
    Texel texel = texel_of(depth, face.normal, face.albedo, 0.25 * depth / view.focal,
                           material_pack(vec3(0.0), 1.0, face.gloss, 0.0, -face.shade).finish,
                           (RELAYS ? OWNER_RELAYED : OWNER_OPENING) | OWNER_INSTANCE);
    texel.hidden = unmask(glance, 0u, face.places[0], true);
    texel.aside = SIDES > 1u ? unmask(glance, 1u, face.places[1], true) : 0u;
    store_texel(glance.record.texels, glance.index, texel);
}

/* A pass other than beauty takes the inner view's own texel, in the outer one's space. */
void relay_data(Glance glance, Texel texel, Beyond beyond)
{
    View inner = beyond.record.views[VIEW_SAMPLE];
    Texel seen = load_texel(beyond.record.texels, texel.hidden);
    const vec3 normal =
        axes_apply(glance.view.axes, axes_project(inner.axes, normal_unpack(seen.normal)));
    const vec3 albedo = args.pass == PASS_AO ? beyond.record.sums.at[texel.hidden].rgb
                                             : surface_of(seen, beyond.ray).albedo;
    seen = texel_of(beyond.depth * beyond.record.unit, normal, albedo, 0.0, 0u,
                    texel.owner | OWNER_RELAYED
                        | seen.owner & (1u << OWNER_LEVEL_BITS) - 1u << OWNER_INSTANCE_BITS);
    seen.hidden = texel.hidden;
    if (beyond.depth < NEVER)
        store_texel(glance.record.texels, glance.index, seen);
    else
        glance.view.target.at[glance.index] = ~0ul;
}

/* It may run on a pixel that is not `own`, and then writes nothing. */
void compose(Glance glance, bool own)
{
    Texel texel = Texel(1.0, 0u, 0u, 0u, 0u, 0u, 0u, 0u);
    if (own)
        texel = load_texel(glance.record.texels, glance.index);
    Beyond first = beyond_side(glance, 0u, texel.hidden);
    if (HAS(OPENING_DATA)) {
        if (CLEAR && own)
            relay_data(glance, texel, first);
        return;
    }
    const Passed passed = opening_light(glance, texel, first, beyond_side(glance, 1u, texel.aside));
    texel.hidden = passed.side == 0u ? texel.hidden : texel.aside | SECOND_SIDE;
    texel.aside = rgb9e5_pack(passed.light);
    if (own)
        Longs(glance.record.texels).at[4u * glance.index + 3u] =
            packUint2x32(uvec2(texel.aside, texel.hidden));
}

/* The pixel's mark takes the depth of what is seen there, and stays the opening's. */
void move_mark(Glance glance, float depth)
{
    Words(glance.view.target).at[2u * glance.index + 1u] =
        mark_high(min(depth, 0.99 * NEVER) * glance.view.depth_scale, own_splat());
}

void finish(Glance glance)
{
    const Texel texel = load_texel(glance.record.texels, glance.index);
    const uint side = texel.hidden >> 31;
    const vec3 point = glance.ray.origin + texel.depth * glance.ray.direction;
    Track track = track_between(glance.record, point, point, texel.depth);
    track.approach -= glance.record.shrinking;
    if (has_side(side))
        track = opening_track(glance, texel,
                              beyond_at(side == 0u ? INNER[0] : INNER[1],
                                        texel.hidden & ~SECOND_SIDE, glance.chance));

    store_texel(glance.record.texels, glance.index, with_track(texel, track));
    move_mark(glance, track.depth);
}

/* In a tile of the rectangle; `inside` is false past its edge. */
Glance glance_in(uint tile, out bool inside)
{
    Record record = args.own.at[0];
    View view = record.views[VIEW_SAMPLE];
    const uvec2 within = place_in_tile(tile, args.width);
    const uvec2 pixel = uvec2(args.x, args.y) + min(within, uvec2(args.width, args.height) - 1u);
    /* Kept from 0 and 1, where rounding could shift a look-up that is meant to be exact. */
    const vec2 chance = 0.01 + 0.98 * dithered_pair(pixel, view.serial, STRIDES_SUN);
    inside = within.x < args.width && within.y < args.height;
    return Glance(record, view, pixel, pixel.y * view.width + pixel.x, world_ray(view, pixel),
                  chance);
}

/* One that is made of pieces has passes of its own. */
#ifndef OWN_MAIN
void main()
{
    bool inside;
    Glance glance = glance_in(group_index(), inside);
    const bool own = inside && OWN_PASS != OPENING_MARK && is_own(glance.view, glance.index);
    if (OWN_PASS == OPENING_MARK && inside)
        mark(glance);
    if (OWN_PASS == OPENING_AIM && own)
        aim(glance);
    /* A CPU would run it anyway, and under a branch pay more for its lights; see reader.glsl. */
    if (COMPOSES && (ON_CPU || own))
        compose(glance, own);
    if (OWN_PASS == OPENING_FINISH && own)
        finish(glance);
}
#endif
