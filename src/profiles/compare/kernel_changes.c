#include "kernel_changes.h"

#include "../../../common/base/markup.h"
#include "../../../common/kernel_name.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#define NOISE_PERCENT 2.0
#define MATTERING_SHARE 0.01 // of the kernels' time

typedef struct {
    const char *name;
    double ms;
    size_t rank;
    int side;
} sorted_launch;

static int by_name(const void *first, const void *second) {
    const sorted_launch *a = first, *b = second;
    const int order = a->name == b->name ? 0 : strcmp(a->name, b->name);
    return order ? order
                 : (a->ms > b->ms) - (a->ms < b->ms); // so that sums ignore the file's order
}

static double total_of(const rl_placed *placed) {
    return placed ? placed->kernel.ms * (double)placed->launches : 0;
}

static void add_to_total(const kernel_changes *found, const sorted_launch *launch,
                         kernel_change *change) {
    const compared_run *run = &found->runs[launch->side];
    kernel_total *total = launch->side ? &change->after : &change->before;
    const rl_placed *placed = launch->rank ? &run->ranked->kernels[launch->rank - 1] : NULL;
    total->name = launch->name;
    total->calls++;
    total->ms += launch->ms;
    if (total_of(placed) > total_of(total->placed)) total->placed = placed;
}

// A kernel with a launch that was not timed is left out of both runs, or it would look faster.
static void fold_by_name(kernel_changes *found, const sorted_launch *launches, size_t count) {
    size_t untimed = 0;
    for (size_t first = 0, end = 0; first < count; first = end) {
        kernel_change change = {0};
        const bool is_timed = launches[first].ms > 0;
        for (; end < count && strcmp(launches[end].name, launches[first].name) == 0; end++)
            add_to_total(found, &launches[end], &change);
        if (is_timed)
            found->at[found->count++] = change;
        else if (untimed++ == 0)
            rl_text_add(&found->warnings,
                        "kernels with a launch that was not timed are left out, such as %s\n",
                        rl_kernel_label(launches[first].name, 60).text);
    }
}

// These two add at `next`, and return the new end. In a trace all is timed, and 0 means too short
// for its clock.
static sorted_launch *add_ranked(const compared_run *run, int side, sorted_launch *next) {
    for (size_t i = 0; i < run->ranked->from->count; i++) {
        const rl_kernel *kernel = &run->ranked->from->at[i].kernel;
        if (kernel->ms > 0 || !run->time)
            *next++ =
                (sorted_launch){kernel->name, fmax(kernel->ms, 0), run->ranked->rank_of[i], side};
    }
    return next;
}

static sorted_launch *add_traced_kernels(const compared_run *run, int side, sorted_launch *next) {
    for (size_t i = 0; i < run->events->on_gpu.count; i++) {
        const gpu_event *kernel = &run->events->on_gpu.at[i];
        if (kernel->work != GPU_COPY && kernel->duration_us > 0)
            *next++ = (sorted_launch){kernel->name, kernel->duration_us / 1000, 0, side};
    }
    return next;
}

static size_t most_launches(const compared_run *run) {
    return run->time ? run->events->on_gpu.count : run->ranked->from->count;
}

static bool gather_launches(kernel_changes *found) {
    const size_t most = most_launches(&found->runs[0]) + most_launches(&found->runs[1]) + 1;
    sorted_launch *launches = malloc(most * sizeof *launches), *end = launches;
    found->at = calloc(most, sizeof *found->at);
    for (int side = 0; side < 2 && launches; side++)
        end = (found->by_kernel ? add_traced_kernels : add_ranked)(&found->runs[side], side, end);
    const bool has_memory = launches && found->at;
    if (has_memory) {
        qsort(launches, (size_t)(end - launches), sizeof *launches, by_name);
        fold_by_name(found, launches, (size_t)(end - launches));
    }
    free(launches);
    return has_memory;
}

static bool is_type_word(const char *word) {
    static const char *const patterns[] = {"fp[0-9]*",   "[bt]f[0-9]*",   "int[0-9]*",
                                           "uint[0-9]*", "complex[0-9]*", "[0-9]*-bit",
                                           "bool"};
    for (size_t i = 0; i < RL_COUNT(patterns); i++)
        if (fnmatch(patterns[i], word, 0) == 0) return true;
    return false;
}

