/* The built-in brushes. Each is a function from a place on a stroke to the paint there, and a seed
 * makes its strokes differ. The numbers were chosen by eye. */
#include "base/memory.h"
#include "brush/daub.h"
#include "brush/noise.h"

enum { SHEETS = 8 };

/* The tracks of about `count` bristles, from -1 to 1. They gather in clumps and drift. */
static float bristles(uint32_t seed, float u, float v, float count)
{
    const float across = (v + 0.05f * noise_plane(seed, 1.5f * u, 2 * v)) * count / 2;
    return 0.55f * noise_plane(seed + 1, 0.8f * u, 0.37f * across)
           + 0.6f * noise_plane(seed + 2, 1.4f * u, across)
           + 0.25f * noise_plane(seed + 3, 3 * u, 2.1f * across);
}

/* The grain of a canvas, from -1 to 1, under a stroke that is `aspect` times as long as wide. */
static float tooth(uint32_t seed, float u, float v, float aspect)
{
    return 0.7f * noise_plane(seed + 4, 13 * aspect * u, 15 * v)
           + 0.4f * noise_plane(seed + 5, 4 * aspect * u, 7 * v);
}

/* How far inside a stroke's sides a point lies, where its half width is `width`. */
static float within_sides(uint32_t seed, float u, float v, float width)
{
    const uint32_t side = seed + (v < 0 ? 6 : 7);
    return width * (0.87f + 0.09f * noise_line(side, 2 * u) + 0.03f * noise_line(side, 9 * u))
           - absf(v);
}

/* A half width that swells from nothing at the landing, over `length`. */
static float landing(float u, float length)
{
    const float left = clampf(1 - (u + 0.97f) / length, 0, 1);
    return sqrtf(1 - left * left);
}

/* A loaded hog brush: a bead where it lands, banks at its sides, and a tail of bristle marks. */
static Daub oil(uint32_t seed, float u, float v)
{
    const float track = bristles(seed, u, v, 17);
    const float start = u - 0.1f * (1 + v * noise_knot(seed, 0)) + 0.03f * track
                        - 0.04f * (1 + noise_line(seed + 8, 3 * v));
    const float waist = 1 - (0.25f + 0.15f * noise_knot(seed, 1)) * ramp(-0.4f, 1, u);
    const float side = within_sides(seed, u, v, landing(start, 0.17f) * waist);
    const float tail = 0.62f + 0.46f * track - 0.25f * v * v + 0.14f * tooth(seed, u, v, 2) - u;
    /* In places it stands on the paint below, and in others it melts into it. */
    const float proud = ramp(-0.45f, 0.4f, noise_plane(seed + 9, 1.2f * u, 0.7f * v));
    const float body = ramp(0, 0.12f, side) * ramp(-0.05f, 0.5f, tail) * proud;
    return (Daub){
        ramp(0, 0.3f - 0.27f * proud, side + 0.1f * (1 - proud) * minf(track, 0))
            * ramp(-0.06f, 0.14f, tail) * ramp(1, 0.85f, u),
        body * (0.02f + 0.07f * ramp(0.36f, 0.1f, side) + 0.04f * ramp(-0.3f, -0.8f, u))
            + track * (0.022f + 0.022f * proud) + 0.005f * bristles(seed + 14, 2 * u, v, 52),
        1 + 0.09f * track,
        ramp(-0.2f, 0.8f, bristles(seed + 10, u, v, 11) + 0.35f * u),
    };
}

/* A slab with straight edges: smooth where the blade pressed, with a lip where it left, and torn
 * where the paint ran out. */
