/* What the passes over a sample's tiles share. A workgroup takes a tile, and an invocation one of
 * its pixels. */
#include "texel.glsl"

layout(local_size_x = PASS_GROUP) in;
ARGUMENTS(SampleArguments, args);

struct Place {
    uvec2 pixel;
    uint index;
    bool inside; /* the picture */
};

/* Its first pixel, which may lie above or to the left of the picture. */
ivec2 tile_corner(View view, uvec2 tile)
{
    return ivec2(tile * TILE_SIDE - tile_shift(view));
}

Place place_in(View view, uvec2 tile)
{
    const uvec2 pixel = tile_pixel(tile) - tile_shift(view);
    return Place(pixel, pixel.y * view.width + pixel.x,
                 pixel.x < view.width && pixel.y < view.height);
}

/* In the workgroup's tile of the list. */
Place listed_place(View view)
{
    const uint count = args.tile_work.at[0].count,
               tile = args.tiles.at[min(group_index(), count - 1u)];
    Place place = place_in(view, uvec2(tile & 0xffffu, tile >> 16));
    place.inside = place.inside && group_index() < count;
    return place;
}

bool is_marked(View view, Place place)
{
    return place.inside && mark_is_shown(mark_high_at(view.target, place.index));
}

/* Where there is no mark, a harmless stand-in. */
Texel texel_at(Place place, bool marked)
{
    Texel texel = Texel(1.0, 0u, 0u, 0u, 0u, 0u, 0u, 0u);
    if (marked)
        texel = load_texel(args.texels, place.index);
    return texel;
}

const uint NO_INSTANCE = 0xffffffffu;

/* Whose a mark is, once texels are resolved. */
uint instance_shown(uint index, uint64_t mark)
{
    uint number = mark_is_wall(mark) ? mark_instance(mark) : NO_INSTANCE;
    if (mark_is_model(mark))
        number = bits_of(args.texels.at[index].owner, 0u, OWNER_INSTANCE_BITS);
    return number;
}

void add_to_sums(Place place, vec4 seen)
{
    add_to_sum(args.sums, place.index, seen);
}
