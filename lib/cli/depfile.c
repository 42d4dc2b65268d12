#include "cli/depfile.h"

#include "base/memory.h"

#define DEPFILE_ENDING ".d"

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

static bool check_names(const Paths *paths, Error *err)
{
    FOR_EACH_PATH (name, paths)
        if (strpbrk(name, "\n\r\t\\;"))
            return fail(err,
                        "%s: Make cannot name a file with a tab, line end, backslash or semicolon; "
                        "rename it",
                        name);
    return true;
}

bool depfile_names_target(const char *path)
{
    const char *dot = strrchr(path, '.');
    return dot && dot > path && dot[-1] != '/' && strcmp(dot, DEPFILE_ENDING) == 0;
}

/* The files of -o. Without it, the target is named by the depfile, less its ending. */
static bool list_targets(Paths *targets, const Cli *cli, Error *err)
{
    const Output *out = &cli->out;
    char name[PATH_MAX];
    if (!out->pattern) {
        const size_t size = strlen(cli->deps_path) - strlen(DEPFILE_ENDING);
        snprintf(name, sizeof name, "%.*s", (int)size, cli->deps_path);
        return paths_add(targets, name, err);
    }
    if (!out->numbered)
        return paths_add(targets, out->pattern, err);
    for (int32_t frame = out->first_frame; frame <= out->last_frame && !err->failed;
         frame = frames_next(&cli->frames, frame + 1)) {
        frames_name(name, sizeof name, out->pattern, frame);
        paths_add(targets, name, err);
    }
    return !err->failed;
}

static void print_rules(FILE *out, const Paths *targets, const Paths *files)
{
    FOR_EACH_PATH (target, targets) {
        fputs(target == targets->names ? "" : " \\\n", out);
        print_name(out, target, true);
    }
    fputc(':', out);
    FOR_EACH_PATH (file, files) {
        fputs(" \\\n  ", out);
        print_name(out, file, false);
    }
    fputc('\n', out);
    FOR_EACH_PATH (file, files) {
        print_name(out, file, true);
        fputs(":\n", out);
    }
}

static bool write_rules(Output *out, const Paths *targets, const Paths *files, Error *err)
{
    char *rules = NULL;
    size_t size = 0;
    FILE *memory = open_memstream(&rules, &size);
    if (memory)
        print_rules(memory, targets, files);
    const bool ok = memory && fclose(memory) == 0 ? output_write(out, rules, size, err)
                                                  : fail(err, "out of memory for the depfile");
    free(rules);
    return ok;
}

bool depfile_write(Cli *cli, Error *err)
{
    Paths targets = {0};
    const bool ok = list_targets(&targets, cli, err) && paths_sort(&cli->sources, err)
                    && check_names(&targets, err) && check_names(&cli->sources, err)
                    && write_rules(&cli->deps, &targets, &cli->sources, err);
    free(targets.names);
    return ok;
}
