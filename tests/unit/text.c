#include "text/text.h"
#include "base/memory.h"
#include "unit.h"

static const Key radius = {"radius", KEY_NUMBER, RANGE_POSITIVE, .required = true};
static const Key colour = {"color", KEY_COLOUR, .fallback = 1};
static const Key label = {.name = "label", .type = KEY_TEXT};
static const Form forms[] = {
    {"add|cut", "ball", .keys = {KEYS(&radius, &colour, &label), KEYS(&key_at, &key_in)}},
    {"group", .name = NAME_DEFINED, .keys = {KEYS(&key_at, &key_rotate, &key_scale, &key_in)}},
};
static const Language toy = {"toy", forms, COUNT_OF(forms), .statement_limit = 8};

static bool parse(Text *text, const char *lines, Error *err)
{
    *text = (Text){.language = &toy};
    return text_add(text, "t", 1, lines, err) && text_finish(text, err);
}

static void a_line_reads_the_same_however_it_is_typed(void **state)
{
    (void)state;
    static const char *const typed[] = {
        "cut ball radius=2 at=1,-2,.5 color=#ff0000 label=\"a #b\"",
        ("\xef\xbb\xbf\r\n# note\r\n\tCUT\tBall  AT=1, -2, 5e-1 label=\"a #b\" color=F00 Radius=2 "
         "# "
         "c=d\r\n"),
        "\rcut ball radius = 2 at=1 , -2 ,0.5 color= #f00 label = \"a #b\"\r",
    };
    for (size_t i = 0; i < COUNT_OF(typed); i++) {
        Text text;
        Error err = {0};
        assert_ok(parse(&text, typed[i], &err));
        const Statement *line = text.statements;
        const Point at = text_vector(line, &key_at, 1), rgb = text_vector(line, &colour, 1);
        assert_true(text.count == 1 && text_is(line, "cut") && text_number(line, &radius, 1) == 2);
        assert_true(at.x == 1 && at.y == -2 && at.z == 0.5 && rgb.x > 0.9999 && rgb.y == 0);
        assert_string_equal(text_string(line, &label), "a #b");
        text_free(&text);
    }
}

static void a_bad_line_is_located_and_explained(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"\nadd bal radius=1", "t:2: there is no 'bal' to add; did you mean ball?"},
        {"ad ball", "did you mean add?"},
        {"add", "add what?"},
        {"add ball raduis=1", "did you mean radius?"},
        {"add ball", "ball needs radius="},
        {"add ball radius=0", "above zero"},
        {"add ball radius=0,5", "a point for decimals"},
        {"add ball radius=1mm", "'1mm' is not a number"},
        {"add ball radius=inf", "not a number"},
        {"add ball radius=1e13", "limit"},
        {"add ball radius= at=1,2,3", "radius has no value"},
        {"add ball radius=1 at=1 2 3", "commas"},
        {"add ball radius=1 radius@2=2", "twice"},
        {"add ball radius@x=1", "no frame"},
        {"add ball radius=1 label@2=a", "cannot be keyed"},
        {"add ball radius=1 label=\"a", "never closed"},
        {"group arm\nadd ball radius=1 in=amr", "t:2: there is no group 'amr'; did you mean arm?"},
        {"group a in=b\ngroup b in=a", "in itself"},
        {"group a\ngroup A", "t:2: t:1 already has"},
        {"add ball radius=1\nset bell radius=2", "did you mean ball?"},
        {"add ball radius=1\nset ball colour=#fff", "did you mean color?"},
        {"frames 9-1", "no range"},
        {"include file=/no/such/file", "t:1: /no/such/file: cannot open"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Text text;
        Error err = {0};
        assert_that(!parse(&text, cases[i][0], &err) && strstr(err.message, cases[i][1]),
                    "'%s' gave '%s'", cases[i][0], err.message);
        text_free(&text);
    }
}

static void keyed_values_move_linearly_and_hold(void **state)
{
    (void)state;
    Text text;
    Error err = {0};
    assert_ok(parse(&text, "frames 3-9 fps=12\nadd ball radius@5=3 radius@1=1 radius@6=1", &err));
    const double expected[] = {1, 1, 1.5, 2, 2.5, 3, 1, 1};
    for (size_t frame = 0; frame < COUNT_OF(expected); frame++)
        assert_true(text_number(&text.statements[1], &radius, (double)frame) == expected[frame]);
    assert_true(text.first == 3 && text.last == 9 && text.fps == 12);
    text_free(&text);
}

