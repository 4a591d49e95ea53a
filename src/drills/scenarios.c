// The interviews' stories. A follow-up restates what it needs, so one miss does not cause another.
#include "../../common/base/text.h"
#include "many_gpus.h"
#include "slips.h"
#include "twists.h"

#include <math.h>

static bool is_memory_bound(const workload *load, const setting *on) {
    return intensity_of(load->cost) < rl_ridge(peak_for(load, on), on->bandwidth);
}

static bool is_clearly(rl_verdict verdict, const workload *load, const setting *on) {
    return is_clear_of_ridge(load, on) && is_memory_bound(load, on) == (verdict == RL_MEMORY_BOUND);
}

static void add_verdict(interview *into, const workload *load, const setting *on,
                        const char *lead) {
    question *q = follow_up(into, CLASSIFYING, "ridge");
    say(q, "%s Is it memory-bound or compute-bound?", lead);
    key_verdict(q, load, on);
}

static void add_floor(interview *into, const workload *load, const setting *on, const char *text) {
    question *q = follow_up(into, ESTIMATING, "floor");
    say(q, "%s", text);
    key_floor(q, load, on);
}

bool write_serving(dice *with, const setting *on, interview *into) {
    const number_type *type = on->matrix_type;
    const language_model *model = draw_model(with, on, type, 0.3);
    double batch = PICK(with, 8, 16, 32, 64), tokens = PICK(with, 4096, 8192, 16384, 32768);
    double cache_each = cache_bytes_of(model, tokens, type),
           weights = model->parameters * type->bytes;
    workload step = {.cost = rl_cost_decode_step(model->parameters, type->bytes, 1, 0),
                     .fmas = model->parameters,
                     .type = type,
                     .on_matrix_cores = on->has_matrix_cores};
    rl_format(step.counts, sizeof step.counts,
              "Each parameter is read once, as %g bytes, and used in one FMA.", type->bytes);

    question *q = follow_up(into, ESTIMATING, "decode");
    say_roofs(q, on);
    say(q,
        "You are to serve a dense model of %g billion parameters on it, in %s. Start with one user and a short context.\nHow many bytes does each new token move?",
        model->parameters / 1e9, type->name);
    key_bytes(q, &step, in_gigabytes);
    add_verdict(into, &step, on, "Take that step as one kernel.");
    q = follow_up(into, ESTIMATING, "decode");
    say(q, "So how many tokens a second can that user get, at most?");
    key_tokens_a_second(q, on, model->parameters, type, 1, 0);

    add_lever(into, with, with_one_user);
    q = follow_up(into, CLASSIFYING, "batch");
    say(q,
        "A batch of sequences shares one read of the weights. Counting only those bytes, from what batch on is a step compute-bound?");
    key_critical_batch(q, on, on->has_matrix_cores, type->bytes);
    bool batching_pays = q->key >= 6 && accepts_rounding_up(q);

    q = follow_up(into, ESTIMATING, "kv-cache");
    say(q,
        "The contexts grow. The model has %g layers, %g query heads, %g KV heads and a head size of %g.\nHow large is the KV cache, in %s, for %g users with %g tokens each?",
        model->layers, model->heads, model->kv_heads, model->head_size, type->name, batch, tokens);
    key_cache_size(q, model, batch, tokens, type);
    q = follow_up(into, ESTIMATING, "decode");
    say(q,
        "With those %s of cache beside %s of weights, how many tokens a second do the %g users get in all?",
        FIG_IN(batch * cache_each, "B"), FIG_IN(weights, "B"), batch);
    key_tokens_a_second(q, on, model->parameters, type, batch, cache_each);
    add_lever(into, with, with_long_contexts);

    add_slow_kernel(into, with, on);
    add_kernel_surprises(into, with, 2);
    step.cost = rl_cost_decode_step(model->parameters, type->bytes, batch, cache_each);
    return batching_pays && batch * cache_each >= 1.5 * weights &&
           is_clearly(RL_MEMORY_BOUND, &step, on) &&
           rl_cost_bytes(step.cost) <= fmax(on->memory_bytes, 8e9);
}

