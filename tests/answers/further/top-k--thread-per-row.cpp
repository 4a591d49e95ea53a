// A thread keeps its row's best in a sorted array.
#include "gpu.h"

__global__ void choose(const float *in, float *values, int *indices, int rows, int cols, int k) {
    const int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= rows) return;
    float best[32];
    int places[32];
    for (int c = 0; c < cols; c++) {
        const float value = in[(size_t)row * cols + c];
        if (c >= k && value <= best[k - 1]) continue;
        int at = min(c, k - 1);
        for (; at > 0 && best[at - 1] < value; at--)
            best[at] = best[at - 1], places[at] = places[at - 1];
        best[at] = value, places[at] = c;
    }
    for (int i = 0; i < k; i++) values[row * k + i] = best[i], indices[row * k + i] = places[i];
}

extern "C" void solve(const float *in, float *values, int *indices, int rows, int cols, int k) {
    choose<<<(rows + 31) / 32, 32>>>(in, values, indices, rows, cols, k);
}
