// All three gradients of a layer norm in one pass: x and dy are read and dx is written, 12 bytes
// an element. Below, z is the standardised x, and g is dy x gain.
#include "gpu.h"

enum { OWN = 8, MOST_THREADS = 1024, LEAST_WARP_SIZE = 32, MOST_WARP_SIZE = 64 };
constexpr float EPSILON = 1e-5F;

__device__ float2 warp_sums(float a, float b) {
    for (int offset = warpSize / 2; offset > 0; offset /= 2) {
        a += __shfl_xor(a, offset);
        b += __shfl_xor(b, offset);
    }
    return make_float2(a, b);
}

// Every thread gets the block's sums of a and of b, for the price of one barrier.
__device__ float2 block_sums(float a, float b, float2 *of_warps) {
    const int lane = threadIdx.x % warpSize, warps = blockDim.x / warpSize;
    const float2 own = warp_sums(a, b);
    if (lane == 0) of_warps[threadIdx.x / warpSize] = own;
    __syncthreads();
    const float2 part = lane < warps ? of_warps[lane] : make_float2(0, 0);
    return warp_sums(part.x, part.y);
}

// A thread has the same columns in every row of its block, so their sums stay in its registers.
__global__ void __launch_bounds__(MOST_THREADS)
    backward(const float *__restrict__ x, const float *__restrict__ gain,
             const float *__restrict__ dy, float *__restrict__ dx, float *dgain, float *dbias,
             int rows, int cols) {
    __shared__ float2 of_warps[2][MOST_THREADS / LEAST_WARP_SIZE];
    const int first =
        threadIdx.x / MOST_WARP_SIZE * MOST_WARP_SIZE * OWN + threadIdx.x % MOST_WARP_SIZE;
    const float share = 1.0F / cols;
    float own_dgain[OWN] = {}, own_dbias[OWN] = {};
    for (int row = blockIdx.x; row < rows; row += gridDim.x) {
        float centred[OWN], own_dy[OWN], g[OWN], sum_x = 0, sum_g = 0, squares = 0, products = 0;
#pragma unroll
        for (int i = 0; i < OWN; i++) {
            const int col = first + i * MOST_WARP_SIZE;
            centred[i] = col < cols ? x[row * cols + col] : 0;
            own_dy[i] = col < cols ? dy[row * cols + col] : 0;
            g[i] = col < cols ? gain[col] : 0;
        }
#pragma unroll
        for (int i = 0; i < OWN; i++) {
            g[i] *= own_dy[i];
            sum_x += centred[i];
            sum_g += g[i];
        }
        const float2 plain = block_sums(sum_x, sum_g, of_warps[0]);
        const float mean_x = plain.x * share, mean_g = plain.y * share;
#pragma unroll
        for (int i = 0; i < OWN; i++) {
            centred[i] = first + i * MOST_WARP_SIZE < cols ? centred[i] - mean_x : 0;
            squares += centred[i] * centred[i];
            products += g[i] * centred[i];
        }
        const float2 about_mean = block_sums(squares, products, of_warps[1]);
        const float scale = rsqrtf(about_mean.x * share + EPSILON);
        const float mean_gz = about_mean.y * share * scale;
#pragma unroll
        for (int i = 0; i < OWN; i++) {
            const int col = first + i * MOST_WARP_SIZE;
            const float z = centred[i] * scale;
            own_dgain[i] += own_dy[i] * z;
            own_dbias[i] += own_dy[i];
            if (col < cols) dx[row * cols + col] = scale * (g[i] - mean_g - z * mean_gz);
        }
    }
#pragma unroll
    for (int i = 0; i < OWN; i++) {
        const int col = first + i * MOST_WARP_SIZE;
        if (col >= cols) break;
        atomicAdd(&dgain[col], own_dgain[i]);
        atomicAdd(&dbias[col], own_dbias[i]);
    }
}

extern "C" void solve(const float *x, const float *gain, const float *dy, float *dx, float *dgain,
                      float *dbias, int rows, int cols) {
    const int threads = (cols + OWN * MOST_WARP_SIZE - 1) / (OWN * MOST_WARP_SIZE) * MOST_WARP_SIZE;
    int device = 0, units = 0;
    HIP_CHECK(hipGetDevice(&device));
    HIP_CHECK(hipDeviceGetAttribute(&units, hipDeviceAttributeMultiprocessorCount, device));
    HIP_CHECK(hipMemsetAsync(dgain, 0, cols * sizeof(float)));
    HIP_CHECK(hipMemsetAsync(dbias, 0, cols * sizeof(float)));
    // Two blocks an SM, so that one loads while the other adds up. More would only add atomics.
    backward<<<min(rows, 2 * units), threads>>>(x, gain, dy, dx, dgain, dbias, rows, cols);
}
