// What a checked program calls before each basic block and each memory access.
// translate/instrument.c passes the site as the fourth argument, whatever the first three are.
#include "engine.h"

#include <stdlib.h>
#include <string.h>

#define FRAME ((void **)__builtin_frame_address(0))
enum { WIDEST_ACCESS = 16, TRIES_BEFORE_SLEEP = 64, TRIES_OF_A_STUCK_BLOCK = 200000 };

static char paused_watching, paused_stepping;

static inline bool is_local(const void *address) {
    return (uintptr_t)address - emu_stacks_start < emu_stacks_size;
}

// A thread that keeps trying the same thing is waiting for another, which must get its turn.
static void note_try(bool in_vain) {
    emu_lane->tries_in_vain = in_vain ? emu_lane->tries_in_vain + 1 : 0;
    if (emu_lane->tries_in_vain <= TRIES_BEFORE_SLEEP) return;
    if (++emu_tries_in_vain == TRIES_OF_A_STUCK_BLOCK) emu_block_is_stuck();
    emu_sleep();
}

static void note_volatile_load(const void *address) {
    const void **polled = emu_lane->polled;
    int at = 0;
    while (at < POLLED_ADDRESSES && polled[at] != address) at++;
    if (at == POLLED_ADDRESSES) {
        memmove((void *)(polled + 1), (void *)polled, (POLLED_ADDRESSES - 1) * sizeof *polled);
        polled[0] = address;
    }
    note_try(at < POLLED_ADDRESSES);
}

// `size` is at most WIDEST_ACCESS.
static void access_memory(const char *address, size_t size, access_kind kind, access_manner manner,
                          emu_site *site, void **frame) {
    emu_array *array = emu_locate(address, size, kind, &site->last_array);
    if (!array || array->space == SPACE_CONSTANT) return;
    if (++emu_work_done > emu_work_limit || (array->is_partial && kind != GLOBAL_STORE))
        emu_abandon_launch();
    lane *self = emu_lane;
    emu_fill_if_lazy(array, address, size);
    if (array->space == SPACE_SHARED) {
        emu_use_shared(array);
        if (self->is_copying && kind == GLOBAL_STORE) manner = ASYNCHRONOUS;
    }
    if (kind == GLOBAL_STORE) emu_tries_in_vain = 0;
    const emu_access access = {array, (size_t)(address - array->start), (uint32_t)size, kind,
                               manner};
    if (emu_stepping) {
        self->access = access;
        emu_step(site, frame);
        self->access.array = NULL;
        self->last_access_at = place_in_kernel(self);
    }
    emu_on_access(&access);
}

// A struct moves in pieces as wide as its alignment, which is not known here. `widest` is the
// guess.
static void access_in_pieces(const char *address, size_t size, size_t widest, access_kind kind,
                             emu_site *site, void **frame) {
    size_t piece = widest;
    while ((size | (uintptr_t)address) & (piece - 1)) piece /= 2;
    for (size_t at = 0; at < size; at += piece)
        access_memory(address + at, piece, kind, PLAIN, site, frame);
}

static inline void access_on_host(const char *address, size_t size, bool is_store, emu_site *site) {
    if ((uintptr_t)address - site->gap_start < site->gap_size &&
        site->gap_known_at == emu_arrays_added)
        return;
    emu_array *array = site->last_array;
    if (!array || (uintptr_t)address - (uintptr_t)array->start >= array->size)
        array = site->last_array = emu_find_array(address, false);
    if (array && size > 0) {
        const size_t offset = (size_t)(address - array->start);
        emu_on_host_access(array, offset, size < array->size - offset ? size : array->size - offset,
                           is_store, site->is_volatile);
    } else if (!array) {
        emu_find_gap(address, &site->gap_start, &site->gap_size);
        site->gap_known_at = emu_arrays_added;
    }
}

void emu_block_hook(void *a, void *b, void *c, emu_site *site) {
    (void)a, (void)b, (void)c;
    const pending_conversion own = emu_conversion;
    emu_conversion = (pending_conversion){0, 0};
    emu_step(site, FRAME);
    emu_conversion = own;
}

void emu_access_hook(const char *address, size_t range_size, void *unused, emu_site *site) {
    (void)unused;
    const access_kind kind = site->is_store ? GLOBAL_STORE : GLOBAL_LOAD;
    if (!emu_lane) {
        access_on_host(address, site->size ? site->size : range_size, site->is_store, site);
    } else if (is_local(address)) {
        return;
    } else if (!site->size) {
        access_in_pieces(address, range_size, 4, kind, site, FRAME);
    } else {
        // 16 bytes may be a pair of doubles. The compiler's own check knows the type: see below.
        if ((uintptr_t)address & (site->size - 1) & 7) emu_on_misaligned(site->size);
        if (site->is_volatile && !site->is_store) note_volatile_load(address);
        access_memory(address, site->size, kind, site->is_volatile ? VOLATILE : PLAIN, site, FRAME);
    }
    __asm__ volatile(""); // no tail call, here or below: the frame must stay
}

