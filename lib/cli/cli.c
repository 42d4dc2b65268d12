/* A tool's files, from opening them to the exit status. */
#include "cli/cli.h"

#include <stdlib.h>
#include <sys/stat.h>

#include "cli/depfile.h"

/* A stream may be rewritten in place, but a text cannot be made again from its result. */
static bool spares_text(const Input *text, const char *path, Error *err)
{
    struct stat read, written;
    return !path || fstat(text->fd, &read) != 0 || stat(path, &written) != 0
           || !S_ISREG(read.st_mode) || read.st_dev != written.st_dev
           || read.st_ino != written.st_ino
           || fail(err, "%s: it is the text being read, which would be lost; write to another file",
                   path);
}

bool cli_open(Cli *cli, Error *err)
{
    return output_open(&cli->out, cli->output_path, err)
           && (!cli->deps_path || output_open(&cli->deps, cli->deps_path, err))
           && input_open(&cli->in[0], cli->paths[0], err)
           && (!cli->tool->reads_text || spares_text(cli->in, cli->output_path, err))
           && spares_text(cli->in, cli->deps_path, err)
           && (!cli->tool->compares || input_open(&cli->in[1], cli->paths[1], err));
}

bool cli_read(Cli *cli, uint32_t kinds, Error *err)
{
    return stream_open(&cli->reader, &cli->in[0], kinds, &cli->frames, err);
}

bool cli_pass_on(Cli *cli, StreamKind kind, Error *err)
{
    StreamHead head = cli->reader.head;
    head.kind = kind;
    return stream_begin(&cli->writer, &head, cli->reader.commands, err);
}

bool cli_open_stage(Cli *cli, uint32_t kinds, StreamKind result, Error *err)
{
    return cli_open(cli, err) && output_allow_binary(&cli->out, err) && cli_read(cli, kinds, err)
           && cli_pass_on(cli, result, err);
}

bool cli_commit(Cli *cli, Error *err)
{
    if (err->failed || (cli->deps_path && !depfile_write(cli, err))
        || !stream_end(&cli->writer, err) || !output_commit(&cli->deps, err)
        || !output_commit(&cli->out, err))
        return false;
    report_progress(&cli->report, 1);
    return true;
}

int cli_finish(Cli *cli, bool ok, const Error *err)
{
    /* The stages of a pipe share standard error, so each line must be one write. */
    static char line[BUFSIZ];
    report_clear(&cli->report);
    setvbuf(stderr, line, _IOLBF, sizeof line);
    if (!ok)
        fprintf(stderr, "%s: %s\n", cli->tool->name, err->message);
    else if (cli->report.wants_stats)
        report_print(&cli->report, stderr);

    stream_writer_free(&cli->writer);
    stream_reader_free(&cli->reader);
    output_close(&cli->out);
    output_close(&cli->deps);
    for (int i = 0; i < CLI_INPUTS; i++)
        input_close(&cli->in[i]);
    free(cli->sources.names);
    free(cli->command);
    return ok ? EXIT_SUCCESS : cli->tool->compares ? 2 : EXIT_FAILURE;
}
