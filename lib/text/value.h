/* A key's value on one line. Private to this folder. */
#pragma once

#include "text/split.h"
#include "text/text.h"

struct Value {
    const Key *key;
    Value *next;
    uint32_t width;     /* numbers at one keyframe */
    uint32_t keyframes; /* zero if it is constant */
    union {
        const double *numbers; /* if keyed, each keyframe's frame and then its numbers, in order */
        const char *text;
    };
};

extern const Key key_ease;

const Value *value_find(const Statement *statement, const Key *key);

/* Reads the pairs that give one key: a constant, or its keyframes in order. NULL on failure. */
Value *value_parse(Text *text, const Statement *at, const Key *key, const Pair *pairs, size_t count,
                   Error *err);
