/* Files that leave nothing behind unless they are published. They have no name, so not even SIGKILL
 * strands one. Where a file system cannot do that, as NFS cannot, they have a hidden name, which
 * exit() and fatal signals remove. Failures leave their cause in errno. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

/* Creates a file in the folder of `final`, and returns its descriptor or -1. `*hidden` starts as
 * NULL, and becomes the file's name if it needs one. The umask applies to the mode. */
int temporary_create(char **hidden, const char *final, mode_t mode);

/* Closes the file, and puts it in the place of `final` in one step. */
bool temporary_publish(int fd, char **hidden, const char *final);

/* Removes a hidden name, unless it was published, and ends its life. Safe on NULL. */
void temporary_remove(char *hidden);
