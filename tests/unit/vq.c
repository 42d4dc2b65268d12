#include "splat/clusters.h"
#include "surfaces.h"

/* A model against the clusters that it was made from, at one level. */
typedef struct Errors {
    float height;   /* root mean square along the normal, in spacings */
    float degrees;  /* mean */
    float decibels; /* of the colour */
    float worst[CHANNELS];
    float bytes; /* for each stored splat, at all levels */
} Errors;

static Errors errors_of(const Built *built, int lod)
{
    Points exact = cut_of(built->clusters, lod), coded = cut_of(built->model, lod);
    Model model = model_of(built->model);
    Errors errors = {.bytes =
                         (float)model_resident_bytes(&model) / (float)model.outline.stored_splats};
    double height = 0, turn = 0, colour = 0;
    assert_int_equal(exact.count, coded.count);
    for (size_t i = 0; i < exact.count; i++) {
        const Splat *a = &exact.splats[i], *b = &coded.splats[i];
        const vec3 normal = normal_unpack(a->normal), other = normal_unpack(b->normal);
        const float cosine = dot(normal, other);
        height += pow(dot(sub3(in_voxels(a), in_voxels(b)), normal), 2);
        turn += atan2f(length(cross(normal, other)),
                       a->shape & SPLAT_TWO_SIDED ? absf(cosine) : cosine);
        for (uint32_t c = 0; c < CHANNELS; c++) {
            const float error =
                absf(material_channel(a->material, c) - material_channel(b->material, c));
            errors.worst[c] = maxf(errors.worst[c], error);
            colour += c < 3 ? error * error / 3 : 0;
        }
    }
    const double count = (double)exact.count;
    errors.height = (float)ldexp(sqrt(height / count), -lod);
    errors.degrees = (float)(turn / count * 180 / PI);
    errors.decibels = (float)(10 * log10(255 * 255 / (colour / count + 1e-9)));
    model_free(&model);
    points_free(&exact);
    points_free(&coded);
    return errors;
}

static Errors errors_on(Solid *solid, Paint *paint, uint32_t seed)
{
    Built built = build(sample_solid(solid, paint, seed));
    const Errors errors = errors_of(&built, 0);
    built_free(&built);
    return errors;
}

static Material mottled(vec3 p)
{
    const vec3 wave = {sinf(p.x / 9), sinf(p.y / 7), sinf(p.z / 8 + p.x / 13)};
    return material_pack(add3(vec3(0.7f, 0.5f, 0.4f), scale3(wave, 0.04f)), 1, 0, 0, 0);
}

static void sculpts_are_small_and_true(void **state)
{
    (void)state;
    Solid *const solids[] = {ball, lumpy_ball, brick, hollow_brick, plate};
    for (uint32_t seed = 0; seed < COUNT_OF(solids); seed++) {
        const Errors e = errors_on(solids[seed], mottled, seed);
        assert_that(e.bytes <= 4.5f && e.height <= 0.1f && e.degrees <= 2.5f && e.decibels >= 42,
                    "seed %u: %g bytes, %g voxels, %g degrees, %g dB", seed, e.bytes, e.height,
                    e.degrees, e.decibels);
    }
}

static void a_noisy_scan_keeps_its_colours_and_normals(void **state)
{
    (void)state;
    Built built = build(sample_scan(20000, 1));
    const Errors e = errors_of(&built, 0);
    assert_that(e.bytes <= 8.5f && e.degrees <= 2.5f && e.decibels >= 42,
                "%g bytes, %g degrees, %g dB", e.bytes, e.degrees, e.decibels);
    built_free(&built);
}

static void a_smooth_solid_of_one_colour_gets_fine_normals(void **state)
{
    (void)state;
    assert_true(errors_on(ball, terracotta, 1).degrees < 0.45f);
}

static void flat_faces_stay_flat(void **state)
{
    (void)state;
    Built built = build(sample_solid(brick, terracotta, 1));
    Points coded = cut_of(built.model, 0);
    size_t flat = 0;
    for (const Splat *s = coded.splats; s < coded.splats + coded.count; s++) {
        const vec3 n = normal_unpack(s->normal);
        flat += absf(brick(in_voxels(s))) < 0.01f
                && maxf(absf(n.x), maxf(absf(n.y), absf(n.z))) > 0.99999f;
    }
    assert_that((double)flat > 0.93 * (double)coded.count, "%zu of %zu", flat, coded.count);
    points_free(&coded);
    built_free(&built);
}

