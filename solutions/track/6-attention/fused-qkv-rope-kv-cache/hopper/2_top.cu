// gemm's top rung, two heads wide. A lane's two neighbouring sums are one pair of the rotation. The
// rows of k and v go to scattered slots, which no box can, so the warp copies them out itself.
#include "../../../5-matmul/hopper_product.h"

enum { HEAD_SIZE = 128, HEAD_PAIRS = HEAD_SIZE / 4 };

struct rotation {
    static constexpr bool HAS_INPUTS = true;
    CUtensorMap cosines, sines, q;
    const int *slots;
    half *k, *v;
    int tokens, q_cols, kv_cols;

    // A float is loaded as two halves, and so comes to the lane that has the pair which it turns.
    // Both heads turn by the same angles.
    __device__ void load(warp_tile &own, int part) const {
        own.load(part < PARTS / 2 ? cosines : sines, {0, own.at.row, part % 2 * BOX_COLS});
    }
    __device__ static float loaded(const warp_tile &own, int i) {
        return __uint_as_float(own.held[i / 4 / PATCHES][i / 4 % PATCHES].pairs[i % 4]);
    }

    __device__ __forceinline__ void finish(warp_tile &own, float *sums) const {
#pragma unroll
        for (int head = 0; head < WIDTH / HEAD_SIZE; head++) {
            if (own.at.col + head * HEAD_SIZE >= q_cols + kv_cols) continue;
#pragma unroll
            for (int i = 0; i < HEAD_PAIRS; i++) {
                float *pair = sums + 2 * (head * HEAD_PAIRS + i);
                const float x = pair[0], cosine = loaded(own, i);
                const float y = pair[1], sine = loaded(own, HEAD_PAIRS + i);
                pair[0] = x * cosine - y * sine;
                pair[1] = x * sine + y * cosine;
            }
        }
        own.hold(sums);
    }

    // Eight lanes take a row of k or v.
    __device__ __forceinline__ void send(outbox<BOX_COLS> &from, corner at) const {
        if (at.col < q_cols) return from.send(q, at);
        __syncwarp();
        const int col = at.col - q_cols, piece = threadIdx.x % 8;
        if (col >= 2 * kv_cols) return;
        half *out = col < kv_cols ? k + col : v + (col - kv_cols);
        const int own_start =
            __ldg(&slots[min(at.row + (int)threadIdx.x % 16, tokens - 1)]) * kv_cols;
#pragma unroll
        for (int first = 0; first < 16; first += 4) {
            const int row = first + threadIdx.x % WARP / 8,
                      start = __shfl_sync(~0U, own_start, row);
            const uint4 eight = *(const uint4 *)&from.boxes->rows[row][(piece ^ row % 8) * 8];
            if (at.row + row < tokens) *(uint4 *)&out[start + piece * 8] = eight;
        }
    }
};

extern "C" void solve(const half *x, const half *w, const float *cosines, const float *sines,
                      const int *slots, half *q, half *k, half *v, int tokens, int hidden,
                      int heads, int kv_heads) {
    const int q_cols = heads * HEAD_SIZE, kv_cols = kv_heads * HEAD_SIZE;
    const auto map_of = [=](const float *angles) {
        return tensor_map((const half *)angles, 1, tokens, HEAD_SIZE, 16);
    };
    multiply_all(product(x, w, 1, tokens, q_cols + 2 * kv_cols, hidden),
                 rotation{map_of(cosines), map_of(sines), tensor_map(q, 1, tokens, q_cols, 16),
                          slots, k, v, tokens, q_cols, kv_cols});
}