static Daub knife(uint32_t seed, float u, float v)
{
    const float lean = 0.2f * noise_knot(seed, 0), taper = 0.2f + 0.15f * noise_knot(seed, 1);
    const float heel = 2 * (u + 0.76f + lean * v) + 0.02f * noise_line(seed + 1, 9 * v);
    const float edge = 0.9f - taper * (u + 1) * 0.5f - v + 0.02f * noise_line(seed + 2, 7 * u);
    const float torn =
        0.45f * noise_plane(seed + 3, 3.5f * u, 5 * v) + 0.16f * tooth(seed, u, v, 1.5f);
    const float load = minf(1.6f * (0.68f - u + lean * v), 2.4f * (v + 0.76f)) + torn;
    const float inside = minf(heel, edge), scrape = bristles(seed, 0.3f * u, v, 9);
    const float lip =
        ramp(0.24f, 0.06f, inside) * (0.8f + 0.5f * noise_plane(seed + 6, 3 * u, 3 * v));
    return (Daub){
        ramp(0, 0.025f, inside) * ramp(0, 0.05f, load),
        ramp(0, 0.06f, inside) * (0.03f * ramp(0, 0.12f, load) + 0.07f * lip) + 0.06f * v
            + 0.008f * scrape + 0.03f * noise_plane(seed + 7, 2 * u, 1.5f * v),
        1 + 0.1f * v + 0.04f * scrape,
        ramp(0, 0.7f, bristles(seed + 10, 1.5f * u, v, 6) - 0.3f * v),
    };
}

/* Little paint on splayed bristles, which catches only the top of the canvas. */
static Daub dry(uint32_t seed, float u, float v)
{
    const float track = bristles(seed, 0.6f * u, v, 30), grain = tooth(seed, u, v, 2);
    const float load =
        ramp(0, 0.4f, within_sides(seed, u, v, 1.1f)) * ramp(-1, -0.7f, u) * ramp(1.15f, -0.2f, u);
    const float paint = 1.55f * load - 1.05f + 0.65f * track + 0.5f * grain;
    return (Daub){
        ramp(-0.1f, 0.2f, paint) * ramp(0, 0.1f, load),
        0.012f * (grain + track) + 0.012f * ramp(0, 0.5f, paint),
        1.04f + 0.12f * track + 0.08f * grain,
        0.6f * ramp(0.2f, 0.9f, bristles(seed + 10, u, v, 14)),
    };
}

/* The tip of a round brush, pressed and lifted. */
static Daub dab(uint32_t seed, float u, float v)
{
    const float track = bristles(seed, u, v, 9);
    const float inside = 0.8f - sqrtf(sqrtf(u * u * u * u + v * v * v * v + u * u * v * v))
                         + 0.12f * noise_plane(seed + 4, 1.8f * u, 1.8f * v)
                         + 0.16f * track * ramp(-0.3f, 0.6f, u);
    return (Daub){
        ramp(0, 0.06f, inside),
        0.05f * ramp(0, 0.15f, inside) * ramp(0.6f, -0.6f, u) + 0.045f * track,
        1 + 0.06f * track,
        0.4f * ramp(0.3f, 0.9f, track),
    };
}

/* Quick lines side by side, as of a pastel. */
static Daub hatch(uint32_t seed, float u, float v)
{
    const float lines = 4, place = (v + 1) * lines / 2, grain = tooth(seed, u, v, 3);
    const uint32_t line = random_hash(seed + (uint32_t)place);
    const float along = (u - 0.2f * noise_knot(line, 0)) / (0.7f + 0.08f * noise_knot(line, 1));
    const float aside = 2 * (place - floorf(place)) - 1 + 0.35f * along * noise_knot(line, 2);
    const float inside = 0.55f * (1 - along * along * along * along) - absf(aside) + 0.13f * grain;
    return (Daub){
        ramp(0, 0.15f, inside),
        0.03f * ramp(0, 0.5f, inside),
        0.98f + 0.36f * noise_knot(line, 3) + 0.1f * grain,
        ramp(0, 0.6f, noise_knot(line, 4)),
    };
}

/* A tuft of tapering hairs, dark at the root. */
static Daub fur(uint32_t seed, float u, float v)
{
    Daub top = {0};
    for (uint32_t i = 0; i < 11; i++) {
        const uint32_t hair = random_hash(seed + i);
        const float grown = (u + 1) / (1.55f + 0.42f * noise_knot(hair, 0));
        const float root = 0.1f * (float)i - 0.5f;
        const float middle = root + grown * grown * (0.2f * root + 0.33f * noise_knot(hair, 1));
        const float width = 0.085f * (1 - grown * grown) * ramp(0, 0.1f, grown);
        const float inside = width - absf(v - middle), cover = ramp(0, 0.025f, inside);
        if (cover > top.cover)
            top = (Daub){cover, 0.7f * inside, 0.6f + 0.75f * grown + 0.16f * noise_knot(hair, 2),
                         ramp(0.2f, 0.8f, noise_knot(hair, 3))};
    }
    return top;
}

