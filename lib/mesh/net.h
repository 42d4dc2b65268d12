/* Part of a mesh, with the links from each face to its neighbours. */
#pragma once

#include "mesh/fan.h"

#define NONE UINT32_MAX

typedef struct Face {
    Triangle triangle;
    Drift drift;
} Face;

typedef struct Node {
    uint32_t vertex; /* in the mesh */
    uint32_t edge;   /* one that leaves it */
    uint32_t round;  /* the last in which a neighbour was merged */
    float needs;     /* as in Merging; a node on the border is never tried */
    bool is_border;
} Node;

/* Edge 3f + i runs from corner i of face f to the next. Faces hold nodes' numbers meanwhile, and
 * one that is gone has NONE for its first. */
typedef struct Net {
    Face *faces;
    uint32_t *twins; /* the edge that runs the other way; NONE on the border */
    Node *nodes;
    Vertex *vertices; /* by node */
    uint32_t face_count, node_count;
} Net;

static inline uint32_t *start_of(const Net *net, uint32_t edge)
{
    return &net->faces[edge / 3].triangle.corners[edge % 3];
}

static inline uint32_t next_edge(uint32_t edge)
{
    return edge % 3 == 2 ? edge - 2 : edge + 1;
}

static inline uint32_t previous_edge(uint32_t edge)
{
    return edge % 3 == 0 ? edge + 2 : edge - 1;
}

/* The next edge that leaves the same node, anticlockwise. */
static inline uint32_t turned(const Net *net, uint32_t edge)
{
    return net->twins[previous_edge(edge)];
}

/* Set `faces` and `face_count`, which is not zero, first. Free it even after a failure. */
bool net_connect(Net *net, const Vertex *vertices, Error *err);

/* Moves the faces that remain to the start, with the mesh's numbers again. Returns how many. */
size_t net_gather(const Net *net);

void net_free(Net *net);
