/* Starting assimp's process, and bringing its soup back through a pipe. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/memory.h"
#include "soup/assimp_parts.h"

enum { PIPE_BYTES = 1 << 20 };

/* One end of the pipe. Both ends run the same code, and so agree on what passes. */
typedef struct Link {
    Output *out; /* or else */
    Input *in;
    Error *err;
} Link;

/* An array that is NULL at the sender stays so. One that does not arrive becomes so. */
static void carry(const Link *link, void *array_pointer, size_t size)
{
    void *array = NULL;
    memcpy(&array, array_pointer, sizeof array);
    if (!array)
        return;
    if (link->out) {
        output_write(link->out, array, size, link->err);
        return;
    }
    array = link->err->failed ? NULL : memory_array(size, 1, link->err);
    if (array && !input_read(array, size, link->in, link->err)) {
        free(array);
        array = NULL;
    }
    memcpy(array_pointer, &array, sizeof array);
}

#define CARRY(link, array, count) carry(link, &(array), (count) * sizeof *(array))

static void carry_arrays(const Link *link, Soup *soup)
{
    CARRY(link, soup->shells, soup->shell_count);
    CARRY(link, soup->copies, soup->copy_count);
    CARRY(link, soup->bitmaps, soup->bitmap_count);
    Paths *companions = &soup->companions;
    CARRY(link, companions->names, companions->size);
    companions->capacity = companions->size = companions->names ? companions->size : 0;
    soup->shell_capacity = soup->shell_count = soup->shells ? soup->shell_count : 0;
    soup->copy_capacity = soup->copy_count = soup->copies ? soup->copy_count : 0;
    soup->bitmap_capacity = soup->bitmap_count = soup->bitmaps ? soup->bitmap_count : 0;
    for (size_t i = 0; i < soup->shell_count; i++) {
        Shell *shell = &soup->shells[i];
        CARRY(link, shell->positions, shell->vertex_count);
        CARRY(link, shell->normals, shell->vertex_count);
        CARRY(link, shell->colours, shell->vertex_count);
        for (int set = 0; set < SOUP_UV_SETS; set++)
            CARRY(link, shell->uvs[set], shell->vertex_count);
        CARRY(link, shell->triangles, shell->triangle_count);
        shell->triangle_capacity = shell->triangle_count;
    }
    for (size_t i = 0; i < soup->bitmap_count; i++)
        CARRY(link, soup->bitmaps[i].file, soup->bitmaps[i].file_size);
}

/* The process goes with its parent, and its death is silent and removes no files. */
static void withdraw(void)
{
    const int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    dup2(nowhere, STDOUT_FILENO);
    dup2(nowhere, STDERR_FILENO);
    for (int number = 1; number < SIGRTMIN; number++)
        signal(number, SIG_DFL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}

static _Noreturn void serve(int fd, Soup *soup, const Gltf *gltf)
{
    Error verdict = {0}, ignored = {0};
    Output out = {.is_open = true, .fd = fd};
    Reading reading = {.soup = soup, .gltf = gltf, .err = &verdict};
    withdraw();
    const bool ok = assimp_import(&reading) && assimp_pour(&reading);
    if (output_write(&out, &verdict, sizeof verdict, &ignored) && ok
        && output_write(&out, soup, sizeof *soup, &ignored))
        carry_arrays(&(Link){.out = &out, .err = &ignored}, soup);
    _exit(0);
}

/* False if the pipe ended too soon; a failure that was reported through it is in `err`. */
static bool receive(Soup *soup, int fd, Error *err)
{
    Error verdict, broken = {0};
    Soup sent;
    Input in = {.name = soup->name, .fd = fd};
    if (!input_read(&verdict, sizeof verdict, &in, &broken))
        return false;
    if (verdict.failed) {
        error_record(err, "%s", verdict.message);
    } else if (input_read(&sent, sizeof sent, &in, &broken)) {
        *soup = sent;
        carry_arrays(&(Link){.in = &in, .err = &broken}, soup);
    }
    return !broken.failed;
}

bool assimp_read(Soup *soup, const Gltf *gltf, Error *err)
{
    int ends[2] = {-1, -1}, status = 0;
    const pid_t child = pipe2(ends, O_CLOEXEC) == 0 ? fork() : -1;
    if (child == 0) {
        close(ends[0]);
        serve(ends[1], soup, gltf);
    }
    if (child < 0)
        error_record(err, "%s: cannot start a process to read it: %s", soup->name, strerror(errno));
    close(ends[1]);
    fcntl(ends[0], F_SETPIPE_SZ, PIPE_BYTES);
    const bool is_whole = child > 0 && receive(soup, ends[0], err);
    close(ends[0]);
    while (child > 0 && waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    if (is_whole || err->failed)
        return !err->failed;

    const int cause = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    return fail(err, "%s: %s; check that it is whole, and export it again", soup->name,
                cause == SIGXCPU ? "assimp passed the limit of time for a file of its size"
                : cause == SIGKILL || cause == SIGPIPE ? "there is not the memory to read it"
                                                       : "it is so malformed that assimp failed");
}
