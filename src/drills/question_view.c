#include "question_view.h"

#include "../../common/base/files.h"
#include "../../common/base/json.h"
#include "../../common/base/program.h"

#include <math.h>
#include <string.h>

#define CODE_INDENT "    "
#define GLUE '\x1f'

// Copies the first line of `*lines`, and moves past it. False when there is none.
static bool next_line(const char **lines, char *line, size_t size) {
    size_t length = strcspn(*lines, "\n");
    if (!**lines) return false;
    rl_format(line, size, "%.*s", (int)length, *lines);
    *lines += length + ((*lines)[length] == '\n');
    return true;
}

static bool is_code(const char *line) {
    return strncmp(line, CODE_INDENT, strlen(CODE_INDENT)) == 0;
}

// Marks the spaces that a line must not break at: in `code`, and after a number.
static void glue_words(char *line) {
    bool quoted = false;
    for (char *at = line; *at; at++) {
        quoted ^= *at == '`';
        if (*at == ' ' && (quoted || (at > line && at[-1] >= '0' && at[-1] <= '9'))) *at = GLUE;
    }
}

void add_lines(rl_text *text, const char *indent, const char *lines) {
    size_t start = text->length;
    for (char line[1024]; next_line(&lines, line, sizeof line);) {
        if (is_code(line)) {
            rl_text_add(text, "%s%s\n", indent, line);
        } else {
            glue_words(line);
            rl_text_add_wrapped(text, indent, line);
        }
    }
    for (size_t i = start; i < text->length; i++)
        if (text->data[i] == GLUE) text->data[i] = ' ';
}

void add_kit_path(rl_text *text, const char *inside) {
    char path[RL_PATH_SIZE];
    rl_error no_kit;
    rl_text_add_printable(text, rl_kit_path(inside, path, &no_kit) ? rl_short_path(path) : inside);
}

void add_where_terms_are(rl_text *text) {
    rl_text_add(text, "`roofline lesson` and ");
    add_kit_path(text, "docs/many-gpus.md");
    rl_text_add(text, " teach the terms, and ");
    add_kit_path(text, "docs/glossary.md");
    rl_text_add(text, " lists them.\n");
}

void add_question_heading(rl_text *text, const char *heading) {
    rl_text_add(text, "\n");
    rl_text_add_coloured(text, RL_BOLD, heading);
    rl_text_add(text, "\n");
}

static void add_menu(const question *q, rl_text *text) {
    for (int i = 0; q->numbered && i < q->choice_count; i++)
        rl_text_add(text, "  %d) %s\n", i + 1, q->choices[i]->name);
}

void question_to_text(const question *q, rl_text *text) {
    add_lines(text, "", q->text);
    add_menu(q, text);
}

static void add_failed_point(const question *q, const grade *result, rl_text *text) {
    formula_point at = formula_point_at(result->point);
    rl_text_add(text, "%s s = %g and d = %g, yours gives %s %s, not %s.\n",
                result->point ? "It fits the question's size. But at" : "At", at.tokens,
                at.head_size, FIG(result->value), q->unit.label,
                FIG(q->key_at[result->point] / q->unit.scale));
}

static void add_diagnosis(const grade *result, rl_text *text) {
    char sentence[512];
    for (int i = 0; i < result->slip_count; i++) {
        rl_format(sentence, sizeof sentence, "%s: %s. %s",
                  i ? "Or this one" : "It looks like a classic slip", result->slips[i]->name,
                  result->slips[i]->lesson);
        rl_text_add_wrapped(text, "", sentence);
    }
    if (result->chosen && result->chosen->sign) {
        rl_format(sentence, sizeof sentence, "You chose: %s. %s", result->chosen->name,
                  result->chosen->sign);
        rl_text_add_wrapped(text, "", sentence);
    }
    if (result->slip_count == 0 && result->ratio > 0 && fabs(log(result->ratio)) > log(1.5))
        rl_text_add(text, "Yours is %s times too %s.\n",
                    FIG(rl_round_to_digits(fmax(result->ratio, 1 / result->ratio), 2)),
                    result->ratio > 1 ? "high" : "low");
}

void grade_to_text(const question *q, const grade *result, rl_text *text) {
    char key[128];
    describe_key(q, key, sizeof key);
    if (result)
        rl_text_add_coloured(text, result->right ? RL_GREEN : RL_RED,
                             result->right ? "Right" : "Wrong");
    rl_text_add(text, "%s %s%s%s.\n",
                !result         ? "The answer is:"
                : result->right ? ":"
                                : ". The answer is:",
                q->formula ? q->formula : "", q->formula ? " = " : "", key);
    if (result && !result->right && result->is_formula) add_failed_point(q, result, text);
    if (result && !result->right) add_diagnosis(result, text);
}

