/* make-cloud KIND POINTS [SEED]: a scan of a knobbly ring for benchmarks and tests, on standard
 * output. The points fall at random and come in no order, which is the hardest case. */
#include <stdio.h>

#include "base/memory.h"
#include "base/random.h"
#include "base/words.h"

typedef enum Kind { ORIENTED, BARE, TEXT } Kind;

enum { BLOCK_BYTES = 1 << 20, ROW_BYTES = 128 };

typedef struct Sample {
    vec3 position, normal;
    uint8_t colour[3];
} Sample;

/* A torus whose tube swells and shrinks with the angles round the ring and round the tube. */
static Sample sample(Random *random)
{
    const float u = random_between(random, 0, 2 * PI), v = random_between(random, 0, 2 * PI);
    const float ring = 0.7f, depth = 0.03f, bump = sinf(14 * u) * sinf(5 * v);
    const float tube = 0.27f + depth * bump;
    const vec3 out = vec3(cosf(u), 0, sinf(u)), along = vec3(-out.z, 0, out.x);
    const vec3 away = vec3(out.x * cosf(v), sinf(v), out.z * cosf(v)), over = cross(along, away);
    const float slope_along = 14 * depth * cosf(14 * u) * sinf(5 * v) / (ring + tube * cosf(v));
    const float slope_over = 5 * depth * sinf(14 * u) * cosf(5 * v) / tube;
    return (Sample){
        add3(scale3(out, ring), scale3(away, tube)),
        normalize(sub3(away, add3(scale3(along, slope_along), scale3(over, slope_over)))),
        {(uint8_t)(190 + 50 * bump), (uint8_t)(140 + 50 * out.x), (uint8_t)(110 + 50 * away.y)},
    };
}

static char *put_row(char *out, Kind kind, Sample s)
{
    if (kind == TEXT)
        return out
               + snprintf(out, ROW_BYTES, "%.6f %.6f %.6f %d %d %d\n", s.position.x, s.position.y,
                          s.position.z, s.colour[0], s.colour[1], s.colour[2]);
    out = mempcpy(out, &s.position, sizeof s.position);
    if (kind == ORIENTED)
        out = mempcpy(out, &s.normal, sizeof s.normal);
    return mempcpy(out, s.colour, sizeof s.colour);
}

int main(int argc, char **argv)
{
    const long count = argc == 3 || argc == 4 ? strtol(argv[2], NULL, 10) : 0;
    const int kind = count > 0 ? words_find("oriented|bare|text", argv[1]) : -1;
    if (kind < 0) {
        fprintf(stderr, "usage: make-cloud KIND POINTS [SEED]\n"
                        "  oriented a binary PLY with normals and colours\n"
                        "  bare     the same without normals\n"
                        "  text     rows of x y z red green blue\n");
        return 2;
    }
    if (kind != TEXT)
        printf("ply\nformat binary_little_endian 1.0\nelement vertex %ld\n"
               "property float x\nproperty float y\nproperty float z\n%s"
               "property uchar red\nproperty uchar green\nproperty uchar blue\nend_header\n",
               count,
               kind == BARE ? "" : "property float nx\nproperty float ny\nproperty float nz\n");

    Random random = {random_hash(argc == 4 ? (uint32_t)strtoul(argv[3], NULL, 10) : 1)};
    static char block[BLOCK_BYTES];
    for (long done = 0; done < count && !ferror(stdout);) {
        char *end = block;
        for (; done < count && end + ROW_BYTES <= block + BLOCK_BYTES; done++)
            end = put_row(end, (Kind)kind, sample(&random));
        fwrite(block, 1, (size_t)(end - block), stdout);
    }
    return ferror(stdout) || fclose(stdout) != 0;
}
