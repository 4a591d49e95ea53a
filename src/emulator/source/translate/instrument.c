#include "instrument.h"

#include "../../sources.h"
#include "../engine.h"
#include "host_isa.h"
#include "host_loops.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_LABELS = 4096, MOST_ASSEMBLY_FILES = 2 * MOST_SOURCE_FILES };

typedef struct {
    unsigned size, is_store, is_volatile;
    bool names_function;
} site_plan;

typedef struct {
    char name[32];
    size_t first_site; // the first that follows it
} label;

typedef struct {
    rl_text *out;
    int user_file[MOST_ASSEMBLY_FILES]; // for each .file number: 1 + its index, or 0
    line_table *lines;
    code_kind kind;
    size_t site_count, jump_count;

    // The function being read. Its sites are written out when it ends.
    char function[512];
    bool owner_known, is_users, is_host_only;
    unsigned
        line; // the latest of the user's lines in it, or 0 in a function that is not the user's
    struct function_site {
        site_plan plan;
        size_t loop_end; // 1 + the jump that last leads back to it, or 0
    } * sites;
    size_t first_site, site_capacity, block_site; // block_site is 1 + that of the open basic block
    label labels[MOST_LABELS];
    size_t label_count;
    // The instructions for which blockDim and warpSize, once read, are still of interest.
    int block_size_reach, warp_size_reach;
    instruction recent[RECENT_INSTRUCTIONS];
} pass;

unsigned line_index(line_table *lines, source_place place) {
    size_t slot = place * 2654435761U % LINE_SLOTS;
    while (lines->slots[slot] && lines->places[lines->slots[slot]] != place)
        slot = (slot + 1) % LINE_SLOTS;
    if (!lines->slots[slot] && lines->count < LINE_SLOTS / 2) {
        lines->slots[slot] = ++lines->count;
        lines->places[lines->count] = place;
    }
    return lines->slots[slot];
}

// A loop's head is ordered at the loop's end, so that lanes which come round early wait there.
// The sites join their function's section group ("?"): of an inline function that several files
// have, the linker keeps one copy.
static void end_function(pass *state) {
    const bool has_sites = state->first_site < state->site_count;
    if (has_sites)
        rl_text_add(state->out, "\t.pushsection .data.emu_sites,\"aw?\",%%progbits\n\t.balign 8\n");
    for (size_t site = state->first_site; site < state->site_count; site++) {
        const struct function_site *each = &state->sites[site - state->first_site];
        rl_text_add(state->out,
                    ".Lemu_site%zu:\n\t.long %u\n\t.short %u, %u\n\t.quad .Lemu_%s%zu\n", site,
                    each->plan.size, each->plan.is_store, each->plan.is_volatile,
                    each->loop_end ? "jump" : "at", each->loop_end ? each->loop_end - 1 : site);
        if (each->plan.names_function)
            rl_text_add(
                state->out,
                "\t.quad .Lemu_name%zu\n\t.pushsection .rodata\n.Lemu_name%zu:\n\t.asciz \"%s\"\n\t.popsection\n",
                site, site, state->function);
        else
            rl_text_add(state->out, "\t.quad 0\n");
        rl_text_add(state->out, "\t.zero %zu\n", sizeof(emu_site) - offsetof(emu_site, last_array));
    }
    if (has_sites) rl_text_add(state->out, "\t.popsection\n");
    state->first_site = state->site_count;
    state->label_count = state->block_site = state->line = 0;
    state->owner_known = state->is_users = false;
    state->is_host_only = state->kind == HOST_CODE;
}

static size_t add_site(pass *state, site_plan plan) {
    size_t local = state->site_count - state->first_site;
    if (local == state->site_capacity) {
        void *grown = realloc(state->sites, (2 * local + 1024) * sizeof *state->sites);
        state->out->out_of_memory |= !grown;
        if (!grown) return 0;
        state->sites = grown;
        state->site_capacity = 2 * local + 1024;
    }
    state->sites[local] = (struct function_site){plan, 0};
    rl_text_add(state->out, ".Lemu_at%zu:\n", state->site_count);
    return state->site_count++;
}

// A struct's implicit copy has the line of the struct, but belongs to the line that copies it.
static bool is_copy_function(const char *symbol) {
    static const char *const endings[] = {"C1ERKS", "C2ERKS", "C1EOS", "C2EOS", "aSERKS", "aSEOS"};
    for (size_t i = 0; i < RL_COUNT(endings); i++)
        if (strstr(symbol, endings[i])) return true;
    return false;
}

