// What the judge asks of a runner, and what the runner found. The runner is a process of its own
// that calls the learner's code. Both map one file, so that the judge still knows how far the
// runner got if it dies, and nothing that the learner prints is ever read.
#ifndef RUNNER_JOB_H
#define RUNNER_JOB_H

#include "../spec/problem.h"

RL_BEGIN_C

enum { MOST_ENTRANTS = 3, MOST_MISMATCHES = 5, TIMED_ROUNDS = 11 };

typedef struct {
    size_t index;
    double got, expected, bound;
    bool never_written;
} mismatch;

typedef struct {
    char kind[32]; // empty if nothing went wrong; docs/judge.md lists them
    rl_error why;
    // For a wrong answer.
    int buffer, shown;
    size_t wrong, compared;
    mismatch mismatches[MOST_MISMATCHES];
} fault;

void set_fault(fault *found, const char *kind, const char *format, ...) RL_PRINTF(3, 4);
// `return FAULT(found, "kind", "...")` sets the fault and returns false.
#define FAULT(found, ...) (set_fault(found, __VA_ARGS__), false)
// The machine's or the kit's, and nothing to hold against the learner.
#define MACHINE_FAULT "machine"

typedef struct {
    double ms, spread_percent; // the median of TIMED_ROUNDS calls
    bool off_stream;           // work went on after the default stream's, and was waited for
} timing;

// Steps, as bits. With none, a runner only names its device.
enum {
    RUN_CASES = 1,
    RUN_COUNTED = 2,
    RUN_REORDERED = 4, // the counted shape again, with the emulator's blocks in other orders
    RUN_CORNERS = 8,
    RUN_TIMED = 16,
    RUN_CHOSEN = 32,   // the shape that the job comes with
    RUN_SAMPLED = 64,  // the same, with only some of the emulator's blocks
    RUN_MODELLED = 128 // the timed shape, for the emulator's modelled time alone
};

// A modelled time is the same each time, since its data is.
enum { MODELLED_SEED = 1 };

// How much of a call's answers was compared.
typedef enum { NOT_COMPARED, PARTLY_COMPARED, COMPARED } comparison;

typedef struct {
    char problem[64];
    unsigned steps;
    uint32_t seed;
    int time_limit_s; // for one call
    bool without_guards;
    bool is_known_right; // so that the timed shape is only sampled
    int entrant_count;   // the last one is judged; the others are only timed beside it
    char libraries[MOST_ENTRANTS][RL_PATH_SIZE];

    int entrant; // the one that was called last
    shape sized;
    int call_number; // at that shape, from 1; 0 before any call
    bool in_solve, is_reordered, is_past_small_shapes, finished;
    comparison compared; // of the last call

    rl_device device;
    fault found;
    uint64_t launches_before_counted;
    double counted_seconds; // that the counted shape would take in the emulator's plain build
    timing timings[MOST_ENTRANTS];
} judge_job;

// Maps the job at `path`, which is made and zeroed if it is new.
bool map_job(const char *path, judge_job **job, rl_error *error);
void unmap_job(judge_job *job);

RL_END_C
#endif
