/* Following the files as they are saved. */
#include "base/hash.h"
#include "view/actions.h"
#include "view/guide.h"

#include <string.h>
#include <sys/stat.h>

#ifdef __APPLE__
#define st_mtim st_mtimespec
#endif

static const double POLL_SECONDS = 0.1;

static uint64_t add_file(uint64_t signature, const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return hash_pair(signature, 0);
    signature = hash_pair(signature, (uint64_t)status.st_ino);
    signature = hash_pair(signature, (uint64_t)status.st_size);
    signature = hash_pair(signature, (uint64_t)status.st_mtim.tv_sec);
    return hash_pair(signature, (uint64_t)status.st_mtim.tv_nsec);
}

static void watch_file(App *app, const char *path)
{
    for (size_t i = 0; i < app->files.count; i++)
        if (strcmp(app->files.items[i], path) == 0)
            return;
    VEC_PUSH(app->files, arena_format(&app->arena, "%s", path));
}

static uint64_t files_signature(const App *app)
{
    uint64_t signature = 0;
    for (size_t i = 0; i < app->files.count; i++)
        signature = add_file(signature, app->files.items[i]);
    return signature;
}

static void list_files(App *app)
{
    app->files.count = 0;
    if (!app->accepted.document.on_disk)
        return;
    watch_file(app, app->accepted.document.name);
    size_t count;
    const Source *const *files = kernel_files(app->session.model->kernel, &count);
    for (size_t i = 0; i < count; i++)
        watch_file(app, files[i]->path);
}

void reload_note_files(App *app)
{
    list_files(app);
    app->files_loaded = app->files_seen = files_signature(app);
}

/* Undo goes back through the keys, not through the saves. Only edits made here keep their text. */
static void rebase_history(App *app, const Recipe *replaced, const Document *document)
{
    for (size_t i = 0; i < app->history.count; i++)
        if (!app->history.items[i].document.edited)
            app->history.items[i].document = *document;
    if (replaced->document.edited)
        VEC_PUSH(app->history, *replaced);
    app->loaded.document = *document;
}

static bool reload(App *app, Error *error)
{
    Recipe old = app->accepted, recipe = old;
    if (!document_open(&recipe.document, &app->arena, old.document.name, error) ||
        !change_reopen(app, &recipe, "reloaded", error))
        return false;
    rebase_history(app, &old, &recipe.document);
    guide_start(app);
    if (old.document.edited)
        app_say(app, ROLE_WARNING, "reloaded: the file replaces your edit, and u brings it back");
    /* A save made meanwhile must still count as a change, so the signature stays if it can. */
    size_t watched = app->files.count;
    list_files(app);
    if (app->files.count != watched)
        reload_note_files(app);
    return true;
}

bool reload_tick(App *app, double now)
{
    if (app->files.count == 0 || app->previewing || now < app->next_poll_at)
        return false;
    app->next_poll_at = now + POLL_SECONDS;
    uint64_t signature = files_signature(app);
    bool settled = signature == app->files_seen; /* an editor may be half-way through its write */
    app->files_seen = signature;
    if (!settled || signature == app->files_loaded)
        return false;
    app->files_loaded = signature;
    text_clear(&app->message);
    app->trouble = TROUBLE_NONE;
    if (!reload(app, &app->trouble_error))
        app->trouble = TROUBLE_RELOAD;
    return true;
}