static void read_location(pass *state, const char *arguments) {
    char *rest = NULL;
    unsigned long file = strtoul(arguments, &rest, 10), number = strtoul(rest, NULL, 10);
    int user = file < MOST_ASSEMBLY_FILES ? state->user_file[file] : 0;
    if (!state->owner_known) state->is_users = user && !is_copy_function(state->function);
    state->owner_known = true;
    if (state->is_users && user && number > 0 && number < 1U << PLACE_LINE_BITS)
        state->line = line_index(state->lines, (source_place)(user - 1) << PLACE_LINE_BITS |
                                                   (source_place)number);
}

static void read_directive(pass *state, const instruction *directive) {
    if (strcmp(directive->mnemonic, ".loc") == 0) read_location(state, directive->operands);
    if (strcmp(directive->mnemonic, ".cfi_endproc") == 0) end_function(state);
    if (strstr(directive->operands, HOST_FUNCTION_SYMBOL) == directive->operands)
        state->is_host_only = true;
    if (strcmp(directive->mnemonic, ".file") != 0 || directive->operands[0] == '"') return;
    unsigned long file = strtoul(directive->operands, NULL, 10);
    const char *name = strrchr(directive->operands, '@');
    if (file < MOST_ASSEMBLY_FILES && name && name[1] != '-')
        state->user_file[file] = 1 + (int)strtol(name + 1, NULL, 10);
}

static void read_label(pass *state, const char *text, size_t length) {
    if (text[0] != '.') {
        end_function(state);
        rl_format(state->function, sizeof state->function, "%.*s", (int)length, text);
    } else if (state->label_count < MOST_LABELS) {
        label *added = &state->labels[state->label_count++];
        rl_format(added->name, sizeof added->name, "%.*s", (int)length, text);
        added->first_site = state->site_count;
    }
}

static void read_jump(pass *state, const char *target) {
    for (size_t i = state->label_count; i-- > 0;) {
        if (strcmp(state->labels[i].name, target) != 0) continue;
        if (state->labels[i].first_site == state->site_count) return;
        rl_text_add(state->out, ".Lemu_jump%zu:\n", state->jump_count);
        state->sites[state->labels[i].first_site - state->first_site].loop_end =
            ++state->jump_count;
        return;
    }
}

// By the kit's convention an FMA is 2 FLOPs, and any other math function 1.
static int flops_of_function(const char *callee, bool *is_double) {
    static const char single[] =
        " exp exp2 exp10 expm1 log log2 log10 log1p pow sqrt cbrt hypot sin cos tan sincos asin acos atan atan2 sinh cosh tanh erf erfc fmax fmin fmod emu_rsqrt ";
    char name[40], *rest = NULL;
    int length = (int)strlen(callee);
    bool takes_floats = false;
    if (strncmp(callee, "_ZSt", 4) == 0) { // std::exp and the like
        length = (int)strtol(callee + 4, &rest, 10);
        callee = rest;
        // std::pow(float, int) is a template, and works in double.
        takes_floats = (size_t)length < strlen(callee) && callee[length] == 'f';
    }
    for (int suffix = 0; suffix <= 1 && length > suffix; suffix++) {
        if (suffix && callee[length - 1] != 'f') break;
        if (!rl_format(name, sizeof name, " %.*s ", length - suffix, callee)) break;
        *is_double = !suffix && !takes_floats;
        if (strcmp(name, " fma ") == 0) return 2;
        if (strstr(single, name)) return 1;
    }
    return 0;
}

static void emit_access(pass *state, const char *name) {
    const char *size = name + strcspn(name, "0123456789");
    site_plan plan = {(unsigned)strtoul(size, NULL, 10), strstr(name, "write") != NULL,
                      strstr(name, "volatile") != NULL, false};
    size_t site = add_site(state, plan);
    (state->is_host_only ? isa_emit_skip_if_in_gap : isa_emit_skip_if_local)(site, state->out);
    isa_emit_hook("emu_access_hook", site, "emu_watching", state->out);
}

static bool is_allocator(const char *name) {
    return strcmp(name, "malloc") == 0 || strcmp(name, "_Znwm") == 0 || strcmp(name, "_Znam") == 0;
}

