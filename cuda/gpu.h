// The NVIDIA back end: HIP's spelling on CUDA, and the few things in which the vendors differ.
#ifndef GPU_H
#define GPU_H

#include <cuda_fp16.h>
#include <cuda_runtime.h>

#include "../common/gpu/hip_check.h"
#include "hip_names.h"
#include "hip_waves.h"

#define GPU_BACKEND "cuda"

// For data that is used once, and should not push anything else out of the caches.
template <typename Value> __device__ static inline Value gpu_load_streaming(const Value *from) {
    return __ldcs(from);
}

__device__ static inline void gpu_store_streaming(float *to, float value) {
    asm volatile("st.global.cs.f32 [%0], %1;" ::"l"(to), "f"(value) : "memory");
}

__device__ static inline void gpu_store_streaming(uint4 *to, uint4 value) {
    asm volatile("st.global.cs.v4.u32 [%0], {%1, %2, %3, %4};" ::"l"(to), "r"(value.x),
                 "r"(value.y), "r"(value.z), "r"(value.w)
                 : "memory");
}

__device__ static inline void gpu_store_streaming(float4 *to, float4 value) {
    asm volatile("st.global.cs.v4.f32 [%0], {%1, %2, %3, %4};" ::"l"(to), "f"(value.x),
                 "f"(value.y), "f"(value.z), "f"(value.w)
                 : "memory");
}

__device__ static inline uint4 gpu_load_past_l1(const uint4 *from) {
    return __ldcg(from);
}

// Starts a line of memory on its way to L2, and does not wait for it.
__device__ static inline void gpu_prefetch(const void *address) {
    asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
}

static inline void gpu_arch_name(const hipDeviceProp_t *properties, char *name, size_t size) {
    snprintf(name, size, "sm_%d%d", properties->major, properties->minor);
}

// Why hipGetDeviceCount found nothing, and the fix.
static inline const char *gpu_explain_absence(hipError_t status) {
    int driver_version = 0;
    if (cudaDriverGetVersion(&driver_version) != cudaSuccess || driver_version == 0)
        return "no NVIDIA driver is loaded: install one (in a container, pass --gpus all)";
    if (status == cudaErrorInsufficientDriver)
        return "the NVIDIA driver is older than this CUDA toolkit: upgrade the driver";
    if (status == cudaErrorNoDevice || status == cudaSuccess)
        return "no NVIDIA GPU is visible: check nvidia-smi and CUDA_VISIBLE_DEVICES";
    static char explanation[256];
    snprintf(explanation, sizeof explanation, "CUDA did not start (%s): check nvidia-smi",
             cudaGetErrorString(status));
    return explanation;
}

static inline bool gpu_means_wrong_arch(hipError_t status) {
    return status == cudaErrorNoKernelImageForDevice || status == cudaErrorInvalidDeviceFunction ||
           status == cudaErrorUnsupportedPtxVersion;
}

#endif
