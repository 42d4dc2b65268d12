#include "formats/mesh_text.h"

enum { ORIGIN_SAMPLE = 1000 };

bool mesh_text_next(MeshText *text, Span *keyword, Span *line)
{
    while (!text->err->failed && span_take_line(line, &text->rest, true)) {
        text->line++;
        *keyword = span_take_word(line);
        if (span_size(*keyword) > 0)
            return true;
    }
    return false;
}

bool mesh_text_refuse(const MeshText *text, const char *what)
{
    return fail(text->err, "%s:%zu: %s; check that the file is whole, and export it again",
                text->name, text->line, what);
}

bool mesh_text_numbers(Numbers *numbers, const MeshText *text, Span line, size_t least)
{
    for (numbers->count = 0; span_has_more(&line) && *line.start != '#'; numbers->count++) {
        if (numbers->count == LINE_NUMBERS)
            return mesh_text_refuse(text, "the line has too many numbers");
        if (!span_take_number(&numbers->values[numbers->count], &line))
            return mesh_text_refuse(text, "the line has a word where a number should be");
    }
    return numbers->count >= least || mesh_text_refuse(text, "the line has too few numbers");
}

static Point point_of(const Numbers *numbers)
{
    return (Point){numbers->values[0], numbers->values[1], numbers->values[2]};
}

void mesh_text_choose_origin(MeshText *text, const char *keyword)
{
    MeshText ahead = {text->name, text->rest, .err = &(Error){0}};
    Point first = {0};
    double spread = 0;
    Span word, line;
    Numbers numbers;
    for (int seen = 0; seen < ORIGIN_SAMPLE && mesh_text_next(&ahead, &word, &line);) {
        if (!span_is(word, keyword) || !mesh_text_numbers(&numbers, &ahead, line, 3))
            continue;
        const Point p = point_of(&numbers);
        if (isfinite(point_length(p))) {
            first = seen++ ? first : p;
            spread = fmax(spread, point_length(point_sub(p, first)));
        }
    }
    text->origin = point_length(first) > 100 * spread ? first : (Point){0};
}

vec3 mesh_text_position(const MeshText *text, const Numbers *numbers)
{
    return point_narrow(point_sub(point_of(numbers), text->origin));
}