// False if the call should stay as it is.
static bool redirect_call(pass *state, const char *callee) {
    bool sanitizer = strncmp(callee, "__tsan_", 7) == 0;
    const char *name = sanitizer ? callee + 7 : callee;
    if (strcmp(name, "memcpy") == 0 || strcmp(name, "memmove") == 0) {
        size_t load = add_site(state, (site_plan){0});
        rl_text_add(state->out, "\tnop\n"); // so that the store is ordered after the load
        add_site(state, (site_plan){0});
        isa_emit_hook("emu_memmove_hook", load, NULL, state->out);
    } else if (strcmp(name, "memset") == 0) {
        isa_emit_hook("emu_memset_hook", add_site(state, (site_plan){0}), NULL, state->out);
    } else if (strcmp(name, "emu_begin_atomic") == 0 || strcmp(name, "emu_defer_kernel") == 0) {
        isa_emit_hook(name, add_site(state, (site_plan){.names_function = name[4] == 'd'}), NULL,
                      state->out);
    } else if (state->kind == ANY_CODE && is_allocator(name)) {
        isa_emit_hook(name[0] == 'm'   ? "emu_malloc_hook"
                      : name[3] == 'w' ? "emu_new_hook"
                                       : "emu_new_array_hook",
                      add_site(state, (site_plan){0}), NULL, state->out);
    } else if (strcmp(name, "__sanitizer_cov_trace_pc") == 0) {
        if (!state->is_users || state->is_host_only) return true;
        size_t site = add_site(state, (site_plan){0});
        state->block_site = site + 1;
        isa_emit_hook("emu_block_hook", site, "emu_stepping", state->out);
    } else if (!sanitizer || strncmp(name, "atomic", 6) == 0) {
        return false;
    } else if ((strstr(name, "read") || strstr(name, "write")) && !strstr(name, "vptr")) {
        emit_access(state, name);
    }
    return true;
}

// Our 16-bit types do their arithmetic in wider ones, inside functions that take them.
static flop_kind kind_of_flops(const pass *state, bool is_double) {
    if (!state->is_users &&
        (strstr(state->function, "__half") || strstr(state->function, "bfloat16")))
        return FP16_FLOPS;
    return is_double ? FP64_FLOPS : FP32_FLOPS;
}

// A GPU's compiler knows warpSize, and divides by it with a shift.
static bool follows_warp_size(pass *state, const instruction *code) {
    enum { REACH = 6 };
    if (strstr(code->operands, "warpSize")) state->warp_size_reach = REACH;
    return state->warp_size_reach > 0 && state->warp_size_reach--;
}

// About what a GPU needs for a division or a math function: see ptx/arithmetic/costs.c. A basic
// block keeps these where an access has its two flags.
static void note_slow_instruction(const instruction *code, int flops, bool is_double,
                                  site_plan *block) {
    enum { INTEGER_DIVISION = 20, OF_FLOATS = 8, OF_DOUBLES = 20 };
    const bool divides = strstr(code->mnemonic, "div") != NULL;
    const bool calls = isa_is_call(code) && flops == 1 && !strstr(code->operands, "max") &&
                       !strstr(code->operands, "min");
    if (!divides && !calls) return;
    if (is_double)
        block->is_volatile += OF_DOUBLES;
    else
        block->is_store += flops ? OF_FLOATS : INTEGER_DIVISION;
}

// As in `i += blockDim.x`, and `i += gridDim.x * THREADS`.
static void note_step_by_block(pass *state, const instruction *code, site_plan *block) {
    enum { REACH = 4, READS_GRID_SIZE = 1 << 14, STEPS_BY_BLOCK = 1 << 15 };
    if (strstr(code->operands, "gridDim")) block->is_volatile |= READS_GRID_SIZE;
    if (strstr(code->operands, "blockDim"))
        state->block_size_reach = REACH;
    else if (state->block_size_reach > 0)
        state->block_size_reach =
            strstr(code->mnemonic, "mul") || isa_is_call(code) ? 0 : state->block_size_reach - 1;
    if (state->block_size_reach > 0 && strncmp(code->mnemonic, "add", 3) == 0 &&
        !strstr(code->operands, "blockDim"))
        block->is_volatile |= STEPS_BY_BLOCK;
}

