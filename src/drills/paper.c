#include "paper.h"

#include "../../common/base/text.h"

#include <stdlib.h>
#include <string.h>

const exercise paper_exercises[EXERCISE_COUNT] = {
    {"01", "classify nine kernels, on paper", "01_classify_kernels.md", write_classify_kernels},
    {"02", "the intensity of attention, on paper", "02_ai_of_attention.md",
     write_attention_intensity},
};

bool open_paper(paper *opened, int most, rl_error *error) {
    *opened = (paper){calloc((size_t)most, sizeof(question)), 0};
    return opened->at || RL_FAIL(error, "out of memory");
}

void close_paper(paper *opened) {
    free(opened->at);
    *opened = (paper){NULL, 0};
}

question *add_question(paper *to, const char *topic_name, const char *part) {
    question *added = &to->at[to->count++];
    *added = (question){.topic = topic_name};
    rl_format(added->part, sizeof added->part, "%s", part);
    return added;
}

bool names_page(const char *typed, const char *page) {
    const char *folder_end = strrchr(typed, '/'), *name = folder_end ? folder_end + 1 : typed;
    return strlen(name) == 1 ? *name == page[1] : *name && strncmp(name, page, strlen(name)) == 0;
}

const exercise *find_exercise(const char *typed) {
    for (const exercise *each = paper_exercises; each < paper_exercises + EXERCISE_COUNT; each++)
        if (names_page(typed, each->page)) return each;
    return NULL;
}
