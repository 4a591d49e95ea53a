// The median is the value with as many before it as after, and the loops are unrolled.
#include "gpu.h"

enum { MOST_FRAMES = 15 };

__global__ void median(const float *in, float *out, int frames, int pixels) {
    const int pixel = blockIdx.x * blockDim.x + threadIdx.x;
    if (pixel >= pixels) return;
    float seen[MOST_FRAMES], found = 0;
#pragma unroll
    for (int i = 0; i < MOST_FRAMES; i++) seen[i] = i < frames ? in[i * pixels + pixel] : 3e38F;
#pragma unroll
    for (int i = 0; i < MOST_FRAMES; i++) {
        int rank = 0;
#pragma unroll
        for (int j = 0; j < MOST_FRAMES; j++)
            rank += j < i ? seen[j] <= seen[i] : seen[j] < seen[i];
        if (rank == frames / 2) found = seen[i];
    }
    out[pixel] = found;
}

extern "C" void solve(const float *in, float *out, int frames, int pixels) {
    median<<<(pixels + 255) / 256, 256>>>(in, out, frames, pixels);
}
