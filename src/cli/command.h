/* The commands, and what they are given. To add one: declare it here, define it in a file of its
 * own, and give it a row in command.c. */
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include "cli/flags.h"
#include "scenario/document.h"

typedef enum {
    STATUS_OK = 0,
    STATUS_CHECK_FAILED = 1, /* the command has already said why */
    STATUS_ERROR = 2,        /* `main` prints the Error, unless its message is empty */
} Status;

typedef struct Invocation Invocation;

typedef struct {
    const char *name;     /* "" for the viewer */
    const char *operands; /* for the usage line: "SCENARIO" */
    const char *summary;  /* lower case, no full stop */
    FlagSet flags;
    int most_operands; /* -1 for any number */
    Completion completion;
    Status (*run)(Invocation *invocation, Error *error);
    const char *details; /* paragraphs for `bankviz COMMAND --help`, or NULL */
} Command;

/* The last entry has a NULL name. */
extern const Command commands[];

struct Invocation {
    Arena arena; /* lasts until the program ends */
    const Command *command;
    const char **operands;
    int operand_count;
    const char *values[FLAG_COUNT]; /* each flag's last argument, "" if it takes none, or NULL */
    Overrides overrides;
    Overrides before_then; /* as they stood at --then */
};

/* Free the arena afterwards, whether it succeeds or not. */
bool invocation_parse(Invocation *invocation, int argc, char *const *argv, Error *error);
bool invocation_has_any(const Invocation *invocation, FlagSet set);
/* A flag's whole number; `value` is left alone if the flag was not given. */
bool invocation_number(const Invocation *invocation, FlagId flag, uint64_t *value, Error *error);
/* The first operand or --index; an error if there is neither, or both. */
bool invocation_document(Invocation *invocation, Document *document, Error *error);

Status command_view(Invocation *invocation, Error *error);
Status command_report(Invocation *invocation, Error *error);
Status command_fix(Invocation *invocation, Error *error);
Status command_list(Invocation *invocation, Error *error);
Status command_count(Invocation *invocation, Error *error);
Status command_export(Invocation *invocation, Error *error);
Status command_grade(Invocation *invocation, Error *error);
Status command_quiz(Invocation *invocation, Error *error);
Status command_completions(Invocation *invocation, Error *error);
Status command_manual(Invocation *invocation, Error *error);

#endif