static void a_smooth_value_starts_gently_and_never_overshoots(void **state)
{
    (void)state;
    Text text;
    Error err = {0};
    assert_ok(parse(&text, "add ball ease=smooth radius@0=9 radius@10=1.1 radius@11=1 radius@40=1",
                    &err));
    assert_true(text_number(text.statements, &radius, 0.1) > 8.99);
    for (int step = 0; step < 500; step++) {
        const double now = text_number(text.statements, &radius, step / 10.0);
        const double next = text_number(text.statements, &radius, (step + 1) / 10.0);
        assert_true(next <= now && next >= 1);
    }
    text_free(&text);
}

static void set_changes_only_earlier_lines_of_that_word_or_name(void **state)
{
    (void)state;
    Text text;
    Error err = {0};
    assert_ok(
        parse(&text,
              "add ball radius=1\ncut ball\nset ball radius=2\nset cut radius=3\nadd ball radius=4",
              &err));
    for (size_t i = 0; i < 3; i++)
        assert_true(text_number(&text.statements[i], &radius, 1) == (double)i + 2);
    text_free(&text);
}

static void a_thing_is_scaled_then_turned_then_moved(void **state)
{
    (void)state;
    Text text;
    Error err = {0};
    assert_ok(parse(&text, "group g scale=1,2,1 rotate=90,90,0 at=0,0,5", &err));
    const Affine map = text_placement(text.statements, 1), back = affine_inverse(&map);
    const Point moved = affine_apply(&map, (Point){0, 1, 0}), home = affine_apply(&back, moved);
    assert_true(moved.x == 2 && moved.y == 0 && moved.z == 5);
    assert_true(home.x == 0 && home.y == 1 && home.z == 0);
    text_free(&text);
}

static void numbers_are_the_nearest_doubles(void **state)
{
    (void)state;
    Random random = {1};
    for (int i = 0; i < 2000; i++) {
        char line[80];
        const double x = random_between(&random, -1, 1) * pow(10, i % 9 - 2);
        snprintf(line, sizeof line, "group g at=%.*f,0,0", i % 19, x);
        Text text;
        Error err = {0};
        assert_ok(parse(&text, line, &err));
        assert_that(text_vector(text.statements, &key_at, 1).x
                        == strtod(strchr(line, '=') + 1, NULL),
                    "%s", line);
        text_free(&text);
    }
}

/* Puts 70,000 empty lines after each line, so that each is in a part of its own. */
static bool parse_far_apart(Text *text, const char *lines, Error *err)
{
    enum { APART = 70000 };
    char *padded = memory_zeroed(10 * APART, 1, err), *end = padded;
    for (const char *c = lines; *c; c++) {
        const size_t count = *c == '\n' ? APART : 1;
        end = (char *)memset(end, *c, count) + count;
    }
    const bool ok = parse(text, padded, err);
    free(padded);
    return ok;
}

static void a_long_text_keeps_its_order_and_line_numbers(void **state)
{
    (void)state;
    Text text;
    Error err = {0};
    assert_ok(
        parse_far_apart(&text, "add ball radius=1\nset add radius=2\nadd ball radius=3", &err));
    assert_true(text.count == 2 && text.statements[1].line == 140001);
    assert_true(text_number(&text.statements[0], &radius, 1) == 2);
    assert_true(text_number(&text.statements[1], &radius, 1) == 3);
    text_free(&text);

    static const char *const faults[][2] = {
        {"group a\nadd bal\nad ball", "t:70001: there is no 'bal'"},
        {"group a\ngroup b\ngroup c\ngroup d\ngroup e\ngroup f\ngroup g\ngroup h\ngroup i",
         "t:560001: the toy passes the limit"},
    };
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        Error fault = {0};
        assert_false(parse_far_apart(&text, faults[i][0], &fault));
        assert_non_null(strstr(fault.message, faults[i][1]));
        text_free(&text);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_line_reads_the_same_however_it_is_typed),
        cmocka_unit_test(a_bad_line_is_located_and_explained),
        cmocka_unit_test(keyed_values_move_linearly_and_hold),
        cmocka_unit_test(a_smooth_value_starts_gently_and_never_overshoots),
        cmocka_unit_test(set_changes_only_earlier_lines_of_that_word_or_name),
        cmocka_unit_test(a_thing_is_scaled_then_turned_then_moved),
        cmocka_unit_test(numbers_are_the_nearest_doubles),
        cmocka_unit_test(a_long_text_keeps_its_order_and_line_numbers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
