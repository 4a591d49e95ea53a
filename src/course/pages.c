#include "pages.h"

#include "../../common/base/files.h"
#include "../../common/progress.h"
#include "markdown.h"

#include <math.h>
#include <string.h>

enum { MOST_PAGE_BYTES = 1 << 20, MOST_HEADER_DEPTH = 4 };

static bool read_page(bool is_solutions, const lesson *task, const char *file, rl_text *text,
                      rl_error *error) {
    char path[RL_PATH_SIZE];
    return task->kind->path(task, is_solutions ? "solutions" : "exercises", file, path, error) &&
           rl_read_file(path, MOST_PAGE_BYTES, text, error);
}

bool read_statement(const lesson *task, rl_text *text, rl_error *error) {
    return read_page(false, task, "README.md", text, error);
}

bool read_write_up(const lesson *task, rl_text *text, rl_error *error) {
    return read_page(true, task, "README.md", text, error);
}

void page_to_text(const lesson *task, const char *folder, const char *markdown, rl_text *text) {
    char path[RL_PATH_SIZE];
    rl_error no_kit; // then the page could not have been read
    markdown_to_text(markdown,
                     task->kind->path(task, folder, "README.md", path, &no_kit) ? path : "", text);
}

// A header that solutions share is put in the place of its #include. `file` counts from the
// solution's folder.
static bool read_with_headers(const lesson *task, const char *file, int depth, rl_text *text,
                              rl_error *error) {
    static const char marker[] = "#include \"";
    const char *slash = strrchr(file, '/');
    rl_text source = RL_EMPTY_TEXT;
    bool readable = read_page(true, task, file, &source, error);
    for (const char *line = rl_text_string(&source), *end = NULL; readable && *line; line = end) {
        end = line + strcspn(line, "\n");
        end += *end == '\n';
        char header[RL_PATH_SIZE] = "", path[RL_PATH_SIZE];
        if (strncmp(line, marker, strlen(marker)) == 0)
            rl_format(header, sizeof header, "%.*s%.*s", slash ? (int)(slash + 1 - file) : 0, file,
                      (int)strcspn(line + strlen(marker), "\"\n"), line + strlen(marker));
        if (header[0] && depth < MOST_HEADER_DEPTH &&
            task->kind->path(task, "solutions", header, path, error) && rl_path_exists(path))
            readable = read_with_headers(task, header, depth + 1, text, error);
        else
            rl_text_add(text, "%.*s", (int)(end - line), line);
    }
    rl_text_free(&source);
    return readable;
}

bool read_solution_code(const lesson *task, char path[RL_PATH_SIZE], rl_text *text,
                        rl_error *error) {
    char file[32];
    rl_format(file, sizeof file, "solution.%s", task->kind->suffix);
    path[0] = '\0';
    return task->solved_in_instead || read_rung_code(task, file, path, text, error);
}

bool read_rung_code(const lesson *task, const char *file, char path[RL_PATH_SIZE], rl_text *text,
                    rl_error *error) {
    return task->kind->path(task, "solutions", file, path, error) &&
           read_with_headers(task, file, 0, text, error);
}

bool read_hints(const lesson *task, rl_text hints[MOST_HINTS], rl_error *error) {
    rl_text page = RL_EMPTY_TEXT;
    memset(hints, 0, MOST_HINTS * sizeof *hints);
    bool readable = read_page(false, task, "hints.md", &page, error);
    const char *heading = strstr(rl_text_string(&page), "\n## ");
    int found = 0;
    for (; heading && found < MOST_HINTS; found++) {
        const char *start = heading + 1 + strcspn(heading + 1, "\n");
        heading = strstr(start, "\n## ");
        const char *end = heading ? heading : start + strlen(start);
        while (start < end && *start == '\n') start++;
        while (end > start && end[-1] == '\n') end--;
        rl_text_append(&hints[found], start, (size_t)(end - start));
    }
    rl_text_free(&page);
    return readable && (found == MOST_HINTS ||
                        RL_FAIL(error, "the hints.md of %s needs %d headings that start with '## '",
                                task->name, MOST_HINTS));
}

bool reveal_hint(const lesson *task, int *seen, rl_error *error) {
    rl_records progress;
    bool opened = rl_progress_begin(&progress, error);
    *seen = (int)fmin(fmax(rl_record_number(&progress, task->name, "hints"), 0) + 1, MOST_HINTS);
    if (!opened) return false;
    rl_set_record_number(&progress, task->name, "hints", *seen);
    return rl_records_commit(&progress, error);
}

bool note_bottleneck_named(const lesson *task, rl_error *error) {
    rl_records progress;
    if (!rl_progress_begin(&progress, error)) return false;
    rl_set_record_text(&progress, task->name, "named", "yes");
    return rl_records_commit(&progress, error);
}
