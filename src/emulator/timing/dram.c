// What crosses the bus. A sector that several blocks use crosses once, as they run at about the
// same time; so an array gives at most as many sectors as it has, but for those used at random.
#include "parts.h"

#include <math.h>

enum { MOST_STREAMS_OF_SECTORS = 1024 };

// The first uses that one line of the source makes of one array.
static struct sector_stream {
    uint32_t line;
    access_kind kind;
    emu_array *array;
    double sectors, lines, random_sectors, in_l2_sectors; // the last were left by earlier work
    double block_sectors;                                 // of the block in hand
    double stored_bytes;
    uint64_t block, work_at_last_use;
    size_t first, end;
} streams[MOST_STREAMS_OF_SECTORS], *last_stream;
static int stream_count;
static double prefetched_lines;
static double refetched_bytes[2], bytes_brought; // the last over the whole program

void emu_begin_dram(void) {
    stream_count = 0;
    last_stream = NULL;
    prefetched_lines = refetched_bytes[0] = refetched_bytes[1] = 0;
}

static bool is_stream_of(const struct sector_stream *stream, const warp_step *step) {
    return stream->line == step->line && stream->array == step->array &&
           stream->kind == (access_kind)step->kind;
}

static struct sector_stream *stream_of(const warp_step *step) {
    if (last_stream && is_stream_of(last_stream, step)) return last_stream;
    for (last_stream = streams; last_stream < streams + stream_count; last_stream++)
        if (is_stream_of(last_stream, step)) return last_stream;
    if (stream_count == MOST_STREAMS_OF_SECTORS) return --last_stream;
    stream_count++;
    *last_stream =
        (struct sector_stream){step->line, (access_kind)step->kind, step->array, .first = SIZE_MAX};
    return last_stream;
}

static bool was_left_in_l2(const emu_array *array, size_t offset) {
    return offset >= array->cached.first && offset < array->cached.end &&
           bytes_brought - array->cached.bytes_before < emu_costs.l2_bytes;
}

bool emu_note_first_use(const warp_step *step, line_use use, int sectors) {
    struct sector_stream *stream = stream_of(step);
    const size_t offset = emu_offset_of(use);
    const double weight = emu_timing.weight, size = (double)step->array->size;
    const bool was_left = was_left_in_l2(step->array, offset);
    if (stream->block != emu_now.blocks_run) stream->block_sectors = 0;
    stream->block = emu_now.blocks_run;
    stream->block_sectors += sectors;
    stream->sectors += weight * sectors;
    stream->lines += weight;
    stream->random_sectors += step->is_random ? weight * sectors : 0;
    stream->in_l2_sectors += was_left ? weight * sectors * step->array->cached.share : 0;
    stream->work_at_last_use = step->work;
    if (offset < stream->first) stream->first = offset;
    if (offset + LINE_BYTES > stream->end) stream->end = offset + LINE_BYTES;
    const bool is_shared = stream->block_sectors * RL_SECTOR_BYTES * emu_timing.blocks > 2 * size;
    return was_left || (is_shared && size < emu_costs.l2_bytes);
}

void emu_note_stored_bytes(const warp_step *step) {
    stream_of(step)->stored_bytes += emu_timing.weight * step->bytes;
}

void emu_note_dram_refetch(uint32_t line, bool is_store, double sectors) {
    const double bytes = sectors * RL_SECTOR_BYTES;
    refetched_bytes[is_store] += emu_timing.weight * bytes;
    emu_charge(line, DRAM_BUSY, bytes / (is_store ? emu_costs.write_gbs : emu_costs.read_gbs));
}

void emu_time_prefetch(int lines) {
    prefetched_lines += emu_timing.weight * lines;
}

bool emu_loads_were_prefetched(void) {
    double loaded_lines = 0;
    for (const struct sector_stream *each = streams; each < streams + stream_count; each++)
        loaded_lines += each->kind == GLOBAL_LOAD ? each->lines : 0;
    return prefetched_lines > loaded_lines / 2;
}

// Over all the lines of the source.
static struct sector_stream whole_of(const struct sector_stream *part) {
    struct sector_stream whole = {.first = SIZE_MAX};
    for (const struct sector_stream *each = streams; each < streams + stream_count; each++) {
        if (each->array != part->array || each->kind != part->kind) continue;
        whole.sectors += each->sectors;
        whole.stored_bytes += each->stored_bytes;
        if (each->first < whole.first) whole.first = each->first;
        if (each->end > whole.end) whole.end = each->end;
        if (each->work_at_last_use > whole.work_at_last_use)
            whole.work_at_last_use = each->work_at_last_use;
    }
    if (emu_timing.has_signals || emu_timing.was_cut_short)
        whole.first = 0, whole.end = part->array->size;
    return whole;
}

