// Asking exercise 5's questions. Its kernels come back as the topics do, on a clock of their own.
#ifndef RECORDING_PRACTICE_H
#define RECORDING_PRACTICE_H

#include "../../common/progress.h"
#include "recordings.h"

typedef struct {
    const recording *at[RECORDING_COUNT];
    int count;
} recording_list;

// All of them, in a drawn order.
recording_list shuffle_recordings(dice *with);
// Those that were missed when they were last asked.
int count_missed_recordings(const rl_records *progress);

// Asks about `count` of the `drawn`: the first ones, or if `follows_progress` those most due.
// Returns the exit code.
int practise_recordings(const char *program, const recording_list *drawn, dice *with, int count,
                        bool follows_progress);

#endif