typedef struct {
    const char *file;
    uint32_t line, column;
    const void *type;
    unsigned char alignment_bits;
} type_mismatch;

// NOLINTNEXTLINE(bugprone-reserved-identifier): what -fsanitize=alignment calls
void __ubsan_handle_type_mismatch_v1(const type_mismatch *found, const void *address) {
    const size_t alignment = (size_t)1 << found->alignment_bits;
    if (emu_lane && (uintptr_t)address % WIDEST_ACCESS && emu_find_array(address, false))
        emu_on_misaligned(alignment < WIDEST_ACCESS ? alignment : WIDEST_ACCESS);
}

// clang copies every struct this way: those of 8 or 16 bytes are taken for vectors.
static void access_range(const char *address, size_t size, access_kind kind, emu_site *site,
                         void **frame) {
    if (!emu_watching) return;
    if (!emu_lane)
        access_on_host(address, size, kind == GLOBAL_STORE, site);
    else if (!is_local(address))
        access_in_pieces(address, size, size == 8 || size % WIDEST_ACCESS == 0 ? WIDEST_ACCESS : 4,
                         kind, site, frame);
}

void *emu_memmove_hook(void *to, const void *from, size_t size, emu_site *site) {
    access_range(from, size, GLOBAL_LOAD, site, FRAME);
    access_range(to, size, GLOBAL_STORE, site + 1, FRAME);
    memmove(to, from, size);
    __asm__ volatile("");
    return to;
}

void *emu_memset_hook(void *to, int byte, size_t size, emu_site *site) {
    access_range(to, size, GLOBAL_STORE, site, FRAME);
    memset(to, byte, size);
    __asm__ volatile("");
    return to;
}

// NOLINTNEXTLINE(bugprone-reserved-identifier): operator new and operator new[]
void *_Znwm(size_t bytes), *_Znam(size_t bytes);

#define ALLOCATOR_HOOK(name, allocator)                                                            \
    void *name(size_t bytes) {                                                                     \
        if (emu_lane) emu_unsupported("malloc or new in a kernel");                                \
        return allocator(bytes);                                                                   \
    }
ALLOCATOR_HOOK(emu_malloc_hook, malloc)
ALLOCATOR_HOOK(emu_new_hook, _Znwm)
ALLOCATOR_HOOK(emu_new_array_hook, _Znam)

void emu_begin_atomic(const volatile void *address, size_t bytes, int kind, emu_site *site) {
    static const access_manner manners[] = {[EMU_ACCUMULATING] = ACCUMULATING,
                                            [EMU_CONDITIONAL] = CONDITIONAL,
                                            [EMU_REPLACING] = REPLACING};
    emu_lane_adds_floats = kind & EMU_OF_FLOATS;
    if (emu_watching && emu_lane && !is_local((const void *)address))
        access_memory((const char *)address, bytes, GLOBAL_ATOMIC, manners[kind & ~EMU_OF_FLOATS],
                      site, FRAME);
    paused_watching = emu_watching;
    paused_stepping = emu_stepping;
    emu_watching = emu_stepping = 0;
}

void emu_end_atomic(bool in_vain) {
    emu_watching = paused_watching;
    emu_stepping = paused_stepping;
    if (!in_vain) emu_tries_in_vain = 0;
    if (emu_lane) note_try(in_vain);
}

void emu_fence(bool is_device_wide) {
    if (emu_watching && emu_lane) emu_on_fence(is_device_wide);
}

void emu_set_copying(bool is_copying) {
    emu_lane->is_copying = is_copying;
}

static bool is_first_lane_of_counted_warp(void) {
    return emu_block_is_counted && emu_now.thread % emu_now.limits->wave_size == 0;
}

void emu_commit_copies(void) {
    if (emu_watching) emu_on_commit();
    if (is_first_lane_of_counted_warp()) emu_time_commit();
}

void emu_await_copies(int groups_left_open) {
    if (emu_watching) emu_on_wait(groups_left_open);
    if (is_first_lane_of_counted_warp()) emu_time_await(groups_left_open);
}

void emu_prefetch(void) {
    if (emu_block_is_counted) emu_time_prefetch(1);
}
