// Compares the frames in pairs. Once the loops are unrolled every index is a constant, so the
// array stays in registers.
#include "../../exercises/profiles/arrays.h"

enum { FRAMES = 8, PIXELS = N / FRAMES, LABELS = 32, THREADS = 256 };

__global__ void vote(const int *labels, int *out) {
    const int pixel = blockIdx.x * THREADS + threadIdx.x;
    int seen[FRAMES], most = 0;
#pragma unroll
    for (int frame = 0; frame < FRAMES; frame++) {
        seen[frame] = labels[frame * PIXELS + pixel];
        int votes = 1;
#pragma unroll
        for (int earlier = 0; earlier < frame; earlier++) votes += seen[earlier] == seen[frame];
        most = max(most, votes);
    }
    out[pixel] = most;
}

int main() {
    int *labels = new_array<int>(N, LABELS), *out = new_array<int>(PIXELS);
    vote<<<PIXELS / THREADS, THREADS>>>(labels, out);
    print_checksum(out, PIXELS);
    return 0;
}
