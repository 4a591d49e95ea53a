// For each head: all scores to memory, a softmax, and a second product.
#include "gpu.h"

__device__ float scores[8192 * 8192];

__global__ void score(const half *q, const half *k, int tokens) {
    __shared__ float queries[32][129], keys[32][129];
    if (blockIdx.x > blockIdx.y) return;
    const int x = threadIdx.x, top = blockIdx.y * 32, left = blockIdx.x * 32;
    for (int y = threadIdx.y; y < 32; y += 8)
        for (int d = x; d < 128; d += 32) {
            queries[y][d] = __half2float(q[min(top + y, tokens - 1) * 128 + d]);
            keys[y][d] = __half2float(k[min(left + y, tokens - 1) * 128 + d]);
        }
    __syncthreads();
    float sums[4] = {};
    for (int d = 0; d < 128; d++)
        for (int i = 0; i < 4; i++) sums[i] += queries[threadIdx.y + 8 * i][d] * keys[x][d];
    for (int i = 0, row = top + threadIdx.y; i < 4; i++, row += 8)
        if (row < tokens && left + x <= row)
            scores[row * tokens + left + x] = sums[i] * 0.08838835F;
}

__global__ void softmax(int tokens) {
    const int lane = threadIdx.x, row = blockIdx.x;
    float *own = scores + row * tokens, most = -3e38F, sum = 0;
    for (int c = lane; c <= row; c += 32) most = fmaxf(most, own[c]);
    for (int offset = 16; offset > 0; offset /= 2) most = fmaxf(most, __shfl_xor(most, offset, 32));
    for (int c = lane; c <= row; c += 32) sum += own[c] = __expf(own[c] - most);
    for (int offset = 16; offset > 0; offset /= 2) sum += __shfl_xor(sum, offset, 32);
    for (int c = lane; c <= row; c += 32) own[c] /= sum;
}

__global__ void weigh(const half *v, half *out, int tokens) {
    const int row = blockIdx.x;
    float sum = 0;
    for (int c = 0; c <= row; c++)
        sum += scores[row * tokens + c] * __half2float(v[c * 128 + threadIdx.x]);
    out[row * 128 + threadIdx.x] = __float2half(sum);
}

extern "C" void solve(const half *q, const half *k, const half *v, half *out, int heads,
                      int tokens) {
    const int tiles = (tokens + 31) / 32;
    for (int at = 0; at < heads * tokens * 128; at += tokens * 128) {
        score<<<dim3(tiles, tiles), dim3(32, 8)>>>(q + at, k + at, tokens);
        softmax<<<tokens, 32>>>(tokens);
        weigh<<<tokens, 128>>>(v + at, out + at, tokens);
    }
}
