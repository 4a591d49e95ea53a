// What a request costs in L1 and shared memory, which is known at once, and the lines that it asks
// the caches for, which are replayed later.
#include "parts.h"

#include <math.h>

enum { MOST_USES = 1 << 21, LEAST_RANDOM_LINES = 8 };
// Of an atomic on a float in shared memory, which is a loop of a load and a compare-and-swap.
enum { FLOAT_ATOMIC_LOADS = 2 };

static line_use *find_use(line_use *uses, int *count, uint64_t line, uint64_t *highest) {
    int at = line > *highest ? -1 : *count - 1;
    while (at >= 0 && uses[at].line != line) at--;
    if (line > *highest) *highest = line;
    if (at < 0) uses[at = (*count)++] = (line_use){.line = line};
    return &uses[at];
}

// From lane to lane, addresses mostly move by one step, or by two in turn, unless they come from
// data.
static bool looks_random(const rl_request *request) {
    uint64_t last = 0, steps[2] = {0, 0};
    int changes = 0;
    RL_EACH_LANE (i, request->lanes) {
        const uint64_t step = request->addresses[i] - last;
        changes += step != steps[0] && step != steps[1];
        steps[1] = steps[0];
        steps[0] = step;
        last = request->addresses[i];
    }
    return 4 * changes > 3 * __builtin_popcountll(request->lanes);
}

static int find_lines(const rl_request *request, bool is_store, line_use *uses) {
    uint32_t bytes[RL_MOST_LANES][LINE_SECTORS];
    uint64_t highest = 0;
    int count = 0;
    RL_EACH_LANE (i, request->lanes) {
        const uint64_t address = request->addresses[i];
        line_use *use = find_use(uses, &count, address / LINE_BYTES, &highest);
        const int sector = address / RL_SECTOR_BYTES % LINE_SECTORS;
        uint32_t *written = &bytes[use - uses][sector];
        if (is_store)
            *written = (use->sectors >> sector & 1 ? *written : 0) |
                       ((1U << request->size) - 1) << address % RL_SECTOR_BYTES;
        use->sectors |= 1U << sector;
    }
    for (int i = 0; is_store && i < count; i++)
        RL_EACH_LANE (sector, uses[i].sectors)
            uses[i].partial_sectors += bytes[i][sector] != UINT32_MAX;
    return count;
}

// The compiler adds up a warp's integers itself where they all go to one address.
static void find_collisions(const rl_request *request, request_traits traits, line_use *uses,
                            int count) {
    const int lanes = __builtin_popcountll(request->lanes), worst = rl_worst_collision(request);
    if (worst == 1 || (worst == lanes && !traits.is_float)) return;
    for (line_use *use = uses; use < uses + count; use++) {
        rl_request part = *request;
        RL_EACH_LANE (i, request->lanes)
            if (request->addresses[i] / LINE_BYTES != use->line) part.lanes &= ~LANE_BIT(i);
        const int own = rl_worst_collision(&part);
        use->collisions = (own < 32 ? own : 32) - 1;
    }
}

static void use_l1(uint32_t line, double ns, double latency_ns) {
    emu_charge(line, L1_BUSY, ns);
    emu_chain_delay(latency_ns + ns, ns);
}

// L1 has the banks of shared memory, and looks up only so many lines at a time.
static void look_up_in_l1(uint32_t line, const rl_request *request, int lines) {
    const int passes = lines == 1 ? 1 : rl_wavefronts_of(request, false, RL_BANKS_NVIDIA).cost;
    const double ns =
        fmax(passes * emu_costs.pass_ns, lines * emu_costs.units / CONSTANT(L1_LINE_RATE));
    emu_charge(line, L1_BUSY, ns);
    emu_chain_delay(0, ns);
}

static void record_access(uint32_t line, access_kind kind, const rl_request *request,
                          emu_array *array, request_traits traits) {
    timing_state *state = &emu_timing;
    if (state->use_count > MOST_USES) emu_replay_steps();
    if (state->use_count + RL_MOST_LANES > state->use_room)
        state->uses = emu_resized(state->uses, (state->use_room = 2 * state->use_room + 4096) *
                                                   sizeof *state->uses);
    line_use *uses = state->uses + state->use_count;
    const int count = find_lines(request, kind == GLOBAL_STORE, uses);
    if (kind == GLOBAL_ATOMIC) find_collisions(request, traits, uses, count);
    if (!traits.is_bulk) look_up_in_l1(line, request, count);

    warp_timeline *warp = emu_running_timeline();
    warp_step *step = emu_add_step(warp, (step_kind)kind, line);
    step->array = array;
    step->first_use = (uint32_t)state->use_count;
    step->bytes = (uint16_t)(request->size * (uint32_t)__builtin_popcountll(request->lanes));
    step->use_count = (uint8_t)count;
    step->skips_l1 = traits.skips_l1 || traits.is_bulk || kind == GLOBAL_ATOMIC;
    step->is_random = count >= LEAST_RANDOM_LINES && array && looks_random(request);
    state->use_count += (size_t)count;
    step->is_bulk = traits.is_bulk;
    if (traits.is_bulk) {
        step->ns = warp->unrecorded_ns;
        return;
    }
    state->has_signals |= step->skips_l1;
    state->polls += traits.skips_l1 && kind == GLOBAL_LOAD ? state->weight : 0;
    state->has_published |= traits.skips_l1 && kind == GLOBAL_STORE;
    emu_chain_access(warp, step, request->size > 4 ? (int)request->size / 4 : 1,
                     traits.is_read_only);
}

