/* Temporary files that a fatal signal does not leave behind. Use them from one thread. */
#pragma once

/* Creates a hidden file in the folder of `final`, so that a rename can replace it. Returns its
 * descriptor and sets `*path`, or returns -1 with errno set. */
int temporary_create(char **path, const char *final);

/* Removes the file, unless it was renamed, and ends the life of `path`. Safe on NULL. */
void temporary_remove(char *path);
