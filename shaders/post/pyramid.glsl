/* A level of the bloom pyramid, stretched bilinearly to twice its size. */
vec4 stretched(Longs level, Grid grid, ivec2 place)
{
    const ivec2 near = place >> 1, far = near + (place & 1) * 2 - 1;
    return (9 * halves_load(level, cell_of(grid, near))
            + 3 * halves_load(level, cell_near(grid, ivec2(far.x, near.y)))
            + 3 * halves_load(level, cell_near(grid, ivec2(near.x, far.y)))
            + halves_load(level, cell_near(grid, far)))
           / 16;
}
