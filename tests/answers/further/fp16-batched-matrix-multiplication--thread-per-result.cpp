// No tiles and no matrix cores: two neighbouring results a thread.
#include "gpu.h"

__global__ void multiply(const half *a, const half2 *b, half2 *c, int m, int pairs, int k) {
    const int pair = blockIdx.x * 32 + threadIdx.x, row = blockIdx.y * 8 + threadIdx.y;
    if (pair >= pairs || row >= m) return;
    a += ((size_t)blockIdx.z * m + row) * k, b += (size_t)blockIdx.z * k * pairs + pair;
    float left = 0, right = 0;
    for (int i = 0; i < k; i++) {
        const float2 both = __half22float2(b[i * pairs]);
        left += __half2float(a[i]) * both.x, right += __half2float(a[i]) * both.y;
    }
    c[((size_t)blockIdx.z * m + row) * pairs + pair] = __floats2half2_rn(left, right);
}

extern "C" void solve(const half *a, const half *b, half *c, int batch, int m, int n, int k) {
    multiply<<<dim3((n + 63) / 64, (m + 7) / 8, batch), dim3(32, 8)>>>(a, (const half2 *)b,
                                                                       (half2 *)c, m, n / 2, k);
}
