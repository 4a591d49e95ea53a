// What NVIDIA's own libraries reach, and what the hardware's clocks allow, for tests/bench/gpu.sh.
// The peers get the roofs' own method: the same driver, random data and arrays, and a rest first.
// Prints "key = value" lines.
#include "../../common/operators.h"
#include "../../common/probes/float_formats.h"
#include "../../src/measure/driver.h"
#include "../../src/measure/gpu_matrix_probes.h"
#include "../../src/measure/gpu_words.h"

#include <cublasLt.h>

#define BLAS_TRY(call)                                                                             \
    do {                                                                                           \
        cublasStatus_t status_ = (call);                                                           \
        if (status_ != CUBLAS_STATUS_SUCCESS)                                                      \
            return RL_FAIL(error, "%s failed: %s", #call, cublasLtGetStatusString(status_));       \
    } while (0)

enum { GEMM_SIZE = 8192, MOST_ALGORITHMS = 4, MOST_SMS = 256 };
static const size_t MATRIX_BYTES = sizeof(double) * GEMM_SIZE * GEMM_SIZE;
static const size_t WORKSPACE_BYTES = (size_t)64 << 20;

typedef struct {
    rl_roof roof;
    float_format format;
    cudaDataType operand, result;
    cublasComputeType_t compute;
} gemm_kind;

typedef struct {
    cublasLtHandle_t library;
    cublasLtMatmulDesc_t product;
    cublasLtMatrixLayout_t operand_layout, result_layout;
    cublasLtMatmulHeuristicResult_t algorithms[MOST_ALGORITHMS];
    int algorithm_count;
} gemm_plan;

static bool run_memcpy(const probe *self, int repeats, double *ms, rl_error *error) {
    const gpu_machine *gpu = machine_of(self);
    size_t half = gpu->pool_bytes / 2;
    if (!gpu_start_clock(gpu, error)) return false;
    for (int i = 0; i < repeats; i++)
        GPU_TRY(hipMemcpyAsync(gpu->pool + half, gpu->pool, half, hipMemcpyDeviceToDevice, 0));
    return gpu_stop_clock(gpu, ms, error);
}

// A probe's size is the index of its algorithm. The pool holds A, B, C and the workspace.
static bool run_gemm(const probe *self, int repeats, double *ms, rl_error *error) {
    static const double doubles[2] = {1, 0};
    static const float floats[2] = {1, 0};
    const gpu_machine *gpu = machine_of(self);
    const gemm_plan *plan = (const gemm_plan *)self->detail;
    bool wide = self->roof == RL_FP64_MATRIX;
    const void *one = wide ? (const void *)doubles : floats;
    const void *zero = wide ? (const void *)(doubles + 1) : floats + 1;
    char *a = gpu->pool, *b = a + MATRIX_BYTES, *c = b + MATRIX_BYTES;
    if (!gpu_start_clock(gpu, error)) return false;
    for (int i = 0; i < repeats; i++)
        BLAS_TRY(cublasLtMatmul(plan->library, plan->product, one, a, plan->operand_layout, b,
                                plan->operand_layout, zero, c, plan->result_layout, c,
                                plan->result_layout, &plan->algorithms[self->size].algo,
                                c + MATRIX_BYTES, WORKSPACE_BYTES, 0));
    return gpu_stop_clock(gpu, ms, error);
}

static bool plan_gemm(const gemm_kind *kind, gemm_plan *plan, rl_error *error) {
    const cublasOperation_t transposed = CUBLAS_OP_T;
    const int8_t fast_accumulation = 1;
    cublasLtMatmulPreference_t preference = NULL;
    BLAS_TRY(cublasLtCreate(&plan->library));
    BLAS_TRY(cublasLtMatmulDescCreate(&plan->product, kind->compute,
                                      kind->roof == RL_FP64_MATRIX ? CUDA_R_64F : CUDA_R_32F));
    BLAS_TRY(cublasLtMatmulDescSetAttribute(plan->product, CUBLASLT_MATMUL_DESC_TRANSA, &transposed,
                                            sizeof transposed));
    if (kind->roof == RL_FP8_MATRIX)
        BLAS_TRY(cublasLtMatmulDescSetAttribute(plan->product, CUBLASLT_MATMUL_DESC_FAST_ACCUM,
                                                &fast_accumulation, sizeof fast_accumulation));
    BLAS_TRY(cublasLtMatrixLayoutCreate(&plan->operand_layout, kind->operand, GEMM_SIZE, GEMM_SIZE,
                                        GEMM_SIZE));
    BLAS_TRY(cublasLtMatrixLayoutCreate(&plan->result_layout, kind->result, GEMM_SIZE, GEMM_SIZE,
                                        GEMM_SIZE));
    BLAS_TRY(cublasLtMatmulPreferenceCreate(&preference));
    BLAS_TRY(cublasLtMatmulPreferenceSetAttribute(preference,
                                                  CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES,
                                                  &WORKSPACE_BYTES, sizeof WORKSPACE_BYTES));
    BLAS_TRY(cublasLtMatmulAlgoGetHeuristic(plan->library, plan->product, plan->operand_layout,
                                            plan->operand_layout, plan->result_layout,
                                            plan->result_layout, preference, MOST_ALGORITHMS,
                                            plan->algorithms, &plan->algorithm_count));
    return true;
}

static bool print_peer(const char *peer, const probe_list *list, measure_pace pace,
                       rl_error *error) {
    rl_roof roof = list->probes[0].roof;
    measure_plan plan = plan_for(pace, false);
    rl_ceiling ceiling;
    if (measure_roof(list, roof, &plan, &ceiling, error) != ROOF_MEASURED) return false;
    printf("%s_%s = %.1f\n", peer, rl_roof_name(roof), ceiling.rate);
    return true;
}

static bool time_gemm(gpu_machine *gpu, const gemm_kind *kind, measure_pace pace, rl_error *error) {
    static const probe_steps steps = {NULL, run_gemm, NULL};
    static probe_list list;
    static char operands[POOL_GRAIN_BYTES + 4096]; // no whole number of rows, so rows differ
    gemm_plan plan;
    fill_operands(operands, sizeof operands, kind->format, false);
    for (size_t at = 0; at < 2 * MATRIX_BYTES; at += sizeof operands)
        GPU_TRY(hipMemcpy(gpu->pool + at, operands, sizeof operands, hipMemcpyHostToDevice));
    if (!plan_gemm(kind, &plan, error)) return false;
    list.count = 0;
    for (int i = 0; i < plan.algorithm_count; i++) {
        probe *added = add_probe(&list, kind->roof, &steps, gpu,
                                 RL_FLOPS_PER_FMA * GEMM_SIZE * GEMM_SIZE * GEMM_SIZE);
        added->detail = &plan;
        added->size = (size_t)i;
    }
    if (list.count == 0) return RL_FAIL(error, "cuBLAS has no %s GEMM", rl_roof_name(kind->roof));
    return print_peer("cublas", &list, pace, error);
}

// Each SM has its own counter, which any block that lands on it reads.
static __global__ void note_cycles(long long *of_sms) {
    unsigned sm = 0;
    asm("mov.u32 %0, %%smid;" : "=r"(sm));
    if (sm < MOST_SMS) of_sms[sm] = clock64();
}

// Gives a million cycles as a millisecond, so that the driver's rate is in FLOPs a cycle. The SMs'
// clocks differ, and all have the same work. So the launch waits for the slowest, whose cycles
// count.
static bool count_matrix_cycles(const probe *self, int repeats, double *ms, rl_error *error) {
    const gpu_machine *gpu = machine_of(self);
    long long cycles[2][MOST_SMS];
    long long *noted = (long long *)(gpu->pool + gpu->pool_bytes - sizeof cycles);
    GPU_TRY(hipMemset(noted, 0, sizeof cycles));
    if (!gpu_start_clock(gpu, error)) return false;
    note_cycles<<<4 * gpu->units, 1>>>(noted);
    launch_matrix(self, repeats);
    note_cycles<<<4 * gpu->units, 1>>>(noted + MOST_SMS);
    GPU_TRY(hipMemcpy(cycles, noted, sizeof cycles, hipMemcpyDeviceToHost));
    *ms = INFINITY;
    for (int sm = 0; sm < MOST_SMS; sm++)
        if (cycles[0][sm] && cycles[1][sm])
            *ms = fmin(*ms, (double)(cycles[1][sm] - cycles[0][sm]) / 1e6);
    return true;
}

// The card lowers its clock under these kernels, so they are held to the cycles that they took.
static bool print_matrix_issue(gpu_machine *gpu, rl_error *error) {
    static const probe_steps steps = {prepare_matrix, count_matrix_cycles, NULL};
    static probe_list list;
    const measure_plan plan = plan_for(PACE_FULL, false);
    add_matrix_probes(&list, gpu);
    for (size_t i = 0; i < list.count; i++) list.probes[i].steps = &steps;
    for (int roof = RL_FP64_MATRIX; roof <= RL_FP8_MATRIX; roof++) {
        rl_ceiling ceiling;
        if (measure_roof(&list, (rl_roof)roof, &plan, &ceiling, error) != ROOF_MEASURED)
            return false;
        printf("issued_%s = %.1f\n", rl_roof_name((rl_roof)roof), ceiling.rate / gpu->units);
    }
    return true;
}

// The rates for each SM and clock are Hopper's.
static bool print_limits(const gpu_machine *gpu, rl_error *error) {
    int core_khz = 0, memory_khz = 0, bus_bits = 0;
    GPU_TRY(hipDeviceGetAttribute(&core_khz, hipDeviceAttributeClockRate, gpu->index));
    GPU_TRY(hipDeviceGetAttribute(&memory_khz, hipDeviceAttributeMemoryClockRate, gpu->index));
    GPU_TRY(hipDeviceGetAttribute(&bus_bits, hipDeviceAttributeMemoryBusWidth, gpu->index));
    double unit_ghz = gpu->units * (core_khz / 1e6);
    printf("limit_memory = %.1f\n", 2 * (memory_khz / 1e6) * bus_bits / 8);
    printf("limit_shared = %.1f\n", 128 * unit_ghz);
    printf("limit_fp32 = %.1f\n", 128 * RL_FLOPS_PER_FMA * unit_ghz);
    printf("limit_fp64 = %.1f\n", 64 * RL_FLOPS_PER_FMA * unit_ghz);
    printf("limit_fp16 = %.1f\n", 256 * RL_FLOPS_PER_FMA * unit_ghz);
    return true;
}

static bool time_peers(measure_pace pace, rl_error *error) {
    static const gemm_kind kinds[] = {
        {RL_FP64_MATRIX, FORMAT_FP64, CUDA_R_64F, CUDA_R_64F, CUBLAS_COMPUTE_64F},
        {RL_TF32_MATRIX, FORMAT_FP32, CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_32F_FAST_TF32},
        {RL_FP16_MATRIX, FORMAT_FP16, CUDA_R_16F, CUDA_R_16F, CUBLAS_COMPUTE_32F},
        {RL_BF16_MATRIX, FORMAT_BF16, CUDA_R_16BF, CUDA_R_16BF, CUBLAS_COMPUTE_32F},
        {RL_FP8_MATRIX, FORMAT_FP8_E4M3, CUDA_R_8F_E4M3, CUDA_R_16BF, CUBLAS_COMPUTE_32F}};
    static const probe_steps memcpy_steps = {NULL, run_memcpy, NULL};
    static probe_list copies;
    static gpu_machine gpu;
    rl_device device;
    pool_size pool;
    int exit_code = 0;
    if (!gpu_open(&gpu, -1, &device, &exit_code, error) ||
        !gpu_allocate_pool(&gpu, &device, &pool, error) ||
        !fill_pool(&gpu, gpu.pool_bytes, false, error) || !print_limits(&gpu, error))
        return false;
    if (pool.bytes < 3 * MATRIX_BYTES + WORKSPACE_BYTES)
        return RL_FAIL(error, "%s", pool.note.message);
    add_probe(&copies, RL_COPY, &memcpy_steps, &gpu, (double)gpu.pool_bytes);
    if (!print_peer("memcpy", &copies, pace, error)) return false;
    for (const gemm_kind &kind : kinds)
        if (!time_gemm(&gpu, &kind, pace, error)) return false;
    return pace == PACE_SUSTAINED || print_matrix_issue(&gpu, error);
}

int main(int argc, char **argv) {
    bool sustained = argc > 1 && strcmp(argv[1], "--sustained") == 0;
    rl_error error;
    return time_peers(sustained ? PACE_SUSTAINED : PACE_FULL, &error)
               ? RL_EXIT_OK
               : rl_report("gpu_peers", &error, RL_EXIT_FAILED);
}
