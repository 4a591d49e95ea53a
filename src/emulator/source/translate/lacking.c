#include "lacking.h"

#include "../../../../common/base/base.h"

#include <ctype.h>
#include <string.h>

// Both lists are of words with blanks between. A * at a word's end stands for any ending.
typedef struct {
    enum { NEITHER, PTX_ONLY } engine; // that has it
    const char *name;
    const char *headers;
    const char *words;
    const char *stand_in; // enough for `using namespace`
} lack;

// The real headers bring these along, and programs rely on that.
#define HALVES "#include <cuda_bf16.h>\n"
#define CONTAINERS "#include <algorithm>\n#include <iostream>\n#include <vector>\n"

// clang-format off
static const lack lacks[] = {
    {PTX_ONLY, "cuBLAS", "cublas*", "cublas* CUBLAS*", ""},
    {NEITHER, "cuDNN", "cudnn*", "cudnn* CUDNN*", "namespace cudnn_frontend {}\n"},
    {NEITHER, "cuFFT", "cufft*", "cufft* CUFFT*", ""},
    {NEITHER, "cuRAND", "curand*", "curand* CURAND*", ""},
    {NEITHER, "cuSPARSE", "cusparse*", "cusparse* CUSPARSE*", ""},
    {NEITHER, "cuSOLVER", "cusolver*", "cusolver* CUSOLVER*", ""},
    {NEITHER, "NCCL", "nccl.h rccl.h rccl/*", "nccl*", ""},
    {NEITHER, "NVML", "nvml.h", "nvml*", ""},
    {NEITHER, "NVRTC", "nvrtc.h", "nvrtc*", ""},
    {PTX_ONLY, "Thrust", "thrust/*", "thrust device_vector host_vector", CONTAINERS "namespace thrust {}\n"},
    {NEITHER, "hipCUB", "hipcub/*", "hipcub", HALVES CONTAINERS "namespace hipcub {}\n"},
    {PTX_ONLY, "CUB", "cub/*", "cub BlockReduce BlockScan BlockLoad WarpReduce WarpScan DeviceReduce DeviceScan "
        "DeviceRadixSort CachingDeviceAllocator", HALVES CONTAINERS "namespace cub {}\n"},
    {PTX_ONLY, "CUTLASS", "cutlass/*", "cutlass", "namespace cutlass {}\n"},
    {PTX_ONLY, "CuTe", "cute/*", "cute", "namespace cute {}\n"},
    {PTX_ONLY, "libcu++", "cuda/* cuda_awbarrier*", "cuda", "namespace cuda {}\n"},
    {PTX_ONLY, "WMMA (mma.h)", "mma.h", "wmma nvcuda", HALVES "namespace nvcuda { namespace wmma {} }\n"},
    {PTX_ONLY, "hopper.h", "hopper.h", "CUtensorMap* cuTensorMap* mbarrier wgmma* tma_* tensor_map "
        "WARPGROUP BOX_COLS", "#include <gpu.h>\n"},
    {PTX_ONLY, "fp8", "cuda_fp8.h hip/hip_fp8.h", "__nv_fp8* __hip_fp8*", HALVES},
    {NEITHER, "rocBLAS", "rocblas*", "rocblas*", ""},
    {NEITHER, "hipBLAS", "hipblas*", "hipblas* HIPBLAS*", ""},
    {NEITHER, "hipFFT", "hipfft* rocfft*", "hipfft* rocfft*", ""},
    {NEITHER, "hipSPARSE", "hipsparse* rocsparse*", "hipsparse* rocsparse*", ""},
    {NEITHER, "hipSOLVER", "hipsolver* rocsolver*", "hipsolver* rocsolver*", ""},
    {NEITHER, "hipRAND", "hiprand*", "hiprand* HIPRAND*", ""},
    {NEITHER, "rocRAND", "rocrand*", "rocrand*", ""},
    {NEITHER, "rocWMMA", "rocwmma/*", "rocwmma", HALVES "namespace rocwmma {}\n"},
    {NEITHER, "rocPRIM", "rocprim/*", "rocprim", "namespace rocprim {}\n"},
    {NEITHER, "hipRTC", "hip/hiprtc.h", "hiprtc*", ""},
    {NEITHER, "PyTorch", "torch/* ATen/* c10/*", "torch c10 TORCH_* PYBIND11_MODULE", "namespace torch {}\n"},
    {PTX_ONLY, "this part of cooperative groups", "cooperative_groups/*", "cooperative_groups",
        "#include <cooperative_groups.h>\n"},
    {PTX_ONLY, "texture memory", "texture_* surface_* channel_descriptor.h cuda_texture_types.h hip/texture_types.h "
        "hip/hip_texture_types.h", "texture tex1D* tex2D* tex3D* texCubemap* surf2D* cudaTexture* hipTexture* "
        "cudaSurface* hipSurface* cudaArray* hipArray* cudaChannelFormat* hipChannelFormat* cudaResource* "
        "hipResource* cudaMallocArray hipMallocArray cudaBindTexture* cudaCreateChannelDesc", ""},
    {PTX_ONLY, "the graph API", "", "cudaGraph* hipGraph* cudaStreamBeginCapture hipStreamBeginCapture", ""},
    {NEITHER, "the driver API", "", "CUdevice* CUcontext CUmodule CUfunction CUresult CUmem* cuInit cuDevice* cuMem* "
        "hipModule*", ""},
    {NEITHER, "memory shared between processes", "", "cudaIpc* hipIpc*", ""},
    {NEITHER, "a memory pool of one's own", "", "cudaMemPool* hipMemPool* cudaMemAccess* hipMemAccess*", ""},
    {NEITHER, "a second GPU", "", "cudaDevP2P* hipDevP2P* cudaDeviceGetP2P* hipDeviceGetP2P*", ""},
    {PTX_ONLY, "rounding other than to the nearest", "", "__fadd_rd __fadd_ru __fadd_rz __fmul_rd __fmul_ru __fmul_rz "
        "__dadd_rd __dadd_ru __dadd_rz __dmul_rd __dmul_ru __dmul_rz", ""},
    {PTX_ONLY, "a launch with attributes", "", "cudaLaunchConfig* cudaLaunchAttribute* cudaLaunchKernelEx*", ""},
    {NEITHER, "an AMD builtin", "", "__builtin_amdgcn*", ""},
};
// clang-format on

