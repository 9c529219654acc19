// Making folders and entering them, on any platform.
#ifndef FOLDERS_H
#define FOLDERS_H

#include <sys/stat.h>
#include <unistd.h>

#ifdef _WIN32
#define SLASH "\\"
static inline int make_folder(const char *path) { return mkdir(path); }
#else
#define SLASH "/"
static inline int make_folder(const char *path) { return mkdir(path, 0777); }
#endif

#endif
