/* A stand-in for the renderer: noisy frames of a flat world whose truth is easy to work out. It is
 * one unit high. A sky lies over a chequered floor, with a ball in front and its shadow below. */
#include "base/memory.h"
#include "base/random.h"
#include "cli/cli.h"
#include "frame/frame.h"

static struct {
    int width, height, samples, history, length, pass;
    double ball, clay, shadow, pan, fade, noise, glow, weight;
} given = {96, 64, 4, 7, 1, .noise = 0.3, .weight = 1};

static const Tool tool = {
    .name = "make-frames",
    .summary = "Writes a frames stream for tests. Speeds are in heights of the picture a frame.",
    .example = "make-frames --length 20 --ball 0.02",
    .shared = CLI_FRAMES | CLI_COMPRESS,
    .options = (const Option[]){
        {'x', "width", "N", "pixels", option_integer, &given.width, 1, .max = 99999},
        {'y', "height", "N", "pixels", option_integer, &given.height, 1, .max = 99999},
        {'n', "samples", "N", "in each picture", option_integer, &given.samples, 1, .max = 9999},
        {0, "history", "N", "pictures", option_integer, &given.history, 0, .max = 999},
        {0, "length", "N", "frames", option_integer, &given.length, 1, .max = 9999},
        {0, "pass", PASS_NAMES, "what to show", option_word, .target = &given.pass},
        {0, "ball", "SPEED", "of the ball", option_number, &given.ball, -1, .max = 1},
        {0, "clay", "SPEED", "the same, but unreported", option_number, &given.clay, -1, .max = 1},
        {0, "shadow", "SPEED", "of the shadow", option_number, &given.shadow, -1, .max = 1},
        {0, "pan", "SPEED", "of the whole world", option_number, &given.pan, -1, .max = 1},
        {0, "fade", "STOPS", "of light lost a frame", option_number, &given.fade, -1, .max = 1},
        {0, "noise", "SHARE", "of sky rays blocked", option_number, &given.noise, 0, .max = 1},
        {0, "glow", "LIGHT", "that the ball emits", option_number, &given.glow, 0, .max = 1e4},
        {0, "weight", "SHARE", "of trust in history", option_number, &given.weight, 0, .max = 1},
        {0}}};

typedef struct Hit {
    vec3 value;
    float depth; /* zero for the sky */
    float speed;
} Hit;

static Hit trace(float x, float y, float time, Random *random)
{
    const float pan = (float)given.pan, travel = (float)(given.ball + given.clay) * time;
    const float sky = random_between(random, 0, 1) < (float)given.noise ? 0 : 0.3f;
    x -= pan * time;
    Hit hit = {.speed = pan};
    vec3 albedo = vec3(0, 0, 0);
    float sun = 0.6f, glow = 0;
    if (hypotf(x - 0.4f - travel, y - 0.35f) < 0.15f) {
        hit = (Hit){.depth = 2, .speed = pan + (float)given.ball};
        albedo = vec3(0.8f, 0.2f, 0.1f);
        glow = (float)given.glow;
    } else if (y > 0.35f + 0.05f * x) {
        hit.depth = 6 - 2 * y;
        albedo = (lroundf(8 * x + y) + lroundf(8 * y - x)) & 1 ? vec3(0.8f, 0.8f, 0.7f)
                                                               : vec3(0.3f, 0.4f, 0.5f);
        sun *= hypotf(x - 0.4f - (float)given.shadow * time, y - 0.75f) > 0.15f;
    }
    const float light = (sun + sky) * exp2f((float)-given.fade * time) + glow;
    hit.value = given.pass == PASS_DEPTH    ? vec3(hit.depth, hit.depth, hit.depth)
                : given.pass == PASS_NORMAL ? vec3(0, 0, hit.depth != 0 ? -1 : 0)
                                            : scale3(albedo, given.pass ? 1 : light);
    return hit;
}

static void *plane_of(uint8_t *bytes, const Picture *picture, Plane plane)
{
    return bytes + picture->offsets[plane];
}

