// roofline drill: graded whiteboard questions.
#include "../../common/base/json.h"
#include "../../common/base/number.h"
#include "../../common/base/program.h"
#include "../drills/concept_practice.h"
#include "../drills/concept_view.h"
#include "../drills/practice.h"
#include "../drills/question_view.h"
#include "../drills/recording_practice.h"
#include "commands.h"
#include "drill_arguments.h"

#include <unistd.h>

#define PROGRAM "roofline drill"

static const char help[] =
    "usage: roofline drill [--topic T] [--count N] [--seed N] [--device D] [--sheet | --json]\n"
    "       roofline drill 01|02 [--all] [--sheet | --json]\n"
    "       roofline drill 05 [--topic KERNEL] [--count N] [--seed N] [--sheet | --json]\n"
    "       roofline drill --concepts [--topic T] [--count N] [--seed N] [--sheet | --json]\n"
    "       roofline drill [--concepts] --topics\n"
    "\n"
    "Asks fresh whiteboard questions, names your slips, and shows the working. Topics that you\n"
    "miss come back sooner. 01 and 02 grade the two paper exercises, and 05 asks about real profiles.\n"
    "\n"
    "  --concepts      questions in words: answer aloud, then mark the points that you made\n"
    "  --topic T       one topic only; --topics lists them, with your record. For 05, one kernel\n"
    "  --count N       default: 10 questions or profiles, or 5 concepts\n"
    "  --sheet         print a Markdown sheet with its key at the end, and ask nothing\n"
    "  --all           also ask the parts of 01, 02 or 05 that you have had right\n" DRILL_OPTIONS_HELP;

typedef struct {
    drill_arguments shared;
    const char *name, *topic, *count;
    bool json, sheet, all, lists_topics, concepts;
} typed_drill;

static int list_topics(const typed_drill *typed) {
    rl_records progress;
    area_record areas[CONCEPT_AREAS];
    rl_text text = RL_EMPTY_TEXT;
    rl_error error;
    int exit_code = rl_progress_read(&progress, &error)
                        ? RL_EXIT_OK
                        : rl_report(PROGRAM, &error, RL_EXIT_FAILED);
    if (typed->concepts && !records_of_areas(&progress, areas, &error)) {
        exit_code = rl_report(PROGRAM, &error, RL_EXIT_FAILED);
    } else if (typed->json) {
        rl_json_open(&text, NULL, '{');
        typed->concepts ? areas_to_json(areas, &text) : topics_to_json(&progress, &text);
        rl_json_close(&text, '}');
    } else {
        typed->concepts ? areas_to_text(areas, &text) : topics_to_text(&progress, &text);
    }
    rl_records_free(&progress);
    return rl_print_result(PROGRAM, &text, exit_code);
}

static int print_paper(const paper *sheet, const drill_choice *chosen, bool json, const char *title,
                       const char *footer) {
    rl_text text = RL_EMPTY_TEXT;
    if (json) {
        rl_json_open(&text, NULL, '{');
        drill_choice_to_json(chosen, &text);
        paper_to_json(sheet, &text);
        rl_json_close(&text, '}');
    } else {
        paper_to_markdown(sheet, title, &chosen->on, footer, &text);
    }
    return rl_print_result(PROGRAM, &text, RL_EXIT_OK);
}

static int drill_exercise(const typed_drill *typed, const exercise *which, drill_choice *chosen) {
    paper parts;
    rl_error error;
    char title[32], footer[128];
    if (typed->topic || typed->count || typed->shared.seed ||
        chosen->device.origin != RL_FICTIONAL) {
        rl_set_error(
            &error,
            "exercise %s is fixed, and on Device R: drop --topic, --count, --seed and --device",
            which->number);
        return rl_report(PROGRAM, &error, RL_EXIT_USAGE);
    }
    if (!open_paper(&parts, MOST_PARTS, &error)) return rl_report(PROGRAM, &error, RL_EXIT_FAILED);
    which->write(&chosen->on, &parts);
    chosen->seed = 0;
    rl_format(title, sizeof title, "Exercise %s", which->number);
    rl_format(footer, sizeof footer, "`roofline drill %s` grades your answers.", which->number);
    // Piped answers were written for the whole list.
    int exit_code =
        typed->json || typed->sheet
            ? print_paper(&parts, chosen, typed->json, title, footer)
            : practise_exercise(PROGRAM, which, &parts, !typed->all && isatty(STDIN_FILENO));
    close_paper(&parts);
    return exit_code;
}

