/* Someone at an 80 x 24 viewer. */
#ifndef SUPPORT_STUDENT_H
#define SUPPORT_STUDENT_H

#include "view/app.h"

typedef struct {
    App *app;
    Canvas canvas;
    Text screen;
} Student;

/* A path or a shipped name. */
Student student_open(const char *name);
void student_free(Student *student);

void student_type(Student *student, const char *keys);
/* The screen's text, until the next look. */
const char *student_look(Student *student);
bool student_sees(Student *student, const char *text);
bool student_is_in(const Student *student, const char *scenario);

#endif
