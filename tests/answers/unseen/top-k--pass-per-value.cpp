// A block goes over its row k times, each time for the best that comes after the last.
#include "gpu.h"

enum { THREADS = 256 };

__device__ bool comes_before(float value, int col, float other, int other_col) {
    return value > other || (value == other && col < other_col);
}

__global__ void choose(const float *in, float *values, int *indices, int cols, int k) {
    __shared__ float best[THREADS];
    __shared__ int places[THREADS];
    const int t = threadIdx.x;
    in += (size_t)blockIdx.x * cols;
    float last = INFINITY;
    int last_col = -1;
    for (int i = 0; i < k; i++) {
        float own = -INFINITY;
        int own_col = cols;
        for (int c = t; c < cols; c += THREADS) {
            const float value = in[c];
            if (comes_before(last, last_col, value, c) && comes_before(value, c, own, own_col))
                own = value, own_col = c;
        }
        best[t] = own, places[t] = own_col;
        for (int step = THREADS / 2; step > 0; step /= 2) {
            __syncthreads();
            if (t < step && comes_before(best[t + step], places[t + step], best[t], places[t]))
                best[t] = best[t + step], places[t] = places[t + step];
        }
        __syncthreads();
        last = best[0], last_col = places[0];
        if (t == 0) values[blockIdx.x * k + i] = last, indices[blockIdx.x * k + i] = last_col;
        __syncthreads();
    }
}

extern "C" void solve(const float *in, float *values, int *indices, int rows, int cols, int k) {
    choose<<<rows, THREADS>>>(in, values, indices, cols, k);
}
