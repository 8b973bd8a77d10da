#include "support/student.h"

#include <criterion/criterion.h>

TestSuite(fix_list, .timeout = 120);

#define COLUMN_READ "tests/data/cases/column-read.yaml"

static void press(Student *student, int key)
{
    app_handle(student->app, (Event){.key = key});
    app_settle(student->app);
}

static const char *layout_in(const Recipe *recipe)
{
    const char *layout = settings_find(recipe->overrides.layouts, "tile");
    return layout ? layout : "";
}

Test(fix_list, moving_previews_and_enter_applies)
{
    Student student = student_open(COLUMN_READ);
    App *app = student.app;
    press(&student, 'f');
    cr_expect(student_sees(&student, "reaches the ideal"), "%s", student_look(&student));
    cr_expect(student_sees(&student, "wavefronts by padding"));
    cr_expect(student_sees(&student, "tile[32][32 + 1];"));
    cr_expect_eq(app->schedule.wavefront_count, 1);
    cr_expect_str_eq(layout_in(&app->accepted), "");

    press(&student, PRESS_UP);
    cr_expect_eq(app->schedule.wavefront_count, 32);
    press(&student, PRESS_DOWN);
    press(&student, PRESS_DOWN);
    cr_expect_str_eq(layout_in(&app->recipe), "xor");
    press(&student, PRESS_ENTER);
    cr_expect_null(app->panels);
    cr_expect_str_eq(layout_in(&app->accepted), "xor");
    cr_expect(student_sees(&student, "32-way → clean"));
    press(&student, 'u');
    cr_expect_eq(app->schedule.wavefront_count, 32);
    student_free(&student);
}

Test(fix_list, escape_changes_nothing)
{
    Student student = student_open(COLUMN_READ);
    press(&student, 'f');
    press(&student, PRESS_ESCAPE);
    cr_expect_null(student.app->panels);
    cr_expect_eq(student.app->schedule.wavefront_count, 32);
    student_free(&student);
}

Test(fix_list, keys_typed_ahead_of_the_search_wait_for_it)
{
    Student student = student_open("tests/data/cases/stride-two-grid.yaml");
    app_handle(student.app, (Event){.key = 'f'});
    app_handle(student.app, (Event){.key = PRESS_ENTER});
    cr_expect_eq(student.app->schedule.counts.conflicts, 0);
    student_free(&student);
}

Test(fix_list, another_change_searches_again)
{
    Student student = student_open(COLUMN_READ);
    press(&student, 'f');
    press(&student, 'p');
    cr_expect(student_sees(&student, "already the ideal"), "%s", student_look(&student));
    student_free(&student);
}

Test(fix_list, it_draws_at_any_size)
{
    Student student = student_open(COLUMN_READ);
    press(&student, 'f');
    for (int width = 1; width < 220; width += 13) {
        for (int height = 1; height < 60; height += 3) {
            canvas_resize(&student.canvas, width, height);
            app_draw(student.app, &student.canvas);
        }
    }
    cr_expect_not_null(student.app->panels);
    student_free(&student);
}
