#include "cli/help.h"

#include "base/prose.h"

enum { FLAG_HELP_COLUMN = 28, COMMAND_HELP_COLUMN = 36 };

static const char about_scenarios[] =
    "SCENARIO is a YAML file, a CUDA, HIP or OpenCL file, a shipped scenario's name, or - for "
    "standard input.";

static void write_explanation(Text *out, int column, const char *words)
{
    if (prose_column(out) + 2 > column)
        text_append(out, "\n");
    prose_pad_to(out, column);
    prose_wrap(out, words, column);
}

static void write_flags(Text *out, const char *heading, FlagSet set)
{
    if (set)
        text_format(out, "\n%s\n", heading);
    for (int id = 0; id < FLAG_COUNT; id++) {
        const Flag *flag = &flags[id];
        if (!(set & FLAG_BIT(id)))
            continue;
        text_format(out, "  %s%s%s", flag->letter ? flag->letter : "", flag->letter ? ", " : "",
                    flag->name);
        if (flag->argument)
            text_format(out, " %s", flag->argument);
        write_explanation(out, FLAG_HELP_COLUMN, flag->help);
    }
}

static void write_usage(Text *out, const Command *command)
{
    text_format(out, "bankviz%s%s%s%s", command->name[0] ? " " : "", command->name,
                command->operands[0] ? " " : "", command->operands);
}

static void write_overview(Text *out)
{
    text_append(out, "bankviz shows how a GPU's shared memory serves a warp, and finds the fix.\n"
                     "\nUsage:\n");
    for (const Command *command = commands; command->name; command++) {
        text_append(out, "  ");
        write_usage(out, command);
        write_explanation(out, COMMAND_HELP_COLUMN, command->summary);
    }
    text_append(out, "\n");
    prose_wrap(out, about_scenarios, 0);
    write_flags(out, "Flags for any scenario:", SCENARIO_FLAGS);
    write_flags(out, "Flags for the place that the viewer or export shows:", PLACE_FLAGS);

    FlagSet shown = SCENARIO_FLAGS;
    Arena arena = {0};
    for (const Command *command = commands + 1; command->name; command++) {
        write_flags(out, arena_format(&arena, "Flags of %s:", command->name),
                    command->flags & ~SCENARIO_FLAGS & ~PLACE_FLAGS);
        shown |= command->flags;
    }
    arena_free(&arena);
    write_flags(out, "Other flags:", ~shown);
    text_append(out, "\nTry:\n"
                     "  bankviz --index '2 * tid'\n"
                     "  bankviz kernel.cu --block 32,8\n"
                     "  bankviz report kernel.cu --block 32,8 --layout 'tile=pad 1'\n"
                     "\nExit status: 0 fine, 1 a check failed, 2 bad input or usage.\n"
                     "`bankviz COMMAND --help` says more. In the viewer, ? lists the keys.\n");
}

void help_write(const Command *command, Text *out)
{
    if (!command->name[0]) {
        write_overview(out);
        return;
    }
    text_append(out, "Usage: ");
    write_usage(out, command);
    text_append(out, " [FLAGS]\n  ");
    prose_wrap(out, command->summary, 2);
    if (command->details) {
        text_append(out, "\n");
        prose_wrap(out, command->details, 0);
    }
    if ((command->flags & SCENARIO_FLAGS) != SCENARIO_FLAGS) {
        write_flags(out, "Flags:", command->flags | FLAG_BIT(FLAG_HELP));
        return;
    }
    text_append(out, "\n");
    prose_wrap(out, about_scenarios, 0);
    write_flags(out, "Flags:", (command->flags & ~SCENARIO_FLAGS) | FLAG_BIT(FLAG_HELP));
    write_flags(out, "Flags for any scenario:", SCENARIO_FLAGS);
}
