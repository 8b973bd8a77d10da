#include "scenario/save.h"
#include "support/program.h"
#include "support/student.h"

#include <criterion/criterion.h>
#include <string.h>

TestSuite(exercise, .timeout = 120);

/* `e`, then an empty field: right over the closing bracket, and Ctrl-U. */
#define EDIT "e\x05\x15"

/* Each solution follows the exercise's last hint; the keys before it must not be enough. */
static const struct {
    const char *name, *too_few_keys, *rest;
} solutions[] = {
    {"exercise-1", "", "p"},
    {"exercise-2", "p++", "+"},
    {"exercise-3", "p", "px"},
    {"exercise-4", EDIT "stash[64 * slot + tid]\n", "]" EDIT "stash[64 * slot + tid]\n"},
    {"exercise-5", "", EDIT "pair[tid][side ^ (tid / 16)]\n"},
    {"exercise-6", "", "p"},
    {"exercise-7", "p", "px"},
    {"exercise-8", "p", "+"},
    {"exercise-9", ">>>>>>>>>>>>>>", ">"},
};

/* As `s` would save it. */
static void check_handed_in(const Student *student, const char *exercise)
{
    const App *app = student->app;
    char *folder = scratch_create();
    Text text = {0};
    scenario_save(&app->accepted.document, &app->accepted.overrides, app->session.model->scenario,
                  "answer.yaml", &text);
    char *path = scratch_write(folder, "answer.yaml", text_string(&text));
    ProgramRun run = RUN_BANKVIZ("grade", exercise, path);
    cr_expect_eq(run.status, 0, "%s%s", run.out, run.err);
    program_free(&run);
    free(path);
    text_free(&text);
    scratch_remove(folder);
}

Test(exercise, each_is_solved_with_the_keys_and_leads_to_the_next)
{
    Student student = student_open("exercise-1");
    for (size_t i = 0; i < COUNT_OF(solutions); i++) {
        cr_assert(student_is_in(&student, solutions[i].name));
        cr_expect(student_sees(&student, "Not yet"), "%s", student_look(&student));
        student_type(&student, "\n");
        student_type(&student, solutions[i].too_few_keys);
        cr_expect(student_sees(&student, "Not yet"), "%s", student_look(&student));
        student_type(&student, solutions[i].rest);
        cr_assert(student_sees(&student, "Solved"), "%s", student_look(&student));
        check_handed_in(&student, solutions[i].name);
        student_type(&student, "\n");
    }
    student_free(&student);

    ShippedScenario shipped;
    size_t exercises = 0;
    for (size_t i = 0; shipped_scenario_at(i, &shipped); i++)
        exercises += strcmp(shipped.subject, "exercises") == 0;
    cr_expect_eq(exercises, COUNT_OF(solutions));
}

Test(exercise, the_panel_gives_hints_and_refuses_another_machine)
{
    Student student = student_open("exercise-1");
    cr_expect(student_sees(&student, "no conflicts, in at most 4,224 bytes"));
    student_type(&student, "n");
    cr_expect(student_sees(&student, "Hint: Every row"));
    student_type(&student, "pa");
    cr_expect(student_sees(&student, "must stay hopper"), "%s", student_look(&student));
    student_type(&student, "u");
    cr_expect(student_sees(&student, "Solved"));
    student_free(&student);
}
