/* Criterion reports a leaking test as passed unless the sanitizer aborts. */
const char *__asan_default_options(void);

const char *__asan_default_options(void)
{
    return "abort_on_error=1";
}