static void render_pixel(uint8_t *bytes, const Picture *picture, uint32_t x, uint32_t y, int frame)
{
    const uint32_t i = y * plane_pitch(picture->header.width) + x;
    const float height = (float)given.height, share = 1 / (float)given.samples;
    Random random = {random_hash(random_hash((uint32_t)frame) + i)};
    vec3 mean = vec3(0, 0, 0);
    float alpha = 0;
    Hit hit = {0};
    for (int sample = 0; sample < given.samples; sample++) {
        const uint32_t turn = (uint32_t)(frame * given.samples + sample);
        hit = trace(((float)x + random_fraction(turn * 3242174889u)) / height,
                    ((float)y + random_fraction(turn * 2447445414u)) / height,
                    (float)GREATER(frame - 1, 0), &random);
        mean = add3(mean, scale3(hit.value, share));
        alpha += hit.depth != 0 ? share : 0;
    }

    if (given.pass == PASS_BEAUTY)
        ((uint32_t *)plane_of(bytes, picture, PLANE_COLOUR))[i] = rgb9e5_pack(mean);
    else
        ((vec3 *)plane_of(bytes, picture, PLANE_COLOUR))[i] = mean;
    ((uint8_t *)plane_of(bytes, picture, PLANE_ALPHA))[i] = (uint8_t)share_pack(alpha);
    ((uint16_t *)plane_of(bytes, picture, PLANE_DEPTH))[i] =
        (uint16_t)(hit.depth != 0 ? depth_pack(hit.depth, picture->header.depth_scale)
                                  : DEPTH_NONE);
    if (picture->sizes[PLANE_MOTION])
        ((uint32_t *)plane_of(bytes, picture, PLANE_MOTION))[i] =
            motion_pack(vec2(-hit.speed * height, 0));
    if (picture->sizes[PLANE_WEIGHT])
        ((uint8_t *)plane_of(bytes, picture, PLANE_WEIGHT))[i] =
            (uint8_t)share_pack((float)given.weight);
}

static bool send(StreamWriter *writer, int frame, int history, bool leads_in, Error *err)
{
    const bool moves = frame > 1
                       && (given.ball != 0 || given.clay != 0 || given.shadow != 0 || given.pan != 0
                           || given.fade != 0);
    Picture picture = {
        .header = {(uint32_t)given.width, (uint32_t)given.height, (uint32_t)given.samples,
                   (uint32_t)given.pass, (uint32_t)history,
                   (leads_in ? PICTURE_LEAD_IN : 0) | (moves ? 0 : PICTURE_STILL),
                   3 + (float)(frame & 1)},
        .backdrop = {1, given.height > 1 ? 2 : 1},
    };
    picture_add_planes(&picture, (PlaneChoice){.backdrop = !history, .weight = given.weight < 1});
    uint8_t *bytes = memory_zeroed(picture.size, 1, err);
    if (!bytes)
        return false;
    for (size_t y = 0; y < picture.backdrop.height; y++)
        ((uint32_t *)plane_of(bytes, &picture, PLANE_BACKDROP))[y * QUAD] =
            rgb9e5_pack(y ? vec3(0.5f, 0.5f, 0.5f) : vec3(0.125f, 0.25f, 0.5f));
#pragma omp parallel for
    for (uint32_t y = 0; y < picture.header.height; y++)
        for (uint32_t x = 0; x < picture.header.width; x++)
            render_pixel(bytes, &picture, x, y, frame);
    const bool ok = picture_write(writer, &picture, bytes, err);
    free(bytes);
    return ok;
}

int main(int argc, char **argv)
{
    Cli cli;
    Error err = {0};
    cli_parse(&cli, &tool, argc, argv);
    StreamHead head = {STREAM_FRAMES, 1, given.length, .fps = 25};
    bool ok = cli_open(&cli, &err)
              && frames_narrow(&head.first, &head.last, &cli.frames, "the film", &err)
              && stream_begin(&cli.writer, &head, NULL, &err);

    for (int frame = head.first, due = -1; ok && frame <= head.last;
         frame = frames_next(&cli.frames, due = frame + 1)) {
        ok = stream_frame(&cli.writer, frame, &err);
        for (int i = 0; ok && frame != due && i < given.history; i++)
            ok = send(&cli.writer, frame - given.history + i, i, true, &err);
        ok = ok && send(&cli.writer, frame, given.history, false, &err);
    }
    return cli_finish(&cli, ok && cli_commit(&cli, &err), &err);
}
