#include "base/output.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* The static functions return 0 or an errno. */

static int write_and_close(int descriptor, const Text *content)
{
    int failure = 0;
    for (size_t done = 0; done < content->length && !failure;) {
        ssize_t written = write(descriptor, content->bytes + done, content->length - done);
        if (written >= 0)
            done += (size_t)written;
        else if (errno != EINTR)
            failure = errno;
    }
    return close(descriptor) != 0 && !failure ? errno : failure;
}

static int create_file(const char *path, const Text *content, mode_t mode)
{
    int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL, mode);
    if (descriptor < 0)
        return errno;
    int failure = write_and_close(descriptor, content);
    if (failure)
        unlink(path);
    return failure;
}

/* Writes beside the file, then renames, so that the old content survives a failure. */
static int replace_file(const char *path, const Text *content, const struct stat *old)
{
    if (old && access(path, W_OK) != 0)
        return errno;
    char *resolved = realpath(path, NULL); /* a link stays a link */
    const char *target = resolved ? resolved : path;
    const char *slash = strrchr(target, '/');
    Text draft = {0};
    int failure = EEXIST;
    for (int attempt = 0; failure == EEXIST && attempt < 100; attempt++) {
        text_clear(&draft);
        text_format(&draft, "%.*s.bankviz-%ld-%d", slash ? (int)(slash - target) + 1 : 0, target,
                    (long)getpid(), attempt);
        failure = create_file(text_string(&draft), content, old ? old->st_mode & 0777 : 0666);
    }
    if (!failure && rename(text_string(&draft), target) != 0) {
        failure = errno;
        unlink(text_string(&draft));
    }
    text_free(&draft);
    free(resolved);
    return failure;
}

static int write_path(const char *path, const Text *content)
{
    struct stat old;
    bool exists = stat(path, &old) == 0;
    if (!exists || S_ISREG(old.st_mode))
        return replace_file(path, content, exists ? &old : NULL);
    int descriptor = open(path, O_WRONLY); /* a device or a pipe must stay what it is */
    return descriptor < 0 ? errno : write_and_close(descriptor, content);
}

static bool succeeded(int failure, const char *name, Error *error)
{
    return !failure || error_set(error, "cannot write %s: %s", name, strerror(failure));
}

bool output_write(const char *path, const Text *content, Error *error)
{
    if (path && strcmp(path, "-") != 0 && strcmp(path, "/dev/stdout") != 0)
        return succeeded(write_path(path, content), path, error);
    bool written = fwrite(text_string(content), 1, content->length, stdout) == content->length &&
                   fflush(stdout) == 0;
    return succeeded(written ? 0 : errno, "the output", error);
}

bool output_create(const char *path, const Text *content, bool *exists, Error *error)
{
    int failure = create_file(path, content, 0666);
    if (exists)
        *exists = failure == EEXIST;
    return succeeded(failure, path, error);
}