static bool find_drawn_topic(const char *typed, const topic **found, rl_error *error) {
    const concept_area *area = NULL;
    rl_error no_area;
    if (find_topic(typed, found, error)) return true;
    return find_area(typed, &area, &no_area) &&
           RL_FAIL(error, "%s is a topic of the questions in words: add --concepts", area->name);
}

static bool read_count(const typed_drill *typed, int *count, rl_error *error) {
    return !typed->count ||
           rl_parse_whole("--count", typed->count, 1, MOST_QUESTIONS, count, error);
}

static int drill_topics(const typed_drill *typed, const drill_choice *chosen) {
    const char *topic_name = typed->topic ? typed->topic : typed->name;
    const topic *only = NULL;
    int count = 10;
    dealer from;
    paper sheet;
    rl_error error;
    if ((topic_name && !find_drawn_topic(topic_name, &only, &error)) ||
        !read_count(typed, &count, &error))
        return rl_report(PROGRAM, &error, RL_EXIT_USAGE);
    start_dealing(&from, &chosen->on, only, chosen->seed);
    if (!typed->json && !typed->sheet)
        return practise_topics(PROGRAM, &from, count, !typed->shared.seed);

    char footer[128];
    rl_format(footer, sizeof footer,
              "To have it graded, run the same command with `--seed %u` and without `--sheet`.",
              chosen->seed);
    if (!open_paper(&sheet, count, &error)) return rl_report(PROGRAM, &error, RL_EXIT_FAILED);
    while (sheet.count < count && deal(&from, NULL, &sheet, &error)) {
    }
    int exit_code = sheet.count == count
                        ? print_paper(&sheet, chosen, typed->json, "Roofline drills", footer)
                        : rl_report(PROGRAM, &error, RL_EXIT_USAGE);
    close_paper(&sheet);
    return exit_code;
}

static int print_concepts(const concept_question *const *drawn, int count, uint32_t seed,
                          bool json) {
    rl_text text = RL_EMPTY_TEXT;
    if (json) {
        rl_json_open(&text, NULL, '{');
        rl_json_number(&text, "seed", seed);
        concepts_to_json(drawn, count, &text);
        rl_json_close(&text, '}');
    } else {
        concepts_to_markdown(drawn, count, &text);
    }
    return rl_print_result(PROGRAM, &text, RL_EXIT_OK);
}

static int drill_concepts(const typed_drill *typed, uint32_t seed) {
    const char *area_name = typed->topic ? typed->topic : typed->name;
    const concept_area *only = NULL;
    const concept_question *drawn[MOST_CONCEPTS];
    int count = 5;
    concept_bank bank;
    rl_error error;
    if ((area_name && !find_area(area_name, &only, &error)) || !read_count(typed, &count, &error))
        return rl_report(PROGRAM, &error, RL_EXIT_USAGE);
    if (!open_concepts(&bank, &error)) return rl_report(PROGRAM, &error, RL_EXIT_FAILED);
    int drawn_count = shuffle_concepts(&bank, only, &(dice){seed, 0}, drawn);
    if (count > drawn_count) count = drawn_count;
    int exit_code =
        typed->json || typed->sheet
            ? print_concepts(drawn, count, seed, typed->json)
            : practise_concepts(PROGRAM, &bank, drawn, drawn_count, count, !typed->shared.seed);
    close_concepts(&bank);
    return exit_code;
}

