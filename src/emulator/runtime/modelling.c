// A run for the modelled time alone: a few blocks stand for each launch, nothing is checked, and
// the results are of no use.
#include "judging.h"
#include "parts.h"

#include "../timing/timing.h"

#include <math.h>

// In the units of emu_work_done, of about 15 ns: for one block, for one launch's further blocks,
// and for all launches, after which each gets a twentieth.
#define BLOCK_WORK 40e6
#define SAMPLES_WORK 8e6
#define ALL_WORK 120e6
enum { MOST_PAIRS = 8, SPARE_SHARE = 20, KNOWN_LAUNCHES = 64, SAMPLES_OF_A_REPEAT = 4 };
// Idle blocks are looked for if the first and the last differ so many times in their work.
enum { IDLE_RATIO = 20, IDLE_WORK_OF_A_THREAD = 8, PROBES = 512 };
#define GOLDEN_RATIO 0.618034

static double work_at_start, flops_left;
static struct known_launch {
    const void *kernel;
    uint32_t grid[3], block[3];
    size_t shared_bytes, records_start, records_end;
    int times;
} known[KNOWN_LAUNCHES];
static int known_count;

void emu_begin_modelling(double flops) {
    emu_now.is_modelling = true;
    flops_left = flops;
    work_at_start = (double)emu_work_done;
}

static bool has_used_all_work(void) {
    return (double)emu_work_done - work_at_start >= ALL_WORK;
}

static double share_of(double work) {
    return has_used_all_work() ? work / SPARE_SHARE : work;
}

typedef enum { RAN_WHOLE, CUT_SHORT, STUCK } sample_end;

static sample_end run_sample(const emu_launchable *kernel, uint64_t index, double weight) {
    emu_work_limit = emu_work_done + (uint64_t)share_of(BLOCK_WORK);
    const bool is_whole = emu_start_block(kernel, (block_plan){index, weight, NO_ARRAYS, false});
    const bool is_over_limit = emu_work_done > emu_work_limit;
    emu_work_limit = UINT64_MAX;
    return is_whole ? RAN_WHOLE : is_over_limit ? CUT_SHORT : STUCK;
}

static bool leaves_at_once(const emu_launchable *kernel, uint64_t index) {
    emu_work_limit = emu_work_done + (uint64_t)IDLE_WORK_OF_A_THREAD * emu_running_warps() *
                                         emu_now.limits->wave_size;
    const bool ends = emu_start_block(kernel, (block_plan){index, 0, NO_ARRAYS, false});
    emu_work_limit = UINT64_MAX;
    return ends;
}

// Blocks from all over the grid, by whether they leave at once.
typedef struct {
    uint64_t busy[PROBES], idle;
    int busy_count;
} census;

static void take_census(const emu_launchable *kernel, uint64_t inner, uint64_t known_busy,
                        census *found) {
    if (leaves_at_once(kernel, known_busy))
        return; // its work is not in accesses, so none would show
    for (int i = 1; i <= PROBES; i++) {
        const uint64_t index = 1 + (uint64_t)(fmod(GOLDEN_RATIO * i, 1) * (double)inner);
        *(leaves_at_once(kernel, index) ? &found->idle : &found->busy[found->busy_count++]) = index;
    }
}

static sample_end run_by_census(const emu_launchable *kernel, uint64_t inner, const census *found,
                                int most_busy) {
    const double busy = (double)inner * found->busy_count / PROBES;
    const int samples = most_busy < found->busy_count ? most_busy : found->busy_count;
    sample_end end = run_sample(kernel, found->idle, (double)inner - busy);
    for (int i = 0; i < samples && end == RAN_WHOLE; i++)
        end = run_sample(kernel, found->busy[i], busy / samples);
    return end;
}

static double share_of_busy(const emu_launchable *kernel, uint64_t blocks) {
    census found = {.idle = 0};
    if (blocks > 2 && !has_used_all_work()) take_census(kernel, blocks - 2, 0, &found);
    return found.busy_count ? (double)found.busy_count / PROBES : 1;
}

// Where blocks take their jobs from a counter, the samples get the first jobs, whatever their
// index. In a pipeline those only produce. So blocks run, each standing for itself, until one
// consumes.
static sample_end fill_pipeline(const emu_launchable *kernel, uint64_t blocks) {
    sample_end end = RAN_WHOLE;
    for (uint64_t i = 1; i < blocks / 2 && end == RAN_WHOLE; i++) {
        if (!emu_signals_are_unread() || has_used_all_work()) break;
        end = run_sample(kernel, i, 1);
    }
    return end;
}

