/* A request cycle by cycle. Where the vendor leaves a choice open, the lowest lane goes first. */
#ifndef ENGINE_SCHEDULE_H
#define ENGINE_SCHEDULE_H

#include "engine/request.h"

/* What one bank does in one wavefront. A lane wider than a word is in several services. */
typedef struct {
    int wavefront, bank;
    uint32_t row;
    uint32_t word; /* the lowest lane's; in Kepler's 4-byte mode others may have the row's other */
    LaneMask lanes;
    LaneMask broadcast; /* those of `lanes` that share their word with another of them */
} Service;

typedef enum {
    WAVEFRONT_NEEDED, /* within its phase's ideal */
    WAVEFRONT_REPLAY,
    WAVEFRONT_EXTRA, /* Fermi's extra 16-byte pass: serves nobody, counts as a replay */
    WAVEFRONT_IDLE,  /* of a phase with no active lane, where the hardware still spends the cycle */
} WavefrontKind;

typedef struct {
    WavefrontKind kind;
    int phase;
    LaneMask served;  /* get some of their bytes now */
    LaneMask waiting; /* of this phase, and still lack some afterwards */
    LaneMask done;    /* of the whole request, and have all their bytes afterwards */
    int first_service, service_count; /* in order of bank */
} Wavefront;

/* Idle phases are listed too, with no wavefront unless the hardware spends one. */
typedef struct {
    LaneMask lanes, active;
    int part;          /* on Tesla, which 4-byte request of a wide access; else 0 */
    int offset, bytes; /* which of each lane's bytes it moves */
    int first_wavefront, wavefront_count;
    int ideal;
    int ways; /* ceil(wavefront_count / ideal); 0 with no wavefront */
} Phase;

typedef enum {
    PAIRING_NO_RULE,    /* this GPU never pairs lanes for this instruction */
    PAIRING_NEIGHBOURS, /* each lane has the address of lane ^ 1, so phases are twice as large */
    PAIRING_TWO_APART,  /* likewise with lane ^ 2 */
    PAIRING_FAILED,
} Pairing;

/* All zeros is an empty schedule. */
typedef struct {
    Rule rule;
    Address addresses[LIMIT_LANES]; /* ADDRESS_IDLE outside `active` */
    LaneMask active;
    Counts counts;

    Pairing pairing;
    /* With PAIRING_FAILED: unpaired[0] differs from lane ^ 1, and unpaired[1] from lane ^ 2. */
    int unpaired[2];

    Phase *phases;
    Wavefront *wavefronts;
    Service *services; /* in order of wavefront */
    int phase_count, wavefront_count, service_count;
} Schedule;

/* Replaces what `schedule` held, so start from all zeros. */
void schedule_build(Schedule *schedule, const Rule *rule, const Address *addresses);
void schedule_free(Schedule *schedule);

/* NULL if the bank rests. */
const Service *schedule_service(const Schedule *schedule, int wavefront, int bank);
/* The first service of the lane at or after `wavefront`, or NULL. */
const Service *schedule_next_service(const Schedule *schedule, int wavefront, int lane);

/* Who still queues at a bank after `wavefront`, within its phase; -1 is before the first. */
typedef struct {
    LaneMask lanes;
    int depth; /* the wavefronts that they will take */
} BankQueue;

BankQueue schedule_queue(const Schedule *schedule, int wavefront, int bank);

typedef enum {
    WAIT_NONE,           /* idle, or served by now */
    WAIT_LATER_PHASE,    /* its phase has not begun: no conflict */
    WAIT_OTHER_WORD,     /* the bank is serving another word */
    WAIT_SAME_WORD,      /* the same word, but this instruction takes lanes one at a time */
    WAIT_BROADCAST_BUSY, /* Tesla: the same word, but the cycle's one broadcast went elsewhere */
    WAIT_OWN_WORD,       /* the lane is wider than all the banks together */
} WaitReason;

/* `until` is set for every wait, the other fields from WAIT_OTHER_WORD on. */
typedef struct {
    WaitReason reason;
    int bank;
    uint32_t word; /* that the lane wants there */
    int blocker;   /* the lowest lane that the bank serves instead */
    uint32_t blocker_word;
    int until; /* the wavefront that serves the word */
} Wait;

/* Why the lane still lacks bytes after `wavefront`. */
Wait schedule_wait(const Schedule *schedule, int wavefront, int lane);

#endif
