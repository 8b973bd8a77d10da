#include "support/student.h"

#include <criterion/criterion.h>
#include <string.h>

const char *student_look(Student *student)
{
    app_settle(student->app);
    canvas_resize(&student->canvas, 80, 24);
    app_draw(student->app, &student->canvas);
    text_clear(&student->screen);
    canvas_to_text(&student->canvas, &student->screen);
    return text_string(&student->screen);
}

bool student_sees(Student *student, const char *text)
{
    return strstr(student_look(student), text) != NULL;
}

void student_type(Student *student, const char *keys)
{
    student->app->shown = &student->canvas;
    for (; *keys; keys++)
        app_handle(student->app, (Event){.key = *keys});
}

Student student_open(const char *name)
{
    Theme theme;
    Error error = {0};
    cr_assert(theme_load(THEME_DEFAULT, &theme, &error));
    Student student = {.app = app_new(&theme)};
    cr_assert(app_open_named(student.app, name, &error), "%s", error.message);
    student_look(&student);
    return student;
}

void student_free(Student *student)
{
    app_free(student->app);
    canvas_free(&student->canvas);
    text_free(&student->screen);
}

bool student_is_in(const Student *student, const char *name)
{
    return strcmp(student->app->loaded.document.name, name) == 0;
}