// Blocks come in pairs, as far from the start as from the end, so that work which grows along any
// index averages out. The first and the last, often ragged, stand only for themselves.
static sample_end run_pairs(const emu_launchable *kernel, uint64_t blocks) {
    const uint64_t work_before = emu_work_done;
    sample_end end = run_sample(kernel, 0, 1);
    const double first_work = (double)(emu_work_done - work_before);
    if (end == RAN_WHOLE && blocks > 1) end = run_sample(kernel, blocks - 1, 1);
    if (end != RAN_WHOLE || blocks <= 2) return end;
    const double pair_work = (double)(emu_work_done - work_before);
    const bool ends_differ = fabs(first_work / pair_work - 0.5) > 0.1;
    const uint64_t inner = blocks - 2,
                   pairs = (uint64_t)fmax(ends_differ,
                                          fmin(MOST_PAIRS, share_of(SAMPLES_WORK) / pair_work));
    const bool is_pipeline = 2 * pairs < inner && emu_signals_are_unread();
    if (is_pipeline) end = fill_pipeline(kernel, blocks);
    // Where many blocks are idle, a few samples could not tell how many.
    const bool is_lopsided =
        !is_pipeline && fmin(first_work, pair_work - first_work) < pair_work / IDLE_RATIO;
    census found = {.idle = 0};
    if (is_lopsided && 2 * pairs < inner && !has_used_all_work())
        take_census(kernel, inner, 2 * first_work > pair_work ? 0 : blocks - 1, &found);
    if (found.idle && found.busy_count) return run_by_census(kernel, inner, &found, 2 * (int)pairs);
    for (uint64_t i = 1; 2 * pairs >= inner && i <= inner && end == RAN_WHOLE; i++)
        end = run_sample(kernel, i, 1);
    for (uint64_t i = 0; 2 * pairs < inner && i < 2 * pairs && end == RAN_WHOLE; i++) {
        // The golden ratio keeps the samples out of step with the grid's rows.
        const uint64_t pair = i / 2;
        const double place =
            ((double)pair + fmod(GOLDEN_RATIO * (double)(1 + pair), 1)) / (double)(2 * pairs);
        const uint64_t index = 1 + (uint64_t)(place * (double)inner);
        end = run_sample(kernel, i % 2 ? blocks - 1 - index : index,
                         (double)inner / (double)(2 * pairs));
    }
    return end;
}

// A block that waits for those before it can run only after them.
static sample_end run_next_blocks(const emu_launchable *kernel, uint64_t blocks) {
    sample_end end = RAN_WHOLE;
    for (uint64_t i = 1; i < blocks && i <= 2 * (uint64_t)MOST_PAIRS && end == RAN_WHOLE; i++)
        end = run_sample(kernel, i, 1);
    return end;
}

static void count_samples(const emu_launchable *kernel, const launch_record *record,
                          uint64_t blocks) {
    emu_on_launch(record, kernel->registers);
    sample_end end = run_pairs(kernel, blocks);
    if (end == STUCK && emu_now.block > 0) {
        emu_drop_counts();
        emu_on_launch(record, kernel->registers);
        end = run_next_blocks(kernel, blocks);
    }
    const double busy_share =
        end == CUT_SHORT && emu_now.block == 0 ? share_of_busy(kernel, blocks) : 1;
    flops_left -= emu_end_samples(end != STUCK, end == CUT_SHORT, busy_share, flops_left);
}

static struct known_launch *find_or_add(const emu_launchable *kernel, const launch_record *record) {
    struct known_launch wanted = {.kernel = kernel->identity, .shared_bytes = record->shared_bytes};
    __builtin_memcpy(wanted.grid, record->grid, sizeof wanted.grid);
    __builtin_memcpy(wanted.block, record->block, sizeof wanted.block);
    for (struct known_launch *each = known;
         each < known + known_count && each < known + KNOWN_LAUNCHES; each++)
        if (__builtin_memcmp(each, &wanted, offsetof(struct known_launch, records_start)) == 0)
            return each;
    struct known_launch *added = &known[known_count++ % KNOWN_LAUNCHES];
    *added = wanted;
    return added;
}

// A loop of launches of one shape is sampled at first, and then only each time that it has doubled.
void emu_model_launch(const emu_launchable *kernel, const launch_record *record) {
    struct known_launch *same = find_or_add(kernel, record);
    const int times = same->times++;
    if (times > SAMPLES_OF_A_REPEAT && times & (times - 1)) {
        emu_write_record(RECORD_AGAIN, &(again_record){same->records_start, record->stream},
                         sizeof(again_record));
        return;
    }
    same->records_start = emu_trace_length();
    count_samples(kernel, record, emu_block_count());
}

void emu_note_host_call(host_call_kind kind, size_t bytes) {
    if (emu_now.is_modelling)
        emu_write_record(RECORD_HOST_CALL, &(host_call_record){kind, (double)bytes},
                         sizeof(host_call_record));
}
