/* The constants that a user may want to change, and -D values that changed nothing. */
#ifndef KERNEL_PARAMS_H
#define KERNEL_PARAMS_H

#include "kernel/entry.h"

typedef VEC(KernelParam) ParamVec;

void params_list(Machine *m, const Scenario *scenario, const Entry *entry, ParamVec *params);
void params_check_defines(Machine *m, const Scenario *scenario);

#endif
