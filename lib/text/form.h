/* Matching a line to a form, and its pairs to keys. Private to this folder. */
#pragma once

#include "base/words.h"
#include "text/value.h"

extern const Form form_include, form_set, form_frames;
extern const Key key_include, key_fps;

/* Sets the statement's form, word and name. */
bool form_match(Statement *statement, const Language *language, const Split *split, Error *err);

/* The form's key of that name, or NULL. */
const Key *form_key(const Form *form, const char *name);

void form_offer_keys(Guess *guess, const Form *form);

/* Fails, saying that `what` has no key guess->word, and which it may have meant. */
bool form_refuse_key(const Statement *at, const char *what, const Guess *guess, Error *err);

/* A required key that the statement lacks, or NULL. */
const Key *form_missing_key(const Statement *statement);
