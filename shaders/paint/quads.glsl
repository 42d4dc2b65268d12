/* A broad stroke that lies wholly on the hull is drawn once for each quad of four pixels, into a
 * coarser canvas that follows the fine one, with a hull of its own. Only its edge is the softer for
 * that, by half a pixel: its relief is still found for each pixel. Each sample moves the quads. */

/* The first pixel of the first quad, which may lie above or to the left of the picture. */
ivec2 quads_corner(View view)
{
    return -ivec2(view.serial & 1u, view.serial >> 1 & 1u);
}

/* The view whose pixels are the quads. */
View quads_view(View view)
{
    view.centre = 0.5 * (view.centre - vec2(quads_corner(view)) - 0.5);
    view.focal *= 0.5;
    view.blur *= 0.5;
    view.starts = Floats(0ul);
    view.width = quads_along(view.width);
    view.height = quads_along(view.height);
    return view;
}

/* In the hull and the canvas. */
uint quad_index(View view, uvec2 quad)
{
    return view.width * view.height + quad.y * quads_along(view.width) + quad.x;
}

/* One of its four, in rows. Those out of the picture wrap round, and so lie beyond it. */
uvec2 quad_pixel(View view, uvec2 quad, uint i)
{
    return 2u * quad + uvec2(quads_corner(view)) + uvec2(i & 1u, i >> 1);
}

bool in_picture(View view, uvec2 pixel)
{
    return pixel.x < view.width && pixel.y < view.height;
}

/* Of the nearest pixel that is in the picture. */
uint index_near(View view, uvec2 pixel)
{
    const uvec2 within = clamp(ivec2(pixel), ivec2(0), ivec2(view.width, view.height) - 1);
    return within.y * view.width + within.x;
}
