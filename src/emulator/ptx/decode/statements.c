// Reads a function's body: its declarations, labels and instructions.
#include "decoder.h"

#include <string.h>

enum { MOST_REGISTERS = 1 << 20, MOST_FRAME_BYTES = 512 << 10, MOST_DEPTH = 256, MOST_TEXT = 72 };

void ptx_declare(ptx_decoder *decoder, ptx_symbol symbol) {
    if (decoder->symbol_count == decoder->symbol_room)
        (void)PTX_APPEND(&decoder->scratch, decoder->symbols, decoder->symbol_room);
    decoder->symbols[decoder->symbol_count++] = symbol;
}

uint32_t ptx_place_in_frame(ptx_decoder *decoder, ptx_variable *variable) {
    const size_t start = (decoder->routine->frame_bytes + variable->alignment - 1) /
                         variable->alignment * variable->alignment;
    if (start + variable->bytes > MOST_FRAME_BYTES) {
        ptx_give_up(&decoder->reader);
        return 0;
    }
    decoder->routine->frame_bytes = (uint32_t)(start + variable->bytes);
    return (uint32_t)(variable->address = start);
}

// Registers that are vectors, or have 128 bits, may be declared but not used.
static void read_registers(ptx_decoder *decoder) {
    ptx_reader *reader = &decoder->reader;
    ptx_type type = PTX_NO_TYPE;
    int directives = 0;
    for (; reader->kind == PTX_DIRECTIVE; directives++) {
        const ptx_name word = ptx_advance(reader);
        type = ptx_type_named((ptx_name){word.start + 1, word.length - 1});
    }
    do {
        ptx_symbol symbol = {ptx_expect_word(reader), (uint32_t)decoder->register_count, 0, NULL};
        uint64_t count = 1;
        if (ptx_accept(reader, "<")) {
            symbol.register_count = (uint32_t)(count = ptx_expect_number(reader).bits);
            ptx_expect(reader, ">");
        }
        if (count > MOST_REGISTERS || decoder->register_count + count > MOST_REGISTERS)
            ptx_give_up(reader);
        if (count == 0 || reader->failed_at) continue;
        while (count-- > 0) {
            ptx_new_register(decoder, type == PTX_PRED          ? PTX_MASK
                                      : ptx_bits_of(type) == 64 ? PTX_LONGS
                                                                : PTX_WORDS);
            decoder->registers[decoder->register_count - 1].is_usable = type && directives == 1;
        }
        ptx_declare(decoder, symbol);
    } while (ptx_accept(reader, ","));
    ptx_expect(reader, ";");
}

static void read_variables(ptx_decoder *decoder, ptx_variable kind) {
    if (kind.space == PTX_GLOBAL || kind.space == PTX_CONST) ptx_give_up(&decoder->reader);
    do {
        ptx_variable *declared = ptx_allocate(&decoder->kernel->module->arena, sizeof *declared);
        *declared = kind;
        ptx_read_declarator(&decoder->reader, declared);
        if (ptx_is_in_frame(declared)) ptx_place_in_frame(decoder, declared);
        ptx_declare(decoder, (ptx_symbol){.name = declared->name, .variable = declared});
    } while (ptx_accept(&decoder->reader, ","));
    ptx_expect(&decoder->reader, ";");
}

static void read_location(ptx_decoder *decoder) {
    ptx_reader *reader = &decoder->reader;
    const char *end = reader->token.start + strcspn(reader->token.start, "\n");
    decoder->line = (uint32_t)ptx_expect_number(reader).bits;
    decoder->line_number = (uint32_t)ptx_expect_number(reader).bits;
    if (!decoder->kernel->line) decoder->kernel->line = decoder->line;
    if (!reader->failed_at) *reader = ptx_read_from(end);
}

static void read_element(ptx_decoder *decoder, ptx_operand *of) {
    ptx_reader *reader = &decoder->reader;
    ptx_element element = {.name = {"", 0}, .is_negated = ptx_accept(reader, "!")};
    if (reader->kind == PTX_WORD && !ptx_at_number(reader)) element.name = ptx_advance(reader);
    if (!element.name.length || ptx_at_number(reader)) element.number = ptx_expect_number(reader);
    if (decoder->element_count == PTX_MOST_ELEMENTS) ptx_give_up(reader);
    if (reader->failed_at) return;
    decoder->elements[decoder->element_count++] = element;
    of->count++;
}

