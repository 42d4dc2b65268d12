#include "sculpt/sculpt.h"

#include "sculpt/language.h"

static bool check_mirror(const Statement *line, Error *err)
{
    const char *axes = text_string(line, &key_mirror);
    return !axes || (*axes && !axes[strspn(axes, "xyzXYZ")])
           || text_fail(line, err, "mirror=%.60s; give any of the axes x, y and z, as in mirror=xz",
                        axes);
}

static bool check_points(const Statement *line, size_t width, size_t least, Error *err)
{
    const size_t numbers = text_list_size(line, &key_points);
    if (numbers % width != 0 || numbers / width < least)
        return text_fail(line, err,
                         "points has %zu numbers; give %zu for each point, and %zu or more points",
                         numbers, width, least);
    return numbers / width <= SCULPT_POINTS_LIMIT
           || text_fail(line, err, "%zu points pass the limit of %d; split the %s", numbers / width,
                        SCULPT_POINTS_LIMIT, line->form->kind);
}

static bool check_radii(const Statement *line, Error *err)
{
    const size_t radii = text_list_size(line, &key_radii);
    const size_t points = text_list_size(line, &key_points) / 3;
    return radii == 1 || radii == points
           || text_fail(line, err,
                        "radius has %zu numbers; give one, or one for each of %zu points", radii,
                        points);
}

/* What the table of keys cannot say. */
static bool check_line(const Statement *line, Error *err)
{
    const Shape shape = shape_of(line);
    if (text_has(line, &key_edit_glow) && text_has(line, &key_edit_shade))
        return text_fail(line, err, "what glows is not in shade; give glow or shade, not both");
    return check_mirror(line, err) && (shape != SHAPE_EXTRUDE || check_points(line, 2, 3, err))
           && (shape != SHAPE_STROKE || (check_points(line, 3, 1, err) && check_radii(line, err)));
}

static bool check_frames(const Sculpt *sculpt, const Statement *line, Error *err)
{
    return sculpt->text.last - sculpt->text.first < SCULPT_FRAMES_LIMIT
           || text_fail(line, err, "a sculpt has a limit of %d frames; give a shorter range",
                        SCULPT_FRAMES_LIMIT);
}

bool sculpt_read(Sculpt *sculpt, Input *input, size_t edit_lines, Error *err)
{
    *sculpt = (Sculpt){.text.language = &sculpt_language, .name = input->name};
    Text *text = &sculpt->text;
    if (!text_read(text, input, err) || !text_finish(text, err))
        return false;

    const Statement *frames = NULL;
    size_t edits = 0;
    for (const Statement *line = text->statements; line < text->statements + text->count; line++) {
        if (!check_line(line, err))
            return false;
        if (shape_of(line) != SHAPE_NONE) {
            if (edit_lines == 0 || edits++ < edit_lines) {
                sculpt->line_count = (size_t)(line - text->statements) + 1;
                sculpt->moves |= text_is_keyed(line);
            }
        } else if (text_is(line, "grid")) {
            if (text_is_keyed(line))
                return text_fail(line, err, "all frames share one voxel size; give it unkeyed");
            sculpt->voxel = text_number(line, &key_voxel, text->first);
        } else if (text_is(line, "frames")) {
            frames = line;
        }
    }
    return !frames || check_frames(sculpt, frames, err);
}

void sculpt_free(Sculpt *sculpt)
{
    text_free(&sculpt->text);
}
