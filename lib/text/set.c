#include "text/set.h"

#include <strings.h>

#include "text/form.h"

/* Each key of a `set` looks at every earlier line. */
enum { LINES_SET_LIMIT = 500000000 };

/* One key of a `set` line, with all its keyframes. */
struct Assignment {
    Assignment *next;
    Statement at;
    size_t before; /* lines */
    size_t count;
    Pair pairs[];
};

static bool is_named(const Statement *statement, const char *what)
{
    return text_is(statement, what) || (statement->name && strcasecmp(statement->name, what) == 0);
}

static bool assign(Statement *statement, const Value *value, Arena *arena, Error *err)
{
    Value **link = &statement->values;
    while (*link && (*link)->key != value->key)
        link = &(*link)->next;
    if (!*link && !(*link = arena_take(arena, sizeof **link, err)))
        return false;
    Value *next = (*link)->next;
    **link = *value;
    (*link)->next = next;
    return true;
}

static bool refuse(const Text *text, const Assignment *job, Error *err)
{
    const Statement *at = &job->at;
    Guess key = {.word = job->pairs->key}, what = {.word = at->name};
    for (const Statement *line = text->statements; line < text->statements + job->before; line++) {
        words_offer(&what, line->form->words);
        words_offer(&what, line->name ? line->name : "");
        if (is_named(line, at->name))
            form_offer_keys(&key, line->form);
    }
    if (key.best)
        return form_refuse_key(at, at->name, &key, err);
    if (what.best)
        return text_fail(at, err, "no earlier line is '%.60s'; did you mean %.*s?", at->name,
                         what.size, what.best);
    return text_fail(at, err,
                     "no line comes before this set; put it after the lines that it changes");
}

static bool set_key(Text *text, const Assignment *job, Error *err)
{
    const Statement *at = &job->at;
    const Pair *pairs = job->pairs;
    const Value *value = NULL;
    for (size_t i = 0; i < job->before; i++) {
        Statement *line = &text->statements[i];
        const Key *key = is_named(line, at->name) ? form_key(line->form, pairs->key) : NULL;
        if (!key)
            continue;
        if (!value || value->key != key)
            value = value_parse(text, at, key, pairs, job->count, err);
        if (!value || !assign(line, value, &text->arena, err))
            return false;
        if (line->implied) {
            line->source = at->source;
            line->line = at->line;
        }
    }
    return value || text->is_plan || refuse(text, job, err);
}

bool set_note(Text *text, const Statement *at, const Split *split, Error *err)
{
    for (size_t i = 0, run = 0; i < split->count; i += run) {
        run = split_run(split, i);
        text->lines_set += text->count;
        if (text->lines_set > LINES_SET_LIMIT)
            return text_fail(at, err,
                             "keys of set lines times the lines before them pass the limit of "
                             "%d; give the keys on the lines themselves",
                             LINES_SET_LIMIT);
        Assignment *job = arena_take(&text->arena, sizeof *job + run * sizeof(Pair), err);
        if (!job)
            return false;
        *job = (Assignment){.at = *at, .before = text->count, .count = run};
        memcpy(job->pairs, &split->pairs[i], run * sizeof(Pair));
        *(text->assignments ? &text->last_assignment->next : &text->assignments) = job;
        text->last_assignment = job;
    }
    return split->count > 0 || text_fail(at, err, "set needs a key=value after '%.60s'", at->name);
}

bool set_apply(Text *text, Error *err)
{
    for (; text->assignments; text->assignments = text->assignments->next)
        if (!set_key(text, text->assignments, err))
            return false;
    return true;
}
