#include "overview.h"

#include "../../common/base/files.h"
#include "../../common/base/json.h"
#include "../../common/base/program.h"
#include "../../common/devices.h"
#include "../../common/progress.h"
#include "../drills/concepts.h"
#include "../drills/recording_practice.h"
#include "../drills/schedule.h"
#include "chapters.h"
#include "choice.h"
#include "full_mock_state.h"
#include "plan_view.h"
#include "workspace.h"

#include <string.h>

typedef struct {
    const char *name;
    char title[256];
    bool done;
    bool waits; // it is not next until the learner has come further
    char command[128];
    rl_error advice; // a sentence that goes with the command
} step;

enum { MOST_STEPS = 10 };

typedef struct {
    step at[MOST_STEPS];
    int count;
    const step *track;
    study_plan plan;
    rl_error plan_fault; // "" if it could be read
} course_steps;

static step *add_step(course_steps *steps, const char *name, bool done, const char *title,
                      const char *to_run) {
    step *added = &steps->at[steps->count++];
    *added = (step){.name = name, .done = done};
    rl_format(added->title, sizeof added->title, "%s", title);
    rl_format(added->command, sizeof added->command, "%s", to_run);
    return added;
}

static bool follows_plan(const course_steps *steps) {
    return steps->plan.today <= steps->plan.days && next_task(&steps->plan);
}

static const step *add_plan(course_steps *steps) {
    const study_plan *plan = &steps->plan;
    const plan_task *next = next_task(plan);
    size_t planned = 0, done = 0;
    for (; planned < plan->tasks.count && plan->tasks.at[planned].day; planned++)
        done += is_done(&plan->tasks.at[planned]);
    step *added = add_step(steps, "plan", false, "", next->command);
    rl_format(added->title, sizeof added->title, "day %d of %d: %zu of %zu tasks done", plan->today,
              plan->days, done, planned);
    rl_set_error(&added->advice, "%s, %s: %s.",
                 next->day > plan->today ? "That is all for today. To get ahead" : "Next",
                 one_of_kind(next->kind), next->title);
    return added;
}

// True if one is due: the track has come to its module.
static bool add_chapters(const rl_records *progress, course_steps *steps) {
    const lesson *task = problem_to_resume(progress, &kernel_lessons), *next = NULL;
    int read = 0;
    for (int number = MODULE_COUNT; number >= 0; number--) {
        read += is_read(progress, chapter_at(number));
        if (is_worth_reading(progress, chapter_at(number))) next = chapter_at(number);
    }
    step *added = add_step(steps, "lessons", !next, "", "roofline lesson");
    rl_format(added->title, sizeof added->title, "the lessons: %d of %d read", read, CHAPTER_COUNT);
    if (!next) return false;
    rl_format(added->command, sizeof added->command, "roofline lesson %d", next->module);
    rl_set_error(&added->advice, "Read lesson %d, in about %d minutes: %s.", next->module,
                 CHAPTER_MINUTES, next->summary);
    return task && next->module <= task->module;
}

// The next problem's lesson has been read, and none of its module's problems is solved yet.
static bool has_lesson_to_practise(const rl_records *progress) {
    const lesson *task = problem_to_resume(progress, &kernel_lessons);
    for (size_t i = 0; task && i < lesson_count(); i++)
        if (lesson_at(i)->module == task->module && rl_is_solved(progress, lesson_at(i)->name))
            return false;
    return task && is_read(progress, chapter_at(task->module));
}

static void add_measuring(course_steps *steps) {
    rl_device device;
    rl_error unmeasured;
    bool measured = rl_find_device(NULL, &device, &unmeasured);
    step *added = add_step(steps, "measure", measured, "measure this machine's top speeds",
                           "roofline measure");
    if (measured)
        rl_format(added->title, sizeof added->title, "%s: %s", rl_figures_label(&device),
                  device.name);
    rl_set_error(&added->advice,
                 "Find this machine's real roofs, or ceilings. It takes a few seconds.");
}

// An exercise comes after the lesson that explains its terms.
static void wait_for_chapter(const rl_records *progress, int chapter, step *exercise_step) {
    const size_t length = strlen(exercise_step->title);
    exercise_step->waits = !exercise_step->done && is_worth_reading(progress, chapter_at(chapter));
    if (exercise_step->waits)
        rl_format(exercise_step->title + length, sizeof exercise_step->title - length,
                  " (after lesson %d)", chapter);
}

