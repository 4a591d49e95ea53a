// Fades the last of the 4 channels of each pixel, in 128 steps, and copies the other three.
#include "arrays.h"

enum { CHANNELS = 4, STEPS = 128, THREADS = 256 };

__device__ float faded(float alpha) {
#pragma unroll 8
    for (int step = 0; step < STEPS; step++) alpha -= 0.01f * alpha * alpha;
    return alpha;
}

__global__ void fade(const float *in, float *out) {
    const int i = blockIdx.x * THREADS + threadIdx.x;
    float value = in[i];
    if (i % CHANNELS == CHANNELS - 1) value = faded(value);
    out[i] = value;
}

int main() {
    float *in = new_array<float>(N, 1), *out = new_array<float>(N);
    fade<<<N / THREADS, THREADS>>>(in, out);
    print_checksum(out, N);
    return 0;
}
