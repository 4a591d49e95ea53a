// Everything that is counted or checked, written once for any engine. An engine reports what
// threads do, and the runtime what the host does. emu_now says who is doing it.
#ifndef EMU_CHECKS_H
#define EMU_CHECKS_H

#include "../events/arrays.h"

// From the runtime. `record` is NULL for a launch that is checked but not counted.
void emu_on_launch(const launch_record *record, int registers);
void emu_on_launch_end(const emu_work *launch, bool finished);
// A block stands for `weight` blocks in the counts. One that weighs 0 is not counted. Other
// threads' accesses to global memory are checked against its own only in the arrays that are
// `remembered`.
typedef enum { NO_ARRAYS, SMALL_ARRAYS, ALL_ARRAYS } array_choice;
void emu_on_block(double weight, array_choice remembered, bool is_last);
void emu_on_block_end(void);
void emu_on_block_abandoned(void);
// A block that is paused ends, and later goes on from what this returned. Its shared memory then
// counts as written, and as free of races so far.
typedef struct {
    uint32_t own_past;
    bool has_fenced, has_fenced_device;
} emu_paused_checks;
emu_paused_checks emu_on_block_paused(void);
void emu_on_block_resumed(double weight, array_choice remembered, emu_paused_checks paused);
void emu_on_allocation(emu_array *array);
void emu_on_release(emu_array *array);
// A side that is not device memory has no array. A memset has no `from`.
typedef struct {
    emu_array *array;
    size_t offset;
} copy_side;
void emu_on_copy(const emu_work *copy, copy_side to, copy_side from, size_t bytes);

// From an engine. The array that holds these bytes; or NULL, after a report if they are stray.
// `last` is the array that this instruction used before, and is kept up to date.
emu_array *emu_locate_slowly(const char *address, size_t size, access_kind kind, emu_array **last);
static inline emu_array *emu_locate(const char *address, size_t size, access_kind kind,
                                    emu_array **last) {
    const emu_array *array = *last;
    const size_t offset = array ? (uintptr_t)address - (uintptr_t)array->start : 0;
    return array && offset < array->size && size <= array->size - offset
               ? *last
               : emu_locate_slowly(address, size, kind, last);
}
void emu_on_misaligned(size_t alignment);
// Just before the access is made.
void emu_on_access(const emu_access *access);
// The same for plain accesses by a whole warp to neighbouring addresses. It may do nothing and
// return false, and then each lane's must be reported.
bool emu_on_run(emu_array *array, size_t offset, size_t bytes, access_kind kind);
void emu_on_host_access(emu_array *array, size_t offset, size_t size, bool is_store,
                        bool is_volatile);
void emu_on_barrier(void);
void emu_report_divergent_barrier(uint32_t line, int thread, uint32_t other_line, int other_thread,
                                  bool has_gone_round);
void emu_on_warp_sync(int warp, uint64_t lanes);
void emu_on_fence(bool is_device_wide);
// The running thread closes a group of asynchronous copies, or waits for all but its latest groups.
void emu_on_commit(void);
void emu_on_wait(int groups_left_open);

// The running thread's warp arrives at a signal, now or when its asynchronous copies have landed;
// the signal's phase ends; and the warp sees that the latest phase has ended.
void emu_on_arrival(emu_signal signal, bool follows_copies);
void emu_on_phase_end(emu_signal signal);
void emu_on_phase_seen(emu_signal signal);
// A queue's groups are numbered from 1. The warp closes one, or knows that so many are done.
void emu_on_group_closed(emu_signal queue);
void emu_on_groups_done(emu_signal queue, uint32_t groups);
void emu_on_proxy_fence(void);
// Hopper's copy engine and matrix cores use shared memory by themselves, 16 bytes at a time. A load
// is done with the open phase of its signal, and the others with a group of their queue.
enum { ASYNC_PIECE_BYTES = 16 };
typedef struct {
    enum { BULK_LOAD, BULK_STORE, WARPGROUP_PRODUCT } kind;
    emu_signal signal;
    uint32_t group;
} async_work;
void emu_on_async_work(emu_array *array, size_t offset, const async_work *work);

// From an engine, in a block that is counted. An instruction has a tally, zero at first.
typedef struct step_tally {
    struct step_tally *next;
    uint32_t line, steps;
    float idle, issues;
    bool has_several_lanes;
} step_tally;
enum { ISSUES_PER_ACCESS = 4 }; // for the time that it keeps the load and store unit
void emu_count_step(step_tally *tally, uint32_t line, uint64_t lanes, int width, double issues);
// Addresses are emu_request_address's.
void emu_count_request(uint32_t line, access_kind kind, const rl_request *request);
static inline uint64_t emu_request_address(const emu_access *access) {
    return access->array->id << OFFSET_BITS | access->offset;
}
// See line_counts.
void emu_count_other(uint32_t line, int local_requests, int constant_addresses, int double_lanes);
void emu_count_shared_size(size_t bytes);
// How many steps of lanes have been counted so far.
uint64_t emu_steps_counted(void);
// Writes the launch's counts. Safe in a signal handler, and does nothing outside a launch.
void emu_end_counting(bool finished);

// The same where the blocks that ran stand for all. That is `busy_share` of them, if the rest are
// idle. If one was cut short, the launch is taken to cover its arrays, and to do `flops_left`.
// Returns its FLOPs.
double emu_end_samples(bool finished, bool was_cut_short, double busy_share, double flops_left);
void emu_drop_counts(void);

// The arrays that the launch in hand has touched, linked by `touched.next`.
emu_array *emu_touched_arrays(void);

// Whether a block first finds what a flag held before an earlier block set it: see stale_flags.c.
extern bool emu_flags_are_late;
bool emu_has_read_flags(void);

// In a checked block. Shared memory keeps what the block before left there, as on a card.
bool emu_block_has_written(const emu_array *shared, size_t offset);
// The host is about to use these bytes as results.
void emu_check_results(const emu_array *array, size_t offset, size_t size);
// A result that depends on unset shared memory is reported as soon as it is stored, unless the
// caller will name the results itself.
void emu_expect_named_results(void);
// After a launch was skipped or cut short, nobody can say what has been written.
void emu_stop_looking_for_unset_reads(void);

#endif