bool write_long_context(dice *with, const setting *on, interview *into) {
    const number_type *type = on->matrix_type;
    double tokens = PICK(with, 4096, 8192, 16384), head_size = PICK(with, 64, 128, 128);
    rl_attention shape = rl_one_head(tokens, head_size, type->bytes, false);
    shape.heads = shape.kv_heads = PICK(with, 16, 32);
    workload unfused = attention(&shape, type);
    shape.fused = true;
    workload fused = attention(&shape, type);

    question *q = follow_up(into, ESTIMATING, "attention");
    say_roofs(q, on);
    say(q,
        "Long prompts are slow on it. One attention layer has %g heads of size d = %g, in %s, with no mask.\nHow many FLOPs does it do on s = %g tokens?",
        shape.heads, head_size, type->name, tokens);
    key_flops(q, &unfused);
    q = follow_up(into, ESTIMATING, "attention");
    say(q,
        "It is written as three calls: a GEMM writes the scores, a softmax reads them and writes the probabilities, and a GEMM reads those. How many bytes move?");
    key_bytes(q, &unfused, in_gigabytes);
    add_verdict(into, &unfused, on, "Take the three calls together.");
    add_floor(into, &unfused, on, "What is the least time that the layer can take, written so?");

    add_lever(into, with, with_unfused_attention);
    add_floor(
        into, &fused, on,
        "Now the three calls are fused into one kernel: only Q, K, V and the output cross the bus, once each. What is the new floor?");
    q = follow_up(into, CLASSIFYING, "attention");
    say(q, "Below what sequence length is even the fused kernel memory-bound?");
    key_crossover(q, on, head_size, false);
    add_lever(into, with, with_fused_attention);

    add_slow_kernel(into, with, on);
    add_kernel_surprises(into, with, 1);
    q = follow_up(into, KNOWING_LIMITS, "attention");
    double group = PICK(with, 1, 4, 8);
    say(q,
        "Then comes decoding: one new token against %g cached ones, with %g query head%s for each KV head. What is the fused kernel's intensity now?",
        tokens, group, group > 1 ? "s" : "");
    key_shared_keys(q, group, tokens, head_size, type);
    return is_clearly(RL_MEMORY_BOUND, &unfused, on) && is_clearly(RL_COMPUTE_BOUND, &fused, on) &&
           rl_cost_bytes(unfused.cost) / 2 <= fmax(on->memory_bytes, 4e9);
}

bool write_matmul(dice *with, const setting *on, interview *into) {
    double side = PICK(with, 4096, 8192), thin_rows = PICK(with, 8, 16, 32);
    workload square = gemm(side, side, side, &fp32),
             narrow = gemm(side, side, side, on->matrix_type);
    workload thin = gemm(thin_rows, side, side, on->matrix_type);

    question *q = follow_up(into, ESTIMATING, "intensity");
    say_roofs(q, on);
    say(q,
        "You are to write a GEMM for it, on %g x %g matrices in fp32.\nHow many FLOPs is one product?",
        side, side);
    key_flops(q, &square);
    add_verdict(into, &square, on, "Suppose that each matrix crosses the bus once.");
    add_floor(into, &square, on, "What time do you aim for: what is the floor?");
    add_slow_matmul(into, with, on);
    add_lever(into, with, with_a_slow_gemm);
    add_lever(into, with, with_a_fast_gemm);

    char lead[160];
    rl_format(
        lead, sizeof lead,
        "Back to the whole product of %g x %g matrices. With all three in %s, on the matrix cores, what is the floor?",
        side, side, on->matrix_type->name);
    add_floor(into, &narrow, on, lead);
    rl_format(lead, sizeof lead,
              "Someone calls that kernel with M = %g rows, and N and K as before.", thin_rows);
    add_verdict(into, &thin, on, lead);
    add_kernel_surprises(into, with, 1);
    return on->matrix_peak >= 3 * on->vector_peak && is_clearly(RL_COMPUTE_BOUND, &square, on) &&
           is_clearly(RL_MEMORY_BOUND, &thin, on);
}

