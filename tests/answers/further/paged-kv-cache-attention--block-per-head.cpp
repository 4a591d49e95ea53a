// Each 32 threads take every fourth token, with a running softmax.
#include "gpu.h"

__global__ void attend(const half *q, const half *k, const half *v, const int *page_table,
                       const int *lengths, half *out, int heads, int kv_heads, int pages_each) {
    __shared__ float maxima[4], totals[4], parts[4][128];
    const int lane = threadIdx.x, team = threadIdx.y, head = blockIdx.x, sequence = blockIdx.y;
    const int row = (sequence * heads + head) * 128, length = lengths[sequence];
    float query[4], sums[4] = {}, most = -3e38F, total = 0;
    for (int i = 0; i < 4; i++) query[i] = __half2float(q[row + lane + 32 * i]) * 0.08838835F;
    for (int start = 0; start < length; start += 4) {
        const int t = min(start + team, length - 1),
                  page = page_table[sequence * pages_each + t / 16];
        const size_t at =
            (((size_t)page * kv_heads + head / (heads / kv_heads)) * 16 + t % 16) * 128 + lane;
        float score = 0;
        for (int i = 0; i < 4; i++) score += query[i] * __half2float(k[at + 32 * i]);
        for (int offset = 16; offset > 0; offset /= 2) score += __shfl_xor(score, offset, 32);
        if (start + team >= length) continue;
        const float next = fmaxf(most, score), old = __expf(most - next),
                    weight = __expf(score - next);
        for (int i = 0; i < 4; i++) sums[i] = sums[i] * old + weight * __half2float(v[at + 32 * i]);
        total = total * old + weight;
        most = next;
    }
    for (int i = 0; i < 4; i++) parts[team][lane + 32 * i] = sums[i];
    if (lane == 0) maxima[team] = most, totals[team] = total;
    __syncthreads();
    float sum = total = 0;
    for (int i = 0; i < 4; i++) most = fmaxf(most, maxima[i]);
    for (int i = 0; i < 4; i++) {
        total += totals[i] * __expf(maxima[i] - most);
        sum += parts[i][team * 32 + lane] * __expf(maxima[i] - most);
    }
    out[row + team * 32 + lane] = __float2half(sum / total);
}

extern "C" void solve(const half *q, const half *k, const half *v, const int *page_table,
                      const int *lengths, half *out, int sequences, int heads, int kv_heads,
                      int pages_each) {
    attend<<<dim3(heads, sequences), dim3(32, 4)>>>(q, k, v, page_table, lengths, out, heads,
                                                    kv_heads, pages_each);
}
