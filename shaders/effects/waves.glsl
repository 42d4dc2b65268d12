/* The surface of a Sheet: its waves, what a shore does to them, and rain. Places are in the waves'
 * own space. */
#include "swell.glsl"

/* Each train is shorter than the last, and quicker as in deep water. */
const int TRAINS = 28;
const float SHORTER = 1.14;
const float STEEPNESS = 0.021; /* of each, at a height of 1 */
const float FAN = 2.6;         /* the angle over which their headings are spread */
const float DRAG = 0.035;      /* how far each carries the shorter ones, in its own length */

/* Ripples from the shore: their count in a wavelength and in a beat, and their slope. */
const float LAPS = 6.0, LAP_RATE = 2.2, LAP_STEEPNESS = 0.2;
/* How far waves are crowded towards the shore, and how much of their slope along it is lost. */
const float CROWDING = 0.45, COMBING = 0.75;

/* Rain: drops in a cell in a beat, rings in a drop's reach, and their slope. */
const float DROP_RATE = 2.4, DROP_RINGS = 5.0, DROP_STEEPNESS = 0.7;

struct Coast {
    vec2 away; /* of unit length, but shorter where two shores are as near */
    float distance;
    float nearness; /* from 1 at the shore to 0 */
};

/* How many times something repeats in a lap, if it does about `rate` times a beat. */
float repeats(Sheet sheet, float rate)
{
    return max(round(sheet.beats * rate), 1.0);
}

float phase_of(Sheet sheet, float rate)
{
    return fract(sheet.lap * repeats(sheet, rate));
}

Coast coast_at(ShoreMap map, vec2 place)
{
    const vec2 cells = (place - map.corner) / map.cell - 0.5, first = floor(cells),
               t = cells - first;
    const vec2 last = vec2(ivec2(map.width, map.height) - 2);
    vec3 sum = vec3(0.0, 0.0, 1.0);
    if (map.width > 0u && all(greaterThanEqual(first, vec2(0.0)))
        && all(lessThanEqual(first, last))) {
        const int index = int(first.y) * int(map.width) + int(first.x);
        sum.z = 0.0;
        UNROLL
        for (int i = 0; i < 4; i++) {
            const uint word = map.cells.at[index + (i & 1) + (i >> 1) * int(map.width)];
            const vec2 weights = mix(1.0 - t, t, bvec2(i & 1, i >> 1));
            sum += weights.x * weights.y * vec3(unpackSnorm4x8(word).xy, unpackUnorm2x16(word).y);
        }
    }
    const float distance = sum.z * max(SHORE_CELLS * map.cell, SHORE_REACH);
    return Coast(sum.xy, distance, max(1.0 - distance / SHORE_REACH, 0.0));
}

/* From -1 to 1: wind roughens wide patches and leaves others slick, which shows from afar. */
float gust_at(Sheet sheet, vec2 place, mat2 footprint)
{
    float gust = 0.0;
    UNROLL
    for (int i = 0; i < 5; i++) {
        const vec2 heading = vec2(0.6 * cos(2.4 * i + 1.0), sin(2.4 * i + 1.0));
        const vec2 cycles = heading * (0.017 * pow(1.9, float(i)));
        gust += 0.3 * share_seen(rate_of(cycles, footprint))
                * swing(dot(cycles, place) + 0.6 * gust + 0.37 * i).y;
    }
    return gust;
}

/* Returns how high the longer ones lie there, from about -1 to 1. */
float add_waves(inout Chop chop, Sheet sheet, vec2 place, mat2 footprint)
{
    const float gust = gust_at(sheet, place, footprint);
    float height = 0.0;
    UNROLL
    for (int i = 0; i < TRAINS; i++) {
        const float count = pow(SHORTER, float(i)), fine = float(i) / float(TRAINS);
        const float angle = FAN * (fract(0.618034 * i + 0.4) - 0.5) + (i % 5 == 3 ? PI : 0.0);
        const vec2 heading = vec2(sin(angle), cos(angle));
        const vec2 wave =
            swing(dot(heading * count, place) - phase_of(sheet, sqrt(count)) + 0.71 * i * i);
        const float steepness =
            STEEPNESS * sheet.waves * (1.0 - 0.25 * fine) * (1.0 + (0.2 + 0.7 * fine) * gust);
        add_train(chop, heading * steepness, wave.y, rate_of(heading * count, footprint));
        place += heading * (wave.y * DRAG / count);
        height += i < 4 ? 0.35 * wave.x : 0.0;
    }
    return height;
}

