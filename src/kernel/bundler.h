/* Groups a block's accesses into the Bundles of kernel/trace.h. */
#ifndef KERNEL_BUNDLER_H
#define KERNEL_BUNDLER_H

#include "kernel/form.h"
#include "kernel/trace.h"

typedef struct Bundler Bundler;

enum { BUNDLER_ANY_BUFFER = -1 };

/* One execution of a site. */
typedef struct {
    Op op;
    uint32_t site;
    int buffer; /* or BUNDLER_ANY_BUFFER */
    const LogicalAddress *addresses;
    Form form;       /* of the address */
    uint64_t region; /* accesses in different basic blocks stay apart */
    bool fixed;      /* volatile, atomic or inline PTX: the compiler leaves it alone */
} Execution;

Bundler *bundler_new(void);
void bundler_free(Bundler *bundler);
/* Drops whatever an earlier, failed run left open. The sink may be NULL. */
void bundler_start(Bundler *bundler, const TraceSink *sink, int thread_count);
void bundler_add(Bundler *bundler, const Execution *execution, const LoopValue *loops,
                 size_t loop_count);
/* No access moves across a barrier. Also ends a run. */
void bundler_barrier(Bundler *bundler);
void bundler_global_read(Bundler *bundler);
void bundler_global_write(Bundler *bundler);

#endif
