// For each pixel, finds how many of 8 frames agree on its commonest label.
#include "arrays.h"

enum { FRAMES = 8, PIXELS = N / FRAMES, LABELS = 32, THREADS = 256 };

__global__ void vote(const int *labels, int *out) {
    const int pixel = blockIdx.x * THREADS + threadIdx.x;
    int votes[LABELS] = {}, most = 0;
    for (int frame = 0; frame < FRAMES; frame++)
        most = max(most, ++votes[labels[frame * PIXELS + pixel]]);
    out[pixel] = most;
}

int main() {
    int *labels = new_array<int>(N, LABELS), *out = new_array<int>(PIXELS);
    vote<<<PIXELS / THREADS, THREADS>>>(labels, out);
    print_checksum(out, PIXELS);
    return 0;
}
