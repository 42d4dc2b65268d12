/* Puts the backdrop behind a canvas. */

/* Unlike mix(), it is exact where the two are equal, so a flat sky stays flat. */
vec3 between(vec3 a, vec3 b, float t)
{
    return a + (b - a) * t;
}

vec3 backdrop_row(Backdrop backdrop, ivec2 texel, float t)
{
    return between(rgb9e5_unpack(backdrop.texels.at[cell_near(backdrop.grid, texel)]),
                   rgb9e5_unpack(backdrop.texels.at[cell_near(backdrop.grid, texel + ivec2(1, 0))]),
                   t);
}

/* At a place in texels, whose centres are whole numbers. */
vec3 backdrop_at(Backdrop backdrop, vec2 place)
{
    const ivec2 texel = ivec2(floor(place));
    const vec2 t = place - texel;
    return between(backdrop_row(backdrop, texel, t.x),
                   backdrop_row(backdrop, texel + ivec2(0, 1), t.x), t.y);
}

/* The light that is seen at a pixel, or at the nearest inside the grid, and the canvas's alpha. */
vec4 seen_at(Longs pixels, Grid grid, Backdrop backdrop, ivec2 place)
{
    place = held_inside(grid, place);
    vec4 pixel = pixel_load(pixels, cell_of(grid, place));
    if (backdrop.shown != 0) {
        const vec2 texel = vec2(backdrop_place(place.x, grid.width, backdrop.grid.width),
                                backdrop_place(place.y, grid.height, backdrop.grid.height));
        pixel.rgb += (1 - pixel.a) * backdrop_at(backdrop, texel);
    }
    return pixel;
}
