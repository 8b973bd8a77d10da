#include "support/table.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

static void split(char *line, char **cells)
{
    line[strcspn(line, "\n")] = '\0';
    for (int i = 0; i < TABLE_MAX_COLUMNS; i++)
        cells[i] = strsep(&line, "\t");
}

void table_open(Table *table, const char *path)
{
    table->file = fopen(path, "r");
    table->line = 1;
    cr_assert(table->file && fgets(table->header, sizeof table->header, table->file), "%s", path);
    split(table->header, table->names);
}

bool table_next(Table *table)
{
    if (!fgets(table->row, sizeof table->row, table->file)) {
        fclose(table->file);
        return false;
    }
    table->line++;
    split(table->row, table->cells);
    return true;
}

const char *table_text(const Table *table, const char *column)
{
    for (int i = 0; i < TABLE_MAX_COLUMNS && table->names[i]; i++)
        if (strcmp(table->names[i], column) == 0 && table->cells[i])
            return table->cells[i];
    cr_assert_fail("line %d has no %s", table->line, column);
    return "";
}

unsigned long table_number(const Table *table, const char *column)
{
    return strtoul(table_text(table, column), NULL, 10);
}
