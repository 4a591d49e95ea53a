// Two profiles or traces, kernel by kernel. docs/compare.md has the rules.
#ifndef KERNEL_CHANGES_H
#define KERNEL_CHANGES_H

#include "../../../common/base/figures.h"
#include "../ranking.h"
#include "../traces/timeline.h"
#include "change.h"

typedef struct {
    const char *file;
    const ranking *ranked;
    const step_time *time;      // NULL unless it is a trace
    size_t steps;               // that a trace has marked, or 0
    const trace_events *events; // of a trace
} compared_run;

// The timed launches of one name in one run. Calls and times are for one step, where there are
// steps.
typedef struct {
    const char *name; // NULL if the run has none
    double calls, ms;
    const rl_placed *placed; // those that took longest, if any could be placed
} kernel_total;

typedef struct {
    kernel_total before, after;
    change_kind kind;
} kernel_change;

typedef struct {
    double ms; // the span, or for a profile the kernels' sum
    double kernel_ms, calls;
    double copy_ms, idle_ms; // NaN for a profile
} run_total;

typedef struct {
    compared_run runs[2];
    run_total totals[2];
    bool by_step, modelled;
    bool by_kernel;    // two traces whose operators cannot be matched
    kernel_change *at; // the largest change first
    size_t count;
    rl_text warnings; // a line each
} kernel_changes;

// Free them whether or not this succeeds.
bool find_kernel_changes(const compared_run runs[2], kernel_changes *found, rl_error *error);
void free_kernel_changes(kernel_changes *found);

double change_ms(const kernel_change *change);
// The name that it has now, or last had.
const char *name_of_change(const kernel_change *change);
// As in "2.5x faster", or "vanished".
rl_short_text change_in_words(const kernel_change *change);
change_kind change_in_all(const kernel_changes *found);
// True, with the reason, if the whole or a kernel that matters takes longer by more than that.
bool kernels_are_slower(const kernel_changes *found, double percent, rl_error *reason);

#endif