/* Mixed in linear light, which bends the path through sRGB. */
static Material red_to_teal(vec3 p)
{
    const float t = clampf(p.x / 40 + 0.5f, 0, 1);
    const vec3 srgb = {linear_to_srgb(mixf(0.8f, 0.02f, t)), linear_to_srgb(mixf(0.03f, 0.5f, t)),
                       linear_to_srgb(mixf(0.02f, 0.6f, t))};
    return material_pack(srgb, 1, 0, 0, 0);
}

static void a_blend_of_two_colours_shows_no_bands(void **state)
{
    (void)state;
    const Errors e = errors_on(ball, red_to_teal, 1);
    assert_that(e.decibels > 49 && maxf(e.worst[0], maxf(e.worst[1], e.worst[2])) <= 5,
                "%g dB, %g at worst", e.decibels, e.worst[0]);
}

static Material dusk(vec3 p)
{
    return material_pack(vec3(0.3f + p.x / 900, 0.4f + p.y / 700, 0.5f + (p.x + p.y) / 1100), 1, 0,
                         0, 0);
}

static void a_slow_gradient_on_a_wall_is_exact(void **state)
{
    (void)state;
    Points wall = {0};
    for (int y = 0; y < 200; y++) {
        for (int x = 0; x < 100; x++) {
            const float side = y % 2 ? 1 : -1;
            const vec3 p = {(float)x, floorf((float)y / 2), 2 * side};
            points_add(&wall, (Splat){scale3(p, VOXEL), normal_pack(vec3(0, 0, side)), dusk(p),
                                      shape_pack(SPLAT_RADIUS, false)});
        }
    }
    Built built = build(wall);
    Points exact = cut_of(built.clusters, 0), coded = cut_of(built.model, 0);
    for (size_t i = 0; i < exact.count; i++)
        assert_int_equal(coded.splats[i].material.colour, exact.splats[i].material.colour);
    points_free(&exact);
    points_free(&coded);
    built_free(&built);
}

static Material patchwork(vec3 p)
{
    Random random = {(uint32_t)((p.x > 3) + 2 * (p.y > -5) + 4 * (p.z > 7))};
    const uint32_t colour = random_next(&random);
    return (Material){colour, random_next(&random) >> 2};
}

static Material fading_finish(vec3 p)
{
    const float t = p.y / 60 + 0.5f;
    return material_pack(vec3(0.5f, 0.5f, 0.5f), t, 1 - t, t * t, 20 * t);
}

static void gloss_metal_glow_and_opacity_survive(void **state)
{
    (void)state;
    const Errors patches = errors_on(ball, patchwork, 1), fade = errors_on(ball, fading_finish, 1);
    for (uint32_t c = 0; c < CHANNELS; c++) {
        assert_true(patches.worst[c] == 0);
        assert_that(fade.worst[c] <= (c < CHANNELS - 1 ? 5 : 0.4f), "channel %u: %g", c,
                    fade.worst[c]);
    }
}

static Built build_either(uint32_t seed)
{
    return build(seed % 2 ? sample_scan(8000, seed) : sample_solid(lumpy_ball, mottled, seed));
}

static void each_disc_covers_the_one_that_it_was(void **state)
{
    (void)state;
    for (uint32_t seed = 0; seed < 4; seed++) {
        Built built = build_either(seed);
        const int level = (int)seed / 2;
        Points exact = cut_of(built.clusters, level), coded = cut_of(built.model, level);
        for (size_t i = 0; i < exact.count; i++) {
            const Splat *a = &exact.splats[i], *b = &coded.splats[i];
            const float slip =
                length(cross(sub3(in_voxels(a), in_voxels(b)), normal_unpack(a->normal)));
            const float radius = shape_radius(a->shape);
            const bool is_slight = level > 0 && radius < ldexpf(0.35f, level);
            assert_that(radius + (is_slight ? 0 : slip) <= shape_radius(b->shape) + 1e-3f,
                        "seed %u, splat %zu", seed, i);
        }
        points_free(&exact);
        points_free(&coded);
        built_free(&built);
    }
}