static void add_paper_exercise(const rl_records *progress, const exercise *which,
                               course_steps *steps) {
    char inside[64], page[RL_PATH_SIZE];
    rl_error no_kit;
    step *added =
        add_step(steps, which->number, rl_is_solved(progress, which->number), which->title, "");
    rl_format(added->command, sizeof added->command, "roofline drill %s", which->number);
    rl_format(inside, sizeof inside, "exercises/%s", which->page);
    wait_for_chapter(progress, chapter_of_exercise(which->number), added);
    rl_set_error(&added->advice, "Work through %s with a pencil. Then have it graded:",
                 rl_kit_path(inside, page, &no_kit) ? rl_short_path(page) : inside);
}

static void add_placing(const rl_records *progress, course_steps *steps) {
    char folder[RL_PATH_SIZE], makefile[RL_PATH_SIZE];
    rl_error no_kit;
    step *added =
        add_step(steps, "03", rl_is_solved(progress, "03"), "place two kernels on the roofline",
                 "make 03_place_your_kernel.exe && ./03_place_your_kernel.exe");
    bool in_source_tree = rl_kit_path("exercises", folder, &no_kit) &&
                          rl_kit_path("Makefile", makefile, &no_kit) && rl_path_exists(makefile);
    rl_set_error(
        &added->advice, "Fill in the TODOs of 03_place_your_kernel.cpp in %s, and run there:",
        in_source_tree ? rl_short_path(folder) : "the exercises folder of the kit's source");
}

static void add_recordings(const rl_records *progress, course_steps *steps) {
    char page[RL_PATH_SIZE];
    rl_error no_kit;
    step *added = add_step(steps, RECORDINGS_NUMBER, rl_is_solved(progress, RECORDINGS_NUMBER),
                           RECORDINGS_TITLE, "roofline drill " RECORDINGS_NUMBER);
    wait_for_chapter(progress, chapter_of_exercise(RECORDINGS_NUMBER), added);
    rl_set_error(&added->advice, "Read the key in %s. Then say what binds each kernel:",
                 rl_kit_path(RECORDINGS_PAGE, page, &no_kit) ? rl_short_path(page)
                                                             : RECORDINGS_PAGE);
}

static const step *add_problems(const rl_records *progress, const lesson_kind *kind,
                                course_steps *steps) {
    const lesson *task = problem_to_resume(progress, kind);
    size_t solved = 0, count = 0;
    for (size_t i = 0; i < lesson_count(); i++) {
        count += lesson_at(i)->kind == kind;
        solved += lesson_at(i)->kind == kind && rl_is_solved(progress, lesson_at(i)->name);
    }
    step *added = add_step(steps, kind->name, !task, "", "roofline list");
    rl_format(added->title, sizeof added->title, "the %s: %zu of %zu solved", kind->title, solved,
              count);
    if (!task) return added;
    bool started = is_started(task);
    rl_format(added->command, sizeof added->command, "roofline %s %s", started ? "watch" : "start",
              task->name);
    rl_set_error(&added->advice, "%s %s: %s.", started ? "Go on with" : "Begin", task->name,
                 task->summary);
    return added;
}

// The learner's plan comes first. Then comes a problem in hand, or one that a lesson has led to,
// wherever it stands in the order. NULL if all is done. Free `steps->plan` afterwards.
static const step *list_steps(const rl_records *progress, course_steps *steps) {
    steps->count = 0;
    if (read_plan(progress, &steps->plan, &steps->plan_fault)) steps->plan_fault.message[0] = '\0';
    const step *planned = follows_plan(steps) ? add_plan(steps) : NULL;
    step *chapters_step = &steps->at[steps->count];
    const bool is_due = add_chapters(progress, steps);
    chapters_step->waits = !is_due;
    add_measuring(steps);
    for (int i = 0; i < EXERCISE_COUNT; i++)
        add_paper_exercise(progress, &paper_exercises[i], steps);
    add_placing(progress, steps);
    add_recordings(progress, steps);
    const lesson *task = problem_to_resume(progress, WHOLE_COURSE);
    const step *in_hand = NULL;
    steps->track = &steps->at[steps->count]; // the first kind's
    for (const lesson_kind *const *kind = lesson_kinds; *kind; kind++) {
        const step *added = add_problems(progress, *kind, steps);
        if (task && task->kind == *kind && is_started(task)) in_hand = added;
    }
    if (planned || in_hand) return planned ? planned : in_hand;
    if (!is_due && has_lesson_to_practise(progress)) return steps->track;
    for (const step *each = steps->at; each < steps->at + steps->count; each++)
        if (!each->done && !each->waits) return each;
    return NULL;
}

