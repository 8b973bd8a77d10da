#include "support/sample.h"

#include <criterion/criterion.h>
#include <string.h>

Document sample_document(Arena *arena, const char *path, const char *text)
{
    Document document;
    document_of_source(&document, source_of_file(arena, path, text, strlen(text)));
    return document;
}

Model *sample_model(Arena *arena, const char *path, const char *text, const Overrides *overrides)
{
    Error error = {0};
    Document document = sample_document(arena, path, text);
    Model *model = model_open(&document, overrides, &error);
    cr_assert_not_null(model, "%s:%d: %s", error.path, error.line, error.message);
    return model;
}

Analysis sample_analysis(const Document *document, const Overrides *overrides)
{
    Error error = {0};
    Analysis analysis;
    bool ok = analysis_run(&analysis, document, overrides, NULL, &error);
    cr_assert(ok, "%s:%d: %s", error.path, error.line, error.message);
    return analysis;
}
