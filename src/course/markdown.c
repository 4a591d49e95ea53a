#include "markdown.h"

#include "../../common/base/files.h"
#include "../../common/base/markup.h"
#include "../../common/base/program.h"

#include <stdlib.h>
#include <string.h>

enum { COLUMNS = 100, MOST_CELLS = 8, MOST_PIECE_BYTES = RL_PATH_SIZE };

// What add_spans leaves in the text: bold starts or ends; a space at which no line may break.
#define BOLD "\001"
#define KEPT_SPACE "\002"

static bool starts_with(const char *line, const char *prefix) {
    return strncmp(line, prefix, strlen(prefix)) == 0;
}

static int length_of(const char *line) {
    return (int)strcspn(line, "\n");
}

static const char *line_after(const char *line) {
    line += length_of(line);
    return line + (*line == '\n');
}

// A terminal has no links, so one is shown as the path of its file.
static void add_link_target(const char *target, int length, const char *path, rl_text *spans) {
    char joined[RL_PATH_SIZE];
    const char *slash = strrchr(path, '/');
    rl_format(joined, sizeof joined, "%.*s%.*s", slash ? (int)(slash + 1 - path) : 0, path, length,
              target);
    char *whole = realpath(joined, NULL);
    if (whole) rl_format(joined, sizeof joined, "%s", rl_short_path(whole));
    free(whole);
    rl_make_printable(joined);
    for (char *space = joined; (space = strchr(space, ' '));) *space = *KEPT_SPACE;
    rl_text_add(spans, " (%s)", joined);
}

// Reads **bold**, `code` and [links](file) from `at` up to `end`.
static void add_spans(const char *at, const char *end, const char *path, rl_text *spans) {
    for (bool in_code = false; at < end; at++) {
        const char *close = *at == '[' ? at + strcspn(at, "]") : end;
        in_code ^= *at == '`';
        if (*at == ' ' || *at == '\n') {
            rl_text_add(spans, "%s", in_code ? KEPT_SPACE : " ");
        } else if (!in_code && starts_with(at, "**")) {
            rl_text_add(spans, BOLD);
            at++;
        } else if (!in_code && close < end && close[1] == '(') {
            const int length = (int)strcspn(close + 2, ")");
            rl_text_append(spans, at + 1, (size_t)(close - at - 1));
            add_link_target(close + 2, length, path, spans);
            at = close + 2 + length;
        } else {
            rl_text_append(spans, at, 1);
        }
    }
}

// Returns the columns that the first `length` bytes of `spans` take. With no `text` it only
// measures.
static int show_spans(const char *spans, size_t length, bool *is_bold, rl_text *text) {
    int columns = 0;
    for (const char *at = spans, *end = spans + length; at < end;) {
        char piece[MOST_PIECE_BYTES];
        size_t run = strcspn(at, BOLD);
        if (run > (size_t)(end - at)) run = (size_t)(end - at);
        rl_format(piece, sizeof piece, "%.*s", (int)run, at);
        for (char *space = piece; (space = strpbrk(space, KEPT_SPACE));) *space = ' ';
        columns += rl_columns_of(piece);
        if (text && run && *is_bold)
            rl_text_add_coloured(text, RL_BOLD, piece);
        else if (text)
            rl_text_add(text, "%s", piece);
        at += run;
        if (text && at < end) *is_bold = !*is_bold;
        at++;
    }
    return columns;
}

// The length of the "- " or "1. " that starts a list's item, or 0.
static int marker_length(const char *line) {
    if (starts_with(line, "- ")) return 2;
    return *line >= '1' && *line <= '9' && starts_with(line + 1, ". ") ? 3 : 0;
}

