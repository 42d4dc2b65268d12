/* Fuzzes a sculpt's text, as far as the edits that the evaluator is given. */
#include "fuzz.h"
#include "sculpt/pose.h"

static bool check_frame(Pose *pose, const Sculpt *sculpt, int32_t frame, Error *err)
{
    if (!pose_set(pose, sculpt, frame, err))
        return false;
    for (const PosedEdit *edit = pose->edits; edit && edit < pose->edits + pose->count; edit++)
        fuzz_expect(isfinite(point_length(edit->centre)) && !isnan(edit->reach),
                    "an edit has a place and a size");
    return true;
}

bool fuzz_read(Input *in, Error *err)
{
    Sculpt sculpt = {0};
    Pose pose = {0};
    const bool ok = sculpt_read(&sculpt, in, 0, err)
                    && check_frame(&pose, &sculpt, sculpt.text.first, err)
                    && check_frame(&pose, &sculpt, (sculpt.text.first + sculpt.text.last) / 2, err);
    pose_free(&pose);
    sculpt_free(&sculpt);
    return ok;
}
