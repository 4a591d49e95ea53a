// Every array that a kernel may use, by address.
#ifndef EMU_ARRAYS_H
#define EMU_ARRAYS_H

#include "events.h"

typedef enum { SPACE_GLOBAL, SPACE_CONSTANT, SPACE_SHARED } memory_space;
enum { GLOBAL_KINDS = GLOBAL_ATOMIC + 1 };

// Which bytes the launch in hand has touched.
typedef struct {
    unsigned char *bits[GLOBAL_KINDS];
    size_t first[GLOBAL_KINDS], end[GLOBAL_KINDS]; // `end` is 0 for a kind that was not used
    uint64_t launch;
    emu_array *next; // that this launch has touched
} touched_bytes;

// What L2 was left holding of an array, and how much it had been given before.
typedef struct {
    size_t first, end;
    double bytes_before;
    double share; // of those bytes, since a strip of a matrix spans nearly all of it
} cached_bytes;

typedef void emu_filler(char *start, size_t offset, size_t bytes, const void *context);
typedef struct {
    emu_filler *fill; // NULL if it needs none
    const void *context;
    bool *is_filled; // by page
} lazy_filling;

struct emu_array {
    char *start;
    size_t size;
    size_t margin; // harmless bytes on both sides
    memory_space space;
    const char *name; // or NULL
    uint32_t line;    // of its allocation
    bool is_allocation, host_may_touch, is_pinned;
    uint64_t id;
    uint64_t version; // rises when something may have changed it

    // The runtime's.
    uint64_t last_launch; // that declared or used this shared array
    int writers;          // where blocks are sampled: the launches and copies that wrote to it,
    bool is_partial;      // and whether blocks that were left out might have too

    bool is_handed_over; // by the judge
    lazy_filling lazy;

    // The timing's.
    cached_bytes cached;

    // The checks'.
    touched_bytes touched;
    struct access_history *history;
    struct async_history *async_history;
    struct unset_bytes *unset;
    struct footprint *footprints;
};

// An array is never freed, because engines remember the last one that an instruction used.
emu_array *emu_add_array(emu_array described);
void emu_remove_array(emu_array *array);
emu_array *emu_find_array(const void *address, bool with_margin);
// The stretch of addresses around `address` that holds no array, until `emu_arrays_added` changes.
void emu_find_gap(const void *address, uintptr_t *start, uintptr_t *size);
extern uint64_t emu_arrays_added;
// Its name, or "the allocation of line N". Valid for two calls.
const char *emu_array_name(const emu_array *array);

// lazy_fill.c. An access of up to 16 bytes is aligned, so it lies in one page.
enum { LAZY_PAGE_BYTES = 4096 };
void emu_fill_lazily(emu_array *array, emu_filler *fill, const void *context);
void emu_fill_pages(emu_array *array, size_t offset, size_t bytes);
static inline void emu_fill_if_lazy(emu_array *array, const char *address, size_t bytes) {
    if (!array || !array->lazy.fill) return;
    const size_t offset = (size_t)(address - array->start);
    if (bytes > 16 || !array->lazy.is_filled[offset / LAZY_PAGE_BYTES])
        emu_fill_pages(array, offset, bytes);
}

// Address space that costs memory only where it is written. NULL if there is none.
void *emu_map_pages(size_t bytes);
// These end the program if there is no memory.
void *emu_zeroed_pages(size_t bytes);
void *emu_resized(void *memory, size_t bytes);

#endif