// What stays of a name when only its types change: "gemm" of "void gemm<float>(float *)", and
// "mm 8x8 8x8" of "mm bf16 8x8 8x8". Empty if it cannot be told.
static rl_label stem_of(const char *name) {
    const int columns = rl_columns_of(name), most = (int)sizeof(rl_label) / 4;
    rl_label stem = {""}, words;
    char *rest = NULL;
    if (strpbrk(name, "<(")) {
        stem = rl_kernel_label(name, columns > most ? most : columns - 1);
        return strstr(stem.text, "...") ? (rl_label){""} : stem;
    }
    if (!rl_format(words.text, sizeof words.text, "%s", name)) return stem;
    for (char *word = strtok_r(words.text, " ", &rest); word; word = strtok_r(NULL, " ", &rest)) {
        const size_t length = strlen(stem.text);
        if (!is_type_word(word))
            rl_format(stem.text + length, sizeof stem.text - length, "%s%s", length ? " " : "",
                      word);
    }
    return stem;
}

typedef struct {
    rl_label stem;
    kernel_change *change;
} lone_kernel;

static int by_stem(const void *a, const void *b) {
    return strcmp(((const lone_kernel *)a)->stem.text, ((const lone_kernel *)b)->stem.text);
}

static bool is_lone(const kernel_change *change) {
    return !change->before.name || !change->after.name;
}

// One that vanished and one that appeared are the same kernel if only they have that stem.
static bool pair_renamed(kernel_changes *found) {
    size_t count = 0, kept = 0;
    for (size_t i = 0; i < found->count; i++) count += is_lone(&found->at[i]);
    lone_kernel *lone = malloc((count + 1) * sizeof *lone);
    if (!lone) return false;
    count = 0;
    for (kernel_change *each = found->at; each < found->at + found->count; each++) {
        if (!is_lone(each)) continue;
        lone[count] = (lone_kernel){stem_of(name_of_change(each)), each};
        count += lone[count].stem.text[0] != '\0';
    }
    qsort(lone, count, sizeof *lone, by_stem);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && by_stem(&lone[end], &lone[first]) == 0) end++;
        kernel_change *a = lone[first].change, *b = lone[end - 1].change;
        if (end - first != 2 || !a->before.name == !b->before.name) continue;
        *a = (kernel_change){.before = a->before.name ? a->before : b->before,
                             .after = a->after.name ? a->after : b->after};
        *b = (kernel_change){0};
    }
    free(lone);
    for (size_t i = 0; i < found->count; i++)
        if (name_of_change(&found->at[i])) found->at[kept++] = found->at[i];
    found->count = kept;
    return true;
}

static int by_size_of_change(const void *first, const void *second) {
    const kernel_change *a = first, *b = second;
    if ((a->kind == SAME) != (b->kind == SAME)) return a->kind == SAME ? 1 : -1;
    if (fabs(change_ms(a)) != fabs(change_ms(b)))
        return fabs(change_ms(a)) < fabs(change_ms(b)) ? 1 : -1;
    return strcmp(name_of_change(a), name_of_change(b));
}

static void add_up(kernel_changes *found, int side) {
    const compared_run *run = &found->runs[side];
    const double steps = found->by_step ? (double)run->steps : 1;
    run_total *total = &found->totals[side];
    for (kernel_change *each = found->at; each < found->at + found->count; each++) {
        kernel_total *own = side ? &each->after : &each->before;
        own->calls /= steps;
        own->ms /= steps;
        total->calls += own->calls;
        total->kernel_ms += own->ms;
    }
    total->ms = run->time ? run->time->span_ms / steps : total->kernel_ms;
    total->copy_ms = run->time ? run->time->copy_ms / steps : NAN;
    total->idle_ms = run->time ? run->time->idle_ms / steps : NAN;
}

static bool check_alike(const compared_run runs[2], rl_error *error) {
    const int trace = !runs[0].time, modelled = runs[1].ranked->from->times_are_modelled;
    if (!runs[0].time != !runs[1].time)
        return RL_FAIL(
            error, "%s is a trace of operators, and %s a table of kernels: compare two of a kind",
            runs[trace].file, runs[!trace].file);
    return runs[0].ranked->from->times_are_modelled == runs[1].ranked->from->times_are_modelled ||
           RL_FAIL(error, "%s has modelled times, and %s measured ones: compare two of a kind",
                   runs[modelled].file, runs[!modelled].file);
}

static bool is_mostly_replayed(const trace_events *events) {
    double replayed_less_launched_us = 0;
    for (const gpu_event *each = events->on_gpu.at; each < events->on_gpu.at + events->on_gpu.count;
         each++)
        replayed_less_launched_us += each->from_graph ? each->duration_us : -each->duration_us;
    return replayed_less_launched_us > 0;
}