static float area_of_level(Blob stream, int level)
{
    Points discs = cut_of(stream, level);
    float sum = 0;
    for (size_t i = 0; i < discs.count; i++)
        sum += shape_radius(discs.splats[i].shape) * shape_radius(discs.splats[i].shape);
    points_free(&discs);
    return sum;
}

/* Steps between radii are only about equal ratios, so scaling the largest is not exact. */
static void the_coarsest_discs_keep_their_area(void **state)
{
    (void)state;
    Built built = build(sample_solid(lumpy_ball, mottled, 1));
    for (int level = 3; level < 8; level++)
        assert_float_equal(area_of_level(built.model, level) / area_of_level(built.clusters, level),
                           1, 0.08);
    built_free(&built);
}

static void each_splat_keeps_its_sides(void **state)
{
    (void)state;
    Points points = sample_solid(plate, terracotta, 1);
    for (size_t i = 0; i < points.count; i += 7)
        points.splats[i].shape |= SPLAT_TWO_SIDED;
    Built built = build(points);
    Points exact = cut_of(built.clusters, 0), coded = cut_of(built.model, 0);
    for (size_t i = 0; i < exact.count; i++) {
        assert_false((exact.splats[i].shape ^ coded.splats[i].shape) & SPLAT_TWO_SIDED);
        assert_true(
            dot(normal_unpack(exact.splats[i].normal), normal_unpack(coded.splats[i].normal))
            > 0.9f);
    }
    points_free(&exact);
    points_free(&coded);
    built_free(&built);
}

static void assert_inside(const Model *model, uint32_t index, const Cluster *ancestor)
{
    const Cluster c = model->clusters[index];
    Splat splats[CLUSTER_SPLATS];
    model_decode(splats, model, index);
    for (const Splat *s = splats; s < splats + cluster_splat_count(c); s++) {
        const float radius = shape_radius(s->shape), sine = cluster_cone_sine(c);
        assert_true(length(sub3(s->position, ancestor->centre)) + radius * VOXEL
                    <= ancestor->radius * 1.00001f);
        assert_true(radius <= cluster_largest_radius(c));
        assert_true(sine > 1
                    || (!(s->shape & SPLAT_TWO_SIDED)
                        && dot(normal_unpack(s->normal), cluster_cone_axis(c))
                               >= sqrtf(1 - sine * sine) - 1e-4f));
    }
    for (uint32_t child = 0; child < cluster_child_count(c); child++)
        assert_inside(model, c.first_child + child, ancestor);
}

static void spheres_hold_all_descendants_and_cones_all_normals(void **state)
{
    (void)state;
    for (uint32_t seed = 0; seed < 4; seed++) {
        Built built = build_either(seed);
        Model model = model_of(built.model);
        for (uint32_t i = 0; i < model.outline.clusters; i++)
            assert_inside(&model, i, &model.clusters[i]);
        model_free(&model);
        built_free(&built);
    }
}

static void assert_same_model(Blob a, Blob b)
{
    Model first = model_of(a), second = model_of(b);
    assert_int_equal(model_resident_bytes(&first), model_resident_bytes(&second));
    assert_memory_equal(first.clusters, second.clusters, first.outline.clusters * sizeof(Cluster));
    assert_memory_equal(first.words, second.words, first.word_count * sizeof *first.words);
    model_free(&first);
    model_free(&second);
}

static void the_model_is_the_same_in_memory_and_under_every_codec(void **state)
{
    (void)state;
    for (uint32_t seed = 0; seed < 4; seed++) {
        Built built = build_either(seed);
        const Blob packed =
            run_stage(built.clusters, STREAM_MODEL, seed < 2 ? CODEC_ZLIB : CODEC_LZ4);
        assert_same_model(built.clusters, built.model);
        assert_same_model(packed, built.model);
        assert_true(seed != 0 || (double)packed.size < 0.8 * (double)built.model.size);
        free(packed.data);
        built_free(&built);
    }
}