// False if the instruction was replaced.
static bool read_instruction(pass *state, instruction *code) {
    int flops = isa_flops(code, state->recent);
    bool is_double = flops && isa_is_double(code);
    const char *target = isa_jump_target(code);
    memmove(state->recent + 1, state->recent, sizeof state->recent - sizeof *code);
    state->recent[0] = *code;
    if (state->block_site && !state->out->out_of_memory)
        state->sites[state->block_site - 1 - state->first_site].plan.size++;
    if (target) read_jump(state, target);
    if (state->kind == ANY_CODE && isa_emit_saturating(code, state->out)) return false;
    if (isa_is_call(code)) {
        code->operands[strcspn(code->operands, "@")] = '\0';
        if (state->line) isa_emit_set_line(state->line, code, state->out);
        if (redirect_call(state, code->operands)) return false;
        flops = flops_of_function(code->operands, &is_double);
    }
    if (state->block_site && !state->out->out_of_memory) {
        site_plan *block = &state->sites[state->block_site - 1 - state->first_site].plan;
        if (!follows_warp_size(state, code) || flops)
            note_slow_instruction(code, flops, is_double, block);
        note_step_by_block(state, code, block);
    }
    // A helper's FLOPs go to the line that called it. Those of std::exp were counted at the call.
    if (flops && !state->is_host_only && strncmp(state->function, "_ZSt", 4) != 0)
        isa_emit_count_flops(state->line, kind_of_flops(state, is_double), flops, state->out);
    return true;
}

static void copy_cut(char *to, size_t size, const char *from, size_t length) {
    if (length >= size) length = size - 1;
    memcpy(to, from, length);
    to[length] = '\0';
}

static instruction split_instruction(const char *text, size_t length) {
    const size_t indent = strspn(text, " \t"), word = strcspn(text + indent, " \t\n");
    const size_t rest = indent + word + strspn(text + indent + word, " \t");
    instruction code;
    copy_cut(code.mnemonic, sizeof code.mnemonic, text + indent, word);
    copy_cut(code.operands, sizeof code.operands, text + rest, length - rest);
    return code;
}

// nvcc turns a kernel into a host function that calls a stub. That function is at the kernel's
// line, and must leave emu_line at the launch's.
static void pass_over_launch_stub(pass *state, const char *body) {
    static const char stub[] = "__device_stub_";
    const char *end = strstr(body, ".cfi_endproc");
    if (!end || !memmem(body, (size_t)(end - body), stub, strlen(stub))) return;
    state->owner_known = true;
    state->is_users = false;
    state->line = 0;
}

// False if the line should not be copied.
static bool read_line(pass *state, const char *text, size_t length) {
    size_t indent = strspn(text, " \t"), word = strcspn(text + indent, " \t\n");
    if (word == 0 || text[indent] == '#' || text[indent] == '/') return true;
    if (text[indent + word - 1] == ':') {
        read_label(state, text + indent, word - 1);
        return true;
    }
    instruction code = split_instruction(text, length);
    if (code.mnemonic[0] != '.') return read_instruction(state, &code);
    read_directive(state, &code);
    if (state->kind == HOST_CODE && strcmp(code.mnemonic, ".cfi_startproc") == 0)
        pass_over_launch_stub(state, text);
    return strcmp(code.mnemonic, ".addrsig_sym") != 0; // it may name a function that is now unused
}

void add_line_table(const line_table *lines, rl_text *instrumented) {
    rl_text_add(instrumented,
                "\t.data\n\t.balign 8\n\t.globl emu_line_count, emu_places, emu_flops\n"
                "emu_flops:\n\t.zero %u\nemu_line_count:\n\t.long %u\nemu_places:\n",
                8 * FLOP_KINDS * (lines->count + 1), lines->count + 1);
    for (unsigned i = 0; i <= lines->count; i++)
        rl_text_add(instrumented, "\t.long %u\n", lines->places[i]);
}

void instrument_assembly(const char *assembly, code_kind kind, line_table *lines,
                         rl_text *instrumented) {
    pass *state = calloc(1, sizeof *state);
    instrumented->out_of_memory |= !state;
    if (!state) return;
    state->out = instrumented;
    state->lines = lines;
    state->kind = kind;
    state->is_host_only = kind == HOST_CODE;
    while (*assembly && !instrumented->out_of_memory) {
        size_t length = strcspn(assembly, "\n"), whole = length + (assembly[length] != '\0');
        if (read_line(state, assembly, length)) rl_text_append(instrumented, assembly, whole);
        assembly += whole;
    }
    end_function(state);
    free(state->sites);
    free(state);
}

void saturate_conversions(const char *assembly, rl_text *changed) {
    while (*assembly) {
        size_t length = strcspn(assembly, "\n"), whole = length + (assembly[length] != '\0');
        const instruction code = split_instruction(assembly, length);
        if (!isa_emit_saturating(&code, changed)) rl_text_append(changed, assembly, whole);
        assembly += whole;
    }
}