// A row's name is an operator's with its shapes, an operator's alone, or a kernel's.
static bool name_rows_alike(const trace_events *a, const trace_events *b) {
    return a->has_shapes == b->has_shapes && !a->operators.count == !b->operators.count &&
           is_mostly_replayed(a) == is_mostly_replayed(b);
}

static void warn_of_differences(kernel_changes *found) {
    const profile *before = found->runs[0].ranked->from, *after = found->runs[1].ranked->from;
    if (before->device_name[0] && after->device_name[0] &&
        strcmp(before->device_name, after->device_name) != 0)
        rl_text_add(&found->warnings, "they ran on different cards: %s, and %s\n",
                    before->device_name, after->device_name);
    if (found->by_step && found->runs[0].steps != found->runs[1].steps)
        rl_text_add(
            &found->warnings,
            "the traces hold %zu and %zu steps, and so different shares of the pauses between steps: record as many in each\n",
            found->runs[0].steps, found->runs[1].steps);
    if (!found->by_step && found->runs[0].steps + found->runs[1].steps > 1)
        rl_text_add(
            &found->warnings,
            "only one trace marks its steps, so the two are compared whole: they may hold different numbers of steps\n");
}

bool find_kernel_changes(const compared_run runs[2], kernel_changes *found, rl_error *error) {
    *found = (kernel_changes){.runs = {runs[0], runs[1]},
                              .by_step = runs[0].steps > 0 && runs[1].steps > 0,
                              .modelled = runs[0].ranked->from->times_are_modelled};
    if (!check_alike(runs, error)) return false;
    found->by_kernel = runs[0].time && !name_rows_alike(runs[0].events, runs[1].events);
    if (!gather_launches(found) || !pair_renamed(found)) return RL_FAIL(error, "out of memory");
    add_up(found, 0);
    add_up(found, 1);
    if (!(found->totals[0].ms > 0 && found->totals[1].ms > 0))
        return RL_FAIL(error,
                       "%s and %s do not both have times to compare: a table needs the column ms",
                       runs[0].file, runs[1].file);
    for (kernel_change *each = found->at; each < found->at + found->count; each++)
        each->kind =
            !each->before.name ? APPEARED
            : !each->after.name
                ? VANISHED
                : kind_of_change(percent_change(each->before.ms, each->after.ms), NOISE_PERCENT);
    qsort(found->at, found->count, sizeof *found->at, by_size_of_change);
    warn_of_differences(found);
    return true;
}

void free_kernel_changes(kernel_changes *found) {
    free(found->at);
    rl_text_free(&found->warnings);
    *found = (kernel_changes){0};
}

double change_ms(const kernel_change *change) {
    return change->after.ms - change->before.ms;
}

const char *name_of_change(const kernel_change *change) {
    return change->after.name ? change->after.name : change->before.name;
}

rl_short_text change_in_words(const kernel_change *change) {
    const double speedup = change->before.ms / change->after.ms;
    rl_short_text words;
    if (change->kind == FASTER || change->kind == SLOWER)
        rl_format(words.text, sizeof words.text, "%sx %s",
                  rl_figure(fmax(speedup, 1 / speedup)).text, change_name(change->kind));
    else
        rl_format(words.text, sizeof words.text, "%s", change_name(change->kind));
    return words;
}

change_kind change_in_all(const kernel_changes *found) {
    return kind_of_change(percent_change(found->totals[0].ms, found->totals[1].ms), NOISE_PERCENT);
}

bool kernels_are_slower(const kernel_changes *found, double percent, rl_error *reason) {
    const double in_all = percent_change(found->totals[0].ms, found->totals[1].ms);
    rl_set_error(reason, "%s %.1f%% longer", found->by_step ? "a step takes" : "the whole takes",
                 in_all);
    if (in_all > percent + ROUNDING_PERCENT) return true;
    for (const kernel_change *each = found->at; each < found->at + found->count; each++) {
        if (is_lone(each) || each->after.ms < MATTERING_SHARE * found->totals[1].kernel_ms)
            continue;
        // One that is only called more often may have taken over another's work.
        const double slower = fmin(percent_change(each->before.ms, each->after.ms),
                                   percent_change(each->before.ms / each->before.calls,
                                                  each->after.ms / each->after.calls));
        if (slower <= percent + ROUNDING_PERCENT) continue;
        rl_set_error(reason, "%s takes %.1f%% longer", rl_kernel_label(each->after.name, 60).text,
                     slower);
        return true;
    }
    return false;
}
