// One decoded PTX instruction, and the registers that it works on. Each family of instructions
// decodes its own, once, into a function that does the work for a whole warp.
#ifndef PTX_INSTRUCTION_H
#define PTX_INSTRUCTION_H

#include "../timing/timing.h"

enum { PTX_LANES = 32 };
#define PTX_ALL_LANES 0xffffffffU

// clang-format off
typedef enum {
    PTX_NO_TYPE, PTX_PRED,
    PTX_B1, PTX_S4, PTX_U4, PTX_S2, PTX_U2,
    PTX_B8, PTX_S8, PTX_U8, PTX_B16, PTX_S16, PTX_U16, PTX_B32, PTX_S32, PTX_U32, PTX_B64, PTX_S64, PTX_U64,
    PTX_S16X2, PTX_U16X2,
    PTX_E4M3, PTX_E5M2, PTX_E4M3X2, PTX_E5M2X2, PTX_F16, PTX_F16X2, PTX_BF16, PTX_BF16X2, PTX_TF32, PTX_F32, PTX_F64,
    PTX_TYPES
} ptx_type;
// clang-format on

int ptx_bits_of(ptx_type type);
bool ptx_is_signed(ptx_type type);
static inline bool ptx_is_float(ptx_type type) {
    return type >= PTX_E4M3;
}

// Registers, constants and special registers all have a slot in a warp's file: one word of a bit a
// lane for a predicate, 32 words for anything of up to 32 bits, or 32 longs. Vectors are aligned to
// 64 bytes. The bits of a word above its type's may hold anything, so extend what you read.
typedef enum { PTX_MASK, PTX_WORDS, PTX_LONGS } ptx_width;
typedef struct {
    unsigned offset : 28, width : 2, is_target : 1, is_negated : 1; // the last as in !p
} ptx_slot;

typedef struct {
    char *registers;
    uint32_t live; // the lanes that exist and have not ended; the others' registers do not matter
} ptx_warp;

static inline uint32_t *ptx_words(const ptx_warp *warp, ptx_slot slot) {
    return (uint32_t *)(warp->registers + slot.offset);
}

static inline uint64_t *ptx_longs(const ptx_warp *warp, ptx_slot slot) {
    return (uint64_t *)(warp->registers + slot.offset);
}

static inline uint32_t ptx_mask(const ptx_warp *warp, ptx_slot slot) {
    return *ptx_words(warp, slot) ^ (slot.is_negated ? PTX_ALL_LANES : 0);
}

static inline void ptx_set_mask(ptx_warp *warp, ptx_slot slot, uint32_t lanes, uint32_t bits) {
    *ptx_words(warp, slot) = (*ptx_words(warp, slot) & ~lanes) | (bits & lanes);
}

static inline uint64_t ptx_get(const ptx_warp *warp, ptx_slot slot, int lane) {
    return slot.width == PTX_WORDS   ? ptx_words(warp, slot)[lane]
           : slot.width == PTX_LONGS ? ptx_longs(warp, slot)[lane]
                                     : ptx_mask(warp, slot) >> lane & 1;
}

static inline void ptx_set(ptx_warp *warp, ptx_slot slot, int lane, uint64_t value) {
    if (slot.width == PTX_WORDS)
        ptx_words(warp, slot)[lane] = (uint32_t)value;
    else if (slot.width == PTX_LONGS)
        ptx_longs(warp, slot)[lane] = value;
    else
        ptx_set_mask(warp, slot, 1U << lane, value ? PTX_ALL_LANES : 0);
}

typedef struct ptx_op ptx_op;
// `lanes` is never 0. It must leave the registers of the other live lanes as they are, and a target
// may also be a source.
typedef void ptx_handler(ptx_warp *warp, const ptx_op *op, uint32_t lanes);

struct ptx_op {
    ptx_handler *run;
    const ptx_slot *slots; // in the order of adding; their offsets are set after decoding
    int64_t offset;        // of an address
    uint8_t detail[16];    // the family's own
    void *state;           // likewise, such as the array that it used last
    uint16_t slot_count;
    uint16_t flops; // for each lane, as Nsight Compute would count those of its machine code
    uint8_t flop_kind, pipe;
    uint8_t issues; // about how many machine instructions it becomes; 1 unless it is set
    bool
        needs_whole_warp; // as mma.sync: the engine gathers all 32 lanes, and orders their accesses

    // The engine's.
    uint8_t flow;
    bool starts_block;
    bool follows_merge;          // an operand may come from either of two paths
    bool is_kept_rolled : 1;     // it begins a loop that has `.pragma "nounroll"`
    bool ends_unrolled_turn : 1; // see engine/unrolling.c
    ptx_slot guard;
    uint32_t line, line_number, target;
};

// Decoding. Whatever does not fit makes the instruction unsupported, as does a modifier that is
// never taken, so a family needs no error handling, and its handler can trust its slots.
typedef struct ptx_decoder ptx_decoder;
// Sets op->run if the instruction is one of the family's.
typedef void ptx_family(ptx_decoder *decoder, ptx_op *op);

// These take lists such as "rn rz rm rp", and return the index of the word found, or -1.
int ptx_opcode_among(const ptx_decoder *decoder, const char *words);
// The first modifier that is in the list and has not been taken yet.
int ptx_take_one_of(ptx_decoder *decoder, const char *words);
static inline bool ptx_take(ptx_decoder *decoder, const char *word) {
    return ptx_take_one_of(decoder, word) >= 0;
}
// The first type that has not been taken yet, or PTX_NO_TYPE.
ptx_type ptx_take_type(ptx_decoder *decoder);
void ptx_refuse(ptx_decoder *decoder);

// Operands are taken from left to right, and all must be. Each call adds a slot for each of `count`
// elements, which are those of {a, b}, or for a count of 1 also a bare operand. A register must
// have the width of `type`; `_` gets a slot that nothing reads.
int ptx_operands_left(const ptx_decoder *decoder);
int ptx_next_count(const ptx_decoder *decoder);
void ptx_add_targets(ptx_decoder *decoder, ptx_type type, int count);
void ptx_add_sources(ptx_decoder *decoder, ptx_type type, int count);
// The same for cvt, ld and st, whose registers may be wider than their type.
void ptx_add_wide_targets(ptx_decoder *decoder, ptx_type type, int count);
void ptx_add_wide_sources(ptx_decoder *decoder, ptx_type type, int count);
// For `d|p`: adds two slots, the second of which nothing reads if there is no `|p`.
void ptx_add_target_and_predicate(ptx_decoder *decoder, ptx_type type);
// Takes an operand that must be a number, and adds no slot.
int64_t ptx_take_number(ptx_decoder *decoder);
// For [a + 4]: adds a slot of either width, and sets op->offset. In [handle, {x, y}], the rest then
// count as operands of their own.
void ptx_add_address(ptx_decoder *decoder);
// Adds the slot of the carry flag of add.cc and addc, as a predicate.
void ptx_add_carry(ptx_decoder *decoder);

#endif
