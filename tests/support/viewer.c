#include "support/viewer.h"

#include <criterion/criterion.h>
#include <string.h>

Viewer *viewer_empty(void)
{
    Theme theme;
    Error error;
    cr_assert(theme_load(THEME_DEFAULT, &theme, &error), "%s", error.message);
    Viewer *viewer = memory_zeroed(1, sizeof *viewer);
    viewer->app = app_new(&theme);
    viewer->app->shown = &viewer->canvas;
    viewer->now = 1;
    viewer_resize(viewer, 80, 24);
    return viewer;
}

Viewer *viewer_of_text(const char *path, const char *source)
{
    Viewer *viewer = viewer_empty();
    Recipe recipe = {0};
    document_of_source(&recipe.document,
                       source_of_file(&viewer->app->arena, path, source, strlen(source)));
    Error error;
    cr_assert(app_open_asking(viewer->app, &recipe, &error), "%s", error.message);
    return viewer;
}

Viewer *viewer_of_file(const char *name)
{
    Viewer *viewer = viewer_empty();
    Error error;
    cr_assert(app_open_named(viewer->app, name, &error), "%s: %s", name, error.message);
    return viewer;
}

Viewer *viewer_of_index(const char *arch, int threads, const char *type, const char *index)
{
    Text text = {0};
    text_format(&text,
                "arch: %s\nblock: %d\narrays:\n  s: {type: %s, shape: 4096}\n"
                "accesses:\n  - load: s[%s]\n",
                arch, threads, type, index);
    Viewer *viewer = viewer_of_text("test.yaml", text_string(&text));
    text_free(&text);
    return viewer;
}

void viewer_free(Viewer *viewer)
{
    app_free(viewer->app);
    canvas_free(&viewer->canvas);
    text_free(&viewer->text);
    free(viewer);
}

void viewer_resize(Viewer *viewer, int width, int height)
{
    canvas_resize(&viewer->canvas, width, height);
}

void viewer_press(Viewer *viewer, int key)
{
    app_handle(viewer->app, (Event){.key = key});
}

void viewer_type(Viewer *viewer, const char *keys)
{
    for (const char *end = keys + strlen(keys); keys < end;)
        viewer_press(viewer, (int)utf8_next(&keys, end));
}

void viewer_click(Viewer *viewer, TargetKind kind, int value)
{
    viewer_screen(viewer);
    for (int y = 0; y < viewer->canvas.height; y++) {
        for (int x = 0; x < viewer->canvas.width; x++) {
            Target target = canvas_cell(&viewer->canvas, x, y)->target;
            if (target.kind == kind && target.value == value) {
                app_handle(viewer->app, event_click(&viewer->canvas, x, y));
                return;
            }
        }
    }
    cr_assert_fail("nothing to click in\n%s", viewer_screen(viewer));
}

void viewer_wait(Viewer *viewer, double seconds)
{
    for (int hundredths = (int)(seconds * 100); hundredths > 0; hundredths--)
        app_tick(viewer->app, viewer->now += 0.01);
}

const char *viewer_screen(Viewer *viewer)
{
    app_settle(viewer->app);
    viewer_resize(viewer, viewer->canvas.width, viewer->canvas.height);
    app_draw(viewer->app, &viewer->canvas);
    text_clear(&viewer->text);
    canvas_to_text(&viewer->canvas, &viewer->text);
    return text_string(&viewer->text);
}

const char *viewer_words(Viewer *viewer)
{
    viewer_screen(viewer);
    char *bytes = viewer->text.bytes;
    size_t kept = 0;
    for (size_t i = 0; i < viewer->text.length; i++) {
        bool is_space = bytes[i] == ' ' || bytes[i] == '\n';
        if (!is_space)
            bytes[kept++] = bytes[i];
        else if (kept > 0 && bytes[kept - 1] != ' ')
            bytes[kept++] = ' ';
    }
    bytes[viewer->text.length = kept] = '\0';
    return bytes;
}
