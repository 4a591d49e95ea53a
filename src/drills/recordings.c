#include "recordings.h"

#include "../../common/base/files.h"
#include "../../common/base/spelling.h"
#include "../../common/base/text.h"
#include "choices.h"

#include <string.h>

enum { MOST_PAGE_BYTES = 1 << 20 };

static const choice cause_local_memory = {"an array in local memory",
                                          "local|array|scratch|spill*|stack",
                                          "That shows as loads from local memory."};
static const choice cause_reloading = {
    "no tiling: it loads the same data many times", "tiling|tile*|reus*",
    "That shows as loads that ask for far more bytes than DRAM moves."};
static const choice cause_doubles = {"double precision", "double*|fp64",
                                     "That shows as instructions in the fp64 pipe."};
static const choice cause_bandwidth = {"DRAM's bandwidth: it is at the memory roof",
                                       "dram|bandwidth|mem*",
                                       "Then DRAM's throughput would be near 90%."};
static const choice cause_arithmetic = {
    "fp32 arithmetic: it is at the compute roof", "fp32|arithmetic|compute|flop*",
    "Then the FMA pipe would be nearly full, with every lane on."};

static const choice line_sectors = {
    "l1tex__average_t_sectors_per_request_pipe_lsu_mem_global_op_ld.ratio", "sector*",
    "That is the sectors for each load: up to 4 for consecutive floats, or 16 for float4s."};
static const choice line_conflicts = {"l1tex__data_bank_conflicts_pipe_lsu_mem_shared_op_ld.sum",
                                      "bank|conflict*",
                                      "That counts the extra passes through shared memory."};
static const choice line_atomics = {"smsp__inst_executed_op_global_red.sum", "red",
                                    "That counts atomics on global memory."};
static const choice line_occupancy = {
    "Theoretical Occupancy", "occupan*",
    "That is the share of an SM's room for warps that the kernel can fill."};
static const choice line_local = {"smsp__inst_executed_op_local_ld.sum", "local",
                                  "That counts loads from local memory."};
static const choice line_fp64 = {"smsp__inst_executed_pipe_fp64.sum", "fp64",
                                 "That counts instructions on doubles."};
static const choice line_lanes = {
    "Avg. Not Predicated Off Threads Per Warp", "threads|predicat*",
    "That is the lanes at work in the average instruction, out of 32."};
static const choice line_dram = {"DRAM Throughput", "dram", "That is how busy the memory bus is."};
static const choice line_fma = {"sm__inst_executed_pipe_fma.avg.pct_of_peak_sustained_active",
                                "fma", "That is how busy the fp32 units are."};
static const choice line_loads = {"smsp__inst_executed_op_global_ld.sum", "loads",
                                  "That counts the warps' loads from global memory."};

static const choice lever_swap = {"give neighbouring lanes neighbouring addresses",
                                  "neighbo*|coal*|swap*",
                                  "That pays when a request touches more sectors than it needs."};
static const choice lever_pad = {"pad the rows of an array in shared memory", "pad*|swizzl*",
                                 "That pays when there are bank conflicts."};
static const choice lever_combine = {"combine within the block, and update global memory once",
                                     "combin*|privat*",
                                     "That pays when many atomics meet on few addresses."};
static const choice lever_more_warps = {
    "put more warps on each SM", "warps|occupan*",
    "That pays when occupancy is low, and the warps wait for loads."};
static const choice lever_registers = {"index the thread's array only by constants",
                                       "constant*|register*|index*",
                                       "That pays when the array is in local memory."};
static const choice lever_floats = {"write the literals as floats", "literal*|float*",
                                    "That pays when a kernel on floats runs fp64 instructions."};
static const choice lever_same_path = {"regroup the work so that a warp's lanes take one path",
                                       "regroup*|path|branch*", "That pays when few lanes are on."};

const recording recordings[RECORDING_COUNT] = {
    {"blend", &cause_bandwidth, &line_dram, &lever_narrower, ""},
    {"cool", &cause_doubles, &line_fp64, &lever_floats, "series blend"},
    {"fade", &cause_divergence, &line_lanes, &lever_same_path, "series"},
    {"halve", &cause_uncoalesced, &line_sectors, &lever_swap, "blend product"},
    {"mirror", &cause_occupancy, &line_occupancy, &lever_more_warps, "blend"},
    {"product", &cause_reloading, &line_loads, &lever_tile, "series blend"},
    {"series", &cause_arithmetic, &line_fma, &lever_fewer_flops, "blend"},
    {"tally", &cause_atomics, &line_atomics, &lever_combine, "halve product"},
    {"transpose", &cause_bank_conflicts, &line_conflicts, &lever_pad, "blend"},
    {"vote", &cause_local_memory, &line_local, &lever_registers, "blend halve"},
};

bool names_the_recordings(const char *typed) {
    return names_page(typed, strchr(RECORDINGS_PAGE, '/') + 1);
}

