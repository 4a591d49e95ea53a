// The page's tables of what the learner has done.
#include "../../../common/base/figures.h"
#include "../../../common/base/markup.h"
#include "../../drills/recordings.h"
#include "../../drills/schedule.h"
#include "../lessons.h"
#include "page.h"

#include <math.h>

static void add_exercise_row(const rl_records *progress, const char *name, const char *title,
                             rl_text *html) {
    const char *solved = rl_record_text(progress, name, "solved");
    double speedup = rl_record_number(progress, name, "best_speedup");
    rl_text_add(html, "<tr><td>%s%s%s</td><td>%s", name, *title ? ": " : "", title,
                solved ? "solved on " : "-");
    rl_text_add_markup(html, solved ? solved : "");
    rl_text_add(html, "%s</td><td class=\"n\">%s%s</td></tr>\n",
                rl_record_text(progress, name, "at_the_roof") ? ", at the roof" : "",
                rl_figure(speedup).text, isnan(speedup) ? "" : "x");
}

void progress_to_html(const rl_records *progress, rl_text *html) {
    rl_text_add(
        html,
        "<div class=\"columns\"><div class=\"wide\"><table>\n<thead><tr><th>Exercise</th><th>Status</th><th class=\"n\">Best speedup</th></tr></thead>\n<tbody>\n");
    for (int i = 0; i < EXERCISE_COUNT; i++)
        add_exercise_row(progress, paper_exercises[i].number, paper_exercises[i].title, html);
    add_exercise_row(progress, "03", "place two kernels", html);
    add_exercise_row(progress, "04", "the same on your CPU", html);
    add_exercise_row(progress, RECORDINGS_NUMBER, RECORDINGS_TITLE, html);
    for (size_t i = 0; i < lesson_count(); i++)
        add_exercise_row(progress, lesson_at(i)->name, "", html);
    rl_text_add(
        html,
        "</tbody></table></div>\n<div class=\"wide\"><table>\n<thead><tr><th>Drill topic</th><th class=\"n\">Right</th><th></th></tr></thead>\n<tbody>\n");
    for (const topic *each = topics; each < topics + TOPIC_COUNT; each++) {
        topic_record record = record_of(progress, each->name);
        rl_text_add(html,
                    record.asked ? "<tr><td>%s</td><td class=\"n\">%d of %d</td>"
                                 : "<tr><td>%s</td><td class=\"n\">-</td>",
                    each->name, record.right, record.asked);
        rl_text_add(html, "<td>%s</td></tr>\n", record.missed_last_time ? "missed last time" : "");
    }
    rl_text_add(html, "</tbody></table></div></div>\n");
    double taken = rl_record_number(progress, "mock", "taken");
    if (taken > 0)
        rl_text_add(html, "<p>Mock interviews: %s, and the best scored %s%%.</p>\n",
                    rl_figure(taken).text,
                    rl_figure(rl_record_number(progress, "mock", "best_percent")).text);
}
