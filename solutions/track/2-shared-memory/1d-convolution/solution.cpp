// out[i] = the sum of in[i + t] x filter[t]. At 31 taps that is 62 FLOPs for 8 bytes: memory-bound,
// but only if the 31 uses of each input cost next to nothing.
#include "gpu.h"

// A thread makes OWN fours of results. That is odd, or its neighbours' reads would meet in a bank.
enum { THREADS = 128, OWN = 3, TILE = 4 * OWN * THREADS, MOST_TAPS = 128 };

// Zeros fill the filter up to whole fours, and stand in for the signal past its end.
__device__ float4 load_ragged(const float *from, int i, int n) {
    return make_float4(i < n ? from[i] : 0, i + 1 < n ? from[i + 1] : 0,
                       i + 2 < n ? from[i + 2] : 0, i + 3 < n ? from[i + 3] : 0);
}

// Slides a window of registers along the signal. Each step reads one more four of the signal and
// one of the filter, for 16 x OWN FMAs.
__device__ void slide(const float4 *signal, const float4 *weights, int steps, float *sums) {
    float4 window[OWN + 1];
#pragma unroll
    for (int i = 0; i < OWN; i++) window[i] = signal[i];
#pragma unroll 4
    for (int step = 0; step < steps; step++) {
        const float4 taps = weights[step];
        window[OWN] = signal[OWN + step];
#pragma unroll
        for (int tap = 0; tap < 4; tap++)
#pragma unroll
            for (int i = 0; i < 4 * OWN; i++)
                sums[i] += ((const float *)&taps)[tap] * ((float *)window)[i + tap];
#pragma unroll
        for (int i = 0; i < OWN; i++) window[i] = window[i + 1];
    }
}

__global__ void __launch_bounds__(THREADS)
    convolve(const float *__restrict__ in, const float *__restrict__ filter,
             float *__restrict__ out, int n, int taps) {
    __shared__ float4 tile[(TILE + MOST_TAPS) / 4], weights[MOST_TAPS / 4];
    const int t = threadIdx.x, start = blockIdx.x * TILE, steps = (taps + 3) / 4;
    if (start + TILE + MOST_TAPS <= n) {
        const float4 *signal = (const float4 *)&in[start];
        float4 loaded[OWN];
#pragma unroll
        for (int i = 0; i < OWN; i++) loaded[i] = signal[i * THREADS + t];
        if (t < steps) {
            const float4 halo = signal[TILE / 4 + t];
            weights[t] = load_ragged(filter, 4 * t, taps);
            tile[TILE / 4 + t] = halo;
        }
#pragma unroll
        for (int i = 0; i < OWN; i++) tile[i * THREADS + t] = loaded[i];
    } else {
        if (t < steps) weights[t] = load_ragged(filter, 4 * t, taps);
        for (int i = t; i < TILE / 4 + steps; i += THREADS)
            tile[i] = load_ragged(in, start + 4 * i, n);
    }
    __syncthreads();
    float4 sums[OWN] = {};
    slide(&tile[t * OWN], weights, steps, (float *)sums);

    // The results go back through the tile, so that neighbouring lanes store neighbouring fours.
    __syncthreads();
#pragma unroll
    for (int i = 0; i < OWN; i++) tile[t * OWN + i] = sums[i];
    __syncthreads();
#pragma unroll
    for (int i = 0; i < OWN; i++) {
        const float4 four = tile[i * THREADS + t];
        const int first = start + 4 * (i * THREADS + t), left = n - taps + 1 - first;
        if (left >= 4)
            *(float4 *)&out[first] = four;
        else
#pragma unroll
            for (int k = 0; k < 3; k++)
                if (k < left) out[first + k] = ((const float *)&four)[k];
    }
}

extern "C" void solve(const float *in, const float *filter, float *out, int n, int taps) {
    convolve<<<(n - taps + TILE) / TILE, THREADS>>>(in, filter, out, n, taps);
}