static void read_operands(ptx_decoder *decoder) {
    ptx_reader *reader = &decoder->reader;
    const bool is_call = ptx_is(decoder->opcode, "call");
    bool is_in_address = false;
    do {
        ptx_operand operand = {.first = decoder->element_count};
        const char *closer = NULL;
        if (ptx_accept(reader, "[")) {
            operand.form = PTX_ADDRESS;
            is_in_address = true;
        } else if (ptx_accept(reader, "{")) {
            operand.form = PTX_VECTOR;
            closer = "}";
        } else if (is_call && ptx_accept(reader, "(")) {
            operand.form = PTX_LIST;
            closer = ")";
        }
        if (!closer || !ptx_is(reader->token, closer)) read_element(decoder, &operand);
        while (closer && ptx_accept(reader, ",")) read_element(decoder, &operand);
        if (closer) ptx_expect(reader, closer);
        if (ptx_accept(reader, "|")) {
            if (operand.form != PTX_BARE) ptx_refuse(decoder);
            operand.form = PTX_PAIR;
            read_element(decoder, &operand);
        }
        if (is_in_address && ptx_accept(reader, "]")) is_in_address = false;
        if (decoder->operand_count == PTX_MOST_OPERANDS - 1) ptx_give_up(reader);
        if (!reader->failed_at) decoder->operands[decoder->operand_count++] = operand;
    } while (ptx_accept(reader, ","));
}

static void add_modifier(ptx_decoder *decoder, const char *dot, size_t length) {
    if (decoder->modifier_count == PTX_MOST_MODIFIERS)
        ptx_give_up(&decoder->reader);
    else
        decoder->modifiers[decoder->modifier_count++] = (ptx_name){dot + 1, length - 1};
}

static void read_modifiers(ptx_decoder *decoder, ptx_name word) {
    const char *end = word.start + word.length, *dot = memchr(word.start, '.', word.length);
    decoder->text = word;
    decoder->opcode = (ptx_name){word.start, (size_t)((dot ? dot : end) - word.start)};
    while (dot) {
        const char *next = memchr(dot + 1, '.', (size_t)(end - dot - 1));
        add_modifier(decoder, dot, (size_t)((next ? next : end) - dot));
        dot = next;
    }
    while (decoder->reader.kind == PTX_DIRECTIVE) {
        const ptx_name more = ptx_advance(&decoder->reader);
        add_modifier(decoder, more.start, more.length);
    }
}

void ptx_add_branch(ptx_decoder *decoder, ptx_name label) {
    *PTX_APPEND(&decoder->scratch, decoder->branches, decoder->branch_count) =
        (ptx_label){label, decoder->scope, (uint32_t)decoder->routine->op_count, NULL};
}

// An op with no handler is unsupported, and its state is its name.
static void finish_op(ptx_decoder *decoder, ptx_op op, size_t branches_before) {
    ptx_arena *arena = &decoder->kernel->module->arena;
    if (!op.run || decoder->is_refused || ptx_operands_left(decoder) ||
        decoder->taken != (1U << decoder->modifier_count) - 1) {
        op = (ptx_op){.guard = op.guard,
                      .line = op.line,
                      .line_number = op.line_number,
                      .state = ptx_allocate(arena, MOST_TEXT)};
        memcpy(op.state, decoder->text.start,
               decoder->text.length < MOST_TEXT ? decoder->text.length : MOST_TEXT - 1);
        decoder->branch_count = branches_before;
    }
    if (op.needs_whole_warp) op.flow = PTX_GATHER;
    op.slots = memcpy(ptx_allocate(arena, op.slot_count * sizeof *op.slots), decoder->slots,
                      op.slot_count * sizeof *op.slots);
    *PTX_APPEND(&decoder->scratch, decoder->routine->ops, decoder->routine->op_count) = op;
}

static void test_index(ptx_warp *warp, const ptx_op *op, uint32_t lanes) {
    RL_EACH_LANE (i, lanes)
        ptx_set(warp, op->slots[0], (int)i, ptx_words(warp, op->slots[1])[i] == op->offset);
}

