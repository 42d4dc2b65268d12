#include "render/reel.h"

#include "base/memory.h"

static Exposure *exposure_at(const Reel *reel, size_t index)
{
    return &reel->exposures[index % reel->size];
}

Exposure *reel_take(Reel *reel, const Picture *picture, int32_t frame, Error *err)
{
    if (!reel->exposures) {
        /* A file for each frame must repeat the pictures that earlier files held. */
        reel->size = 2 + (reel->writer->output->numbered ? (size_t)reel->history : 0);
        reel->exposures = memory_zeroed(reel->size, sizeof *reel->exposures, err);
        if (!reel->exposures)
            return NULL;
    }
    Exposure *exposure = exposure_at(reel, reel->taken++);
    exposure->picture = *picture;
    exposure->frame = frame;
    return gpu_reserve(&exposure->buffer, reel->gpu, picture->size + sizeof(Totals), GPU_READBACK,
                       "a picture", err)
               ? exposure
               : NULL;
}

static bool repeat_history(const Reel *reel, uint32_t count, Error *err)
{
    for (uint32_t i = 0; i < count; i++) {
        const Exposure *earlier = exposure_at(reel, reel->written - count + i);
        Picture picture = earlier->picture;
        picture.header.history = i;
        picture.header.flags |= PICTURE_LEAD_IN;
        if (!picture_write(reel->writer, &picture, earlier->buffer.mapped, err))
            return false;
    }
    return true;
}

static bool write_next(Reel *reel, Error *err)
{
    const Exposure *exposure = exposure_at(reel, reel->written);
    const Picture *picture = &exposure->picture;
    if (!gpu_wait(reel->gpu, exposure->ticket, err))
        return false;
    memcpy(&reel->totals, (const char *)exposure->buffer.mapped + picture->size,
           sizeof reel->totals);
    if (!draw_check_totals(&reel->totals, err))
        return false;

    const bool numbered = reel->writer->output->numbered;
    if (!numbered || !(picture->header.flags & PICTURE_LEAD_IN)) {
        if ((numbered || reel->written == 0 || reel->frame != exposure->frame)
            && !stream_frame(reel->writer, exposure->frame, err))
            return false;
        if ((numbered && !repeat_history(reel, picture->header.history, err))
            || !picture_write(reel->writer, picture, exposure->buffer.mapped, err))
            return false;
    }
    reel->frame = exposure->frame;
    reel->written++;
    return true;
}

bool reel_wind(Reel *reel, const Rasteriser *rasteriser, Error *err)
{
    Exposure *exposure = exposure_at(reel, reel->taken - 1);
    draw_copy_totals(rasteriser, &exposure->buffer, exposure->picture.size);
    return gpu_submit(&exposure->ticket, reel->gpu, err)
           && (reel->taken == 1 || write_next(reel, err));
}

bool reel_finish(Reel *reel, Error *err)
{
    return reel->written == reel->taken || write_next(reel, err);
}

void reel_free(Reel *reel)
{
    free(reel->exposures);
    *reel = (Reel){0};
}
