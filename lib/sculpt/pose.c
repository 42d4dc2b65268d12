#include "sculpt/pose.h"

#include "base/relay.h"
#include "sculpt/language.h"
#include "sculpt/shape.h"

enum { RUNS = 128, RUN_LINES = 256 }; /* about the most runs, and the fewest lines in one */

/* A pose in the making. */
typedef struct Poser {
    Pose *pose;
    double frame;
    double copies; /* of all lines so far, those that were flattened included */
    double widest_blend, blend_sum, stretch; /* how far blends can swell the solid */
    Error *err;
} Poser;

static unsigned mirror_axes(const Statement *line)
{
    unsigned axes = 0;
    for (const char *c = text_string(line, &key_mirror); c && *c; c++)
        axes |= 1u << ((*c | 0x20) - 'x');
    return axes;
}

static int turn_count(const Statement *line, double frame)
{
    return (int)(text_number(line, &key_around, frame) + 0.5);
}

static double copy_count(const Statement *line, double frame)
{
    double count = 1;
    for (; line; line = line->group)
        count *= turn_count(line, frame) << __builtin_popcount(mirror_axes(line));
    return count;
}

static Edit shapeless_edit(const Statement *line, double frame)
{
    return (Edit){
        .operation = line->word,
        .blend = (float)text_number(line, &key_blend, frame),
        .hollow = (float)text_number(line, &key_hollow, frame),
        .colour = point_narrow(text_vector(line, &key_edit_colour, frame)),
        .opacity = (float)text_number(line, &key_edit_opacity, frame),
        .gloss = (float)text_number(line, &key_edit_gloss, frame),
        .metal = (float)text_number(line, &key_edit_metal, frame),
        .glow = (float)(text_number(line, &key_edit_glow, frame)
                        - text_number(line, &key_edit_shade, frame)),
    };
}

static void take_into_extent(Poser *poser, const Edit *edit, const Fit *fit)
{
    Pose *pose = poser->pose;
    if (edit->operation == EDIT_ADD) {
        pose->extent = extent_joined(pose->extent, fit->extent);
        poser->widest_blend = GREATER(poser->widest_blend, edit->blend);
        poser->blend_sum += edit->blend;
    } else if (edit->operation == EDIT_INTERSECT) {
        pose->extent = extent_shared(pose->extent, fit->extent);
    } else {
        return;
    }
    poser->stretch = GREATER(poser->stretch, fit->stretch);
}

static bool add_edit(Poser *poser, const Statement *line, const Affine *map)
{
    Pose *pose = poser->pose;
    if (shape_is_flattened(map)) { /* a keyed scale is passing through zero */
        if (line->word == EDIT_INTERSECT) {
            pose->count = 0;
            pose->extent = EXTENT_EMPTY;
        }
        return true;
    }
    PosedEdit *posed = &pose->edits[pose->count++];
    *posed = (PosedEdit){.edit = shapeless_edit(line, poser->frame), .line = line};
    Fit fit;
    if (!shape_fit(&fit, posed, pose, map, poser->frame, poser->err))
        return false;
    take_into_extent(poser, &posed->edit, &fit);
    return true;
}

static bool add_copies(Poser *poser, const Statement *line, const Statement *level,
                       const Affine *inner);

/* Goes on outwards from a level that has placed the line so. */
static bool add_placed(Poser *poser, const Statement *line, const Statement *level,
                       const Affine *placed)
{
    return level->group ? add_copies(poser, line, level->group, placed)
                        : add_edit(poser, line, placed);
}

/* Adds every copy of a line. `inner` is its placement by the levels inside `level`, which is one of
 * its groups, or the line itself with no `inner`. */
static bool add_copies(Poser *poser, const Statement *line, const Statement *level,
                       const Affine *inner)
{
    const Affine own = text_placement(level, poser->frame);
    const Affine placed = inner ? affine_compose(&own, inner) : own;
    const unsigned axes = mirror_axes(level);
    const int turns = turn_count(level, poser->frame);
    if (!axes && turns == 1)
        return add_placed(poser, line, level, &placed);

    for (int turn = 0; turn < turns; turn++) {
        for (unsigned flips = 0; flips <= axes; flips++) {
            if (flips & ~axes)
                continue;
            const Point signs = {flips & 1 ? -1 : 1, flips & 2 ? -1 : 1, flips & 4 ? -1 : 1};
            const Affine copy =
                affine_place((Point){0}, (Point){0, 360.0 * turn / turns, 0}, signs);
            const Affine copied = affine_compose(&copy, &placed);
            if (!add_placed(poser, line, level, &copied))
                return false;
        }
    }
    return true;
}

