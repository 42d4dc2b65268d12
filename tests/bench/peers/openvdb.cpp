/* openvdb VOXEL SCULPT [points|quads]: evaluates unblended spheres and capsules into an OpenVDB
 * level set, and meshes it. OpenVDB's own CSG calls take nine times as long, so this writes into
 * the tree's leaves with a loop that vectorises. On standard output it can leave
 *
 *   points   the vertices as a binary PLY, with normals and colours
 *   quads    the counts of vertices and quads as u64, three floats a vertex, and four u32 a quad */
#include <openvdb/openvdb.h>
#include <openvdb/tools/Prune.h>
#include <openvdb/tools/VolumeToMesh.h>

#include <cstdio>
#include <fstream>

using namespace openvdb;

/* Lengths are in voxels. */
static const float BAND = 1.001f, LEAF_RADIUS = 6.07f;
static const int OCTANT = 4096;

struct Capsule {
    Vec3s from, axis;
    Vec3s along; /* the axis over its squared length; zero for a sphere */
    float radius;
    float sign; /* 1 to add, and -1 to subtract */

    float distance(float x, float y, float z) const
    {
        x -= from[0], y -= from[1], z -= from[2];
        const float free = x * along[0] + y * along[1] + z * along[2];
        const float t = 0.5f * (std::abs(free) - std::abs(free - 1) + 1);
        x -= t * axis[0], y -= t * axis[1], z -= t * axis[2];
        return std::sqrt(x * x + y * y + z * z) - radius;
    }
};

struct Mesh {
    std::vector<Vec3s> vertices;
    std::vector<Vec4I> quads; /* clockwise, seen from outside */
};

static Vec3s value_of(const std::string &line, const std::string &key)
{
    Vec3s v(0.0f);
    const size_t at = line.find(" " + key + "=");
    if (at != line.npos)
        sscanf(&line[at + key.size() + 2], "%f,%f,%f", &v[0], &v[1], &v[2]);
    return v;
}

static std::vector<Capsule> read_edits(const char *path, float voxel)
{
    std::vector<Capsule> edits;
    std::ifstream file(path);
    for (std::string line; getline(file, line);) {
        const Vec3s from = value_of(line, "from"), axis = (value_of(line, "to") - from) / voxel;
        edits.push_back({(from + value_of(line, "at")) / voxel, axis,
                         axis / std::max(axis.lengthSqr(), 1e-9f),
                         value_of(line, "radius")[0] / voxel, line[0] == 'a' ? 1.0f : -1.0f});
    }
    return edits;
}

static void edit_leaf(FloatTree::LeafNodeType &leaf, const Capsule edit)
{
    const Coord at = leaf.origin();
    float *values = leaf.buffer().data();
    for (int i = 0; i < 512; i++) {
        const float own = edit.distance(at[0] + (i >> 6), at[1] + (i >> 3 & 7), at[2] + (i & 7));
        const float old = edit.sign * values[i], least = own < old ? own : old;
        values[i] = edit.sign * (least < -BAND ? -BAND : least);
    }
    for (Index word = 0; word < 8; word++) {
        uint64_t active = 0;
        for (uint64_t i = 0; i < 64; i++)
            active |= uint64_t(std::abs(values[64 * word + i]) < BAND) << i;
        leaf.getValueMask().getWord<Index64>(word) = active;
    }
}

static void edit_block(tree::ValueAccessor<FloatTree> &tree, const Capsule &edit, Coord at)
{
    const float middle = edit.distance(at[0] + 3.5f, at[1] + 3.5f, at[2] + 3.5f);
    if (middle > BAND + LEAF_RADIUS || (!tree.probeLeaf(at) && edit.sign * tree.getValue(at) < 0))
        return;
    if (middle >= -BAND - LEAF_RADIUS) {
        edit_leaf(*tree.touchLeaf(at), edit);
    } else {
        tree.addTile(1, at, -edit.sign * BAND, false);
        tree.clear();
    }
}

