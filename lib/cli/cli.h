/* The command line that all tools share. A tool's main() is:
 *
 *     Cli cli;
 *     cli_parse(&cli, &tool, argc, argv);
 *     bool ok = cli_open(&cli, &err) && work(&cli, &err) && cli_commit(&cli, &err);
 *     return cli_finish(&cli, ok, &err);
 */
#pragma once

#include "base/paths.h"
#include "base/report.h"
#include "cli/option.h"
#include "gpu/choice.h"
#include "stream/reader.h"
#include "stream/writer.h"

/* Shared options that only some tools have. All have -o, -j, --stats and --progress. */
enum { CLI_COMPRESS = 1, CLI_DEVICE = 2, CLI_FRAMES = 4, CLI_DEPS = 8 };

enum { CLI_INPUTS = 2, EXIT_USAGE = 2 };

typedef struct Tool {
    const char *name;
    const char *summary;   /* what goes in and what comes out, in a line or two */
    const char *example;   /* a command that ends the help */
    const char *formats;   /* for -f, such as "png|pfm", the usual one first; NULL for no -f */
    unsigned shared;       /* CLI_ flags */
    const Option *options; /* its own, ending with a zeroed one; may be NULL */
    bool reads_text;       /* which -o must not replace */
    bool compares;         /* it takes two files, and fails with status 2, as cmp does */
} Tool;

/* It points into itself, so it must stay where cli_parse() filled it. */
typedef struct Cli {
    const Tool *tool;
    const char *paths[CLI_INPUTS]; /* NULL for standard input */
    const char *output_path;       /* NULL for standard output */
    const char *deps_path;
    int format; /* a place in tool->formats */
    DeviceChoice device;
    FrameList frames;
    Report report;
    char *command; /* for a stream's history: the tool, its version and the options that matter */

    Input in[CLI_INPUTS];
    Output out, deps;
    Paths sources;       /* for the depfile: the tool adds every file that it reads */
    StreamReader reader; /* set by cli_read() */
    StreamWriter writer; /* ready for stream_begin() */
} Cli;

/* Exits after --help, --version and -d list, and on wrong usage. */
void cli_parse(Cli *cli, const Tool *tool, int argc, char **argv);

/* Exits as on wrong usage; for what a table of options cannot say, such as two that conflict. */
_Noreturn void cli_misuse(const Cli *cli, const char *message);

/* Opens the output, and then the inputs. It reads nothing. */
bool cli_open(Cli *cli, Error *err);

/* Opens cli->reader on the input, for the frames that --frames names. */
bool cli_read(Cli *cli, uint32_t kinds, Error *err);

/* Begins cli->writer as a stream of this kind, with the reader's head and history. */
bool cli_pass_on(Cli *cli, StreamKind kind, Error *err);

/* The three calls above, for a stage that turns one kind of stream into another. */
bool cli_open_stage(Cli *cli, uint32_t kinds, StreamKind result, Error *err);

/* Ends the writer's stream, if one was begun, and makes the output and the depfile final. */
bool cli_commit(Cli *cli, Error *err);

/* Prints the failure or the stats, frees everything, and returns the exit status. */
int cli_finish(Cli *cli, bool ok, const Error *err);
