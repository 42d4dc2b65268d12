#include "march/pyramid.h"

#include "base/memory.h"
#include "splat/box.h"

/* Sets the box, the plain material and `sheer`. */
static void survey(Pyramid *pyramid, const Bricks *bricks)
{
    Box box = BOX_EMPTY;
    uint32_t common = UINT32_MAX; /* the bits that all colours have */
#pragma omp parallel for reduction(join : box) reduction(& : common)
    for (size_t i = 0; i < bricks->count; i++) {
        const Brick *brick = bricks_at(bricks, i);
        box = box_with(box, brick_corner(brick));
        for (uint32_t k = 0; k < brick_crossing_count(brick->z_counts); k++)
            common &= brick_material(brick, k).colour;
    }
    pyramid->sheer = material_opacity((Material){.colour = common}) < 1;
    pyramid->head.low = box.min;
    pyramid->head.high = add3(box.max, vec3(BRICK_SIZE, BRICK_SIZE, BRICK_SIZE));
}

/* The last level's cells are as wide as the box. */
static bool build_levels(Pyramid *pyramid, Bricks *bricks, Error *err)
{
    PyramidHead *head = &pyramid->head;
    const vec3 size = sub3(head->high, head->low);
    const int last = ilogbf(maxf(size.x, maxf(size.y, size.z))) + 1;
    pyramid->word_count = sizeof *head / sizeof(uint32_t);
    for (int number = 0; number <= last; number++) {
        Level *level = &pyramid->levels[number];
        if (!level_begin(level, head, number, err)
            || !(number == 0 ? level_from_bricks(level, bricks, err)
                             : level_from_finer(level, level - 1, err)))
            return false;
        bricks_free(bricks);
        head->levels[head->level_count++] = (uint32_t)pyramid->word_count;
        pyramid->word_count += level->word_count;
    }
    return true;
}

bool pyramid_read(Pyramid *pyramid, Model *proxy, StreamReader *reader, Error *err)
{
    Bricks bricks = {0};
    pyramid->head = (PyramidHead){.voxel = (float)reader->head.voxel};
    pyramid->word_count = 0;
    if (bricks_read(&bricks, reader, err) && proxy_build(proxy, &bricks, reader, err)
        && bricks.crossing_count > 0) {
        Splat root[CLUSTER_SPLATS];
        model_decode(root, proxy, 0);
        pyramid->head.plain = root->material;
        survey(pyramid, &bricks);
        Error why = {0};
        if (!build_levels(pyramid, &bricks, &why))
            error_record(err, "%s: %s", reader->input->name, why.message);
    }
    bricks_free(&bricks);
    return !err->failed;
}

void pyramid_free(Pyramid *pyramid)
{
    for (size_t i = 0; i < PYRAMID_LEVELS; i++)
        level_free(&pyramid->levels[i]);
    *pyramid = (Pyramid){0};
}
