// The tree walk, one slot a cycle. README.md has the task, and builder.h all that you can call.
#include "builder.h"

enum { HASH_STAGES = 6 };

// A stage replaces x by (x FIRST constant) JOIN (x SHIFT count).
static const struct {
    const char *first;
    uint32_t constant;
    const char *join, *shift;
    int count;
    const char *name;
} hash[HASH_STAGES] = {{"+", 0x7ED55D16, "+", "<<", 12, "hash_stage 0"},
                       {"^", 0xC761C23C, "^", ">>", 19, "hash_stage 1"},
                       {"+", 0x165667B1, "+", "<<", 5, "hash_stage 2"},
                       {"+", 0xD3A2646C, "^", "<<", 9, "hash_stage 3"},
                       {"+", 0xFD7046C5, "+", "<<", 3, "hash_stage 4"},
                       {"^", 0xB55A4F09, "^", ">>", 16, "hash_stage 5"}};

// The words at the start of memory.
enum { ROUNDS, NODES, BATCH, HEIGHT, NODES_AT, INDICES_AT, VALUES_AT, HEADER_WORDS };

// Addresses in scratch.
static int header[HEADER_WORDS], idx, val, node, address, left, right;

static void step(int round, int item) {
    bundle(alu("+", address, header[INDICES_AT], constant(item)));
    bundle(load(idx, address));
    bundle(alu("+", address, header[VALUES_AT], constant(item)));
    bundle(load(val, address));
    bundle(alu("+", address, header[NODES_AT], idx));
    bundle(load(node, address));
    bundle(compare(idx, round, item, "idx"), compare(val, round, item, "val"),
           compare(node, round, item, "node_val"));

    bundle(alu("^", val, val, node));
    for (int stage = 0; stage < HASH_STAGES; stage++) {
        bundle(alu(hash[stage].first, left, val, constant(hash[stage].constant)));
        bundle(alu(hash[stage].shift, right, val, constant(hash[stage].count)));
        bundle(alu(hash[stage].join, val, left, right));
        bundle(compare(val, round, item, hash[stage].name));
    }

    // An even value goes to the left child, 2 idx + 1, and an odd one to the right.
    bundle(alu("%", left, val, constant(2)));
    bundle(alu("==", left, left, constant(0)));
    bundle(flow_select(right, left, constant(1), constant(2)));
    bundle(alu("*", idx, idx, constant(2)));
    bundle(alu("+", idx, idx, right));
    bundle(compare(idx, round, item, "next_idx"));

    // Past the leaves it starts again at the root.
    bundle(alu("<", left, idx, header[NODES]));
    bundle(flow_select(idx, left, idx, constant(0)));
    bundle(compare(idx, round, item, "wrapped_idx"));

    bundle(alu("+", address, header[INDICES_AT], constant(item)));
    bundle(store(address, idx));
    bundle(alu("+", address, header[VALUES_AT], constant(item)));
    bundle(store(address, val));
}

void build_kernel(vliw_shape size) {
    static const char *const names[HEADER_WORDS] = {"rounds",   "nodes",      "batch",    "height",
                                                    "nodes_at", "indices_at", "values_at"};
    idx = scalar("idx");
    val = scalar("val");
    node = scalar("node");
    address = scalar("address");
    left = scalar("left");
    right = scalar("right");
    for (int word = 0; word < HEADER_WORDS; word++) {
        header[word] = scalar("%s", names[word]);
        bundle(load_const(address, word));
        bundle(load(header[word], address));
    }
    for (int value = 0; value <= 2; value++) constant(value);
    bundle(flow_pause());

    for (int item = 0; item < size.batch; item++) constant(item);
    for (int stage = 0; stage < HASH_STAGES; stage++) {
        constant(hash[stage].constant);
        constant(hash[stage].count);
    }
    for (int round = 0; round < size.rounds; round++)
        for (int item = 0; item < size.batch; item++) step(round, item);
    bundle(flow_pause());
}