/* A long, thick rope of paint from a narrow brush. */
static Daub ribbon(uint32_t seed, float u, float v)
{
    const float track = bristles(seed, 1.5f * u, v, 7);
    const float width = landing(u, 0.16f) * landing(0.12f * (track - 1) - u, 0.6f);
    const float side = within_sides(seed, u, v, width);
    return (Daub){
        ramp(0, 0.08f, side),
        ramp(0, 0.35f, side) * (0.17f - 0.07f * ramp(0.3f, 0.8f, side) + 0.075f * track),
        0.8f + 0.26f * ramp(0, 0.3f, side) + 0.1f * track,
        ramp(0, 0.8f, bristles(seed + 10, u, v, 5)),
    };
}

/* A clear pool, whose pigment settles in the grain and at the rim as it dries. */
static Daub wash(uint32_t seed, float u, float v)
{
    const float grain = tooth(seed, u, v, 1.5f), cloud = noise_plane(seed + 1, 2 * u, 1.5f * v);
    const float inside = 0.72f - sqrtf(u * u + v * v) + 0.19f * cloud
                         + 0.06f * noise_plane(seed + 2, 7 * u, 5 * v) + 0.02f * grain;
    const float bled = ramp(-0.3f, 0.6f, noise_plane(seed + 3, u, v));
    const float rim = ramp(0.1f, 0, inside) * (1 - bled);
    return (Daub){
        ramp(0, 0.02f + 0.45f * bled, inside) * (0.62f + 0.3f * rim),
        0.004f * grain,
        1.1f - 0.42f * rim + 0.09f * grain + 0.12f * cloud,
        ramp(-0.4f, 0.8f, cloud),
    };
}

static const struct {
    Daub (*paint)(uint32_t seed, float u, float v);
    Hand hand;
} built_in[BRUSH_BUILT_IN] = {
    {oil, {2.0f, 0.8f, .wander = 0.22f, .broken = 1, .gloss = 0.5f, .rounding = 0.35f}},
    {knife, {1.8f, 1.1f, .wander = 0.3f, .crossing = 0.2f, .broken = 1.2f, .gloss = 0.6f}},
    {dry, {2.6f, 1.15f, .wander = 0.25f, .crossing = 0.12f, .broken = 1.5f, .rounding = 0.3f}},
    {dab, {0.9f, 0.72f, .wander = 0.7f, .broken = 2.8f, .gloss = 0.4f}},
    {hatch, {2.6f, 0.8f, .wander = 0.1f, .crossing = 0.3f, .broken = 1.4f, .rounding = 0.4f}},
    {fur,
     {2.0f, 0.95f, .wander = 0.25f, .rise = 0.55f, .broken = 0.7f, .gloss = 0.2f,
      .rounding = 0.4f}},
    {ribbon, {2.5f, 0.42f, .wander = 0.1f, .broken = 2, .gloss = 0.55f, .rounding = 0.5f}},
    {wash, {2.3f, 1.6f, .wander = 0.5f, .broken = 1.3f, .rounding = 0.5f}},
};

bool brush_built_in(Brush *brush, int number, Error *err)
{
    Daub *daubs = memory_array((size_t)SHEETS * DAUBS, sizeof *daubs, err);
    if (!daubs)
        return false;
#pragma omp parallel for schedule(dynamic, 32)
    for (uint32_t row = 0; row < SHEETS * SHEET_WIDTH; row++) {
        const uint32_t seed = random_hash(1 + row / SHEET_WIDTH);
        const float v = (float)(2 * (row % SHEET_WIDTH) + 1) / SHEET_WIDTH - 1;
        for (uint32_t x = 0; x < SHEET_LENGTH; x++)
            daubs[row * SHEET_LENGTH + x] =
                built_in[number].paint(seed, (float)(2 * x + 1) / SHEET_LENGTH - 1, v);
    }
    brush->hand = built_in[number].hand;
    const bool ok = brush_pack(brush, daubs, SHEETS, err);
    free(daubs);
    return ok;
}
