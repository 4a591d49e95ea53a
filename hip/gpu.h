// The AMD back end: HIP itself, and the few things in which the vendors differ.
#ifndef GPU_H
#define GPU_H

#include <hip/hip_runtime.h>

#include <hip/hip_fp16.h>

#include "../common/gpu/hip_check.h"
#include "launch_errors.h"

#include <unistd.h>

#define GPU_BACKEND "hip"

// The nontemporal builtins take the compiler's own vectors, not HIP's uint4.
typedef unsigned gpu_native_word __attribute__((ext_vector_type(4)));
typedef float gpu_native_four __attribute__((ext_vector_type(4)));

// For data that is used once, and should not push anything else out of the caches.
__device__ static inline uint4 gpu_load_streaming(const uint4 *from) {
    gpu_native_word word = __builtin_nontemporal_load((const gpu_native_word *)from);
    return make_uint4(word.x, word.y, word.z, word.w);
}

__device__ static inline float4 gpu_load_streaming(const float4 *from) {
    gpu_native_four four = __builtin_nontemporal_load((const gpu_native_four *)from);
    return make_float4(four.x, four.y, four.z, four.w);
}

__device__ static inline float gpu_load_streaming(const float *from) {
    return __builtin_nontemporal_load(from);
}

__device__ static inline void gpu_store_streaming(float *to, float value) {
    __builtin_nontemporal_store(value, to);
}

__device__ static inline void gpu_store_streaming(uint4 *to, uint4 value) {
    gpu_native_word word = {value.x, value.y, value.z, value.w};
    __builtin_nontemporal_store(word, (gpu_native_word *)to);
}

__device__ static inline void gpu_store_streaming(float4 *to, float4 value) {
    gpu_native_four four = {value.x, value.y, value.z, value.w};
    __builtin_nontemporal_store(four, (gpu_native_four *)to);
}

// HIP has no load that skips only L1, so the caller must cycle through far more data than L1 holds.
__device__ static inline uint4 gpu_load_past_l1(const uint4 *from) {
    return *from;
}

// Only a hint, and CDNA has no instruction for it.
__device__ static inline void gpu_prefetch(const void * /*address*/) {}

static inline void gpu_arch_name(const hipDeviceProp_t *properties, char *name, size_t size) {
    snprintf(name, size, "%.*s", (int)size - 1, properties->gcnArchName);
}

// Why hipGetDeviceCount found nothing, and the fix.
static inline const char *gpu_explain_absence(hipError_t status) {
    (void)status; // HIP gives hipErrorNoDevice for all three
    if (access("/dev/kfd", F_OK) != 0)
        return "no AMD GPU driver is loaded (/dev/kfd is missing): install amdgpu (in a container, pass /dev/kfd and /dev/dri)";
    if (access("/dev/kfd", R_OK | W_OK) != 0)
        return "this user may not open /dev/kfd: join the render and video groups";
    return "no AMD GPU is visible: check rocminfo and HIP_VISIBLE_DEVICES";
}

static inline bool gpu_means_wrong_arch(hipError_t status) {
    return status == hipErrorNoBinaryForGpu || status == hipErrorInvalidDeviceFunction;
}

#endif
