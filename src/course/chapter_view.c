#include "chapter_view.h"

#include "../../common/base/files.h"
#include "../../common/base/json.h"
#include "../../common/base/program.h"
#include "../../common/progress.h"
#include "pages.h"
#include "workspace.h"

// `copy` is NULL if none could be made.
static void add_footer(const lesson *chapter, const char *copy, bool existed, rl_text *text) {
    rl_text_add(text, "\n");
    if (copy) {
        rl_text_add(text, "your copy   : ");
        rl_text_add_printable(text, rl_short_path(copy));
        rl_text_add(text, "%s\n", existed ? " (as you left it)" : "");
    }
    rl_text_add_row(text, "run it", "`roofline explain %s`, or on every save `roofline watch %s`",
                    chapter->name, chapter->name);
    rl_text_add_row(text, "next", "`roofline` shows what comes after this lesson");
}

int show_chapter(const char *program, const lesson *chapter, bool json) {
    char copy[RL_PATH_SIZE];
    rl_text page = RL_EMPTY_TEXT, text = RL_EMPTY_TEXT;
    rl_error error;
    bool existed = false;
    if (!read_statement(chapter, &page, &error)) {
        rl_text_free(&page);
        return rl_report(program, &error, RL_EXIT_FAILED);
    }
    // The page can be read even where nothing can be saved.
    const bool copied = start_work(chapter, &existed, &error) && work_file(chapter, copy, &error);
    if (json) {
        rl_json_open(&text, NULL, '{');
        rl_json_string(&text, "name", chapter->name);
        rl_json_number(&text, "module", chapter->module);
        rl_json_string(&text, "title", chapter->summary);
        rl_json_string(&text, "file", copied ? copy : NULL);
        rl_json_bool(&text, "created", copied && !existed);
        rl_json_string(&text, "text", rl_text_string(&page));
        rl_json_close(&text, '}');
    } else {
        page_to_text(chapter, "exercises", rl_text_string(&page), &text);
        add_footer(chapter, copied ? copy : NULL, existed, &text);
    }
    rl_text_free(&page);
    rl_error unsaved;
    const bool noted = note_read(chapter, &unsaved);
    int exit_code = rl_print_result(program, &text, RL_EXIT_OK);
    if (!copied) exit_code = rl_report(program, &error, RL_EXIT_FAILED);
    if (!noted) rl_warn(program, &unsaved);
    return exit_code;
}

static void list_to_text(const rl_records *progress, rl_text *text) {
    int next = -1;
    for (int number = 0; number < CHAPTER_COUNT; number++) {
        const lesson *each = chapter_at(number);
        if (next < 0 && is_worth_reading(progress, each)) next = number;
        if (is_read(progress, each))
            rl_text_add_coloured(text, RL_GREEN, "read");
        else
            rl_text_add_coloured(text, RL_BOLD, number == next ? "next" : "    ");
        rl_text_add(text, "  %d  %s\n", number, each->summary);
    }
    rl_text_add(text,
                "\nEach takes about %d minutes, and has a kernel to try: `roofline lesson %d`.\n",
                CHAPTER_MINUTES, next < 0 ? 0 : next);
}

static void list_to_json(const rl_records *progress, rl_text *json) {
    rl_json_open(json, NULL, '{');
    rl_json_open(json, "lessons", '[');
    for (int number = 0; number < CHAPTER_COUNT; number++) {
        rl_json_open(json, NULL, '{');
        rl_json_string(json, "name", chapter_at(number)->name);
        rl_json_number(json, "module", number);
        rl_json_string(json, "title", chapter_at(number)->summary);
        rl_json_bool(json, "read", is_read(progress, chapter_at(number)));
        rl_json_close(json, '}');
    }
    rl_json_close(json, ']');
    rl_json_close(json, '}');
}

int list_chapters(const char *program, bool json) {
    rl_records progress;
    rl_text text = RL_EMPTY_TEXT;
    rl_error error;
    const int exit_code = rl_progress_read(&progress, &error)
                              ? RL_EXIT_OK
                              : rl_report(program, &error, RL_EXIT_FAILED);
    (json ? list_to_json : list_to_text)(&progress, &text);
    rl_records_free(&progress);
    return rl_print_result(program, &text, exit_code);
}
