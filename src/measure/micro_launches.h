// Microbenchmarks of getting work started: blocks, kernels, and the host's calls between them.
#ifndef MICRO_LAUNCHES_H
#define MICRO_LAUNCHES_H

#include "../../common/base/clock.h"
#include "micro_memory.h"

// The host can queue this many while the GPU dawdles QUEUE_DAWDLES times.
enum { QUEUED_KERNELS = 64, QUEUE_DAWDLES = 10, HOST_SAMPLES = 21 };
// Every GPU gives a block this much without being asked.
enum { LARGE_SHARED_BYTES = 48 << 10 };

static __global__ void find_index(unsigned *never) {
    keep_alive(blockIdx.x * blockDim.x + threadIdx.x, never);
}

template <typename... Arguments>
double ns_a_block(micro_timer *timer, int threads, size_t shared_bytes,
                  void (*kernel)(Arguments...), Arguments... arguments) {
    const int units = timer->gpu->units;
    return ns_a_repeat(timer,
                       [&](int repeats) {
                           kernel<<<repeats * units, threads, shared_bytes>>>(arguments...);
                       }) /
           units;
}

// With as few blocks at a time as shared memory can force, each must wait for one to end.
template <typename... Arguments>
double block_turnover_ns(micro_timer *timer, int threads, void (*kernel)(Arguments...),
                         Arguments... arguments) {
    int resident = 1;
    size_t bytes = LARGE_SHARED_BYTES;
    hipDeviceProp_t properties;
    if (hipGetDeviceProperties(&properties, timer->gpu->index) != hipSuccess) return NAN;
    if (properties.sharedMemPerBlockOptin > bytes) bytes = properties.sharedMemPerBlockOptin;
    if (hipFuncSetAttribute((const void *)kernel, hipFuncAttributeMaxDynamicSharedMemorySize,
                            (int)bytes) != hipSuccess ||
        hipOccupancyMaxActiveBlocksPerMultiprocessor(&resident, kernel, threads, bytes) !=
            hipSuccess)
        return NAN;
    return ns_a_block(timer, threads, bytes, kernel, arguments...) * timer->gpu->units * resident;
}

static double queued_kernels_ns(micro_timer *timer, int kernels) {
    double samples[HOST_SAMPLES];
    for (double &sample : samples) {
        for (int i = 0; i < QUEUE_DAWDLES; i++) dawdle<<<1, 1>>>(NULL);
        sample = 1e6 * micro_ms(
                           timer,
                           [](int count) {
                               for (int i = 0; i < count; i++) empty_kernel<<<1, 1>>>();
                           },
                           kernels);
    }
    return rl_summarize(samples, HOST_SAMPLES).median;
}

// `call` returns the last status.
template <typename Call> double host_ns(Call call) {
    double samples[HOST_SAMPLES];
    for (double &sample : samples) {
        const double start_ms = rl_clock_ms();
        sample = call() == hipSuccess ? 1e6 * (rl_clock_ms() - start_ms) : NAN;
    }
    return rl_summarize(samples, HOST_SAMPLES).median;
}

static void measure_launches(micro_timer *timer, double *constants) {
    constants[RL_BLOCK_RATE] = 1 / ns_a_block(timer, timer->gpu->wave_size, 0, empty_kernel);
    constants[RL_BLOCK_NS] = block_turnover_ns(timer, MICRO_THREADS, empty_kernel);
    constants[RL_LARGE_BLOCK_NS] =
        block_turnover_ns(timer, RL_LARGE_BLOCK_THREADS, find_index, timer->gpu->tallies);
    constants[RL_TIMED_KERNEL_NS] = queued_kernels_ns(timer, 1);
    constants[RL_KERNEL_NS] =
        (queued_kernels_ns(timer, 1 + QUEUED_KERNELS) - constants[RL_TIMED_KERNEL_NS]) /
        QUEUED_KERNELS;
    constants[RL_SYNCHRONISE_NS] = host_ns([] {
        empty_kernel<<<1, 1>>>();
        return hipDeviceSynchronize();
    });
    static char on_host[4 << 20];
    constants[RL_HOST_COPY_RATE] =
        sizeof on_host / host_ns([&] {
            return hipMemcpy(on_host, timer->gpu->pool, sizeof on_host, hipMemcpyDeviceToHost);
        });
    constants[RL_ALLOCATE_NS] = host_ns([] {
        void *bytes = NULL;
        const hipError_t status = hipMalloc(&bytes, 4 * (size_t)RL_MIB);
        return status == hipSuccess ? hipFree(bytes) : status;
    });
}

#endif
