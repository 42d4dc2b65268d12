/* From argv to a Cli. */
#include <assert.h>
#include <ctype.h>
#include <getopt.h>
#include <strings.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/threads.h"
#include "cli/depfile.h"
#include "cli/extension.h"
#include "cli/help.h"

enum { OPTION_LIMIT = 40, FIRST_LONG_CODE = 256 };

/* Every option of one tool, and the shared values that a Cli does not keep. */
typedef struct Table {
    Option options[OPTION_LIMIT];
    size_t count;
    int codec; /* a place in "lz4|zlib" */
    int threads;
    bool device_given, progress, help, version;
} Table;

_Noreturn void cli_misuse(const Cli *cli, const char *message)
{
    fprintf(stderr, "%s: %s (see %s --help)\n", cli->tool->name, message, cli->tool->name);
    exit(EXIT_USAGE);
}

static bool parse_device(const Option *option, const char *text, Error *err)
{
    return device_parse(option->target, text, err);
}

static bool parse_frames(const Option *option, const char *text, Error *err)
{
    return frames_parse(option->target, text, err);
}

static void add(Table *table, bool wanted, Option option)
{
    assert(table->count < OPTION_LIMIT);
    if (wanted)
        table->options[table->count++] = option;
}

static void list_options(Table *table, Cli *cli)
{
    const Tool *tool = cli->tool;
    for (const Option *own = tool->options; own && own->name; own++)
        add(table, true, *own);
    add(table, true,
        (Option){'o', "output", "FILE",
                 tool->shared & CLI_FRAMES ? "write here; %04d or #### is the frame number"
                                           : "write here",
                 option_text, &cli->output_path, .unrecorded = true});
    add(table, tool->formats,
        (Option){'f', "format", tool->formats, "output format (by -o's extension, or the first)",
                 option_word, .target = &cli->format});
    add(table, tool->shared & CLI_COMPRESS,
        (Option){'z', "compress", "lz4|zlib", "compress the stream", option_word,
                 .target = &table->codec});
    add(table, tool->shared & CLI_FRAMES,
        (Option){0, "frames", "LIST", "such as 7, 1-96 or 1-96x4, with commas (all)", parse_frames,
                 .target = &cli->frames});
    add(table, tool->shared & CLI_DEPS,
        (Option){0, "deps", "FILE", "write a Make depfile; with no -o, call it TARGET.d",
                 option_text, &cli->deps_path, .unrecorded = true});
    add(table, tool->shared & CLI_DEVICE,
        (Option){'d', "device", "DEVICE", "auto, cpu, gpu, a number, a UUID, or list (auto)",
                 parse_device, &cli->device, .unrecorded = true});
    add(table, true,
        (Option){'j', "threads", "N", "threads to use (all cores)", option_integer, &table->threads,
                 1, THREADS_LIMIT, .unrecorded = true});
    add(table, true,
        (Option){0, "stats", NULL, "counts and times, as JSON on standard error", option_flag,
                 &cli->report.wants_stats, .unrecorded = true});
    add(table, true,
        (Option){0, "progress", NULL, "'Progress: N%' lines on standard error", option_flag,
                 &table->progress, .unrecorded = true});
    add(table, true, (Option){0, "help", NULL, "show this", option_flag, .target = &table->help});
    add(table, true,
        (Option){0, "version", NULL, "show the version", option_flag, .target = &table->version});
}

/* If `text` begins with a key of the scene that takes a path, what follows that path; or NULL. */
static const char *past_path(const char *text)
{
    static const char blanks[] = " \t";
    if (strncasecmp(text, "file", strlen("file")) != 0
        && strncasecmp(text, "cookie", strlen("cookie")) != 0)
        return NULL;
    text += strcspn(text, " \t=");
    text += strspn(text, blanks);
    if (*text++ != '=')
        return NULL;
    text += strspn(text, blanks);
    const char *quote = *text == '"' ? strchr(text + 1, '"') : NULL;
    return quote ? quote + 1 : text + strcspn(text, " \t\r\n");
}

/* Adds an option to the history, on one line and quoted as a shell would need it. */
static void record(FILE *command, const Option *option, const char *text)
{
    if (option->letter)
        fprintf(command, " -%c", option->letter);
    else
        fprintf(command, " --%s", option->name);
    if (!option->argument)
        return;

    bool plain = *text;
    for (const char *c = text; *c; c++)
        plain &= isalnum((unsigned char)*c) || strchr("+-.,_=", *c);
    fputs(plain ? " " : " '", command);
    for (const char *c = text; *c; c++) {
        const char *rest = past_path(c);
        if (rest) { /* a stream names no file of the command line */
            fprintf(command, "%.*s=...", (int)strcspn(c, " \t="), c);
            c = rest - 1;
        } else if (*c == '\'')
            fputs("'\\''", command);
        else
            fputc(iscntrl((unsigned char)*c) ? ' ' : *c, command);
    }
    fputs(plain ? "" : "'", command);
}

static int code_of(const Table *table, size_t i)
{
    return table->options[i].letter ? table->options[i].letter : FIRST_LONG_CODE + (int)i;
}

