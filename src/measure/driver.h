// Measuring one roof: try each probe, keep the fastest, check that it is honest, and sample it.
#ifndef DRIVER_H
#define DRIVER_H

#include "../../common/probes/probe.h"

RL_BEGIN_C

enum { MOST_SAMPLES = 256 };

typedef struct {
    double sample_ms; // how long one timed run should last
    int trials;       // timed runs of each probe, to choose among them
    int samples;      // timed runs of the chosen one
    int core_samples; // the same, for roofs that follow the core clock, which dips every 0.2 s
    double rest_ms;   // idle time before each run on the matrix cores, to stay under the power cap
    double hold_ms;   // load to apply before the samples
    double earlier_rate; // what a steady run of this roof gave before, or 0
    // How long the threads have waited for a processor so far, on average. May be NULL.
    double (*waited_ms)(void);
    // Told of each probe's rate. May be NULL.
    void (*on_trial)(const probe *tried, double rate);
} measure_plan;

typedef enum { PACE_QUICK, PACE_FULL, PACE_SUSTAINED } measure_pace;

measure_plan plan_for(measure_pace pace, bool cpu);

typedef enum {
    ROOF_MEASURED,
    ROOF_ABSENT,   // the device has no probe for it
    ROOF_REJECTED, // it ran, but its result or its time cannot be trusted
    ROOF_BROKEN    // a call failed, and the device may be unusable
} roof_outcome;

// Fills `ceiling` only when the outcome is ROOF_MEASURED. Rates are work / 1e9 a second. A roof
// that stays unsteady over several attempts is marked so, and `error` says why.
roof_outcome measure_roof(const probe_list *list, rl_roof roof, const measure_plan *plan,
                          rl_ceiling *ceiling, rl_error *error);
// The same for a copy to or from the host, in a few short samples.
roof_outcome measure_transfer(const probe *copies, rl_ceiling *ceiling, rl_error *error);

RL_END_C
#endif
