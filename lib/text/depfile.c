/* Make depfiles, as a compiler's -MD -MP writes them. */
#include <stdio.h>

#include "base/memory.h"
#include "text/text.h"

/* Make reads a name differently before and after a rule's colon. */
static void print_name(FILE *out, const char *name, bool is_target)
{
    for (const char *c = name; *c; c++) {
        if (*c == '$')
            fputs("$$", out);
        else if (*c == '=')
            fputs("$(strip =)", out);
        else if (strchr(is_target ? " #:*?[%" : " #:*?[|", *c))
            fprintf(out, "\\%c", *c);
        else
            fputc(*c, out);
    }
}

static bool check_name(const char *name, Error *err)
{
    return !strpbrk(name, "\n\r\t\\;")
           || fail(err,
                   "%s: Make cannot name a file with a tab, line end, backslash or semicolon; "
                   "rename it",
                   name);
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static void print_rules(FILE *out, const char *target, const char *const *files, size_t count)
{
    print_name(out, target, true);
    fputc(':', out);
    for (size_t i = 0; i < count; i++) {
        fputs(" \\\n  ", out);
        print_name(out, files[i], false);
    }
    fputc('\n', out);
    for (size_t i = 0; i < count; i++) {
        print_name(out, files[i], true);
        fputs(":\n", out);
    }
}

bool text_write_depfile(Output *out, const Text *text, const char *target, Error *err)
{
    const char **files = memory_array(text->file_count, sizeof *files, err);
    if (!files)
        return false;
    for (size_t i = 0; i < text->file_count; i++)
        files[i] = text->files[i];
    qsort(files, text->file_count, sizeof *files, compare_names);
    size_t count = 0;
    for (size_t i = 0; i < text->file_count; i++)
        if (check_name(files[i], err) && (count == 0 || strcmp(files[i], files[count - 1]) != 0))
            files[count++] = files[i];

    char *rules = NULL;
    size_t size = 0;
    FILE *memory = open_memstream(&rules, &size);
    if (memory)
        print_rules(memory, target, files, count);
    if (!memory || fclose(memory) != 0)
        error_record(err, "out of memory for the depfile");
    const bool ok = !err->failed && check_name(target, err) && output_write(out, rules, size, err);
    free(rules);
    free(files);
    return ok;
}