static bool is_listed(const char *word, size_t length, const char *list) {
    for (size_t size = 0; *list; list += size + (list[size] == ' ')) {
        size = strcspn(list, " ");
        const size_t stem = size - (list[size - 1] == '*');
        if ((stem < size ? length >= stem : length == stem) && strncmp(word, list, stem) == 0)
            return true;
    }
    return false;
}

const char *stand_in_for(const char *header) {
    const size_t length = strcspn(header, "\"");
    for (size_t i = 0; i < RL_COUNT(lacks); i++)
        if (is_listed(header, length, lacks[i].headers)) return lacks[i].stand_in;
    return NULL;
}

bool the_ptx_engine_has(const char *lacking) {
    for (size_t i = 0; i < RL_COUNT(lacks); i++)
        if (strcmp(lacking, lacks[i].name) == 0) return lacks[i].engine == PTX_ONLY;
    return false;
}

// A file that is missing is the user's own, and a name that the compiler suggests was not written.
const char *lacking_in_message(const char *message) {
    if (strstr(message, "No such file") || strstr(message, "file not found")) return NULL;
    const char *suggestion = strstr(message, "did you mean");
    for (const char *at = message; *at && (!suggestion || at < suggestion);) {
        size_t length = 0;
        while (isalnum((unsigned char)at[length]) || at[length] == '_') length++;
        for (size_t i = 0; length > 0 && i < RL_COUNT(lacks); i++)
            if (is_listed(at, length, lacks[i].words)) return lacks[i].name;
        at += length ? length : 1;
    }
    return NULL;
}
