// Hopper's own instructions, for fp16: the copy engine (TMA), mbarriers, wgmma and clusters. They
// need the sm_90a target. docs/hopper.md explains each.
#ifndef HOPPER_H
#define HOPPER_H

#include "gpu.h"

#include <cuda.h>

#if defined(GPU_ARCH_ID) && GPU_ARCH_ID != 90
#error "hopper.h is for sm_90 alone: an H100 or an H200"
#endif

enum { WARP = 32, WARPGROUP = 128, BOX_COLS = 64, WGMMA_ROWS = 64, WGMMA_DEPTH = 16 };

// What one copy moves. Its rows are swizzled: piece p of 16 bytes lies at place p ^ (row % 8).
template <int ROWS> struct alignas(1024) box { half rows[ROWS][BOX_COLS]; };

__device__ inline unsigned shared_address(const void *pointer) {
    return (unsigned)__cvta_generic_to_shared(pointer);
}

// A phase ends once all have arrived and the expected bytes have landed. Then the next begins.
struct mbarrier {
    uint64_t state;

    __device__ void init(int arrivals) {
        asm volatile(
            "mbarrier.init.shared.b64 [%0], %1;\nfence.mbarrier_init.release.cluster;" ::"r"(
                shared_address(this)),
            "r"(arrivals)
            : "memory");
    }
    __device__ void arrive() {
        asm volatile("mbarrier.arrive.shared.b64 _, [%0];" ::"r"(shared_address(this)) : "memory");
    }
    // At the one in the same place in another block of the cluster.
    __device__ void arrive_in(int block) {
        asm volatile(
            "{ .reg .b32 there;\nmapa.shared::cluster.u32 there, %0, %1;\nmbarrier.arrive.shared::cluster.b64 _, [there]; }" ::
                "r"(shared_address(this)),
            "r"(block)
            : "memory");
    }
    __device__ void arrive_expecting(int bytes) {
        asm volatile(
            "mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" ::"r"(shared_address(this)),
            "r"(bytes)
            : "memory");
    }
    // Until phase number `phase` has ended. Only its parity counts, so phase -1 has ended at the
    // start.
    __device__ void wait(int phase) {
        asm volatile(
            "{ .reg .pred ended;\nagain: mbarrier.try_wait.parity.shared.b64 ended, [%0], %1;\n@!ended bra again; }" ::
                "r"(shared_address(this)),
            "r"(phase & 1)
            : "memory");
    }
};

// Of `layers` matrices, one after another, to be moved in boxes of `box_rows` rows. What a box has
// outside its matrix is loaded as zeros, and is not stored. `cols` is a multiple of 8.
inline CUtensorMap tensor_map(const half *matrices, int layers, int rows, int cols, int box_rows) {
    static void *encode; // the driver's, found without linking with it
#if CUDART_VERSION >= 12050
    if (!encode)
        HIP_CHECK(cudaGetDriverEntryPointByVersion("cuTensorMapEncodeTiled", &encode, 12000,
                                                   cudaEnableDefault));
#else
    if (!encode)
        HIP_CHECK(cudaGetDriverEntryPoint("cuTensorMapEncodeTiled", &encode, cudaEnableDefault));
#endif
    const cuuint64_t sizes[] = {(cuuint64_t)cols, (cuuint64_t)rows, (cuuint64_t)layers};
    const cuuint64_t strides[] = {sizeof(half) * cols, sizeof(half) * cols * rows};
    const cuuint32_t sides[] = {BOX_COLS, (cuuint32_t)box_rows, 1}, steps[] = {1, 1, 1};
    CUtensorMap map;
    HIP_CHECK((cudaError_t)((decltype(&cuTensorMapEncodeTiled))encode)(
        &map, CU_TENSOR_MAP_DATA_TYPE_FLOAT16, 3, (void *)matrices, sizes, strides, sides, steps,
        CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_128B,
        CU_TENSOR_MAP_L2_PROMOTION_L2_128B, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE));
    return map;
}

struct corner {
    int layer, row, col;
};

// One thread starts a copy. The map must be in a kernel's `const __grid_constant__` parameter.
template <int ROWS>
__device__ inline void tma_load(box<ROWS> &into, const CUtensorMap &map, corner at,
                                mbarrier &landed) {
    asm volatile(
        "cp.async.bulk.tensor.3d.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1, {%2, %3, %4}], [%5];" ::
            "r"(shared_address(&into)),
        "l"(&map), "r"(at.col), "r"(at.row), "r"(at.layer), "r"(shared_address(&landed))
        : "memory");
}

// Into the same place in each of the cluster's first `blocks`, and to each one's own mbarrier.
template <int ROWS>
__device__ inline void tma_multicast(box<ROWS> &into, const CUtensorMap &map, corner at,
                                     mbarrier &landed, int blocks) {
    asm volatile(
        "cp.async.bulk.tensor.3d.shared::cluster.global.mbarrier::complete_tx::bytes.multicast::cluster [%0], [%1, {%2, %3, %4}], [%5], %6;" ::
            "r"(shared_address(&into)),
        "l"(&map), "r"(at.col), "r"(at.row), "r"(at.layer), "r"(shared_address(&landed)),
        "h"((uint16_t)((1 << blocks) - 1))
        : "memory");
}

