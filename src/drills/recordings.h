// Exercise 5's kernels. Each has a recorded profile in exercises/profiles, and a worked answer on
// the solution's page. Three questions are asked about it.
#ifndef RECORDINGS_H
#define RECORDINGS_H

#include "paper.h"

#define RECORDINGS_NUMBER "05"
#define RECORDINGS_TITLE "read ten real profiles"
#define RECORDINGS_PAGE "exercises/05_read_a_profile.md"
#define RECORDINGS_SOLUTION "solutions/05_read_a_profile_solution.md"

typedef struct {
    const char *name;
    const choice *cause, *line, *lever;
    const char *akin; // the others whose answers are partly right for it too, and are never offered
} recording;

enum { RECORDING_COUNT = 10, QUESTIONS_A_RECORDING = 3 };
extern const recording recordings[RECORDING_COUNT];

// By "05", "5" or its page's name.
bool names_the_recordings(const char *typed);
bool find_recording(const char *typed, const recording **found, rl_error *error);
// What binds it, which line shows that, and what to try. False if a page is missing or damaged.
bool add_recording_questions(const recording *about, dice *with, paper *into, rl_error *error);

#endif
