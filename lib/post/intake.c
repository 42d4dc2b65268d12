#include "post/intake.h"

#include "base/memory.h"
#include "base/report.h"

/* The stream's last picture waits for the end mark, so that a stream which is cut short or
 * changed after it gives no image. */
static bool may_pass(const Picture *picture, StreamReader *reader, Error *err)
{
    if (picture->frame < reader->last || picture->header.flags & PICTURE_LEAD_IN)
        return true;
    Picture surplus = *picture;
    return !picture_next(&surplus, reader, err) && !stream_next_frame(reader, err) && !err->failed;
}

static bool take_picture(Intake *intake, const Picture *picture)
{
    Error *err = &intake->trouble;
    unsigned slot = 0;
    if (!handover_claim(&slot, &intake->handover))
        return false;
    const double start = report_now();
    Arrival *arrival = &intake->arrivals[slot];
    arrival->picture = *picture;
    if (!RESERVE(arrival->bytes, arrival->capacity, picture->size, err)
        || !picture_read(arrival->bytes, picture, intake->reader, err)
        || !may_pass(picture, intake->reader, err))
        return false;
    intake->milliseconds += report_now() - start;
    handover_send(&intake->handover);
    return true;
}

static void take_all(void *context)
{
    Intake *intake = context;
    Picture picture = {0};
    while (stream_next_frame(intake->reader, &intake->trouble))
        while (picture_next(&picture, intake->reader, &intake->trouble))
            if (!take_picture(intake, &picture))
                return;
}

bool intake_start(Intake *intake, StreamReader *reader, Error *err)
{
    reader->visits_all = true;
    intake->reader = reader;
    return handover_start(&intake->handover, take_all, intake, err);
}

const Arrival *intake_next(Intake *intake, Error *err)
{
    unsigned slot = 0;
    if (handover_receive(&slot, &intake->handover))
        return &intake->arrivals[slot];
    if (intake->trouble.failed)
        error_record(err, "%s", intake->trouble.message);
    return NULL;
}

void intake_release(Intake *intake)
{
    handover_release(&intake->handover);
}

void intake_stop(Intake *intake)
{
    handover_stop(&intake->handover);
    for (int i = 0; i < HANDOVER_SLOTS; i++)
        free(intake->arrivals[i].bytes);
}