/* The same stream, with right checksums, but with one word of one of the first chunks changed. */
static Blob corrupt(Blob blob, StreamKind kind, uint32_t chunks, Random *random)
{
    static uint8_t payload[BATCH_SPLATS * sizeof(Splat)];
    static const uint32_t extremes[] = {0, UINT32_MAX, 0x7f800000, 0x7f7fffff, 0x7c007c00, 1};
    Error err = {0};
    Source source;
    Sink sink;
    StreamReader *reader = source_frame(&source, blob);
    StreamWriter *writer = sink_open(&sink, kind, CODEC_NONE);
    assert_ok(stream_frame(writer, 1, &err));
    const uint32_t victim = random_next(random) % chunks;
    for (uint32_t chunk = 0; stream_next_chunk(reader, &err); chunk++) {
        assert_ok(stream_read(payload, reader, &err));
        uint8_t *at = payload + random_next(random) % (reader->chunk.size / 4) * sizeof(uint32_t);
        const uint32_t choice = random_next(random) % 48;
        if (chunk == victim && choice < 32)
            at[choice / 8] ^= (uint8_t)(1 << choice % 8);
        else if (chunk == victim)
            memcpy(at, &extremes[choice % COUNT_OF(extremes)], sizeof(uint32_t));
        assert_ok(stream_write(writer, reader->chunk.tag, payload, reader->chunk.size, &err));
    }
    source_close(&source);
    return sink_close(&sink);
}

static void assert_safe_for_a_shader(const Model *model)
{
    for (uint32_t i = 0; i < model->outline.clusters; i++) {
        const Cluster c = model->clusters[i];
        Splat splats[CLUSTER_SPLATS];
        assert_true((size_t)c.words + cluster_word_count(c) <= model->word_count
                    && isfinite(c.radius));
        assert_true(cluster_level(c) < model->outline.levels);
        if (cluster_child_count(c) > 0)
            assert_in_range(c.first_child, i + 1, model->outline.clusters - cluster_child_count(c));
        model_decode(splats, model, i);
        assert_true(splats_are_possible(splats, cluster_splat_count(c)));
    }
}

static void a_lying_stream_is_refused_or_harmless(void **state)
{
    (void)state;
    Built built = build(sample_solid(wire, fading_finish, 1));
    const Blob packed = run_stage(built.clusters, STREAM_MODEL, CODEC_ZLIB);
    const Blob streams[] = {built.clusters, built.model, packed};
    int refused = 0;
    for (uint32_t seed = 0; seed < 4500; seed++) {
        Error err = {0};
        Source source;
        Model model = {0};
        const Blob blob = corrupt(streams[seed % 3], seed % 3 ? STREAM_MODEL : STREAM_CLUSTERS,
                                  seed % 3 == 2 ? 6 : 3, &(Random){seed});
        if (vq_read(&model, source_frame(&source, blob), &err))
            assert_safe_for_a_shader(&model);
        refused += err.failed;
        model_free(&model);
        source_close(&source);
        free(blob.data);
    }
    assert_true(refused > 1500);
    free(packed.data);
    built_free(&built);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sculpts_are_small_and_true),
        cmocka_unit_test(a_noisy_scan_keeps_its_colours_and_normals),
        cmocka_unit_test(a_smooth_solid_of_one_colour_gets_fine_normals),
        cmocka_unit_test(flat_faces_stay_flat),
        cmocka_unit_test(a_blend_of_two_colours_shows_no_bands),
        cmocka_unit_test(a_slow_gradient_on_a_wall_is_exact),
        cmocka_unit_test(gloss_metal_glow_and_opacity_survive),
        cmocka_unit_test(each_disc_covers_the_one_that_it_was),
        cmocka_unit_test(the_coarsest_discs_keep_their_area),
        cmocka_unit_test(each_splat_keeps_its_sides),
        cmocka_unit_test(spheres_hold_all_descendants_and_cones_all_normals),
        cmocka_unit_test(the_model_is_the_same_in_memory_and_under_every_codec),
        cmocka_unit_test(a_lying_stream_is_refused_or_harmless),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