static const Option *find(const Table *table, int code)
{
    for (size_t i = 0; i < table->count; i++)
        if (code_of(table, i) == code)
            return &table->options[i];
    return NULL;
}

/* Says why getopt_long() returned ':' or '?'. */
static bool refuse(const Table *table, int code, const char *word, Error *err)
{
    const Option *option = find(table, optopt);
    if (option && code == ':')
        return fail(err, "%s needs %s", word, option->argument);
    if (option)
        return fail(err, "--%s takes no value", option->name);
    return optopt ? fail(err, "there is no option -%c", optopt)
                  : fail(err, "there is no option %s", word);
}

static bool read_options(Table *table, FILE *command, int argc, char **argv, Error *err)
{
    struct option names[OPTION_LIMIT + 1] = {0};
    char letters[2 * OPTION_LIMIT + 2] = ":", *end = letters + 1;
    for (size_t i = 0; i < table->count; i++) {
        const Option *option = &table->options[i];
        names[i] = (struct option){option->name, option->argument != NULL, NULL, code_of(table, i)};
        if (option->letter)
            end += sprintf(end, "%c%s", option->letter, option->argument ? ":" : "");
    }

    for (int code; (code = getopt_long(argc, argv, letters, names, NULL)) != -1;) {
        const Option *option = find(table, code);
        Error why = {0};
        if (!option)
            return refuse(table, code, argv[optind - 1], err);
        if (!option->parse(option, optarg, &why))
            return fail(err, "--%s: %s", option->name, why.message);
        if (!option->unrecorded)
            record(command, option, optarg);
        table->device_given |= option->parse == parse_device;
    }
    return true;
}

static bool read_environment(Cli *cli, const Table *table, Error *err)
{
    const char *device = getenv("IMPASTO_DEVICE");
    Error why = {0};
    return !(cli->tool->shared & CLI_DEVICE) || table->device_given || !device || !*device
           || device_parse(&cli->device, device, &why)
           || fail(err, "IMPASTO_DEVICE: %s", why.message);
}

/* Does what was asked in place of the tool's work, if anything was, and exits. */
static void answer_questions(Cli *cli, const Table *table)
{
    Error err = {0};
    if (table->help)
        help_print(cli->tool, table->options, table->count);
    else if (table->version)
        printf("%s (Impasto) %s\n", cli->tool->name, IMPASTO_VERSION);
    else if (cli->device.rule == DEVICE_LIST)
        help_print_devices(&err);
    else
        return;
    if (fflush(stdout) != 0)
        error_record(&err, "stdout: cannot write it");
    exit(cli_finish(cli, !err.failed, &err));
}

static void read_operands(Cli *cli, int count, char **words)
{
    if (cli->tool->compares ? count != CLI_INPUTS : count > 1)
        cli_misuse(cli, cli->tool->compares ? "give two files" : "give at most one file");
    for (int i = 0; i < count; i++)
        cli->paths[i] = strcmp(words[i], "-") == 0 ? NULL : words[i];
    if (count == CLI_INPUTS && !cli->paths[0] && !cli->paths[1])
        cli_misuse(cli, "only one file can be standard input");
}

static void check_depfile(const Cli *cli)
{
    const bool piped = !cli->output_path || strcmp(cli->output_path, "-") == 0;
    if (piped && !depfile_names_target(cli->deps_path))
        cli_misuse(cli, "--deps needs a target; give -o, or call the depfile TARGET.d");
    if (!piped && strcmp(cli->deps_path, cli->output_path) == 0)
        cli_misuse(cli, "--deps and -o name one file; give the depfile its own");
    if (frames_name((char[PATH_MAX]){0}, PATH_MAX, cli->deps_path, 1))
        cli_misuse(cli, "one depfile serves all frames; leave the frame number out of --deps");
}

void cli_parse(Cli *cli, const Tool *tool, int argc, char **argv)
{
    *cli = (Cli){.tool = tool, .format = -1, .report = {.tool = tool->name, .start = report_now()}};
    Table table = {.codec = -1};
    list_options(&table, cli);

    size_t size = 0;
    FILE *command = open_memstream(&cli->command, &size);
    Error err = {0};
    if (!command || fprintf(command, "%s %s", tool->name, IMPASTO_VERSION) < 0)
        cli_misuse(cli, "out of memory");
    if (!read_options(&table, command, argc, argv, &err) || !read_environment(cli, &table, &err))
        cli_misuse(cli, err.message);
    fclose(command);

    threads_set(table.threads);
    answer_questions(cli, &table);
    read_operands(cli, argc - optind, argv + optind);
    if (cli->deps_path)
        check_depfile(cli);
    if (cli->format < 0 && !extension_format(&cli->format, tool, cli->output_path, &err))
        cli_misuse(cli, err.message);
    cli->report.style = table.progress          ? PROGRESS_LINES
                        : isatty(STDERR_FILENO) ? PROGRESS_BAR
                                                : PROGRESS_NONE;
    cli->writer = (StreamWriter){
        .output = &cli->out, .codec = (Codec)(CODEC_LZ4 + table.codec), .command = cli->command};
}
