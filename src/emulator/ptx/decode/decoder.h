// What the files that decode a function share, and what the engine's own instructions need of them.
#ifndef PTX_DECODER_H
#define PTX_DECODER_H

#include "kernel.h"

enum {
    PTX_MOST_MODIFIERS = 24,
    PTX_MOST_ELEMENTS = 144,
    PTX_MOST_OPERANDS = 24,
    PTX_FIXED_MEMORY = 4096
};

typedef struct {
    ptx_name name;     // empty for a number
    ptx_number number; // or what is added to the name
    bool is_negated;
} ptx_element;

typedef struct {
    enum {
        PTX_BARE,
        PTX_VECTOR,
        PTX_PAIR,
        PTX_ADDRESS,
        PTX_LIST
    } form; // {a, b}, a|b, [a] and (a, b)
    int first, count;
} ptx_operand;

// A name in a function: registers such as %r<8>, or a variable.
typedef struct {
    ptx_name name;
    uint32_t first_register, register_count; // the count is 0 for one with no number
    ptx_variable *variable;
} ptx_symbol;

// Until its function is done, a slot's offset is the index of one of these.
typedef struct {
    uint8_t width;
    bool is_usable, is_placed, is_lasting, is_fixed, is_written, is_merged;
    uint32_t offset, first_use, last_use; // uses count ops from 1
} ptx_register;

typedef struct {
    ptx_name name;
    uint32_t scope, op;
    const char *text; // that follows a label
} ptx_label;

struct ptx_decoder {
    ptx_kernel *kernel;
    ptx_family *families;
    ptx_arena scratch;
    ptx_register *registers;
    size_t register_count;
    uint32_t recent_fixed[PTX_FIXED_MEMORY]; // 1 + an index, by hash
    ptx_slot always, sinks[3];
    size_t next_mask;

    // The function.
    ptx_routine *routine;
    ptx_reader reader;
    ptx_symbol *symbols;
    ptx_label *labels, *branches;
    uint32_t *scope_parents;
    size_t symbol_count, symbol_room, label_count, branch_count, scope_count;
    uint32_t scope, line, line_number;
    ptx_slot carry;
    bool saw_nounroll; // since the last instruction

    // The instruction.
    ptx_op *op;
    ptx_name text, opcode, modifiers[PTX_MOST_MODIFIERS];
    ptx_operand operands[PTX_MOST_OPERANDS];
    ptx_element elements[PTX_MOST_ELEMENTS];
    int modifier_count, operand_count, element_count, next_operand;
    uint32_t taken; // a bit for each modifier
    ptx_slot slots[PTX_MOST_ELEMENTS + 8];
    bool is_refused;
};

// statements.c
void ptx_read_body(ptx_decoder *decoder);
// The offset of new room in the function's frame.
uint32_t ptx_place_in_frame(ptx_decoder *decoder, ptx_variable *variable);
void ptx_declare(ptx_decoder *decoder, ptx_symbol symbol);
// Takes a label, as the target of the op in hand.
void ptx_add_branch(ptx_decoder *decoder, ptx_name label);

// operands.c
ptx_slot ptx_new_register(ptx_decoder *decoder, ptx_width width);
ptx_slot ptx_fixed_slot(ptx_decoder *decoder, ptx_fixed_kind kind, uint64_t value, ptx_width width);
void ptx_add_slot(ptx_decoder *decoder, ptx_slot slot);
// NULL, and the instruction refused, if there is none.
const ptx_operand *ptx_take_operand(ptx_decoder *decoder);
// The next operand's first element, which is empty if there is none.
ptx_element ptx_peek(const ptx_decoder *decoder);
ptx_variable *ptx_variable_in_scope(ptx_decoder *decoder, ptx_name name);
bool ptx_is_in_frame(const ptx_variable *variable);
ptx_slot ptx_slot_of(ptx_decoder *decoder, ptx_element element, ptx_type type, bool may_be_wider,
                     bool is_target);

// kernel.c
// Makes sure that the kernel has the function, or with NULL every function that could be called.
void ptx_need_function(ptx_decoder *decoder, ptx_function *function);

// layout.c
void ptx_lay_out(ptx_decoder *decoder);
// registers.c
void ptx_place_register(ptx_decoder *decoder, ptx_slot *slot);
void ptx_place_registers(ptx_decoder *decoder);

#endif