bool find_recording(const char *typed, const recording **found, rl_error *error) {
    char names[128] = "";
    for (*found = recordings; *found < recordings + RECORDING_COUNT; ++*found) {
        if (rl_same_name(typed, (*found)->name)) return true;
        const size_t used = strlen(names);
        rl_format(names + used, sizeof names - used, "%s%s", used ? ", " : "", (*found)->name);
    }
    return RL_FAIL(error, "exercise " RECORDINGS_NUMBER " has no kernel '%.40s': it has %s", typed,
                   names);
}

typedef struct {
    char path[RL_PATH_SIZE];
    rl_text text;
    const char *at; // how far it has been read, or NULL once something was missing
} page;

static bool open_page(const char *inside, page *opened, rl_error *error) {
    if (!rl_kit_path(inside, opened->path, error) ||
        !rl_read_file(opened->path, MOST_PAGE_BYTES, &opened->text, error))
        return false;
    opened->at = rl_text_string(&opened->text);
    return true;
}

static void move_past(page *from, const char *mark) {
    from->at = from->at ? strstr(from->at, mark) : NULL;
    if (from->at) from->at += strlen(mark);
}

// Hands `add` each line up to the one that starts with `end`, between `before` and `after`.
static void copy_lines(page *from, const char *end, const char *before, const char *after,
                       void (*add)(question *, const char *, ...), question *q) {
    while (from->at && *from->at && strncmp(from->at, end, strlen(end)) != 0) {
        char line[256];
        rl_format(line, sizeof line, "%.*s", (int)strcspn(from->at, "\n"), from->at);
        rl_make_printable(line);
        add(q, "%s%s%s", before, line, after);
        move_past(from, "\n");
    }
}

static void copy_paragraph(page *from, const char *mark, void (*add)(question *, const char *, ...),
                           question *q) {
    move_past(from, mark);
    copy_lines(from, "\n", "", " ", add, q);
    add(q, "\n");
}

// The sentence that says where it comes from, and the listing.
static void say_section(page *from, const char *heading, question *q) {
    move_past(from, heading);
    copy_paragraph(from, "\n\n", say, q);
    move_past(from, "```\n");
    copy_lines(from, "```", "    ", "\n", say, q);
}

static void write_questions(const recording *about, page *profile, page *answers, question *q) {
    char heading[32];
    rl_format(heading, sizeof heading, "\n## %s\n", about->name);
    move_past(answers, heading);
    const char *next_heading = answers->at ? strstr(answers->at, "\n## ") : NULL;
    if (next_heading) answers->text.data[next_heading - answers->text.data] = '\0';

    copy_paragraph(profile, "\n\n", say, &q[0]);
    say_section(profile, "## The profile", &q[0]);
    say(&q[0], "What binds this kernel?");
    copy_paragraph(answers, "**What binds it.** ", work, &q[0]);

    say(&q[1], "Which of these lines shows that?");
    copy_paragraph(answers, "**The line.** ", work, &q[1]);

    say(&q[2], "Here is the heart of its machine code.\nSASS: ");
    say_section(profile, "## NVIDIA's SASS", &q[2]);
    say(&q[2], "ISA: ");
    say_section(profile, "## AMD's ISA", &q[2]);
    say(&q[2], "What would you try?");
    copy_paragraph(answers, "**In the code.** ", work, &q[2]);
    copy_paragraph(answers, "**What to try.** ", work, &q[2]);
}

static void set_menus(const recording *about, dice *with, question *q) {
    const choice *causes[RECORDING_COUNT], *lines[RECORDING_COUNT], *levers[RECORDING_COUNT];
    int count = 0;
    for (const recording *other = recordings; other < recordings + RECORDING_COUNT; other++) {
        if (other == about || strstr(about->akin, other->name)) continue;
        causes[count] = other->cause;
        lines[count] = other->line;
        levers[count++] = other->lever;
    }
    set_menu(&q[0], with, about->cause, causes, count);
    set_menu(&q[1], with, about->line, lines, count);
    set_menu(&q[2], with, about->lever, levers, count);
}

static bool was_whole(const page *read, const recording *about, rl_error *error) {
    return read->at || RL_FAIL(error, "%s lacks a part for %s: restore it from the kit's source",
                               read->path, about->name);
}

bool add_recording_questions(const recording *about, dice *with, paper *into, rl_error *error) {
    question *q = &into->at[into->count];
    page profile = {.text = RL_EMPTY_TEXT}, answers = {.text = RL_EMPTY_TEXT};
    char inside[64], part[sizeof q->part];
    for (int i = 1; i <= QUESTIONS_A_RECORDING; i++) {
        rl_format(part, sizeof part, "%s-%d", about->name, i);
        add_question(into, about->name, part);
    }
    set_menus(about, with, q);
    rl_format(inside, sizeof inside, "exercises/profiles/%s.md", about->name);
    bool whole =
        open_page(inside, &profile, error) && open_page(RECORDINGS_SOLUTION, &answers, error);
    if (whole) write_questions(about, &profile, &answers, q);
    whole = whole && was_whole(&profile, about, error) && was_whole(&answers, about, error);
    rl_text_free(&profile.text);
    rl_text_free(&answers.text);
    return whole;
}
