#include "workspace.h"

#include "../common/files.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_STARTER_BYTES = 1 << 20 };

bool work_folder(char path[RL_PATH_SIZE], rl_error *error) {
    const char *chosen = getenv("ROOFLINE_WORK");
    if (chosen && *chosen)
        return rl_format(path, RL_PATH_SIZE, "%s", chosen) ||
               RL_FAIL(error, "ROOFLINE_WORK is too long");
    bool in_source_tree = rl_kit_path("Makefile", path, error) && rl_path_exists(path);
    return (in_source_tree ? rl_kit_path : rl_state_path)("work", path, error);
}

static bool path_in_work(const char *inside, char path[RL_PATH_SIZE], rl_error *error) {
    char folder[RL_PATH_SIZE];
    return work_folder(folder, error) &&
           (rl_format(path, RL_PATH_SIZE, "%s/%s", folder, inside) ||
            RL_FAIL(error, "the work folder's path is too long: set ROOFLINE_WORK"));
}

bool work_file(const lesson *task, char path[RL_PATH_SIZE], rl_error *error) {
    char file[96];
    rl_format(file, sizeof file, "%s.%s", task->name, lesson_suffix(task));
    return path_in_work(file, path, error);
}

bool is_started(const lesson *task) {
    char path[RL_PATH_SIZE];
    rl_error no_folder;
    return work_file(task, path, &no_folder) && rl_path_exists(path);
}

bool start_work(const lesson *task, bool *existed, rl_error *error) {
    char starter[RL_PATH_SIZE], own[RL_PATH_SIZE];
    return starter_path(task, starter, error) && work_file(task, own, error) &&
           rl_copy_to_new_file(starter, own, existed, error);
}

static bool back_up(const lesson *task, const char *own, char backup[RL_PATH_SIZE],
                    rl_error *error) {
    bool taken = true;
    for (int number = 1; taken; number++) {
        char file[128];
        rl_format(file, sizeof file, "backups/%s.%d.%s", task->name, number, lesson_suffix(task));
        if (!path_in_work(file, backup, error) || !rl_copy_to_new_file(own, backup, &taken, error))
            return false;
    }
    return true;
}

bool reset_work(const lesson *task, char backup[RL_PATH_SIZE], rl_error *error) {
    char kit_path[RL_PATH_SIZE], own_path[RL_PATH_SIZE];
    bool existed = false;
    backup[0] = '\0';
    if (!start_work(task, &existed, error)) return false;
    rl_text starter = RL_EMPTY_TEXT, own = RL_EMPTY_TEXT;
    rl_error not_text;
    bool done = starter_path(task, kit_path, error) && work_file(task, own_path, error) &&
                rl_read_file(kit_path, MOST_STARTER_BYTES, &starter, error);
    bool unchanged = done && rl_read_file(own_path, MOST_STARTER_BYTES, &own, &not_text) &&
                     strcmp(rl_text_string(&own), rl_text_string(&starter)) == 0;
    if (done && !unchanged)
        done = back_up(task, own_path, backup, error) &&
               rl_replace_file(own_path, rl_text_string(&starter), error);
    rl_text_free(&starter);
    rl_text_free(&own);
    return done;
}
