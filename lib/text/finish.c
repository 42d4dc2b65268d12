/* What can be settled only once all lines are read: names, groups and frames. */
#include <strings.h>

#include "base/memory.h"
#include "stream/frames.h"
#include "text/form.h"

static int compare_definitions(const void *first, const void *second)
{
    const Statement *a = *(const Statement *const *)first, *b = *(const Statement *const *)second;
    const int order = strcmp(a->form->words, b->form->words);
    return order ? order : strcasecmp(a->name, b->name);
}

static bool sort_definitions(Text *text, Error *err)
{
    free(text->definitions);
    text->definition_count = 0;
    const Statement **all = text->definitions = memory_array(text->count, sizeof(void *), err);
    if (!all)
        return false;
    for (size_t i = 0; i < text->count; i++)
        if (text->statements[i].form->name == NAME_DEFINED)
            all[text->definition_count++] = &text->statements[i];
    qsort(all, text->definition_count, sizeof(void *), compare_definitions);

    for (size_t i = 1; i < text->definition_count; i++) {
        if (compare_definitions(&all[i - 1], &all[i]) == 0) {
            const Statement *first = LESSER(all[i - 1], all[i]),
                            *again = GREATER(all[i - 1], all[i]);
            return text_fail(again, err, "%s:%u already has a %s '%.60s'; choose another name",
                             first->source->name, first->line, first->form->words, again->name);
        }
    }
    return true;
}

const Statement *text_defined(const Text *text, const char *word, const char *name)
{
    const Form form = {.words = word};
    const Statement wanted = {.form = &form, .name = name}, *pointer = &wanted;
    const Statement *const *found = bsearch(&pointer, text->definitions, text->definition_count,
                                            sizeof(void *), compare_definitions);
    return found ? *found : NULL;
}

const Statement *text_find(const Text *text, const char *word, const char *name,
                           const Statement *user, Error *err)
{
    const Statement *found = text_defined(text, word, name);
    if (found)
        return found;

    Guess guess = {.word = name};
    for (size_t i = 0; i < text->definition_count; i++)
        if (text_is(text->definitions[i], word))
            words_offer(&guess, text->definitions[i]->name);
    if (guess.best)
        text_error(user, err, "there is no %s '%.60s'; did you mean %.60s?", word, name,
                   guess.best);
    else
        text_error(user, err, "there is no %s '%.60s'; add a %s line for it", word, name, word);
    return NULL;
}

static bool read_frames(Text *text, const Statement *line, Error *err)
{
    FrameList list = {0};
    Error why = {0};
    if (!frames_parse(&list, line->name, &why) || list.run_count != 1 || list.runs->step != 1)
        return text_fail(line, err,
                         "'%.60s' is no range of frames; write one such as 1-96, within "
                         "the limit of %d",
                         line->name, FRAME_LIMIT);
    text->first = list.runs->first;
    text->last = list.runs->last;
    text->fps = text_number(line, &key_fps, text->first);
    return true;
}

static bool settle(Text *text, Statement *line, Error *err)
{
    const Key *missing = form_missing_key(line);
    if (missing)
        return text_fail(line, err,
                         "%s needs %s=", line->form->kind ? line->form->kind : line->form->words,
                         missing->name);
    const char *group = text_string(line, &key_in);
    if (group && !(line->group = text_find(text, "group", group, line, err)))
        return false;
    return line->form != &form_frames || read_frames(text, line, err);
}

static bool check_nesting(const Statement *group, Error *err)
{
    const Statement *outer = group;
    for (int depth = 0; outer && depth < TEXT_NESTING_LIMIT; depth++)
        outer = outer->group;
    return !outer
           || text_fail(group, err, "groups nest past the limit of %d; is '%.60s' in itself?",
                        TEXT_NESTING_LIMIT, group->name);
}

bool text_finish(Text *text, Error *err)
{
    text->first = text->last = 1;
    text->fps = key_fps.fallback;
    bool ok = sort_definitions(text, err);
    for (size_t i = 0; ok && i < text->count; i++)
        ok = settle(text, &text->statements[i], err);
    for (size_t i = 0; ok && i < text->definition_count; i++)
        ok = check_nesting(text->definitions[i], err);
    return ok;
}
