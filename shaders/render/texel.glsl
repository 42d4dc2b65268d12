/* The surface buffer's texels, to and from surfaces. */
#include "frame/planes.h"
#include "light/surface.glsl"
#include "reader.glsl"
#include "render/passes.h"
#include "view/marks.glsl"
#include "view/rays.glsl"

Texel texel_of(float depth, vec3 normal, vec3 albedo, float grain, uint finish, uint owner)
{
    return Texel(depth, normal_pack(normal), packHalf2x16(albedo.rg),
                 packHalf2x16(vec2(albedo.b, min(grain / depth, 1e4))), finish, owner, 0u, 0u);
}

Texel load_texel(Texels texels, uint index)
{
    Reader r = reader_at(uint64_t(texels), index, Texel_bytes);
    return Texel(read_float(r), read_uint(r), read_uint(r), read_uint(r), read_uint(r),
                 read_uint(r), read_uint(r), read_uint(r));
}

void store_texel(Texels texels, uint index, Texel t)
{
    LongPairs(texels).at[2u * index] =
        longs_of(uvec4(floatBitsToUint(t.depth), t.normal, t.red_green, t.blue_grain));
    LongPairs(texels).at[2u * index + 1u] = longs_of(uvec4(t.finish, t.owner, t.aside, t.hidden));
}

/* An offset is ten signed bits each way, in steps of this many grains. */
const float ASIDE_STEP = 0.0625;

uint aside_pack(vec3 offset, float grain)
{
    const ivec3 steps = ivec3(round(clamp(offset / (ASIDE_STEP * grain), -511.0, 511.0))) & 1023;
    return uint(steps.x | steps.y << 10 | steps.z << 20);
}

vec3 aside_unpack(uint word, float grain)
{
    return vec3(ivec3(word) << ivec3(22, 12, 2) >> 22) * (ASIDE_STEP * grain);
}

Surface surface_of(Texel texel, Ray ray)
{
    const Material material = Material(0u, texel.finish);
    const vec2 blue_grain = unpackHalf2x16(texel.blue_grain);
    const float grain = blue_grain.y * texel.depth, glow = material_glow(material);
    const bool open = (texel.owner & OWNER_OPENING) != 0u;
    return Surface(ray.origin + texel.depth * ray.direction
                       + aside_unpack(open ? 0u : texel.aside, grain),
                   normal_unpack(texel.normal), vec3(unpackHalf2x16(texel.red_green), blue_grain.x),
                   material_gloss(material), material_metal(material), max(glow, 0.0), grain,
                   clamp(-glow, 0.0, 1.0), unpackSnorm4x8(open ? 0u : texel.hidden),
                   (texel.owner & OWNER_SHADOWS_ONLY) == 0u);
}

/* What comes through an opening. */
vec3 light_through(Texel texel)
{
    return (texel.owner & OWNER_OPENING) != 0u ? rgb9e5_unpack(texel.aside) : vec3(0.0);
}

vec4 sum_at(Sums sums, uint index)
{
    return uintBitsToFloat(words_of(LongPairs(sums).at[index]));
}

void add_to_sum(Sums sums, uint index, vec4 more)
{
    LongPairs(sums).at[index] = longs_of(floatBitsToUint(sum_at(sums, index) + more));
}

/* The invocation's pixel, given the column and the row of its workgroup's tile. */
uvec2 tile_pixel(uvec2 tile)
{
    return TILE_SIDE * tile
           + uvec2(gl_LocalInvocationIndex % TILE_SIDE, gl_LocalInvocationIndex / TILE_SIDE);
}

/* The column and the row of a tile, among some that are numbered by rows. */
uvec2 tile_numbered(uint number, uint across)
{
    const uint row = number / across;
    return uvec2(number - row * across, row);
}

/* How far up and to the left a sample moves its tiles; see tiles_along(). */
uvec2 tile_shift(View view)
{
    return view.serial * uvec2(3u, 5u) % TILE_SIDE;
}

/* The invocation's pixel within a rectangle of this width, whose tiles are not moved. */
uvec2 place_in_tile(uint number, uint width)
{
    return tile_pixel(tile_numbered(number, (width + TILE_SIDE - 1u) / TILE_SIDE));
}

/* Adds to a list that has a workgroup for each item. */
void list_tile(Works work, Words tiles, uint tile)
{
    const uint count = atomicAdd(work.at[0].count, 1u) + 1u;
    tiles.at[count - 1u] = tile;
    atomicMax(work.at[0].groups.x, min(count, GROUPS_IN_ROW));
    if (count > GROUPS_IN_ROW)
        atomicMax(work.at[0].groups.y, (count - 1u) / GROUPS_IN_ROW + 1u);
}

/* Whether a pixel's texel is of this picture: it is that of the last sample that saw anything. */
bool was_seen(View view, uint index, float coverage)
{
    return coverage > 0.0 || mark_high_at(view.target, index) != NO_MARK;
}