// A paragraph or an item. This and the next two return the line after what they have laid out.
static const char *add_paragraph(const char *line, const char *path, rl_text *text) {
    const int indent = marker_length(line);
    const char *end = line_after(line);
    while (length_of(end) && !starts_with(end, "- ") && !(indent && marker_length(end)))
        end = line_after(end);
    rl_text spans = RL_EMPTY_TEXT;
    add_spans(line, end, path, &spans);
    bool is_bold = false;
    int column = 0;
    for (const char *word = rl_text_string(&spans); *word; word += strspn(word, " ")) {
        const size_t length = strcspn(word, " ");
        if (column && column + 1 + show_spans(word, length, &is_bold, NULL) > COLUMNS) {
            rl_text_add(text, "\n%*s", indent, "");
            column = indent;
        } else if (column) {
            rl_text_add(text, " ");
            column++;
        }
        column += show_spans(word, length, &is_bold, text);
        word += length;
    }
    rl_text_add(text, "\n");
    text->out_of_memory |= spans.out_of_memory;
    rl_text_free(&spans);
    return end;
}

static const char *add_code(const char *fence, rl_text *text) {
    const bool is_diff = starts_with(fence, "```diff");
    const char *line = line_after(fence);
    for (; *line && !starts_with(line, "```"); line = line_after(line)) {
        char code[MOST_PIECE_BYTES];
        rl_format(code, sizeof code, "%s%.*s", length_of(line) ? "    " : "", length_of(line),
                  line);
        if (is_diff || starts_with(line, "$ "))
            rl_text_add_coloured(text, !is_diff ? RL_BOLD : *line == '-' ? RL_RED : RL_GREEN, code);
        else
            rl_text_add(text, "%s", code);
        rl_text_add(text, "\n");
    }
    return line_after(line);
}

// With no `text` it only widens `widths` to hold the row.
static void add_table_row(const char *line, const char *path, int widths[MOST_CELLS],
                          rl_text *text) {
    const bool is_rule = starts_with(line, "|-");
    const char *cell = line + 1;
    int owed = 2; // spaces, which are added only before more text
    for (int i = 0; i < MOST_CELLS && length_of(cell) > 0; i++) {
        const char *end = cell + strcspn(cell, "|\n");
        rl_text spans = RL_EMPTY_TEXT;
        bool is_bold = false;
        if (!is_rule) add_spans(cell, end, path, &spans);
        for (int dash = 0; is_rule && dash < widths[i]; dash++) rl_text_add(&spans, "-");
        const char *shown = spans.data ? rl_trim(spans.data) : "";
        if (text && *shown) rl_text_add(text, "%*s", owed, "");
        const int columns = show_spans(shown, strlen(shown), &is_bold, text);
        if (columns > widths[i]) widths[i] = columns;
        owed = (columns ? 0 : owed) + widths[i] - columns + 2;
        rl_text_free(&spans);
        cell = end + (*end == '|');
    }
    if (text) rl_text_add(text, "\n");
}

static const char *add_table(const char *first, const char *path, rl_text *text) {
    int widths[MOST_CELLS] = {0};
    const char *line = first;
    for (; *line == '|'; line = line_after(line)) add_table_row(line, path, widths, NULL);
    for (line = first; *line == '|'; line = line_after(line))
        add_table_row(line, path, widths, text);
    return line;
}

void markdown_to_text(const char *page, const char *path, rl_text *text) {
    for (const char *line = page; *line;) {
        if (starts_with(line, "```")) {
            line = add_code(line, text);
        } else if (starts_with(line, "    ")) {
            rl_text_add(text, "%.*s\n", length_of(line), line);
            line = line_after(line);
        } else if (*line == '|') {
            line = add_table(line, path, text);
        } else if (*line != '#' && *line != '\n') {
            line = add_paragraph(line, path, text);
        } else {
            char heading[MOST_PIECE_BYTES];
            rl_format(heading, sizeof heading, "%.*s", length_of(line), line);
            if (*heading) rl_text_add_coloured(text, RL_BOLD, heading);
            rl_text_add(text, "\n");
            line = line_after(line);
        }
    }
}