static void add_missed_topics(const rl_records *progress, rl_text *text) {
    rl_text names = RL_EMPTY_TEXT;
    for (const topic *each = topics; each < topics + TOPIC_COUNT; each++)
        if (record_of(progress, each->name).missed_last_time)
            rl_text_add(&names, "%s%s", names.length ? ", " : "", each->name);
    if (names.length) {
        rl_text_add(&names, ". `roofline drill` brings them back.");
        rl_text_add_wrapped(text, "Missed last time: ", rl_text_string(&names));
    }
    rl_text_free(&names);
}

static void add_missed_concepts(const rl_records *progress, rl_text *text) {
    area_record areas[CONCEPT_AREAS];
    rl_error no_pages; // which the drill reports
    int missed = 0;
    if (!records_of_areas(progress, areas, &no_pages)) return;
    for (int i = 0; i < CONCEPT_AREAS; i++) missed += areas[i].missed;
    if (missed)
        rl_text_add(text,
                    "Concepts missed last time: %d. `roofline drill --concepts` asks again.\n",
                    missed);
}

static void add_word_on_plan(const course_steps *steps, rl_text *text) {
    if (steps->plan_fault.message[0])
        rl_text_add_row(text, "your plan", "%s", steps->plan_fault.message);
    else if (follows_plan(steps))
        rl_text_add(text, "`roofline plan` shows all of the days, and what they leave out.\n");
    else
        rl_text_add(text, "%s `roofline plan --days N` lays out the days that you have.\n",
                    !steps->plan.days         ? "An interview ahead?"
                    : next_task(&steps->plan) ? "Your plan has ended."
                                              : "Your plan is done.");
}

void overview_to_text(const rl_records *progress, rl_text *text) {
    course_steps steps;
    const step *next = list_steps(progress, &steps);
    for (const step *each = steps.at; each < steps.at + steps.count; each++) {
        if (each->done)
            rl_text_add_coloured(text, RL_GREEN, "done");
        else
            rl_text_add_coloured(text, RL_BOLD, each == next ? "next" : "    ");
        rl_text_add(text, "  %-8s ", each->name);
        rl_text_add_printable(text, each->title);
        rl_text_add(text, "\n");
    }
    if (follows_plan(&steps)) today_to_text(&steps.plan, text);
    rl_text_add(text, "\n");
    rl_text_add_wrapped(text, "",
                        next ? next->advice.message
                             : "Everything is solved. Which problems are not yet at the roof?");
    rl_text_add(text, "\n    ");
    rl_text_add_coloured(text, RL_BOLD, (next ? next : steps.track)->command);
    rl_text_add(text, "\n\n");
    if (next && next != steps.track && !steps.track->done && !follows_plan(&steps))
        rl_text_add(text, "Or go straight to the track: `%s`.\n", steps.track->command);
    add_word_on_plan(&steps, text);
    add_missed_topics(progress, text);
    add_missed_concepts(progress, text);
    if (count_missed_recordings(progress))
        rl_text_add(text,
                    "Profiles missed last time: %d. `roofline drill " RECORDINGS_NUMBER
                    "` asks again.\n",
                    count_missed_recordings(progress));
    if (find_unfinished_mock(progress, &(mock_options){0}))
        rl_text_add(text, "A full mock is unfinished: `roofline mock --resume` goes on with it.\n");
    rl_text_add(
        text, "Any time: `roofline drill` for ten questions, `roofline mock` for an interview.\n");
    rl_text_add(text, "`roofline list` shows the problems, and `roofline --help` the commands.\n");
    free_plan(&steps.plan);
}

void overview_to_json(const rl_records *progress, rl_text *json) {
    course_steps steps;
    const step *next = list_steps(progress, &steps);
    rl_json_open(json, "steps", '[');
    for (const step *each = steps.at; each < steps.at + steps.count; each++) {
        rl_json_open(json, NULL, '{');
        rl_json_string(json, "name", each->name);
        rl_json_string(json, "title", each->title);
        rl_json_bool(json, "done", each->done);
        rl_json_string(json, "command", each->command);
        rl_json_close(json, '}');
    }
    rl_json_close(json, ']');
    rl_json_string(json, "next", next ? next->name : NULL);
    free_plan(&steps.plan);
}
