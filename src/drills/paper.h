// A list of questions: one of the two paper exercises, a drawn sheet, or an interview.
#ifndef PAPER_H
#define PAPER_H

#include "topics.h"

typedef struct {
    question *at;
    int count;
} paper;

// Room for `most` questions. False if there is no memory for them.
bool open_paper(paper *opened, int most, rl_error *error);
void close_paper(paper *opened);
// An empty question at the end. `part` may be "".
question *add_question(paper *to, const char *topic_name, const char *part);

enum { MOST_PARTS = 48 };

typedef struct {
    const char *number, *title, *page;
    void (*write)(const setting *device_r, paper *into);
} exercise;

enum { EXERCISE_COUNT = 2 };
extern const exercise paper_exercises[EXERCISE_COUNT];
// As "01", "1" and the page's own path all name 01_classify_kernels.md.
bool names_page(const char *typed, const char *page);
// NULL if there is none.
const exercise *find_exercise(const char *typed);

void write_classify_kernels(const setting *device_r, paper *into);
void write_attention_intensity(const setting *device_r, paper *into);

#endif