static void leave_in_l2(emu_array *array, size_t first, size_t end, double bytes,
                        double bytes_before) {
    const double share = end > first ? fmin(1, bytes / (double)(end - first)) : 0;
    array->cached = (cached_bytes){first, end, bytes_before, share};
}

// Returns the stream's distinct bytes.
static double charge_stream(const struct sector_stream *stream, double scale, double moved[2]) {
    if (stream->sectors == 0) return 0;
    const struct sector_stream whole = whole_of(stream);
    const double span = (double)(whole.end - whole.first),
                 asked = scale * whole.sectors * RL_SECTOR_BYTES;
    const double distinct = scale * stream->sectors * RL_SECTOR_BYTES * fmin(1, span / asked);
    const double cold_share = 1 - stream->in_l2_sectors / stream->sectors;
    // A sector that is left partly written must be read first.
    const bool reads = stream->kind != GLOBAL_STORE ||
                       scale * whole.stored_bytes < 0.9 * fmin(span, asked),
               writes = stream->kind != GLOBAL_LOAD;
    const double byte_ns = reads / emu_costs.read_gbs + writes / emu_costs.write_gbs;
    const double random_misses =
        scale * stream->random_sectors * fmax(0, 1 - emu_costs.l2_bytes / span);
    const double lone_lines = asked < span / 2 ? cold_share * scale * stream->lines : 0;
    const double scattered_ns =
        fmax(random_misses, lone_lines) /
        (writes ? CONSTANT(DRAM_SCATTERED_STORE_RATE) : CONSTANT(DRAM_SCATTERED_LOAD_RATE));
    line_times *times = &emu_line_times[stream->line];
    times->busy_ns[DRAM_BUSY] += fmax(cold_share * distinct * byte_ns, scattered_ns);
    times->new_bytes[stream->kind] += distinct;
    const double bytes = fmax(cold_share * distinct, random_misses * RL_SECTOR_BYTES);
    moved[0] += reads ? bytes : 0;
    moved[1] += writes ? bytes : 0;
    return distinct;
}

// The bus loses time whenever it turns from reading to writing, which is why a copy is the slowest.
static void charge_turns(double read, double written) {
    const double plain_ns = read / emu_costs.read_gbs + written / emu_costs.write_gbs;
    const double turns_ns = fmin(read, written) * (2 / emu_costs.copy_gbs - 1 / emu_costs.read_gbs -
                                                   1 / emu_costs.write_gbs);
    for (uint32_t line = 0; turns_ns > 0 && line < emu_line_count; line++)
        if (emu_line_times[line].is_used)
            emu_line_times[line].busy_ns[DRAM_BUSY] *= 1 + turns_ns / plain_ns;
}

double emu_charge_dram(double scale) {
    double moved[2] = {scale * refetched_bytes[0], scale * refetched_bytes[1]};
    const double bytes_before = bytes_brought;
    for (const struct sector_stream *each = streams; each < streams + stream_count; each++) {
        bytes_brought += charge_stream(each, scale, moved);
        const struct sector_stream whole = whole_of(each);
        leave_in_l2(each->array, whole.first, whole.end, scale * whole.sectors * RL_SECTOR_BYTES,
                    bytes_before);
    }
    charge_turns(moved[0], moved[1]);
    return 2 * fmin(moved[0], moved[1]) / fmax(moved[0] + moved[1], 1);
}

void emu_time_copy(emu_array *array, size_t offset, size_t bytes) {
    leave_in_l2(array, offset, offset + bytes, (double)bytes, bytes_brought);
    bytes_brought += (double)bytes;
}

double emu_work_to_cover_arrays(double scale) {
    // A block that takes its work from a counter has done that of the others too.
    double most = emu_timing.has_signals ? 1 / emu_timing.blocks : 1;
    for (const struct sector_stream *each = streams; each < streams + stream_count; each++) {
        const struct sector_stream whole = whole_of(each);
        // What the block did after its last new sector went into the next one.
        if (each->array->is_handed_over && whole.sectors > LINE_SECTORS * emu_timing.weight)
            most =
                fmax(most, (double)each->array->size / (scale * whole.sectors * RL_SECTOR_BYTES) *
                               (double)whole.work_at_last_use / (double)emu_timing.work);
    }
    return most;
}
