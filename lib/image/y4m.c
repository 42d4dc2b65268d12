#include "image/y4m.h"

#include <math.h>

#include "base/memory.h"

typedef struct Ratio {
    long above, below;
} Ratio;

/* 23.976, 29.97 and their like are short for whole rates slowed by 1000/1001. */
static Ratio rate_of(double fps)
{
    fps = LESSER(GREATER(fps, 1e-3), 1e6);
    const double whole = round(fps * 1.001);
    if (whole >= 12 && whole <= 240 && fabs(whole / 1.001 - fps) < 0.005)
        return (Ratio){lround(whole) * 1000, 1001};
    Ratio rate = {lround(fps * 1000), 1000};
    for (; rate.below > 1 && rate.above % 10 == 0; rate.below /= 10)
        rate.above /= 10;
    return rate;
}

bool y4m_begin(Output *out, ImageSize size, float fps, Error *err)
{
    const Ratio rate = rate_of(fps);
    return output_print(out, err,
                        "YUV4MPEG2 W%u H%u F%ld:%ld Ip A1:1 C420jpeg XCOLORRANGE=LIMITED\n",
                        size.width, size.height, rate.above, rate.below);
}

bool y4m_write(Output *out, const void *luma, const void *chroma, ImageSize size, Error *err)
{
    return output_print(out, err, "FRAME\n") && output_write(out, luma, image_area(size), err)
           && output_write(out, chroma, 2 * image_area(y4m_chroma_size(size)), err);
}
