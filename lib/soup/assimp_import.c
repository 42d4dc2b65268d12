/* Loading assimp, and serving it files. */
#include <dlfcn.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/room.h"
#include "soup/assimp_parts.h"
#include "soup/companion.h"

/* What assimp may use: a flat amount, and more for each megabyte of the files that it reads. */
enum { FLAT_SECONDS = 10, SECONDS_EACH = 2, FLAT_MEGABYTES = 512, MEGABYTES_EACH = 100 };

enum { LIBRARY_MEGABYTES = 32 };

/* What assimp is told that the input is called, with an extension that chooses its reader. */
#define INPUT_STEM "impasto-input."

typedef struct File {
    struct aiFile calls;
    Bytes bytes;
    size_t at;
} File;

/* The bytes of this process's address space; zero if they cannot be told. */
static rlim_t mapped_bytes(void)
{
    char line[128];
    FILE *usage = fopen("/proc/self/statm", "re");
    if (!usage)
        return 0;
    const rlim_t pages = fgets(line, sizeof line, usage) ? strtoul(line, NULL, 10) : 0;
    fclose(usage);
    return pages * (rlim_t)getpagesize();
}

static void tighten(unsigned resource, struct rlimit given, rlim_t value)
{
    setrlimit(resource, &(struct rlimit){LESSER(value, given.rlim_cur), given.rlim_max});
}

static rlim_t memory_allowed(const Reading *reading)
{
    return (FLAT_MEGABYTES + MEGABYTES_EACH * (rlim_t)(reading->bytes_served >> 20)) << 20;
}

static void allow_for(Reading *reading, size_t bytes)
{
    reading->bytes_served += bytes;
    const rlim_t megabytes = reading->bytes_served >> 20;
    tighten(RLIMIT_CPU, reading->given_time, FLAT_SECONDS + SECONDS_EACH * megabytes);
    if (reading->first_bytes)
        tighten(RLIMIT_AS, reading->given_memory, reading->first_bytes + memory_allowed(reading));
}

static size_t file_read(struct aiFile *calls, char *out, size_t size, size_t count)
{
    File *file = (File *)calls;
    count = size ? LESSER(count, (file->bytes.size - file->at) / size) : 0;
    memcpy(out, file->bytes.data + file->at, count * size);
    file->at += count * size;
    return count;
}

static size_t file_tell(struct aiFile *calls)
{
    return ((File *)calls)->at;
}

static size_t file_size(struct aiFile *calls)
{
    return ((File *)calls)->bytes.size;
}

static enum aiReturn file_seek(struct aiFile *calls, size_t offset, enum aiOrigin from)
{
    File *file = (File *)calls;
    offset += from == aiOrigin_CUR ? file->at : from == aiOrigin_END ? file->bytes.size : 0;
    if (offset > file->bytes.size)
        return aiReturn_FAILURE;
    file->at = offset;
    return aiReturn_SUCCESS;
}

static bool map_companion(Bytes *bytes, Reading *reading, const char *name)
{
    char path[PATH_MAX];
    struct stat about;
    const int fd =
        companion_find(path, name, reading->soup->path) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (fd < 0)
        return false;
    const size_t size = fstat(fd, &about) == 0 ? (size_t)about.st_size : 0;
    allow_for(reading, strcmp(path, reading->last_path) != 0 ? size : 0);
    *bytes = (Bytes){mmap(NULL, GREATER(size, 1), PROT_READ, MAP_PRIVATE, fd, 0), size};
    close(fd);
    memcpy(reading->last_path, path, sizeof path);
    return bytes->data != MAP_FAILED && paths_add(&reading->soup->companions, path, reading->err);
}

