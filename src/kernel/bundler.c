#include "kernel/bundler.h"

#include "base/memory.h"

#include <string.h>

enum { MOST_OPEN = 48 };

typedef struct {
    Execution first;
    bool sealed; /* takes no more members, but what it stored is still in registers */
    size_t count;
    LogicalAddress addresses[LIMIT_BLOCK_THREADS];
    BundleMember members[BUNDLE_MAX_MEMBERS];
    uint64_t steps[BUNDLE_MAX_MEMBERS];
} OpenBundle;

struct Bundler {
    const TraceSink *sink;
    int thread_count;
    uint64_t next_step;
    OpenBundle *open[MOST_OPEN]; /* oldest first; those past open_count are spare */
    size_t open_count;
};

Bundler *bundler_new(void)
{
    return memory_zeroed(1, sizeof(Bundler));
}

void bundler_free(Bundler *bundler)
{
    for (size_t i = 0; i < MOST_OPEN; i++)
        free(bundler->open[i]);
    free(bundler);
}

void bundler_start(Bundler *bundler, const TraceSink *sink, int thread_count)
{
    bundler->sink = sink;
    bundler->thread_count = thread_count;
    bundler->next_step = bundler->open_count = 0;
}

static void emit(const Bundler *bundler, const Execution *first, const BundleMember *members,
                 const uint64_t *steps, size_t count)
{
    Bundle bundle = {.op = first->op,
                     .thread_count = bundler->thread_count,
                     .addresses = first->addresses,
                     .members = members,
                     .member_count = count,
                     .proven_align = MIN(first->form.align, ALIGN_EXACT),
                     .uniform_align = MIN(first->form.uniform_align, ALIGN_EXACT)};
    if (bundler->sink && bundler->sink->bundle)
        bundler->sink->bundle(bundler->sink->context, &bundle, steps);
}

static void close_bundle(Bundler *bundler, size_t index)
{
    OpenBundle *bundle = bundler->open[index];
    emit(bundler, &bundle->first, bundle->members, bundle->steps, bundle->count);
    bundler->open_count--;
    memmove(&bundler->open[index], &bundler->open[index + 1],
            (bundler->open_count - index) * sizeof(OpenBundle *));
    bundler->open[bundler->open_count] = bundle;
}

void bundler_barrier(Bundler *bundler)
{
    while (bundler->open_count)
        close_bundle(bundler, 0);
}

void bundler_global_read(Bundler *bundler)
{
    for (size_t i = 0; i < bundler->open_count; i++)
        bundler->open[i]->sealed = true;
}

void bundler_global_write(Bundler *bundler)
{
    bundler_global_read(bundler);
}

static bool may_share_buffer(const Execution *a, const Execution *b)
{
    return a->buffer == b->buffer || a->buffer == BUNDLER_ANY_BUFFER;
}

/* Whether the same threads access addresses a constant, `delta`, from the bundle's own. */
static bool runs_beside(const Bundler *bundler, const OpenBundle *bundle, const Execution *next,
                        int32_t *delta)
{
    const Execution *first = &bundle->first;
    if (next->fixed || first->form.base != next->form.base || first->region != next->region ||
        first->op.width != next->op.width)
        return false;
    uint32_t distance = (uint32_t)((uint64_t)next->form.offset - (uint64_t)first->form.offset);
    uint32_t differs = 0;
    for (int i = 0; i < bundler->thread_count; i++) {
        LogicalAddress address = bundle->addresses[i];
        differs |= next->addresses[i] ^ (address + (address == LOGICAL_IDLE ? 0 : distance));
    }
    *delta = (int32_t)distance;
    return !differs;
}

static BundleMember *last_member_at(OpenBundle *bundle, int32_t delta)
{
    for (size_t i = bundle->count; i-- > 0;)
        if (bundle->members[i].delta == delta)
            return &bundle->members[i];
    return NULL;
}

static OpenBundle *open_bundle(Bundler *bundler, const Execution *first)
{
    if (bundler->open_count == MOST_OPEN)
        close_bundle(bundler, 0);
    OpenBundle **slot = &bundler->open[bundler->open_count++];
    OpenBundle *bundle = *slot = *slot ? *slot : memory_resize(NULL, 1, sizeof(OpenBundle));
    memcpy(bundle->addresses, first->addresses,
           (size_t)bundler->thread_count * sizeof(LogicalAddress));
    bundle->first = *first;
    bundle->first.addresses = bundle->addresses;
    bundle->sealed = false;
    bundle->count = 0;
    return bundle;
}

void bundler_add(Bundler *bundler, const Execution *execution, const LoopValue *loops,
                 size_t loop_count)
{
    uint64_t step = bundler->next_step++;
    if (bundler->sink && bundler->sink->step)
        bundler->sink->step(bundler->sink->context, step, loops, loop_count);
    bool writes = op_class(execution->op) != OP_CLASS_LOAD;
    BundleMember member = {.site = execution->site};
    OpenBundle *home = NULL;
    for (size_t i = 0; i < bundler->open_count; i++) {
        OpenBundle *bundle = bundler->open[i];
        bool is_store = bundle->first.op.kind == OP_STORE;
        int32_t delta;
        if (!may_share_buffer(execution, &bundle->first))
            continue;
        if (!runs_beside(bundler, bundle, execution, &delta)) {
            /* It may touch the same bytes, so nothing moves across it. */
            bundle->sealed |= is_store;
            if (writes)
                close_bundle(bundler, i--);
            continue;
        }
        BundleMember *same = last_member_at(bundle, delta);
        member.redundant |= same && !writes;
        if (is_store != writes || bundle->sealed || bundle->count == BUNDLE_MAX_MEMBERS)
            continue;
        if (same && writes)
            same->redundant = true;
        home = bundle;
        member.delta = delta;
    }
    if (execution->fixed) {
        emit(bundler, execution, &member, &step, 1);
        return;
    }
    home = home ? home : open_bundle(bundler, execution);
    home->steps[home->count] = step;
    home->members[home->count++] = member;
}
