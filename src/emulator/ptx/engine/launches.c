// Modules and their variables, and the way from a launch to the runtime.
#include "../ptx.h"
#include "engine.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { VARIABLE_MARGIN = 64 << 10, RECURSION_BYTES = 64 << 10, MOST_QUOTED = 60 };
enum { ILLEGAL_ADDRESS = 700, LAUNCH_FAILURE = 719 }; // CUDA's codes

static emu_array *dynamic_shared[MOST_CLUSTER_BLOCKS];

void ptx_fail(const char *kind, const char *format, ...) {
    char message[sizeof((error_record){0}.message)], where[32] = "";
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    // A plain build has no table of lines.
    if (!emu_now.is_checked && ptx_now.op && ptx_now.op->line_number)
        snprintf(where, sizeof where, " (line %u)", ptx_now.op->line_number);
    emu_report(kind, emu_line, 0, "%s%s", message, where);
    if (!emu_now.is_checked && strcmp(kind, "unsupported") == 0) emu_stop();
    if (!emu_now.is_checked && emu_last_status(false) == EMU_SUCCESS)
        emu_result(strcmp(kind, "crash") == 0 ? LAUNCH_FAILURE : ILLEGAL_ADDRESS);
    emu_abandon_launch();
}

static void refuse_text(const char *at) {
    const size_t length = strcspn(at, "\n");
    ptx_now.op = NULL;
    ptx_fail("unsupported", "this PTX is not emulated: %.*s",
             length < MOST_QUOTED ? (int)length : MOST_QUOTED, at);
}

// A mangled name ends in the variable's own, behind its length, and perhaps _0 or E.
static const char *readable_name(ptx_module *module, ptx_name mangled) {
    char *name =
        memcpy(ptx_allocate(&module->arena, mangled.length + 1), mangled.start, mangled.length);
    for (char *at = name + mangled.length; strncmp(name, "_Z", 2) == 0 && --at > name;) {
        char *own = NULL;
        const size_t length = *at > '0' && *at <= '9' ? strtoul(at, &own, 10) : 0;
        if (!length || length > strlen(own)) continue;
        const char *rest = own + length;
        if (*rest && strcmp(rest, "E") != 0 &&
            (*rest != '_' || rest[1 + strspn(rest + 1, "0123456789_")]))
            continue;
        own[length] = '\0';
        return own;
    }
    return name;
}

static void add_array(ptx_module *module, ptx_variable *variable, char *start, size_t margin) {
    const memory_space space = variable->space == PTX_SHARED  ? SPACE_SHARED
                               : variable->space == PTX_CONST ? SPACE_CONSTANT
                                                              : SPACE_GLOBAL;
    variable->array = emu_add_array((emu_array){.start = start,
                                                .size = variable->bytes,
                                                .margin = margin,
                                                .space = space,
                                                .name = readable_name(module, variable->name),
                                                .host_may_touch = variable->is_managed});
}

static void start_engine(void) {
    ptx_now.shared_windows = emu_zeroed_pages((size_t)MOST_CLUSTER_BLOCKS * PTX_SHARED_WINDOW);
    for (size_t rank = 0; rank < MOST_CLUSTER_BLOCKS; rank++)
        dynamic_shared[rank] = emu_add_array((emu_array){
            .start = ptx_now.shared_windows + rank * PTX_SHARED_WINDOW + PTX_SHARED_MARGIN,
            .margin = PTX_SHARED_MARGIN,
            .space = SPACE_SHARED,
            .name = "dynamic shared memory"});
    emu_declare_variable(ptx_arguments, sizeof ptx_arguments, "the kernel's arguments", true, true);
}

ptx_module *ptx_load_module(const char *text) {
    ptx_module *module = emu_resized(NULL, sizeof *module);
    const char *failed_at = ptx_read_module(text, module);
    if (!ptx_now.shared_windows) start_engine();
    for (size_t i = 0; i < module->variable_count && !failed_at; i++) {
        ptx_variable *each = &module->variables[i];
        if (each->space == PTX_SHARED) continue;
        char *start =
            (char *)emu_zeroed_pages(each->bytes + 2 * (size_t)VARIABLE_MARGIN) + VARIABLE_MARGIN;
        each->address = (uintptr_t)start;
        add_array(module, each, start, VARIABLE_MARGIN);
    }
    for (size_t i = 0; i < module->variable_count && !failed_at; i++)
        if (module->variables[i].initialiser && module->variables[i].array)
            failed_at =
                ptx_initialise(module, &module->variables[i], module->variables[i].array->start);
    if (failed_at) refuse_text(failed_at);
    return module;
}

void *ptx_find_variable(ptx_module *module, const char *name, size_t *bytes) {
    const ptx_variable *found = ptx_variable_named(module, (ptx_name){name, strlen(name)});
    if (!found || !found->array) return NULL;
    if (bytes) *bytes = found->bytes;
    return found->array->start;
}

// It is decoded only when it is first used.
ptx_kernel *ptx_find_kernel(ptx_module *module, const char *name, int registers, int stack_bytes) {
    ptx_function *function = ptx_function_named(module, (ptx_name){name, strlen(name)});
    if (!function || !function->is_kernel || !function->body) return NULL;
    if (!function->kernel) {
        function->kernel = ptx_allocate(&module->arena, sizeof *function->kernel);
        *function->kernel = (ptx_kernel){.module = module,
                                         .function = function,
                                         .card_registers = registers,
                                         .card_stack_bytes = stack_bytes};
    }
    return function->kernel;
}

