#include "cli/help.h"

#include "gpu/gpu.h"

enum { HELP_COLUMN = 28 };

static void print_option(const Option *option)
{
    int used = option->letter ? printf("  -%c, ", option->letter) : printf("      ");
    used += printf("--%s", option->name);
    if (option->argument)
        used += printf(" %s", option->argument);
    if (used + 2 > HELP_COLUMN) {
        putchar('\n');
        used = 0;
    }
    printf("%*s%s\n", HELP_COLUMN - used, "", option->help);
}

void help_print(const Tool *tool, const Option *options, size_t count)
{
    printf("Usage: %s [OPTION]... %s\n%s\n\n", tool->name, tool->compares ? "FILE FILE" : "[FILE]",
           tool->summary);
    for (size_t i = 0; i < count; i++)
        print_option(&options[i]);
    printf("\nExample:\n  %s\n", tool->example);
}

bool help_print_devices(Error *err)
{
    static const char *const types[] = {"cpu", "virtual gpu", "integrated gpu", "discrete gpu"};
    DeviceList list;
    if (!gpu_list(&list, err))
        return false;
    for (int i = 0; i < list.count; i++) {
        const Device *device = &list.devices[i];
        printf("%d\t%s\t%s\t%s", i, device->uuid, types[device->type], device->name);
        if (device->lacks)
            printf("\tlacks %s", device->lacks);
        putchar('\n');
    }
    return true;
}