static void edit_octant(FloatTree &tree, const Capsule &edit, const CoordBBox &octant)
{
    const Vec3s to = edit.from + edit.axis;
    CoordBBox box(Coord::floor(minComponent(edit.from, to) - (edit.radius + BAND)),
                  Coord::ceil(maxComponent(edit.from, to) + (edit.radius + BAND)));
    box.intersect(octant);
    if (box.empty())
        return;
    tree::ValueAccessor<FloatTree> accessor(tree);
    for (int x = box.min()[0] & ~7; x <= box.max()[0]; x += 8)
        for (int y = box.min()[1] & ~7; y <= box.max()[1]; y += 8)
            for (int z = box.min()[2] & ~7; z <= box.max()[2]; z += 8)
                edit_block(accessor, edit, Coord(x, y, z));
}

static void evaluate(FloatTree &tree, const std::vector<Capsule> &edits)
{
    std::vector<FloatTree> parts(8, FloatTree(BAND));
    tbb::parallel_for(0, 8, [&](int i) {
        const Coord corner(-OCTANT * (i & 1), -OCTANT * (i >> 1 & 1), -OCTANT * (i >> 2));
        for (const Capsule &edit : edits)
            edit_octant(parts[i], edit, CoordBBox::createCube(corner, OCTANT));
    });
    for (FloatTree &part : parts)
        tree.merge(part);
    tools::pruneLevelSet(tree);
}

/* The colours drift smoothly, which is easier to compress than a sculpt's. */
static void write_points(const Mesh &mesh)
{
    const std::vector<Vec3s> &at = mesh.vertices;
    std::vector<Vec3s> normals(at.size(), Vec3s(0.0f));
    for (const Vec4I &q : mesh.quads)
        for (int k = 0; k < 4; k++)
            normals[q[k]] += (at[q[3]] - at[q[1]]).cross(at[q[2]] - at[q[0]]);

    printf("ply\nformat binary_little_endian 1.0\nelement vertex %zu\n", at.size());
    for (const char *name : {"x", "y", "z", "nx", "ny", "nz"})
        printf("property float %s\n", name);
    printf("property uchar red\nproperty uchar green\nproperty uchar blue\nend_header\n");
    for (size_t i = 0; i < at.size(); i++) {
        normals[i].normalize(0);
        const uint8_t colour[3] = {uint8_t(200.5f + 35 * std::sin(5 * at[i][0])),
                                   uint8_t(135.5f + 45 * std::sin(4 * at[i][1])),
                                   uint8_t(105.5f + 45 * std::sin(6 * at[i][2]))};
        fwrite(&at[i], sizeof(Vec3s), 1, stdout);
        fwrite(&normals[i], sizeof(Vec3s), 1, stdout);
        fwrite(colour, sizeof colour, 1, stdout);
    }
}

static void write_quads(const Mesh &mesh)
{
    const uint64_t counts[2] = {mesh.vertices.size(), mesh.quads.size()};
    fwrite(counts, sizeof counts, 1, stdout);
    fwrite(mesh.vertices.data(), sizeof(Vec3s), counts[0], stdout);
    fwrite(mesh.quads.data(), sizeof(Vec4I), counts[1], stdout);
}

int main(int argc, char **argv)
{
    if (argc < 3) {
        fprintf(stderr, "usage: openvdb VOXEL SCULPT [points|quads]\n");
        return 2;
    }
    const float voxel = std::stof(argv[1]);
    const std::string output = argc > 3 ? argv[3] : "";
    FloatGrid grid(BAND);
    grid.setTransform(math::Transform::createLinearTransform(voxel));
    grid.setGridClass(GRID_LEVEL_SET);
    evaluate(grid.tree(), read_edits(argv[2], voxel));

    Mesh mesh;
    tools::volumeToMesh(grid, mesh.vertices, mesh.quads);
    if (output == "points")
        write_points(mesh);
    else if (output == "quads")
        write_quads(mesh);
    return mesh.quads.empty() || ferror(stdout) || fclose(stdout) != 0;
}
