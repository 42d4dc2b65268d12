/* The Vulkan back end when a batch runs out of room. */
#include "eval/vulkan.h"
#include "sculpts.h"
#include "splat/points.h"

typedef struct Job {
    const Volume *volume;
    Vulkan vulkan;
} Job;

static bool write_tiles(void *context, const Cell *tiles, size_t count, double done, Error *err)
{
    (void)done;
    Job *job = context;
    return vulkan_write(&job->vulkan, job->volume, tiles, count, err);
}

static Blob evaluate(const Volume *volume, size_t batch_splats)
{
    Error err = {0};
    Report report = {0};
    Tally tally = {0};
    Output out = memory_output();
    StreamWriter writer = {&out, .command = "test"};
    Native native = {.writer = &writer, .tally = &tally};
    Job job = {volume, {.native = &native, .batch_splats = batch_splats}};
    const StreamHead head = {STREAM_POINTS, 1, 1, .fps = 1, .voxel = 1};
    assert_ok(gpu_open(&job.vulkan.gpu, &(DeviceChoice){0}, &report, &err)
              && vulkan_set_volume(&job.vulkan, volume, &err)
              && stream_begin(&writer, &head, NULL, &err) && stream_frame(&writer, 1, &err)
              && refine_to_tiles(volume, write_tiles, &job, &err) && stream_end(&writer, &err));
    gpu_close(job.vulkan.gpu);
    native_free(&native);
    stream_writer_free(&writer);
    return blob_from(&out);
}

static Points points_from(Blob blob)
{
    Error err = {0};
    Points points = {0};
    StreamReader reader = {0};
    Input in = memory_input(blob.data, blob.size);
    assert_ok(stream_open(&reader, &in, STREAM_POINTS, &(FrameList){0}, &err)
              && stream_next_frame(&reader, &err) && points_read(&points, &reader, &err));
    stream_reader_free(&reader);
    input_close(&in);
    free(blob.data);
    return points;
}

/* Each ball is a tile's. The first two fit a small batch only apart, and the third not at all, so
 * that the cores take it and round a little differently. */
static void crowded_tiles_are_tried_apart_and_then_natively(void **state)
{
    (void)state;
    Loaded l;
    load(&l,
         "add sphere radius=27 at=32,32,32\n"
         "add sphere radius=27 at=96,32,32\n"
         "add sphere radius=29 at=160,32,32 hollow=3",
         1);
    Points roomy = points_from(evaluate(&l.volume, 0));
    Points tight = points_from(evaluate(&l.volume, 16384));
    assert_in_range(tight.count, roomy.count - 10, roomy.count + 10);
    assert_memory_equal(tight.splats, roomy.splats, 18000 * sizeof(Splat));
    points_free(&roomy);
    points_free(&tight);
    unload(&l);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(crowded_tiles_are_tried_apart_and_then_natively),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
