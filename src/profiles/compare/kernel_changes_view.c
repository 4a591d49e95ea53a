#include "kernel_changes_view.h"

#include "../../../common/base/figures.h"
#include "../../../common/base/json.h"
#include "../../../common/base/markup.h"
#include "../../../common/device_view.h"
#include "../../../common/kernel_name.h"

#include <string.h>

enum { NAME_COLUMNS = 34 };

static rl_short_text time_of(double ms) {
    return rl_duration(ms / 1000);
}

static rl_short_text signed_time(double ms) {
    rl_short_text shown;
    rl_format(shown.text, sizeof shown.text, "%s%s",
              ms < 0   ? "-"
              : ms > 0 ? "+"
                       : "",
              time_of(fabs(ms)).text);
    return shown;
}

static void add_run(const kernel_changes *found, int side, rl_text *text) {
    const run_total *total = &found->totals[side];
    const size_t steps = found->runs[side].steps;
    rl_text line = RL_EMPTY_TEXT;
    rl_text_add(&line, "%s%s", time_of(total->ms).text,
                found->modelled  ? " (modelled)"
                : found->by_step ? " a step"
                                 : "");
    if (found->by_step && steps > 1) rl_text_add(&line, " (the mean of %zu)", steps);
    if (isnan(total->idle_ms))
        rl_text_add(&line, " in %s launch%s", rl_figure(total->calls).text,
                    total->calls == 1 ? "" : "es");
    else
        rl_text_add(&line, ": %s in kernels, and %s idle", time_of(total->kernel_ms).text,
                    time_of(total->idle_ms).text);
    rl_text_add_row(text, side ? "after" : "before", "%s; %s", rl_text_string(&line),
                    found->runs[side].file);
    rl_text_free(&line);
}

static void add_summary(const kernel_changes *found, rl_text *text) {
    const double before = found->totals[0].ms, after = found->totals[1].ms;
    const change_kind in_all = change_in_all(found);
    char verdict[64] = "about the same";
    if (in_all != SAME)
        rl_format(verdict, sizeof verdict, "%.2fx %s", fmax(before / after, after / before),
                  change_name(in_all));
    rl_text_add_row(text, "change", "%s, or %+.1f%%: %s", signed_time(after - before).text,
                    percent_change(before, after), verdict);
    for (int kind = 0; kind < CHANGE_KINDS; kind++) {
        size_t count = 0;
        double ms = 0;
        for (const kernel_change *each = found->at; each < found->at + found->count; each++) {
            count += each->kind == (change_kind)kind;
            ms += each->kind == (change_kind)kind ? change_ms(each) : 0;
        }
        if (count)
            rl_text_add(text, "  %-10s: %s, in %zu kernel%s\n", change_name((change_kind)kind),
                        signed_time(ms).text, count, count == 1 ? "" : "s");
    }
    const run_total *was = &found->totals[0], *is = &found->totals[1];
    if (was->copy_ms + is->copy_ms > 0)
        rl_text_add(text, "  copies    : %s\n", signed_time(is->copy_ms - was->copy_ms).text);
    if (was->idle_ms + is->idle_ms > 0)
        rl_text_add(text, "  idle      : %s\n", signed_time(is->idle_ms - was->idle_ms).text);
}

static double percent_of_roof(const kernel_total *total) {
    return total->placed ? total->placed->placement.percent_of_roof : NAN;
}

// "3->2", or one figure if the two are the same or one is NaN.
static rl_short_text both_of(double before, double after, const char *unit) {
    rl_short_text shown = {"-"};
    if (!isnan(before + after) && before != after)
        rl_format(shown.text, sizeof shown.text, "%s->%s%s", rl_figure(before).text,
                  rl_figure(after).text, unit);
    else if (!isnan(fmax(before, after)))
        rl_format(shown.text, sizeof shown.text, "%s%s", rl_figure(fmax(before, after)).text, unit);
    return shown;
}

static void add_row(const kernel_change *change, size_t number, rl_text *text) {
    const kernel_total *before = &change->before, *after = &change->after;
    const rl_label name = rl_kernel_label(name_of_change(change), NAME_COLUMNS);
    rl_text_add(
        text, "%3zu %s%*s %8s %8s %8s %9s %8s  %s\n", number, name.text,
        NAME_COLUMNS - rl_columns_of(name.text), "",
        both_of(before->name ? before->calls : NAN, after->name ? after->calls : NAN, "").text,
        time_of(before->name ? before->ms : NAN).text, time_of(after->name ? after->ms : NAN).text,
        signed_time(change_ms(change)).text,
        both_of(round(percent_of_roof(before)), round(percent_of_roof(after)), "%").text,
        change_in_words(change).text);
    if (before->name && after->name && strcmp(before->name, after->name) != 0) {
        char earlier[512];
        rl_fit_columns(before->name, 90, earlier, sizeof earlier);
        rl_text_add(text, "      was %s\n", earlier);
    }
}