// brx.idx becomes a test and a branch for each label of its table.
static void read_table_branch(ptx_decoder *decoder, const ptx_op *like) {
    const ptx_slot index = ptx_slot_of(decoder, decoder->elements[0], PTX_U32, false, false);
    size_t named = decoder->label_count;
    while (named > 0 && !ptx_same(decoder->labels[named - 1].name, decoder->elements[1].name))
        named--;
    ptx_reader table =
        ptx_read_from(named && !decoder->is_refused ? decoder->labels[named - 1].text : "");
    ptx_expect(&table, ".branchtargets");
    for (int64_t i = 0; !table.failed_at && (i == 0 || ptx_accept(&table, ",")); i++) {
        ptx_slot *slots = ptx_allocate(&decoder->kernel->module->arena, 2 * sizeof *slots);
        ptx_op test = *like, branch = *like;
        slots[0] = branch.guard = ptx_new_register(decoder, PTX_MASK);
        slots[1] = index;
        test.run = test_index, test.slots = slots, test.slot_count = 2, test.offset = i;
        test.issues = branch.issues = i == 0;
        branch.flow = PTX_BRANCH, branch.slots = NULL;
        *PTX_APPEND(&decoder->scratch, decoder->routine->ops, decoder->routine->op_count) = test;
        ptx_add_branch(decoder, ptx_expect_word(&table));
        *PTX_APPEND(&decoder->scratch, decoder->routine->ops, decoder->routine->op_count) = branch;
    }
    if (table.failed_at || like->guard.offset != decoder->always.offset)
        ptx_give_up(&decoder->reader);
}

static void read_instruction(ptx_decoder *decoder) {
    ptx_reader *reader = &decoder->reader;
    ptx_op op = {.slots = decoder->slots,
                 .issues = 1,
                 .is_kept_rolled = decoder->saw_nounroll,
                 .guard = decoder->always,
                 .line = decoder->line,
                 .line_number = decoder->line_number};
    decoder->saw_nounroll = false;
    decoder->op = &op;
    decoder->modifier_count = decoder->operand_count = decoder->element_count =
        decoder->next_operand = 0;
    decoder->taken = 0;
    decoder->is_refused = false;
    if (ptx_accept(reader, "@")) {
        const bool is_negated = ptx_accept(reader, "!");
        op.guard = ptx_slot_of(
            decoder, (ptx_element){.name = ptx_expect_word(reader), .is_negated = is_negated},
            PTX_PRED, false, false);
        if (decoder->is_refused) ptx_give_up(reader);
    }
    const ptx_name word = ptx_expect_word(reader);
    if (ptx_accept(reader, ":")) {
        *PTX_APPEND(&decoder->scratch, decoder->labels, decoder->label_count) = (ptx_label){
            word, decoder->scope, (uint32_t)decoder->routine->op_count, reader->token.start};
    } else {
        read_modifiers(decoder, word);
        if (!ptx_is(reader->token, ";")) read_operands(decoder);
        ptx_expect(reader, ";");
        const size_t branches_before = decoder->branch_count;
        const bool has_table = ptx_is(decoder->opcode, "brx") && decoder->element_count == 2;
        if (has_table) read_table_branch(decoder, &op);
        if (!has_table && !reader->failed_at) decoder->families(decoder, &op);
        if (!has_table) finish_op(decoder, op, branches_before);
    }
    decoder->op = NULL;
}

static void open_scope(ptx_decoder *decoder) {
    *PTX_APPEND(&decoder->scratch, decoder->scope_parents, decoder->scope_count) = decoder->scope;
    decoder->scope = (uint32_t)decoder->scope_count - 1;
}

void ptx_read_body(ptx_decoder *decoder) {
    ptx_reader *reader = &decoder->reader;
    size_t symbols_outside[MOST_DEPTH];
    ptx_variable kind;
    open_scope(decoder);
    for (int depth = 0; depth >= 0 && !reader->failed_at;) {
        if (ptx_accept(reader, "{")) {
            symbols_outside[depth++] = decoder->symbol_count;
            open_scope(decoder);
            if (depth == MOST_DEPTH) ptx_give_up(reader);
        } else if (ptx_accept(reader, "}")) {
            if (depth-- > 0) decoder->symbol_count = symbols_outside[depth];
            decoder->scope = decoder->scope_parents[decoder->scope];
        } else if (ptx_accept(reader, ".reg")) {
            read_registers(decoder);
        } else if (ptx_accept(reader, ".loc")) {
            read_location(decoder);
        } else if (ptx_read_directives(reader, &kind)) {
            read_variables(decoder, kind);
        } else if (ptx_accept(reader, ".pragma")) {
            decoder->saw_nounroll = ptx_is(reader->token, "\"nounroll\"");
            ptx_skip_past(reader, ";");
        } else if (ptx_index_among(reader->token, "; .callprototype .calltargets .branchtargets") >=
                   0) {
            ptx_skip_past(reader, ";");
        } else {
            read_instruction(decoder);
        }
    }
}