// Lanes on one word take turns, unless each only adds one.
static int atomic_turns(const rl_request *request, request_traits traits) {
    int asked[32] = {0}, most = 0;
    if (traits.adds_one) return rl_wavefronts_of(request, true, emu_now.limits->banks).cost;
    RL_EACH_LANE (i, request->lanes) {
        const int times = ++asked[request->addresses[i] / RL_BANK_BYTES % 32];
        if (times > most) most = times;
    }
    return most;
}

static void time_shared_atomic(uint32_t line, const rl_request *request, request_traits traits) {
    const int turns = atomic_turns(request, traits);
    const double one_ns = 1 / (traits.is_float ? CONSTANT(SHARED_FLOAT_ATOMIC_RATE)
                                               : CONSTANT(SHARED_ATOMIC_RATE)),
                 all_ns = 1 / (traits.is_float ? CONSTANT(SHARED_FLOAT_COLLIDING_RATE)
                                               : CONSTANT(SHARED_COLLIDING_RATE));
    use_l1(line,
           emu_costs.units *
               (one_ns + (turns - 1) * (all_ns - one_ns) / (emu_now.limits->wave_size - 1)),
           CONSTANT(SHARED_NS));
    if (traits.is_float) emu_chain_delay(0, turns * FLOAT_ATOMIC_LOADS * CONSTANT(SHARED_NS));
}

// It comes straight from L2, with no register and no second pass.
static void make_last_load_async(void) {
    warp_timeline *warp = emu_running_timeline();
    warp_step *last = warp->count ? &warp->steps[warp->count - 1] : NULL;
    if (!last || last->kind != STEP_LOAD || last->is_async) return;
    last->is_async = true;
    last->needs = last->follows = 0;
}

int emu_time_request(uint32_t line, access_kind kind, const rl_request *request, emu_array *array,
                     request_traits traits) {
    int width = 0;
    const int added = traits.may_be_merged ? emu_merge_load(kind, request, &width) : -1;
    if (added >= 0)
        use_l1(line, added * emu_costs.pass_ns, kind == SHARED_LOAD ? CONSTANT(SHARED_NS) : 0);
    else if (kind < SHARED_LOAD)
        record_access(line, kind, request, array, traits);
    else if (kind == SHARED_ATOMIC)
        time_shared_atomic(line, request, traits);
    else if (traits.is_async)
        make_last_load_async();
    else
        use_l1(line,
               emu_costs.pass_ns *
                   rl_wavefronts_of(request, kind == SHARED_STORE, emu_now.limits->banks).cost,
               CONSTANT(SHARED_NS) - emu_costs.pass_ns);
    return width;
}

// The stacks of a warp's lanes are interleaved word by word, so that equal indices coalesce.
void emu_time_local_request(uint32_t line, bool is_store, const rl_request *request) {
    const uint64_t warp = (uint64_t)(emu_running_timeline() - emu_timing.timelines) + 1;
    rl_request word = {.lanes = request->lanes, .size = RL_BANK_BYTES};
    for (uint32_t at = 0; at < request->size; at += RL_BANK_BYTES) {
        RL_EACH_LANE (i, request->lanes)
            word.addresses[i] = (warp << 32) +
                                (request->addresses[i] + at) / RL_BANK_BYTES * LINE_BYTES +
                                i * RL_BANK_BYTES;
        record_access(line, is_store ? GLOBAL_STORE : GLOBAL_LOAD, &word, NULL,
                      (request_traits){.is_read_only = false});
    }
}

void emu_time_bulk_bytes(uint32_t line, double bytes, double multicast_bytes) {
    emu_charge(line, L1_BUSY, bytes / LINE_BYTES * emu_costs.pass_ns);
    emu_charge(line, PORT_BUSY, multicast_bytes / RL_SECTOR_BYTES / CONSTANT(UNIT_LOAD_RATE));
}

void emu_time_constant_request(uint32_t line, int addresses) {
    if (addresses > 1) use_l1(line, addresses * emu_costs.pass_ns, CONSTANT(SHARED_NS));
}