void add_laps(inout Chop chop, Sheet sheet, Coast coast, float height, mat2 footprint)
{
    const float turns = LAPS * coast.distance - phase_of(sheet, LAP_RATE) + 0.3 * height;
    const float steepness = LAP_STEEPNESS * sheet.lapping * min(sheet.waves, sqrt(sheet.waves))
                            * coast.nearness * coast.nearness * (1.0 + 0.4 * height);
    add_train(chop, coast.away * steepness, swing(turns).y, rate_of(coast.away * LAPS, footprint));
}

/* Each cell of a grid has a site, as for a Voronoi diagram, and a time of its own. Rings spread
 * from the site for one cell's width, and then it moves for the next drop. Only a `share` of
 * the drops fall. */
void add_drop(inout Chop chop, Sheet sheet, float share, ivec2 cell, vec2 place, mat2 footprint)
{
    const uint own = random_hash(uint(cell.x) * 0x9e3779b9u + uint(cell.y) * 0x85ebca6bu);
    const float all = repeats(sheet, DROP_RATE), time = sheet.lap * all + random_fraction(own);
    const float age = fract(time), number = time < all ? floor(time) : 0.0;
    const vec4 draws = unpackUnorm4x8(random_hash(own + uint(int(number))));
    const vec2 offset = place - vec2(cell) - draws.xy;
    const float distance = length(offset) + 1e-6, size = 0.6 + 0.4 * draws.w;
    const float behind = DROP_RINGS * (size * sqrt(age) * (0.4 + 0.6 * sqrt(age)) - distance);
    const float ring = clamp(2.0 * behind, 0.0, 1.0) * max(1.0 - 0.4 * behind, 0.0);
    const float steepness = DROP_STEEPNESS * ring * (1.0 - age) * (1.0 - 0.6 * age)
                            * min(DROP_RINGS * distance, 1.0)
                            * clamp(10.0 * (1.1 * share - draws.z), 0.0, 1.0);
    const vec2 away = offset / distance;
    const float rate = rate_of(away * DROP_RINGS, footprint);
    chop.slope += away * (steepness * share_seen(rate) * swing(behind).y);
    chop.variance +=
        0.5 * steepness * steepness * (1.0 - share_seen(rate)) * share_seen(rate / 20.0);
}

/* Heavy rain takes a second grid, of smaller drops. */
void add_rain(inout Chop chop, Sheet sheet, vec2 place, mat2 footprint)
{
    for (int i = 0; i < 9 * int(ceil(2.0 * sheet.rain)); i++) {
        const int grid = int(i >= 9), own = i - 9 * grid, row = own * 11 >> 5;
        const float scale = sheet.drops * (1.0 + 0.37 * grid);
        const vec2 at = place * scale + 99.5 * grid;
        add_drop(chop, sheet, 2.0 * sheet.rain - grid,
                 ivec2(floor(clamp(at, -1e9, 1e9))) + ivec2(own - 3 * row, row) - 1, at,
                 footprint * scale);
    }
    footprint *= sheet.drops;
    /* Too far off for single drops, they only dull it. */
    const float far =
        1.0 - share_seen(DROP_RINGS * DROP_RINGS / 20.0 * dot(footprint[1], footprint[1]));
    chop.variance += 0.003 * sheet.rain * far;
}

Chop chop_at(Sheet sheet, vec2 place, mat2 footprint)
{
    const Coast coast = coast_at(sheet.shore, place);
    const vec2 away = coast.away * coast.nearness * min(sheet.lapping, 1.0);
    const mat2 crowded = mat2(1.0) + 2.0 * CROWDING * outerProduct(away, coast.away);
    Chop chop = Chop(vec2(0.0), 0.0);
    const float height = add_waves(
        chop, sheet, place - away * (CROWDING * SHORE_REACH * coast.nearness), crowded * footprint);
    const vec2 along = vec2(-coast.away.y, coast.away.x);
    chop.slope -= COMBING * dot(chop.slope, vec2(-away.y, away.x)) * along;
    add_laps(chop, sheet, coast, height, footprint);
    add_rain(chop, sheet, place, footprint);
    return chop;
}