template <int ROWS>
__device__ inline void tma_store(const box<ROWS> &from, const CUtensorMap &map, corner at) {
    asm volatile(
        "cp.async.bulk.tensor.3d.global.shared::cta.bulk_group [%0, {%1, %2, %3}], [%4];\ncp.async.bulk.commit_group;" ::
            "l"(&map),
        "r"(at.col), "r"(at.row), "r"(at.layer), "r"(shared_address(&from))
        : "memory");
}

// Until this thread's stores have read their boxes.
__device__ inline void tma_store_wait() {
    asm volatile("cp.async.bulk.wait_group.read 0;" ::: "memory");
}

// Between a thread's own stores to shared memory and a TMA store or a wgmma that reads them.
__device__ inline void proxy_fence() {
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
}

// Descriptors of a factor. Both say that rows are swizzled, and that 8 of them take 1024 bytes.
struct k_along_rows {
    uint64_t bits;
};
struct k_down_columns {
    uint64_t bits;
};

__device__ inline uint64_t descriptor(const void *start, unsigned next_box_bytes) {
    return (shared_address(start) & 0x3ffff) / 16 | next_box_bytes / 16 << 16 |
           (1024ULL / 16) << 32 | 1ULL << 62;
}

// The 16 columns of this slice, from `row` down.
template <int ROWS>
__device__ inline k_along_rows columns_of(const box<ROWS> &from, int slice, int row = 0) {
    return {descriptor(from.rows[row], 16) + slice * WGMMA_DEPTH * sizeof(half) / 16};
}

// The 16 rows of this slice, through boxes that stand side by side.
template <int ROWS> __device__ inline k_down_columns rows_of(const box<ROWS> *from, int slice) {
    return {descriptor(from, sizeof *from) + slice * WGMMA_DEPTH * sizeof *from->rows / 16};
}

// A warp has 16 of a product's 64 rows. Of every 8 columns, a lane has two neighbours in each of
// two rows: so its sum i is at these places.
__device__ inline int sum_row(int i) {
    return threadIdx.x % WARPGROUP / WARP * 16 + threadIdx.x % WARP / 4 + i / 2 % 2 * 8;
}
__device__ inline int sum_col(int i) {
    return i / 4 * 8 + threadIdx.x % 4 * 2 + i % 2;
}

// A warp's 16 x 16 halves, in the places of eight sums. It is also wgmma's A, from registers.
struct patch {
    unsigned pairs[4];

    __device__ void set(const float *eight) {
#pragma unroll
        for (int i = 0; i < 4; i++)
            asm("cvt.rn.f16x2.f32 %0, %2, %1;"
                : "=r"(pairs[i])
                : "f"(eight[2 * i]), "f"(eight[2 * i + 1]));
    }
    __device__ float operator[](int i) const {
        return __half2float(__ushort_as_half((unsigned short)(pairs[i / 2] >> i % 2 * 16)));
    }
    // As the patch number `index` across boxes that stand side by side.
    __device__ void load(const box<16> *from, int index) {
        asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                     : "=r"(pairs[0]), "=r"(pairs[1]), "=r"(pairs[2]), "=r"(pairs[3])
                     : "r"(own_piece(from, index))
                     : "memory");
    }
    __device__ void store(box<16> *into, int index) const {
        asm volatile("stmatrix.sync.aligned.m8n8.x4.shared.b16 [%0], {%1, %2, %3, %4};" ::"r"(
                         own_piece(into, index)),
                     "r"(pairs[0]), "r"(pairs[1]), "r"(pairs[2]), "r"(pairs[3])
                     : "memory");
    }
    __device__ static unsigned own_piece(const box<16> *boxes, int index) {
        const int row = threadIdx.x % 16, piece = index % 4 * 2 + threadIdx.x % WARP / 16;
        return shared_address(&boxes[index / 4].rows[row][(piece ^ row % 8) * 8]);
    }
};

// clang-format off
#define TEN_SUMS(t) "%" #t "0,%" #t "1,%" #t "2,%" #t "3,%" #t "4,%" #t "5,%" #t "6,%" #t "7,%" #t "8,%" #t "9,"
#define SIXTY_SUMS TEN_SUMS() TEN_SUMS(1) TEN_SUMS(2) TEN_SUMS(3) TEN_SUMS(4) TEN_SUMS(5)
#define TEXT_128 "m64n128k16.f32.f16.f16 {" SIXTY_SUMS "%60,%61,%62,%63}, "
#define TEXT_256 "m64n256k16.f32.f16.f16 {" SIXTY_SUMS TEN_SUMS(6) TEN_SUMS(7) TEN_SUMS(8) TEN_SUMS(9) \
    TEN_SUMS(10) TEN_SUMS(11) "%120,%121,%122,%123,%124,%125,%126,%127}, "