// A device's name may come from a file, and must stay text.
static void add_markdown_escaped(rl_text *text, const char *untrusted) {
    char plain[256];
    rl_format(plain, sizeof plain, "%s", untrusted);
    rl_make_printable(plain);
    for (const char *at = plain; *at; at++)
        rl_text_add(text, "%s%c", strchr("\\`*_[]<>&!#|~$:@", *at) ? "\\" : "", *at);
}

static void add_markdown_lines(rl_text *text, const char *lines) {
    bool in_code = false;
    for (char line[1024]; next_line(&lines, line, sizeof line); in_code = is_code(line)) {
        if (in_code && !is_code(line)) rl_text_add(text, "\n");
        if (is_code(line)) {
            rl_text_add(text, "%s\n", line);
            continue;
        }
        // Not wrapped: a line that began with "+ 5" would turn into a list. Some dialects take a
        // pair of carets for a superscript.
        bool quoted = false;
        for (const char *at = line; *at; at++) {
            quoted ^= *at == '`';
            rl_text_add(text, "%s%c", *at == '^' && !quoted ? "\\" : "", *at);
        }
        rl_text_add(text, "\n\n");
    }
}

static void add_markdown_heading(const paper *sheet, int index, rl_text *text) {
    const question *q = &sheet->at[index];
    if (q->part[0])
        rl_text_add(text, "### %s. ", q->part);
    else
        rl_text_add(text, "### %d. ", index + 1);
}

void paper_to_markdown(const paper *sheet, const char *title, const setting *on, const char *footer,
                       rl_text *text) {
    char key[128];
    rl_text_add(text, "# %s\n\n", title);
    if (on) {
        rl_text_add(text, "On ");
        add_markdown_escaped(text, on->title);
        rl_text_add(text, ". " CONVENTIONS "\n\n");
    }
    rl_text_add(text, "%s\n\n## Questions\n\n", footer);
    for (int i = 0; i < sheet->count; i++) {
        const question *q = &sheet->at[i];
        add_markdown_heading(sheet, i, text);
        rl_text_add(text, "%s\n\n", q->topic);
        add_markdown_lines(text, q->text);
        add_menu(q, text);
        rl_text_add(text, "%sAnswer: `______________`%s%s\n\n", q->numbered ? "\n" : "",
                    q->choice_count ? "" : " ", q->unit.label);
    }
    rl_text_add(text, KEY_ON_A_NEW_PAGE);
    for (int i = 0; i < sheet->count; i++) {
        describe_key(&sheet->at[i], key, sizeof key);
        add_markdown_heading(sheet, i, text);
        rl_text_add(text, "%s\n\n", key);
        add_markdown_lines(text, sheet->at[i].working);
    }
}

static void add_answer(const question *q, double value, rl_text *json) {
    if (q->choice_count)
        rl_json_string(json, "answer", q->choices[(int)value]->name);
    else
        rl_json_number(json, "answer", value);
}

void question_to_json(const question *q, rl_text *json) {
    rl_text text = RL_EMPTY_TEXT;
    rl_text_add(&text, "%s%s", q->text, q->numbered ? "\n" : "");
    add_menu(q, &text);
    rl_json_string(json, "topic", q->topic);
    rl_json_string(json, "text", rl_text_string(&text));
    json->out_of_memory |= text.out_of_memory;
    rl_text_free(&text);
    add_answer(q, q->key, json);
    rl_json_string(json, "unit", q->unit.label);
    rl_json_number(json, "tolerance", q->tolerance);
    if (q->formula) rl_json_string(json, "formula", q->formula);
    if (q->part[0])
        rl_json_string(json, "part", q->part);
    else
        rl_json_number(json, "seed", q->seed);
    rl_json_open(json, "choices", '[');
    for (int i = 0; i < q->choice_count; i++) rl_json_string(json, NULL, q->choices[i]->name);
    rl_json_close(json, ']');
    rl_json_string(json, "working", q->working);
    rl_json_open(json, "slips", '[');
    for (int i = 0; i < q->slip_count; i++) {
        rl_json_open(json, NULL, '{');
        rl_json_string(json, "name", q->slips[i].made->name);
        add_answer(q, q->slips[i].value, json);
        rl_json_close(json, '}');
    }
    rl_json_close(json, ']');
}

void paper_to_json(const paper *sheet, rl_text *json) {
    rl_json_open(json, "questions", '[');
    for (int i = 0; i < sheet->count; i++) {
        rl_json_open(json, NULL, '{');
        question_to_json(&sheet->at[i], json);
        rl_json_close(json, '}');
    }
    rl_json_close(json, ']');
}