bool write_training_step(dice *with, const setting *on, interview *into) {
    double n = 1e6 * PICK(with, 100, 200, 250, 500), kernels = PICK(with, 3, 4, 5, 6);
    workload one = elementwise("`y[i] = a * x[i] + b`", n, &fp32, 1, 1, 0), chain = one;
    chain.cost = rl_cost_plus(one.cost, kernels - 1, one.cost);
    chain.fmas *= kernels;
    rl_format(chain.counts, sizeof chain.counts,
              "Each of the %g kernels does 2 FLOPs an element, and reads and writes 4 bytes.",
              kernels);
    double floor_s = floor_of(chain.cost, on->vector_peak, on->bandwidth);
    double seconds = rl_round_to_digits(floor_s * PICK(with, 1.07, 1.1, 1.13), 3);
    workload fused = one;
    fused.cost = rl_cost_fma_chain(n, fp32.bytes, kernels);
    fused.fmas = chain.fmas;
    rl_format(fused.counts, sizeof fused.counts,
              "Each element takes %g FMAs, and one read and one write of 4 bytes.", kernels);

    question *q = follow_up(into, ESTIMATING, "intensity");
    say_roofs(q, on);
    say(q,
        "A training step on it spends too long between its GEMMs. There, %g kernels run in a row. Each does one FMA on every element of the tensor before it, and writes a new one: %s million elements in fp32.\nHow many bytes do they move in all?",
        kernels, FIG(n / 1e6));
    key_bytes(q, &chain, in_gigabytes);
    add_verdict(into, &chain, on, "Take the chain as a whole.");
    add_floor(into, &chain, on, "What is the least time that it can take?");
    q = follow_up(into, CLASSIFYING, "floor");
    say(q, "You measure %s. What share of its roof is that?", TIME(seconds));
    key_share_of_roof(q, &chain, on, seconds);

    q = follow_up(into, KNOWING_LIMITS, "fusion");
    say(q,
        "A colleague says that there is little left to gain. Only the last tensor is ever used. Still in fp32, how many times faster than %s could it be, at best?",
        TIME(seconds));
    set_key(q, as_factor, seconds / floor_of(fused.cost, on->vector_peak, on->bandwidth),
            WHITEBOARD);
    add_slip(q, &roof_as_best, seconds / floor_s);
    work(q, "Only one read and one write are needed, which take %s.\n",
         TIME(floor_of(fused.cost, on->vector_peak, on->bandwidth)));
    add_lever(into, with, with_a_chain);
    add_verdict(into, &fused, on, "The large chain is now one fused kernel.");
    add_lever(into, with, with_a_fused_chain);

    add_slow_kernel(into, with, on);
    add_kernel_surprises(into, with, 1);
    return is_clearly(RL_MEMORY_BOUND, &fused, on);
}

bool write_many_gpus(dice *with, const setting *on, interview *into) {
    double parameters = 1e9 * PICK(with, 20, 30, 40, 70, 100),
           tokens = 1e12 * PICK(with, 1, 2, 5, 10);
    double gpus = PICK(with, 500, 1000, 2000, 4000), mfu_percent = PICK(with, 30, 40, 50);
    double tokens_each = 1024 * PICK(with, 1, 2, 4, 8, 16, 32);
    double gradient_bytes = parameters * bf16.bytes;
    gpu_link link = draw_link(with, on);

    question *q = follow_up(into, ESTIMATING, "training-time");
    say_roofs(q, on);
    say(q,
        "You are to train a dense model of %g billion parameters on %g such GPUs, for %g trillion tokens.\nCounting only the products with its weights, how many FLOPs is that?",
        parameters / 1e9, gpus, tokens / 1e12);
    key_training_flops(q, parameters, tokens);
    q = follow_up(into, ESTIMATING, "training-time");
    say(q,
        "The %g GPUs multiply in %s, and reach %g%% " MFU_MEANING ". How many days does it take?",
        gpus, on->matrix_type->name, mfu_percent);
    key_training_days(q, on, parameters, tokens, gpus, mfu_percent);
    bool is_feasible = q->key >= 2 && q->key <= 200;
    q = follow_up(into, ESTIMATING, "training-memory");
    say(q, TRAINING_STATE " How much memory do these take, for the %g billion?", parameters / 1e9);
    key_training_state(q, parameters, SHARD_NOTHING, gpus);
    add_lever(into, with, with_a_large_model);

    q = follow_up(into, ESTIMATING, "collectives");
    say(q, "Now leave memory aside. " DATA_PARALLELISM " ");
    say_link(q, link);
    say(q, "\nHow long does that take at best, for %s of gradients on %g GPUs?",
        FIG_IN(gradient_bytes, "B"), gpus);
    key_all_reduce(q, gradient_bytes, gpus, link);
    link.quoted = ONE_WAY;
    q = follow_up(into, CLASSIFYING, "network");
    say(q,
        "Each GPU sends at %s, and takes %s tokens a step. With the FLOPs at the peak, is a step network-bound or compute-bound?",
        FIG_IN(link.rate, "B/s"), FIG(tokens_each));
    bool is_clear = key_network_verdict(q, on, tokens_each, gpus, link);
    q = follow_up(into, CLASSIFYING, "network");
    say(q, "At how many tokens a step, for each GPU, are the two times equal?");
    key_tokens_to_hide(q, on, gpus, link);
    add_lever(into, with, with_an_all_reduce);

    add_slow_kernel(into, with, on);
    add_network_surprise(into, with);
    return on->matrix_type->bytes == bf16.bytes && is_feasible && is_clear &&
           training_state_bytes(parameters, SHARD_NOTHING, gpus) > on->memory_bytes;
}