static void add_roofs(const kernel_changes *found, rl_text *text) {
    const rl_device *before = found->runs[0].ranked->device, *after = found->runs[1].ranked->device;
    if (found->by_kernel)
        rl_text_add_row(
            text, "roofs", "%s",
            "none: only one trace has operators and shapes, so kernels are matched by name");
    else if (found->runs[0].ranked->count + found->runs[1].ranked->count == 0)
        rl_text_add_row(text, "roofs", "%s",
                        before->name[0] || after->name[0]
                            ? "no kernel can be placed: `roofline place` says why"
                            : "none: pass --device for each kernel's share of its roof");
    else if (strcmp(before->name, after->name) == 0)
        rl_text_add_row(text, "roofs", "%s (%s)", after->name, rl_figures_label(after));
    else
        rl_text_add_row(text, "roofs", "%s (%s), then %s (%s)", before->name,
                        rl_figures_label(before), after->name, rl_figures_label(after));
}

void kernel_changes_to_text(const kernel_changes *found, size_t top, rl_text *text) {
    add_run(found, 0, text);
    add_run(found, 1, text);
    add_roofs(found, text);
    add_summary(found, text);
    rl_text_add(text, "\n%3s %-*s %8s %8s %8s %9s %8s\n", "#", NAME_COLUMNS, "kernel", "calls",
                "before", "after", "change", "of roof");
    for (size_t i = 0; i < found->count && i < top; i++) add_row(&found->at[i], i + 1, text);
    if (found->count > top)
        rl_text_add(text, "    and %zu more; --top N shows them\n", found->count - top);
}

// A modelled time never takes a measured one's name.
static void time_to_json(const kernel_changes *found, const char *key, double ms, rl_text *json) {
    char modelled_key[32];
    rl_format(modelled_key, sizeof modelled_key, "modelled_%s", key);
    rl_json_number(json, key, found->modelled ? NAN : ms);
    if (found->modelled) rl_json_number(json, modelled_key, ms);
}

static void total_to_json(const kernel_changes *found, const char *key, const kernel_total *total,
                          rl_text *json) {
    if (!total->name) {
        rl_json_string(json, key, NULL);
        return;
    }
    rl_json_open(json, key, '{');
    rl_json_string(json, "name", total->name);
    rl_json_number(json, "calls", total->calls);
    time_to_json(found, "ms", total->ms, json);
    rl_json_number(json, "intensity", total->placed ? total->placed->placement.intensity : NAN);
    time_to_json(found, "percent_of_roof", percent_of_roof(total), json);
    rl_json_string(json, "verdict",
                   total->placed ? rl_verdict_name(total->placed->placement.verdict) : NULL);
    rl_json_close(json, '}');
}

static void run_to_json(const kernel_changes *found, int side, rl_text *json) {
    const compared_run *run = &found->runs[side];
    rl_json_open(json, side ? "after" : "before", '{');
    rl_json_string(json, "file", run->file);
    rl_json_string(json, "source", run->ranked->from->format);
    if (run->ranked->device->name[0])
        rl_device_identity_to_json(run->ranked->device, json);
    else
        rl_json_string(json, "device", NULL);
    rl_json_number(json, "steps", run->steps ? (double)run->steps : NAN);
    time_to_json(found, "ms", found->totals[side].ms, json);
    time_to_json(found, "kernel_ms", found->totals[side].kernel_ms, json);
    rl_json_number(json, "copy_ms", found->totals[side].copy_ms);
    rl_json_number(json, "idle_ms", found->totals[side].idle_ms);
    rl_json_close(json, '}');
}

void kernel_changes_to_json(const kernel_changes *found, rl_text *json) {
    run_to_json(found, 0, json);
    run_to_json(found, 1, json);
    rl_json_bool(json, "by_step", found->by_step);
    rl_json_bool(json, "by_kernel", found->by_kernel);
    rl_json_string(json, "change", change_name(change_in_all(found)));
    time_to_json(found, "change_ms", found->totals[1].ms - found->totals[0].ms, json);
    rl_json_number(json, "change_percent",
                   percent_change(found->totals[0].ms, found->totals[1].ms));
    rl_json_open(json, "kernels", '[');
    for (const kernel_change *each = found->at; each < found->at + found->count; each++) {
        rl_json_open(json, NULL, '{');
        rl_json_string(json, "name", name_of_change(each));
        rl_json_string(json, "change", change_name(each->kind));
        time_to_json(found, "change_ms", change_ms(each), json);
        rl_json_number(json, "change_percent",
                       each->after.name ? percent_change(each->before.ms, each->after.ms) : NAN);
        total_to_json(found, "before", &each->before, json);
        total_to_json(found, "after", &each->after, json);
        rl_json_close(json, '}');
    }
    rl_json_close(json, ']');
}