#define OWN_4(i) "+f"(sums[i]), "+f"(sums[(i) + 1]), "+f"(sums[(i) + 2]), "+f"(sums[(i) + 3])
#define OWN_16(i) OWN_4(i), OWN_4((i) + 4), OWN_4((i) + 8), OWN_4((i) + 12)
#define OWN_64(i) OWN_16(i), OWN_16((i) + 16), OWN_16((i) + 32), OWN_16((i) + 48)
// Its last numbers scale A and B by 1, and say which of those in shared memory have k down columns.
#define START(adds, text) "{ .reg .pred adds;\nsetp.ne.b32 adds, " adds ", 0;\nwgmma.mma_async.sync.aligned." text "; }"

// The warpgroup starts sums = a x b, plus the old sums if it `adds`. b has two columns for each sum.
__device__ inline void wgmma(float (&sums)[64], k_along_rows a, k_along_rows b, bool adds) {
    asm volatile(START("%66", TEXT_128 "%64, %65, adds, 1, 1, 0, 0") : OWN_64(0) : "l"(a.bits), "l"(b.bits), "r"((int)adds));
}
__device__ inline void wgmma(float (&sums)[64], k_along_rows a, k_down_columns b, bool adds) {
    asm volatile(START("%66", TEXT_128 "%64, %65, adds, 1, 1, 0, 1") : OWN_64(0) : "l"(a.bits), "l"(b.bits), "r"((int)adds));
}
__device__ inline void wgmma(float (&sums)[128], k_along_rows a, k_down_columns b, bool adds) {
    asm volatile(START("%130", TEXT_256 "%128, %129, adds, 1, 1, 0, 1")
                 : OWN_64(0), OWN_64(64) : "l"(a.bits), "l"(b.bits), "r"((int)adds));
}
__device__ inline void wgmma(float (&sums)[64], const patch &a, k_down_columns b, bool adds) {
    asm volatile(START("%69", TEXT_128 "{%64, %65, %66, %67}, %68, adds, 1, 1, 1")
                 : OWN_64(0) : "r"(a.pairs[0]), "r"(a.pairs[1]), "r"(a.pairs[2]), "r"(a.pairs[3]), "l"(b.bits), "r"((int)adds));
}
// clang-format on
#undef TEN_SUMS
#undef SIXTY_SUMS
#undef TEXT_128
#undef TEXT_256
#undef OWN_4
#undef OWN_16
#undef OWN_64
#undef START

// Keeps the compiler from moving work on these registers past a fence or a wait.
template <int COUNT> __device__ inline void pin(float (&sums)[COUNT]) {
#pragma unroll
    for (int i = 0; i < COUNT; i++) asm volatile("" : "+f"(sums[i])::"memory");
}
template <int COUNT> __device__ inline void pin(patch (&patches)[COUNT]) {
#pragma unroll
    for (int i = 0; i < 4 * COUNT; i++)
        asm volatile("" : "+r"(patches[i / 4].pairs[i % 4])::"memory");
}
template <typename Part, int COUNT, int EACH>
__device__ inline void pin(Part (&parts)[COUNT][EACH]) {
#pragma unroll
    for (int i = 0; i < COUNT; i++) pin(parts[i]);
}

// Before products that use these registers, if anything else has.
template <typename... Registers> __device__ inline void wgmma_fence(Registers &...registers) {
    (pin(registers), ...);
    asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
}

__device__ inline void wgmma_commit() {
    asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
}

// Until all but the latest groups are done. Name the sums that may then be read.
template <int STILL_OPEN, typename... Sums> __device__ inline void wgmma_wait(Sums &...sums) {
    asm volatile("wgmma.wait_group.sync.aligned %0;" ::"n"(STILL_OPEN) : "memory");
    (pin(sums), ...);
}

// A whole warpgroup hands registers back, or waits for more: down or up to so many a thread.
template <int COUNT> __device__ inline void give_up_registers() {
    asm volatile("setmaxnreg.dec.sync.aligned.u32 %0;" ::"n"(COUNT));
}
template <int COUNT> __device__ inline void take_registers() {
    asm volatile("setmaxnreg.inc.sync.aligned.u32 %0;" ::"n"(COUNT));
}

// A barrier for so many threads, named from 1 to 15. Those that only arrive do not wait.
__device__ inline void named_sync(int name, int threads) {
    asm volatile("bar.sync %0, %1;" ::"r"(name), "r"(threads) : "memory");
}
__device__ inline void named_arrive(int name, int threads) {
    asm volatile("bar.arrive %0, %1;" ::"r"(name), "r"(threads) : "memory");
}

__device__ inline void cluster_sync() {
    asm volatile("barrier.cluster.arrive;\nbarrier.cluster.wait;" ::: "memory");
}

// As values that the compiler knows to be the same in the whole warp, which wgmma wants.
__device__ inline int warp_index() {
    return __shfl_sync(~0U, (int)threadIdx.x / WARP, 0);
}
__device__ inline int warpgroup_index() {
    return __shfl_sync(~0U, (int)threadIdx.x / WARPGROUP, 0);
}

#endif
