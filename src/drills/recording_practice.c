#include "recording_practice.h"

#include "../../common/base/program.h"
#include "question_view.h"
#include "schedule.h"
#include "sitting.h"

static const deck recording_deck = {"profile", RECORDING_COUNT};

recording_list shuffle_recordings(dice *with) {
    recording_list drawn = {.count = RECORDING_COUNT};
    int order[RECORDING_COUNT];
    for (int i = 0; i < RECORDING_COUNT; i++) order[i] = i;
    shuffle(with, order, RECORDING_COUNT);
    for (int i = 0; i < RECORDING_COUNT; i++) drawn.at[i] = &recordings[order[i]];
    return drawn;
}

static topic_record record_for(const rl_records *progress, const recording *about) {
    return record_in(progress, recording_deck, about->name);
}

int count_missed_recordings(const rl_records *progress) {
    int missed = 0;
    for (int i = 0; i < RECORDING_COUNT; i++)
        missed += record_for(progress, &recordings[i]).missed_last_time;
    return missed;
}

static int count_never_right(const rl_records *progress) {
    int left = 0;
    for (int i = 0; i < RECORDING_COUNT; i++) left += !record_for(progress, &recordings[i]).right;
    return left;
}

// Until the exercise is solved, one that was last read rightly is passed over. NULL if that leaves
// none but the `last`.
static const recording *most_due(const rl_records *progress, const recording_list *among,
                                 bool was_solved, const recording *last) {
    const recording *chosen = NULL;
    for (int i = 0; i < among->count; i++) {
        const recording *each = among->at[i];
        const topic_record record = record_for(progress, each);
        if (each == last || (!was_solved && record.right && !record.missed_last_time)) continue;
        if (!chosen || urgency_in(progress, recording_deck, each->name) <
                           urgency_in(progress, recording_deck, chosen->name))
            chosen = each;
    }
    return chosen;
}

typedef struct {
    const recording *about;
    bool right; // in all of its questions
} reading;

static void store_reading(rl_records *progress, const void *what) {
    const reading *given = what;
    note_in(progress, recording_deck, given->about->name, given->right);
    if (count_never_right(progress) == 0) rl_set_solved(progress, RECORDINGS_NUMBER);
}

// False if the learner stopped. A miss counts even then, since its answer has been shown.
static bool ask_all(sitting *now, const char *place, const paper *parts, reading *given) {
    int answered = 0;
    for (; answered < parts->count; answered++) {
        const question *q = &parts->at[answered];
        char heading[96];
        grade result;
        rl_format(heading, sizeof heading, "%s: %s, question %d of %d", place, given->about->name,
                  answered + 1, parts->count);
        const reply replied = ask_question(now, heading, q, &result);
        if (!was_given(replied)) break;
        given->right &= result.right;
        teach(now, q, replied, &result);
    }
    if (answered == parts->count || !given->right) change_progress(now, store_reading, given);
    return answered == parts->count;
}

static void add_introduction(rl_text *text) {
    rl_text_add(text, "Read the key in ");
    add_kit_path(text, RECORDINGS_PAGE);
    rl_text_add(text, " first, and keep it open.\n"
                      "Type a choice's number. ? shows the answer, and q stops.\n");
}

static void add_standing(const rl_records *progress, rl_text *text) {
    const int left = count_never_right(progress);
    if (left > 0) {
        rl_text_add(text, "%d left: `roofline drill " RECORDINGS_NUMBER "` goes on with %s.\n",
                    left, left > 1 ? "them" : "it");
        return;
    }
    rl_text_add(text,
                "Exercise " RECORDINGS_NUMBER " is solved. For each fix's own profile, read\n");
    add_kit_path(text, RECORDINGS_SOLUTION);
}

int practise_recordings(const char *program, const recording_list *drawn, dice *with, int count,
                        bool follows_progress) {
    paper parts;
    sitting now;
    rl_text text = RL_EMPTY_TEXT;
    rl_error error;
    if (!open_paper(&parts, QUESTIONS_A_RECORDING, &error))
        return rl_report(program, &error, RL_EXIT_FAILED);
    begin_sitting(&now, program);
    const bool was_solved = count_never_right(&now.progress) == 0;
    reading given = {NULL, false};
    int asked = 0, right = 0;
    bool readable = true;
    while (asked < count) {
        char place[32];
        given = (reading){follows_progress ? most_due(&now.progress, drawn, was_solved, given.about)
                                           : drawn->at[asked],
                          true};
        if (!given.about) break;
        parts.count = 0;
        readable = add_recording_questions(given.about, with, &parts, &error);
        if (!readable) break;
        if (asked == 0) add_introduction(&text);
        tell(&now, &text);
        rl_format(place, sizeof place, "Kernel %d", asked + 1);
        if (!ask_all(&now, place, &parts, &given)) break;
        asked++;
        right += given.right;
    }
    close_paper(&parts);
    if (!readable) return end_sitting(&now, rl_report(program, &error, RL_EXIT_FAILED));
    rl_text_add(&text, "\n%d of %d kernels read rightly. ", right, asked);
    add_standing(&now.progress, &text);
    tell(&now, &text);
    return end_sitting(&now, RL_EXIT_OK);
}