static struct aiFile *file_open(struct aiFileIO *files, const char *name, const char *mode)
{
    Reading *reading = (Reading *)(void *)files->UserData;
    Bytes bytes = reading->gltf->bytes;
    if (*mode != 'r' || (strstr(name, INPUT_STEM) && strcmp(name, reading->input_name) != 0))
        return NULL;
    if (!strstr(name, INPUT_STEM) && !map_companion(&bytes, reading, name)) {
        soup_note_missing(reading->soup, basename(name), "");
        return NULL;
    }
    File *file = memory_array(1, sizeof *file, reading->err);
    if (file)
        *file = (File){{.ReadProc = file_read,
                        .TellProc = file_tell,
                        .FileSizeProc = file_size,
                        .SeekProc = file_seek},
                       .bytes = bytes};
    return (struct aiFile *)file;
}

static void file_close(struct aiFileIO *files, struct aiFile *calls)
{
    (void)files;
    free(calls);
}

/* assimp 5.2 goes on without the faces that make no sense, and only logs it. */
static void hear(const char *message, char *context) // NOLINT(readability-non-const-parameter)
{
    const Reading *reading = (Reading *)(void *)context;
    if (strncmp(message, "Warn", 4) == 0 && strstr(message, " were dropped"))
        error_record(reading->err, "%s: its faces do not fit its vertices; export it again",
                     reading->soup->name);
}

static bool bind(void *function_pointer, void *library, const char *name)
{
    void *address = library ? dlsym(library, name) : NULL;
    memcpy(function_pointer, &address, sizeof address);
    return address;
}

static bool explain(const Reading *reading, const char *complaint)
{
    const Soup *soup = reading->soup;
    if (*soup->missing)
        return fail(reading->err, "%s: cannot find its buffer %s; put it beside the file",
                    soup->name, soup->missing);
    if (strstr(complaint, "bad_alloc") || strstr(complaint, "bad_array"))
        return room_check(memory_allowed(reading), " for assimp, at most", reading->err)
               && fail(reading->err,
                       "%s: its counts pass the limit of memory for a file of its size; export it "
                       "again",
                       soup->name);
    if (strstr(complaint, "No suitable reader"))
        complaint = "its JSON is malformed, or is not glTF's";
    size_t size = LESSER(strcspn(complaint, "\n"), 300);
    size -= size > 0 && complaint[size - 1] == '.';
    return fail(reading->err, "%s: %.*s; check that it is whole, and export it again", soup->name,
                (int)size, complaint);
}

bool assimp_import(Reading *reading)
{
    __typeof__(aiImportFileEx) *import = NULL;
    __typeof__(aiGetErrorString) *complaint = NULL;
    __typeof__(aiAttachLogStream) *listen = NULL;
    if (!room_check(LIBRARY_MEGABYTES << 20, " to load assimp", reading->err))
        return false;
    void *library = dlopen(ASSIMP_LIBRARY, RTLD_LAZY);
    if (!bind(&import, library, "aiImportFileEx") || !bind(&complaint, library, "aiGetErrorString")
        || !bind(&listen, library, "aiAttachLogStream")
        || !bind(&reading->get_floats, library, "aiGetMaterialFloatArray")
        || !bind(&reading->get_integers, library, "aiGetMaterialIntegerArray")
        || !bind(&reading->get_string, library, "aiGetMaterialString"))
        return fail(reading->err,
                    "%s: reading it needs assimp (%s); install that, or give a PLY or an OBJ",
                    reading->soup->name, dlerror());

    reading->input_name = reading->gltf->is_binary ? INPUT_STEM "glb" : INPUT_STEM "gltf";
    reading->first_bytes = mapped_bytes();
    getrlimit(RLIMIT_CPU, &reading->given_time);
    getrlimit(RLIMIT_AS, &reading->given_memory);
    allow_for(reading, reading->gltf->bytes.size);
    listen(&(struct aiLogStream){hear, (char *)reading});
    reading->scene =
        import(reading->input_name, 0, &(struct aiFileIO){file_open, file_close, (char *)reading});
    setrlimit(RLIMIT_AS, &reading->given_memory); /* textures are still to be read */
    return reading->scene ? !reading->err->failed : explain(reading, complaint());
}
