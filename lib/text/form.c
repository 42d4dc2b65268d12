#include "text/form.h"

#include <strings.h>

#include "base/memory.h"

const Key key_include = {"file", KEY_PATH, .required = true};
const Key key_fps = {"fps", KEY_NUMBER, RANGE_BETWEEN, 0.001, 100000, .fallback = 24};

const Form form_include = {"include", .keys = {KEYS(&key_include)}};
const Form form_set = {"set", .name = NAME_FREE};
const Form form_frames = {"frames", .name = NAME_FREE, .keys = {KEYS(&key_fps)}};

/* The language's forms, then the built-in ones, then NULL. */
static const Form *form_at(const Language *language, size_t index)
{
    static const Form *const built_in[] = {&form_include, &form_set, &form_frames, NULL};
    return index < language->form_count ? &language->forms[index]
                                        : built_in[index - language->form_count];
}

static bool refuse_line(const Statement *at, const Language *language, const Split *split,
                        Error *err)
{
    if (language->foreign_words && words_find(language->foreign_words, split->word) >= 0)
        return text_fail(at, err, "no line of a %s starts with '%s'; %s", language->name,
                         split->word, language->foreign_advice);
    Guess word = {.word = split->word}, kind = {.word = split->name ? split->name : ""};
    const Form *form = NULL;
    for (size_t i = 0; (form = form_at(language, i)); i++) {
        words_offer(&word, form->words);
        if (form->kind && words_find(form->words, split->word) >= 0)
            words_offer(&kind, form->kind);
    }
    if (!kind.best)
        return text_fail(at, err, "no line of a %s starts with '%.60s'; did you mean %.*s?",
                         language->name, split->word, word.size, word.best);
    if (!split->name)
        return text_fail(at, err, "%s what? Follow it with a word such as %s", split->word,
                         kind.best);
    return text_fail(at, err, "there is no '%.60s' to %s; did you mean %s?", split->name,
                     split->word, kind.best);
}

bool form_match(Statement *statement, const Language *language, const Split *split, Error *err)
{
    const Form *form = NULL;
    for (size_t i = 0; (form = form_at(language, i)); i++) {
        if (form->kind && (!split->name || strcasecmp(form->kind, split->name) != 0))
            continue;
        const int word = words_find(form->words, split->word);
        if (word < 0)
            continue;
        statement->form = form;
        statement->word = (uint8_t)word;
        statement->name = split->name;
        if (form->name != NAME_NONE && !split->name)
            return text_fail(statement, err, "%s needs %s after it", split->word,
                             form == &form_frames ? "a range such as 1-96" : "a name");
        return form->kind || form->name != NAME_NONE || !split->name
               || text_fail(statement, err, "'%.60s' stands alone; %s takes only key=value",
                            split->name, split->word);
    }
    return refuse_line(statement, language, split, err);
}

/* Runs the statement that follows with `key` pointing to each entry of the form's lists. */
#define FOR_EACH_KEY(key, form)                                  \
    for (size_t list = 0; list < COUNT_OF((form)->keys); list++) \
        for (const Key *const *(key) = (form)->keys[list]; (key) && *(key); (key)++)

const Key *form_key(const Form *form, const char *name)
{
    FOR_EACH_KEY (key, form)
        if ((*(*key)->name | 0x20) == (*name | 0x20) && strcasecmp((*key)->name, name) == 0)
            return *key;
    return strcasecmp(name, key_ease.name) == 0 ? &key_ease : NULL;
}

void form_offer_keys(Guess *guess, const Form *form)
{
    FOR_EACH_KEY (key, form)
        words_offer(guess, (*key)->name);
    words_offer(guess, key_ease.name);
}

bool form_refuse_key(const Statement *at, const char *what, const Guess *guess, Error *err)
{
    return text_fail(at, err, "%.60s has no key '%.60s'; did you mean %s?", what, guess->word,
                     guess->best);
}

const Key *form_missing_key(const Statement *statement)
{
    FOR_EACH_KEY (key, statement->form)
        if ((*key)->required && !text_has(statement, *key))
            return *key;
    return NULL;
}
