// One question: its text, its key, its working, and the wrong answers that it can explain.
#ifndef QUESTION_H
#define QUESTION_H

#include "../../common/base/figures.h"
#include "../../common/base/units.h"
#include "dice.h"
#include "formula.h"

enum { MOST_SLIPS = 12, MOST_CHOICES = 6, MOST_QUESTIONS = 1000 };

// How far from the key an answer may be. A whiteboard takes 2^40 for 1e12, which is 9% off. Sizes
// get less room, so that GiB can be told from GB.
#define WHITEBOARD 0.10
#define CAREFUL 0.05
#define EXACT 0.0

typedef struct {
    const char *label; // what a bare number means
    rl_dimension dimension;
    double scale; // of the label, in the dimension's base unit
} answer_unit;

extern const answer_unit in_flops_a_byte, in_flops, in_bytes, in_kilobytes, in_megabytes,
    in_gigabytes, in_microseconds, in_milliseconds, in_seconds, in_teraflops, in_terabytes_a_second,
    in_gigabytes_a_second, as_factor, as_percent;
// A count of `things`.
answer_unit counting(const char *things);

typedef struct {
    const char *name, *lesson;
} slip;

typedef struct {
    const char *name;
    const char *words; // what else people call it, between bars; a word may be cut short at a star
    const char *sign;  // what would make it the right choice, or NULL
} choice;

typedef struct {
    const char *topic;
    char part[24]; // in a fixed paper, as in "A1"
    uint32_t seed; // of a drawn question
    // Lines of prose. One that starts with four spaces is code.
    char text[3072], working[1536];
    answer_unit unit;
    double key; // in the unit, or the index of the right choice
    double tolerance;
    const char *formula;           // of the key, if the answer may be one
    double key_at[FORMULA_POINTS]; // then, in the base unit
    const choice *choices[MOST_CHOICES];
    int choice_count;
    bool numbered; // the choices are listed, and their numbers are answers too
    struct {
        const slip *made;
        double value; // as the key is
    } slips[MOST_SLIPS];
    int slip_count;
    bool too_long; // something was cut off
} question;

// These add to the text and to the working.
void say(question *q, const char *format, ...) RL_PRINTF(2, 3);
void work(question *q, const char *format, ...) RL_PRINTF(2, 3);
#define FIG(value) rl_figure(value).text
#define FIG_IN(value, unit) rl_figure_in(value, unit).text
#define TIME(seconds) rl_duration(seconds).text

// `value` is in the dimension's base unit: seconds, bytes, FLOP/s, or percent.
void set_key(question *q, answer_unit unit, double value, double tolerance);
// As set_key has it. In the unit that reads best.
void set_time_key(question *q, double seconds);
// Choices that the text names itself.
void set_choices(question *q, const choice *choices, int count, int right);
// A numbered list of `right` and some of the `count` others at `wrong`, in a drawn order.
void set_menu(question *q, dice *with, const choice *right, const choice *const *wrong, int count);
#define MENU(q, with, right, ...)                                                                  \
    set_menu(q, with, right, (const choice *const[]){__VA_ARGS__},                                 \
             (int)RL_COUNT(((const choice *const[]){__VA_ARGS__})))

// What `made` would lead to, in the base unit or as a choice's index. It is left out if that could
// not be told from a right answer.
void add_slip(question *q, const slip *made, double value);

// For a count that must be whole: true if the next whole number is a right answer too.
bool accepts_rounding_up(const question *q);

// "0.25 FLOP/byte", or "registers".
void describe_key(const question *q, char *text, size_t size);

#endif
