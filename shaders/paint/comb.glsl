/* Which pixels could see a stroke, row by row. */

/* A stroke more than this many spacings before the splats stands clear of them. */
const float CLEARANCE = 2.5;
const float BURIED = 0.6; /* in spacings */

/* Two opposite sides of a stroke's outline: in the row y, it lies within these ends at y = 0, each
 * moved along by its slope. */
struct Sides {
    vec2 ends;
    vec2 slopes;
};

/* Where `coordinate` over w lies between the limits, give or take `slack` pixels. A side that
 * bounds the same end as its opposite, as perspective can make it, is left out. */
Sides sides_of(vec3 coordinate, vec3 w, vec2 limits, float slack)
{
    const vec3 over = coordinate - limits.x * w, under = limits.y * w - coordinate;
    const vec3 left = over.x > under.x ? over : under, right = over.x > under.x ? under : over;
    const vec2 pace = 1.0 / vec2(max(left.x, 1e-9), min(right.x, -1e-9));
    const vec2 given = slack * (abs(vec2(left.x, right.x)) + abs(vec2(left.y, right.y)));
    const bvec2 bounds = bvec2(left.x > -1e-9, right.x < 1e-9);
    return Sides(mix(vec2(-1e9, 1e9), -(vec2(left.z, right.z) + given) * pace, bounds),
                 mix(vec2(0.0), -vec2(left.y, right.y) * pace, bounds));
}

/* Half the sides of a box about a stroke. */
vec3 reach_of(Laid laid)
{
    return abs(laid.along) + abs(laid.across) + abs(laid.bow);
}

/* The most, in pixels, short of what brushes the lens. */
float blur_of(View view, Laid laid)
{
    const vec2 depths = max(laid.centre.z + vec2(-1.0, 1.0) * reach_of(laid).z, 0.2 * laid.spacing);
    const vec2 blurs = view.blur * abs(1.0 / depths - view.defocus);
    return max(blurs.x, blurs.y);
}

/* The pixels that could see a stroke. Its depth is sheared out first, so that the box is snug. */
ivec4 pixels_of(View view, Laid laid)
{
    const vec3 reach = reach_of(laid);
    if (laid.centre.z < 2.0 * reach.z)
        return pixels_near(view, laid.centre, reach);
    const vec2 sight = laid.centre.xy / laid.centre.z;
    const vec2 aside =
        abs(laid.along.xy - sight * laid.along.z) + abs(laid.across.xy - sight * laid.across.z);
    const vec2 bow = laid.bow.xy - sight * laid.bow.z;
    view.centre += sight * view.focal;
    return pixels_near(view, vec3(0.5 * bow, laid.centre.z), vec3(aside + 0.5 * abs(bow), reach.z));
}

/* Whatever hides a stroke's middle hides the rest of it too, however near it lies. So the inside
 * of a jug does not show through its wall. */
float screen_of(Subject subject, Stroke stroke, Laid laid)
{
    const vec3 centre = sight_see(subject.sight, stroke.centre);
    const float burial = burial_of(subject.view, centre);
    return burial > BURIED * laid.spacing ? centre.z - 0.5 * burial : -laid.spacing;
}

/* Every `pitch`th column of a stroke, which is a power of two. */
struct Comb {
    ivec4 box;
    vec2 middle;
    Sides ends;
    Sides flanks;
    int pitch;
    int phase;
};

Comb comb_of(View view, Laid laid, Chart chart, int pitch, int phase)
{
    const float slack = blur_of(view, laid);
    const vec2 flanks = vec2(min(chart.bend, 0.0) - 1.0, max(chart.bend, 0.0) + 1.0);
    return Comb(pixels_of(view, laid), chart.middle,
                sides_of(chart.u, chart.w, vec2(-1.0, 1.0), slack),
                sides_of(chart.v, chart.w, flanks, slack), pitch, phase);
}

/* The first and last x. The first lies in the box, even if the row is empty. */
ivec2 comb_row(Comb comb, int row)
{
    const float y = float(row) - comb.middle.y;
    const vec2 a = comb.ends.ends + y * comb.ends.slopes,
               b = comb.flanks.ends + y * comb.flanks.slopes;
    const vec2 span = vec2(ceil(max(a.x, b.x) + comb.middle.x), min(a.y, b.y) + comb.middle.x);
    const ivec2 within =
        clamp(ivec2(clamp(span, -1.0, 1e6)), comb.box.x, max(comb.box.z, comb.box.x));
    return ivec2(min(within.x + (comb.phase - within.x & comb.pitch - 1), comb.box.z), within.y);
}