static bool add_lines(Poser *poser, const Statement *lines, size_t count)
{
    Pose *pose = poser->pose;
    for (const Statement *line = lines; line < lines + count; line++) {
        if (shape_of(line) == SHAPE_NONE)
            continue;
        poser->copies += copy_count(line, poser->frame);
        if (poser->copies > SCULPT_EDITS_LIMIT)
            return text_fail(line, poser->err, "this passes the limit of %d edits, copies included",
                             SCULPT_EDITS_LIMIT);
        if (!RESERVE(pose->edits, pose->capacity, (size_t)poser->copies, poser->err)
            || !add_copies(poser, line, line, NULL))
            return false;
    }
    return true;
}

/* Threads pose runs of lines ahead, each as a sculpt of its own. A run that has a fault, or that
 * intersects what came before it, is posed in its turn instead. */
typedef struct Posing {
    Poser whole;
    const Sculpt *sculpt;
    size_t run_lines;
} Posing;

typedef struct Run {
    const Statement *lines;
    size_t count;
    Pose pose;
    Poser poser;
    bool is_posed;
    Error err;
} Run;

static bool pose_ahead(void *job, void *scratch, size_t turn, Error *err)
{
    (void)err;
    const Posing *p = job;
    const size_t first = turn * p->run_lines;
    Run *run = scratch;
    *run = (Run){.lines = p->sculpt->text.statements + first,
                 .count = LESSER(p->sculpt->line_count - first, p->run_lines),
                 .pose.extent = EXTENT_EMPTY,
                 .poser = {&run->pose, p->whole.frame, .err = &run->err}};
    bool stands_alone = true;
    for (const Statement *line = run->lines; line < run->lines + run->count; line++)
        stands_alone &= shape_of(line) == SHAPE_NONE || line->word != EDIT_INTERSECT;
    run->is_posed = stands_alone && add_lines(&run->poser, run->lines, run->count);
    return true;
}

static bool append_pose(Pose *pose, const Pose *more, Error *err)
{
    if (!RESERVE(pose->edits, pose->capacity, pose->count + more->count, err)
        || !RESERVE(pose->pieces, pose->piece_capacity, pose->piece_count + more->piece_count, err))
        return false;
    for (size_t i = 0; i < more->count; i++) {
        pose->edits[pose->count] = more->edits[i];
        pose->edits[pose->count++].edit.first_piece += (uint32_t)pose->piece_count;
    }
    for (size_t i = 0; i < more->piece_count; i++)
        pose->pieces[pose->piece_count++] = more->pieces[i];
    pose->extent = extent_joined(pose->extent, more->extent);
    return true;
}

static bool join_run(void *job, void *scratch, size_t turn, Error *err)
{
    (void)turn;
    Poser *whole = &((Posing *)job)->whole;
    const Run *run = scratch;
    if (!run->is_posed || whole->copies + run->poser.copies > SCULPT_EDITS_LIMIT
        || whole->pose->piece_count + run->pose.piece_count > POSE_PIECES_LIMIT)
        return add_lines(whole, run->lines, run->count);
    whole->copies += run->poser.copies;
    whole->widest_blend = GREATER(whole->widest_blend, run->poser.widest_blend);
    whole->blend_sum += run->poser.blend_sum;
    whole->stretch = GREATER(whole->stretch, run->poser.stretch);
    return append_pose(whole->pose, &run->pose, err);
}

static void free_run(void *scratch)
{
    pose_free(&((Run *)scratch)->pose);
}

bool pose_set(Pose *pose, const Sculpt *sculpt, int32_t frame, Error *err)
{
    if (pose->is_set && (pose->frame == frame || !sculpt->moves))
        return true;
    pose->is_set = false;
    pose->count = pose->piece_count = 0;
    pose->extent = EXTENT_EMPTY;

    const size_t lines = sculpt->line_count;
    Posing p = {{pose, frame, .stretch = 1, .err = err}, sculpt, GREATER(lines / RUNS, RUN_LINES)};
    const Relay relay = {.job = &p,
                         .turns = DIVIDE_UP(lines, p.run_lines),
                         .scratch_size = sizeof(Run),
                         .work = pose_ahead,
                         .deliver = join_run,
                         .finish = free_run};
    if (!RESERVE(pose->edits, pose->capacity, lines, err) || !relay_run(&relay, err))
        return false;
    /* One blend lowers the distance by at most a quarter of its width, and no run of them takes it
     * further below the nearest shape's than the widest one's width. */
    const double swell = fmin(p.whole.blend_sum / 4, p.whole.widest_blend) * p.whole.stretch;
    pose->extent = extent_grown(pose->extent, swell);
    pose->frame = frame;
    return pose->is_set = true;
}

void pose_free(Pose *pose)
{
    free(pose->edits);
    free(pose->pieces);
    *pose = (Pose){0};
}
