/* YUV4MPEG2 video: 4:2:0 with centred chroma, in the limited range of 8 bits. */
#pragma once

#include "image/image.h"

static inline ImageSize y4m_chroma_size(ImageSize size)
{
    return (ImageSize){(size.width + 1) / 2, (size.height + 1) / 2};
}

bool y4m_begin(Output *out, ImageSize size, float fps, Error *err);

/* `chroma` is the Cb plane, and then the Cr plane. */
bool y4m_write(Output *out, const void *luma, const void *chroma, ImageSize size, Error *err);
