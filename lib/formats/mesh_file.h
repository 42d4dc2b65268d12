/* Writing a mesh as PLY, STL, OBJ or GLB. Records are encoded on all threads, and written in order.
 */
#pragma once

#include "formats/placement.h"
#include "mesh/mesh.h"

/* In the order of MESH_FORMAT_WORDS. */
typedef enum MeshFormat { MESH_PLY, MESH_STL, MESH_OBJ, MESH_GLB } MeshFormat;
#define MESH_FORMAT_WORDS "ply|stl|obj|glb"

/* How the meshes of one stream become files. */
typedef struct MeshFile {
    MeshFormat format;
    Affine map;   /* from a vertex's position to the file's space */
    double voxel; /* in the file's units */
    double reach; /* for mesh_contour() */
} MeshFile;

/* Fails if the format cannot hold such a mesh. `name` is the stream's, for that message. */
bool mesh_file_plan(MeshFile *file, MeshFormat format, const StreamHead *head,
                    const Placement *placement, const char *name, Error *err);

bool mesh_file_write(Output *out, const MeshFile *file, const Mesh *mesh, Error *err);
