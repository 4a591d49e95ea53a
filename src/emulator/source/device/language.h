// CUDA's keywords and built-in variables, and what src/emulator/source/translate/rewrite.c turns a
// kernel into.
#ifndef EMU_LANGUAGE_H
#define EMU_LANGUAGE_H

#include "../abi.h"
#include "vectors.h"

#include <type_traits>

// NOLINTBEGIN(bugprone-reserved-identifier): these are the vendors' names
#ifdef EMU_ARCH // the rewriter comes next, and looks for these
#define __global__ __emu_global__
#define __device__ __emu_device__
#define __managed__ __emu_managed__
#define __constant__ __emu_constant__
#define __shared__ __emu_shared__
#define __launch_bounds__ __emu_launch_bounds__
static const int emu_started = emu_start_engine(EMU_ARCH, EMU_UNITS, EMU_WARP_SIZE);
static_assert(true, __VERSION__); // so that the cache of builds tells compilers apart
#elif defined(EMU_HEADERS_ONLY)   // for a linter
#define EMU_WARP_SIZE 32
#define __device__
#else
#error "cpu/gpu.h needs a rewriting step: build this file with `roofline emulate FILE -o PROGRAM`"
#endif
#define __host__
#define __forceinline__ inline
#define __noinline__
#define __grid_constant__
#define __align__(bytes) __attribute__((aligned(bytes)))
#define HIP_DYNAMIC_SHARED(type, name) extern __shared__ type name[];
#define HIP_KERNEL_NAME(...) __VA_ARGS__
#define HIP_SYMBOL(name) name

// Constant for any one thread, which is all that a compiler sees of them.
extern "C" const uint3 threadIdx, blockIdx, blockDim, gridDim;
extern "C" const int warpSize; // no constant expression, under nvcc or ROCm 7

// A macro, so that each barrier is a call of its own, which the runtime can tell from the others.
#define __syncthreads() ((void)emu_barrier(0))
inline int __syncthreads_count(int predicate) {
    return emu_barrier(predicate);
}
inline int __syncthreads_or(int predicate) {
    return emu_barrier(predicate) != 0;
}
inline int __syncthreads_and(int predicate) {
    return emu_barrier(!predicate) == 0;
}

#define __threadfence() emu_fence(true)
#define __threadfence_block() emu_fence(false)
#define __threadfence_system() emu_fence(true)
#define __nanosleep(nanoseconds) ((void)(nanoseconds), emu_sleep())
#define __trap() __builtin_abort()
#define clock64() emu_clock()
// NOLINTEND(bugprone-reserved-identifier)

namespace emu {

constexpr int most_threads(int threads = 0, int /*blocks*/ = 0, int /*cluster*/ = 0) {
    return threads;
}

template <typename Body> void run_body(void *body) {
    (*(Body *)body)();
}

// `body` is a lambda that holds the kernel's arguments. Each thread gets a copy of its bytes.
// Always inlined, because a counted build takes the kernel's name from the function that calls.
template <typename Body>
__attribute__((always_inline)) inline void defer_kernel(int threads, bool is_restricted,
                                                        Body &&body) {
#if __has_builtin(__builtin_clear_padding) // so that a repeated launch has the same bytes
    if constexpr (std::is_trivially_copyable_v<Body>) __builtin_clear_padding(&body);
#endif
    static_assert(sizeof body <= EMU_MOST_ARGUMENT_BYTES, "the kernel's arguments are too large");
    const emu_kernel kernel = {run_body<Body>, threads, is_restricted};
    emu_defer_kernel(&kernel, &body, sizeof body, nullptr);
}

inline void launch(dim3 grid, dim3 block, size_t shared_bytes = 0, emu_stream *stream = nullptr) {
    const unsigned blocks[] = {grid.x, grid.y, grid.z}, threads[] = {block.x, block.y, block.z};
    emu_launch(blocks, threads, shared_bytes, stream);
}

template <long long SIZE> constexpr long long constant = SIZE;

template <typename T>
int declare_variable(T &variable, const char *name, bool is_constant, bool is_managed) {
    return emu_declare_variable(&variable, sizeof variable, name, is_constant,
                                is_managed || std::is_const_v<T>);
}

// The union keeps any constructor of T from running, as on a GPU.
template <typename T> struct alignas(128) shared_box {
    char before[EMU_SHARED_MARGIN];
    union {
        char unset;
        T value;
    };
    char after[EMU_SHARED_MARGIN];
    void *handle;
    constexpr shared_box() : before{}, unset{}, after{}, handle{} {}
};

} // namespace emu

#endif