static void refuse_instruction(ptx_warp *warp, const ptx_op *op, uint32_t lanes) {
    (void)warp, (void)lanes;
    ptx_fail("unsupported", "the instruction %s is not emulated", (const char *)op->state);
}

static void prepare(ptx_kernel *kernel) {
    if (kernel->runs) return;
    ptx_arena *arena = &kernel->module->arena;
    ptx_decode_kernel(kernel, ptx_decode_any);
    if (kernel->failed_at) refuse_text(kernel->failed_at);
    ptx_mark_unrolled_loops(kernel);
    kernel->runs = ptx_allocate(arena, sizeof *kernel->runs);
    op_step *steps = kernel->runs->steps = ptx_allocate(arena, kernel->op_count * sizeof *steps);
    kernel->runs->stack_bytes = kernel->frames_bytes + (kernel->may_recurse ? RECURSION_BYTES : 0);
    kernel->runs->marks_start = kernel->register_bytes;
    if (kernel->has_warpgroup_products)
        kernel->register_bytes += ptx_bytes_of_marks(kernel->register_bytes);
    for (uint32_t at = 0, first = 0; at < kernel->op_count; at++) {
        ptx_op *op = &kernel->ops[at];
        if (op->flow == PTX_NEXT && !op->run) op->run = refuse_instruction;
        if (op->line >= emu_line_count) op->line = 0;
        if (op->starts_block || op->line != op[-1].line || op[-1].flow != PTX_NEXT) first = at;
        steps[first].issues +=
            (float)op->issues * (op->pipe >= PIPE_MEMORY ? ISSUES_PER_ACCESS : 1);
    }
    for (size_t i = 0; i < kernel->shared_count; i++)
        if (!kernel->shared[i]->array)
            add_array(kernel->module, kernel->shared[i],
                      ptx_now.shared_windows + kernel->shared[i]->address, PTX_SHARED_MARGIN);
}

ptx_kernel_facts ptx_facts_of(ptx_kernel *kernel) {
    prepare(kernel);
    return (ptx_kernel_facts){(int)kernel->function->parameter_count,
                              kernel->parameter_bytes,
                              kernel->shared_bytes,
                              (size_t)kernel->card_stack_bytes,
                              kernel->card_registers,
                              kernel->function->most_threads,
                              kernel->function->cluster};
}

static void add_arrays_of_cluster(const ptx_kernel *kernel, const ptx_launch *launch) {
    const uint64_t blocks = (uint64_t)launch->cluster[0] * launch->cluster[1] * launch->cluster[2];
    for (size_t rank = 1; rank < MOST_CLUSTER_BLOCKS; rank++) {
        dynamic_shared[rank]->size = rank < blocks ? launch->shared_bytes : 0;
        for (size_t i = 0; rank < blocks && i < kernel->shared_count; i++) {
            const emu_array *first = kernel->shared[i]->array;
            char *start = first->start + rank * PTX_SHARED_WINDOW;
            if (!emu_find_array(start, true))
                emu_add_array((emu_array){.start = start,
                                          .size = first->size,
                                          .margin = first->margin,
                                          .space = SPACE_SHARED,
                                          .name = first->name});
        }
    }
}

emu_array *ptx_described_array(uint32_t address, size_t *offset) {
    const ptx_kernel *kernel = ptx_now.kernel;
    for (size_t i = 0; i <= kernel->shared_count; i++) {
        const emu_array *array =
            i < kernel->shared_count ? kernel->shared[i]->array : dynamic_shared[0];
        const size_t start = (size_t)(array->start - ptx_now.shared_windows);
        *offset = (address - start) % PTX_DESCRIBED_BYTES;
        if (*offset < array->size) return emu_find_array(ptx_now.shared_window + start, false);
    }
    return NULL;
}

// Cooperative groups keep their barrier over the grid here.
static uint64_t new_workspace(void) {
    static uint32_t workspace[2];
    emu_declare_variable(workspace, sizeof workspace, "the grid's barrier", false, true);
    workspace[0] = sizeof workspace;
    workspace[1] = 0;
    return (uintptr_t)workspace;
}

void ptx_run(ptx_kernel *kernel, const ptx_launch *launch) {
    char symbol[sizeof((launch_record){.finished = false}.symbol)];
    prepare(kernel);
    const ptx_function *function = kernel->function;
    memset(ptx_arguments, 0, kernel->argument_bytes);
    for (size_t i = 0; i < function->parameter_count; i++)
        memcpy(ptx_arguments + (function->parameters[i].address - (uintptr_t)ptx_arguments),
               launch->arguments[i], function->parameters[i].bytes);
    snprintf(symbol, sizeof symbol, "%.*s", (int)function->name.length, function->name.start);
    const uint32_t defined_at =
        kernel->line && kernel->line < emu_line_count ? kernel->line : emu_line;
    const emu_launchable launchable = {
        launch->identity,     symbol,
        defined_at,           function->most_threads,
        ptx_arguments,        kernel->argument_bytes,
        ptx_run_block,        kernel->card_registers,
        kernel->shared_bytes, {launch->cluster[0], launch->cluster[1], launch->cluster[2]}};
    ptx_now.kernel = kernel;
    ptx_now.launch_line = emu_line;
    ptx_now.workspace = launch->is_cooperative ? new_workspace() : 0;
    emu_dynamic_shared_array = dynamic_shared[0];
    add_arrays_of_cluster(kernel, launch);
    ptx_forget_paused_blocks();
    if (emu_now.is_checked) ptx_make_room_for_values(kernel, launch->cluster[0] > 0);
    emu_run_launch(&launchable, launch->grid, launch->block, launch->shared_bytes, launch->stream);
}
