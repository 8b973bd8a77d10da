/* Reads a file of tab-separated values whose first line names the columns. */
#ifndef SUPPORT_TABLE_H
#define SUPPORT_TABLE_H

#include <stdbool.h>
#include <stdio.h>

enum { TABLE_MAX_COLUMNS = 16 };

typedef struct {
    FILE *file;
    int line; /* of the current row */
    char header[1024], row[4096];
    char *names[TABLE_MAX_COLUMNS], *cells[TABLE_MAX_COLUMNS];
} Table;

void table_open(Table *table, const char *path);
/* Closes the file after the last row. */
bool table_next(Table *table);
const char *table_text(const Table *table, const char *column);
unsigned long table_number(const Table *table, const char *column);

#endif
