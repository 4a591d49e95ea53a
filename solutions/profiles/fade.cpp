// A thread takes a whole pixel, so every lane has a channel to fade.
#include "../../exercises/profiles/arrays.h"

enum { CHANNELS = 4, STEPS = 128, THREADS = 256 };

__device__ float faded(float alpha) {
#pragma unroll 8
    for (int step = 0; step < STEPS; step++) alpha -= 0.01f * alpha * alpha;
    return alpha;
}

__global__ void fade(const float4 *in, float4 *out) {
    const int i = blockIdx.x * THREADS + threadIdx.x;
    float4 pixel = in[i];
    pixel.w = faded(pixel.w);
    out[i] = pixel;
}

int main() {
    float *in = new_array<float>(N, 1), *out = new_array<float>(N);
    fade<<<N / CHANNELS / THREADS, THREADS>>>((const float4 *)in, (float4 *)out);
    print_checksum(out, N);
    return 0;
}
