// Turns what the warps of a counted block do into time: how long each part of the GPU is busy, and
// how long the block would take with an SM to itself. Written once, for any engine.
#ifndef EMU_TIMING_H
#define EMU_TIMING_H

#include "../events/arrays.h"

typedef enum {
    PIPE_ANY, // simple work that the compiler gives to whichever unit is free
    PIPE_INTEGER,
    PIPE_FMA,
    PIPE_FP64,
    PIPE_SPECIAL,
    PIPE_TENSOR,
    PIPE_WARPGROUP, // the matrix cores, working by themselves
    PIPE_MEMORY,
    PIPE_SHUFFLE
} emu_pipe;

// What is known of a result: when it is ready within its stretch of straight code, and the latest
// load from global memory that it needs. Zero is a value that is there already.
typedef struct {
    float ready_ns;
    uint32_t stretch, load;
} emu_value;

// From an engine, for the warp of emu_now.thread. An instruction names its operands, makes any
// requests, and then ends, which gives its result. It becomes `issues` machine instructions.
void emu_time_operand(emu_value operand);
emu_value emu_time_instruction(uint32_t line, emu_pipe pipe, float issues, int matrix_flops);
// The compiler moves loads up to the start of a stretch, and not past it.
void emu_time_stretch_end(bool jumps);

typedef struct {
    bool is_read_only; // no store of the kernel can change it, so it may pass them
    bool is_async;     // a store to shared memory, of what the last load brings
    bool is_bulk;      // of the copy engine, which goes past L1 and holds up no warp
    bool skips_l1;     // a load of another block's signal
    bool is_float;     // these two are of an atomic
    bool adds_one;
    bool may_be_merged; // with its neighbour or a repeat of itself, as the compiler would
} request_traits;
// Addresses are emu_request_address's. `array` is that of the first lane. Returns the width of the
// access that it was merged into, or 0.
int emu_time_request(uint32_t line, access_kind kind, const rl_request *request, emu_array *array,
                     request_traits traits);
// Addresses count from the start of each lane's own stack.
void emu_time_local_request(uint32_t line, bool is_store, const rl_request *request);
void emu_time_constant_request(uint32_t line, int addresses);
// Of so many lines, into L2.
void emu_time_prefetch(int lines);
void emu_time_commit(void);
void emu_time_await(int groups_left_open);
// The copy engine moves so many bytes to or from shared memory, some of them from another SM's
// copy.
void emu_time_bulk_bytes(uint32_t line, double bytes, double multicast_bytes);
// A warp's part of a wgmma: its FLOPs as if they were fp16's, and what it reads of shared memory.
void emu_time_product(uint32_t line, double flops, double shared_bytes);
void emu_time_products_commit(void);
void emu_time_products_await(int groups_left_open);
// A later load must be made afresh, even if it repeats an earlier one.
void emu_forget_loads(void);

// From the checks' dispatcher and the runtime.
void emu_time_launch(const launch_record *record, int registers);
void emu_time_shared_size(size_t bytes);
void emu_time_block(double weight, bool is_resumed);
// The blocks counted so far have made volatile stores, and no volatile load.
bool emu_signals_are_unread(void);
void emu_time_barrier(void);
// Of a signal, by its index.
void emu_time_arrival(int signal, bool follows_copies);
void emu_time_phase_end(int signal);
void emu_time_phase_seen(int signal);
void emu_time_block_end(bool is_whole);
// The blocks that ran stand for `scale` times their weights. Fills in the record's times.
void emu_time_launch_end(double scale, bool is_kept, launch_record *record);
// For a line, after that. The second also forgets them.
bool emu_line_has_times(uint32_t line);
void emu_take_line_times(uint32_t line, line_counts *counts, bool sets_new_bytes);
void emu_time_copy(emu_array *array, size_t offset, size_t bytes);
// If a block was cut short: how many times more its launch must do, to cover its arrays.
double emu_work_to_cover_arrays(double scale);

#endif
