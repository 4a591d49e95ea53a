// What an emulated program calls in the source engine. Programs reach it through device/*.h.
#ifndef EMU_ABI_H
#define EMU_ABI_H

#include "../runtime/api.h"

#ifdef __cplusplus
extern "C" {
#endif

// Room on both sides of a shared array, so that a stray index is seen and harms nothing.
enum { EMU_SHARED_MARGIN = 16384, EMU_MOST_ARGUMENT_BYTES = 32768 };

// These two return 0, so that a declaration can call them in any scope.
int emu_start_engine(const char *arch, int units, int wave_size);
int emu_declare_shared(void **handle, const volatile void *start, size_t bytes, const char *name);
extern char emu_dynamic_shared[]; // starts with EMU_SHARED_MARGIN

// A kernel, when called, only hands over its body and a copy of its arguments; emu_launch then runs
// it. In a counted build `site` is filled in behind the program's back: see
// src/emulator/source/translate/instrument.c.
typedef struct emu_site emu_site;
typedef struct {
    void (*body)(void *arguments);
    int most_threads;   // from __launch_bounds__, or 0
    bool is_restricted; // a parameter has __restrict__
} emu_kernel;
void emu_defer_kernel(const emu_kernel *kernel, const void *arguments, size_t bytes,
                      emu_site *site);
void emu_launch(const unsigned grid[3], const unsigned block[3], size_t shared_bytes,
                emu_stream *stream);

// In place of emu_launch: drops the kernel that was just called, and returns its `most_threads`.
int emu_take_back_kernel(void);
// The index of the line that is running, which a call of a kernel changes.
uint32_t emu_get_line(void);
void emu_set_line(uint32_t line);

// Returns how many threads came with a true `predicate`.
int emu_barrier(int predicate);

typedef enum {
    EMU_SHUFFLE,
    EMU_SHUFFLE_UP,
    EMU_SHUFFLE_DOWN,
    EMU_SHUFFLE_XOR,
    EMU_BALLOT,
    EMU_ACTIVE_LANES, // a ballot that orders nothing
    EMU_MATCH,
    EMU_TILE_MULTIPLY // its value is the address of an emu_tile_product
} emu_warp_operation;

// `mask` is 0 for HIP's forms, which take the lanes that arrive together at `line`.
uint64_t emu_warp_function(emu_warp_operation operation, uint64_t mask, uint64_t value,
                           int other_lane, int width, int line);

// Counting only the lanes in `lanes`: the one of that rank, and `count` of them from rank `first`.
int emu_lane_of_rank(uint64_t lanes, unsigned rank);
uint64_t emu_lanes_of_ranks(uint64_t lanes, unsigned first, unsigned count);

enum { EMU_TILE_SIDE = 16, EMU_TILE_OWN_COLS = 4 };
typedef enum { EMU_ALONG_DEPTH, EMU_ACROSS_DEPTH, EMU_AS_SUMS } emu_tile_order;

// One lane's part of a tile: a run of one of its rows in memory, or its own sums.
typedef struct __attribute__((aligned(16))) {
    uint16_t halves[8];
    emu_tile_order order;
} emu_tile_operand;

typedef struct {
    const emu_tile_operand *a, *b;
    float *sums;
} emu_tile_product;

int emu_tile_row(int lane_number, int i);
int emu_tile_col(int lane_number, int j);
void emu_tile_from_sums(emu_tile_operand *operand, const float *sums);

typedef enum {
    EMU_ACCUMULATING,
    EMU_CONDITIONAL,
    EMU_REPLACING,
    EMU_OF_FLOATS = 4
} emu_atomic_kind;
// Between these two the thread's accesses are one atomic, of a kind that may be or-ed with
// EMU_OF_FLOATS. `in_vain` marks a try that changed nothing and may be a wait for another thread.
void emu_begin_atomic(const volatile void *address, size_t bytes, int kind, emu_site *site);
void emu_end_atomic(bool in_vain);
void emu_fence(bool is_device_wide);
// While a thread is copying, its stores to shared memory land only when it has waited for them.
void emu_set_copying(bool is_copying);
void emu_commit_copies(void);
void emu_await_copies(int groups_left_open);
void emu_prefetch(void);
// Lets every other thread of the block run first.
void emu_sleep(void);
long long emu_clock(void);

double emu_rsqrt(double x);
float emu_rsqrtf(float x);

#ifdef __cplusplus
}
#endif
#endif
