/* Baked light, as shaders see it. Shared by C and GLSL. */
#ifndef IMPASTO_PROBE_LIGHT_H
#define IMPASTO_PROBE_LIGHT_H

#include "frame/planes.h"
#include "splat/layout.h"

/* A chart fades out over this many spacings at its edges. */
#define CHART_FADE 1.5f

#define PROBE_FENCES 4u

/* In place of a splat's baked occlusion. */
#define NO_OCCLUSION 0x80000000u

/* The radiance that reaches a point, as first-order spherical harmonics: its mean over all
 * directions, and the means of its products with each coordinate of the direction. */
STRUCT(Harmonics)
{
    vec3 mean;
    vec3 x;
    vec3 y;
    vec3 z;
};

SHARED Harmonics harmonics_mix(Harmonics a, float of_a, Harmonics b, float of_b)
{
    a.mean = add3(scale3(a.mean, of_a), scale3(b.mean, of_b));
    a.x = add3(scale3(a.x, of_a), scale3(b.x, of_b));
    a.y = add3(scale3(a.y, of_a), scale3(b.y, of_b));
    a.z = add3(scale3(a.z, of_a), scale3(b.z, of_b));
    return a;
}

STRUCT(LightProbe)
{
    uint mean; /* rgb9e5_pack() */
    /* Each band over the mean: signed bytes of red, green and blue. The last byte of `x` is 127, or
     * zero for a probe that is buried. */
    uint x;
    uint y;
    uint z;
    /* It lights only points p, in spacings from its place in the lattice, that lie before all these
     * planes: signed bytes (a, b) with dot(a, p) + b > 0. */
    uint fences[PROBE_FENCES];
};
ASSERT_SIZE(LightProbe, 32);

#define NO_FENCE 0x7f000000u

/* A lattice of probes. X runs fastest, then z, then y. */
STRUCT(ProbeGrid)
{
    vec3 corner; /* the first probe's place */
    float spacing;
    vec3 last;  /* one less than the count along each axis */
    uint first; /* among the probes of all charts */
};
ASSERT_SIZE(ProbeGrid, 32);

#ifdef VULKAN
BUFFER_ALIGNED(ProbeGrids, ProbeGrid, 16);
BUFFER_ALIGNED(LightProbes, LightProbe, 16);
#endif

STRUCT(ProbeSet)
{
    ADDRESS(ProbeGrids) lattices; /* the finest first */
    ADDRESS(LightProbes) probes;
    vec2 turn; /* the cosine and sine of a turntable's angle, since they turn with it */
    uint count;
    uint spare;
};
ASSERT_SIZE(ProbeSet, 32);

/* Three numbers from -1 to 1, as signed bytes. */
SHARED uint signed_bytes(vec3 v)
{
    const uint biased = quantise(0.5f + 0.5f * v.x, 254.0f)
                        | quantise(0.5f + 0.5f * v.y, 254.0f) << 8
                        | quantise(0.5f + 0.5f * v.z, 254.0f) << 16;
    return (biased + 0x010101u) ^ 0x808080u;
}

SHARED vec3 over_mean(vec3 band, vec3 mean)
{
    return vec3(band.x / maxf(mean.x, 1e-30f), band.y / maxf(mean.y, 1e-30f),
                band.z / maxf(mean.z, 1e-30f));
}

/* Keeps its fences. */
SHARED LightProbe probe_with_light(LightProbe probe, Harmonics light, bool buried)
{
    probe.mean = rgb9e5_pack(light.mean);
    probe.x = signed_bytes(over_mean(light.x, light.mean)) | (buried ? 0u : 0x7f000000u);
    probe.y = signed_bytes(over_mean(light.y, light.mean));
    probe.z = signed_bytes(over_mean(light.z, light.mean));
    return probe;
}

SHARED float before_fence(uint fence, vec3 p)
{
    return signed_bits_of(fence, 0u, 8u) * p.x + signed_bits_of(fence, 8u, 8u) * p.y
           + signed_bits_of(fence, 16u, 8u) * p.z + signed_bits_of(fence, 24u, 8u);
}

#endif
