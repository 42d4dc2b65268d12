/* What the entries of lists name, loaded cheaply. */
#ifndef LOAD_GLSL
#define LOAD_GLSL

#include "reader.glsl"
#include "view/lists.h"

/* A constant where it can be, which makes the view free to load. */
uint view_number(Entry entry)
{
    return HAS(DRAW_MANY_VIEWS) ? bits_of(entry.owner, 0u, VIEW_BITS) : 0u;
}

Entry load_entry(Entries entries, uint index)
{
    const uvec2 words = unpackUint2x32(Longs(entries).at[index]);
    return Entry(words.x, words.y);
}

Axes read_axes(inout Reader r)
{
    return Axes(read_vec3(r), read_vec3(r), read_vec3(r));
}

Instance load_instance(Instances instances, uint index)
{
    Reader r = reader_at(uint64_t(instances), index, Instance_bytes);
    return Instance(Clusters(read_address(r)), Words(read_address(r)),
                    Transform(read_axes(r), read_vec3(r)), read_axes(r), read_float(r),
                    read_float(r), read_vec3(r), read_float(r), read_uint(r),
                    PyramidHeads(read_address(r)), read_float(r), read_uint(r));
}

Cluster load_cluster(Clusters clusters, uint index)
{
    Reader r = reader_at(uint64_t(clusters), index, Cluster_bytes);
    return Cluster(read_vec3(r), read_float(r), read_uint(r), read_uint(r), read_uint(r),
                   read_uint(r), read_uint(r), read_uint(r), read_uint(r), read_uint(r),
                   read_vec3(r), read_uint(r));
}

#endif