static int print_recordings(const recording_list *drawn, int count, uint32_t seed, dice *with,
                            bool json) {
    paper sheet;
    rl_text text = RL_EMPTY_TEXT;
    rl_error error;
    bool whole = open_paper(&sheet, count * QUESTIONS_A_RECORDING, &error);
    for (int i = 0; whole && i < count; i++)
        whole = add_recording_questions(drawn->at[i], with, &sheet, &error);
    if (whole && json) {
        rl_json_open(&text, NULL, '{');
        rl_json_number(&text, "seed", seed);
        paper_to_json(&sheet, &text);
        rl_json_close(&text, '}');
    } else if (whole) {
        paper_to_markdown(&sheet, "Exercise " RECORDINGS_NUMBER, NULL,
                          "`" RECORDINGS_PAGE "` has the key to the listings.", &text);
    }
    close_paper(&sheet);
    return whole ? rl_print_result(PROGRAM, &text, RL_EXIT_OK)
                 : rl_report(PROGRAM, &error, RL_EXIT_FAILED);
}

static int drill_recordings(const typed_drill *typed, uint32_t seed) {
    dice with = {seed, 0};
    recording_list drawn = shuffle_recordings(&with);
    int count = RECORDING_COUNT;
    rl_error error;
    if ((typed->topic && !find_recording(typed->topic, &drawn.at[0], &error)) ||
        !read_count(typed, &count, &error))
        return rl_report(PROGRAM, &error, RL_EXIT_USAGE);
    if (typed->topic) drawn.count = 1;
    if (count > drawn.count) count = drawn.count;
    if (typed->json || typed->sheet)
        return print_recordings(&drawn, count, seed, &with, typed->json);
    return practise_recordings(PROGRAM, &drawn, &with, count,
                               !typed->shared.seed && !typed->topic && !typed->all);
}

static bool asks_for_recordings(const typed_drill *typed) {
    return typed->name && !typed->concepts && names_the_recordings(typed->name);
}

static bool options_agree(const typed_drill *typed, rl_error *error) {
    if (typed->concepts && (typed->shared.device || typed->shared.warp))
        return RL_FAIL(error, "the concepts are the same on any device: drop --device and --warp");
    if (typed->json && typed->sheet) return RL_FAIL(error, "give --sheet or --json, not both");
    if (asks_for_recordings(typed))
        return (!typed->shared.device && !typed->shared.warp) ||
               RL_FAIL(error, "the profiles were recorded on one card: drop --device and --warp");
    return !typed->name || !typed->topic || (!typed->concepts && find_exercise(typed->name)) ||
           RL_FAIL(error, "give one topic, not two");
}

int command_drill(int argc, char **argv) {
    typed_drill typed = {0};
    const rl_option options[] = {
        {NULL, NULL, &typed.name},       {"--topic", NULL, &typed.topic},
        {"--count", NULL, &typed.count}, {"--sheet", &typed.sheet, NULL},
        {"--json", &typed.json, NULL},   {"--topics", &typed.lists_topics, NULL},
        {"--all", &typed.all, NULL},     {"--concepts", &typed.concepts, NULL},
        DRILL_OPTIONS(typed.shared)};
    const rl_program program = {PROGRAM, help, options, RL_COUNT(options)};
    int exit_code = RL_EXIT_OK;
    if (!rl_parse_arguments(&program, argc, argv, &exit_code)) return exit_code;
    if (typed.lists_topics) return list_topics(&typed);

    drill_choice chosen;
    rl_error error;
    if (!options_agree(&typed, &error) || !read_drill_arguments(&typed.shared, &chosen, &error))
        return rl_report(PROGRAM, &error, RL_EXIT_USAGE);
    if (typed.concepts) return drill_concepts(&typed, chosen.seed);
    if (asks_for_recordings(&typed)) return drill_recordings(&typed, chosen.seed);
    const exercise *which = typed.name ? find_exercise(typed.name) : NULL;
    return which ? drill_exercise(&typed, which, &chosen) : drill_topics(&typed, &chosen);
}
