// The back end for a machine with no GPU: kernels run in the emulator.
// A file that includes this is built with `roofline emulate`, which rewrites its launches.
#ifndef GPU_H
#define GPU_H

#include "../src/emulator/source/include/hip/hip_runtime.h"

#include "../common/gpu/hip_check.h"
#include "../src/emulator/source/include/hip/hip_fp16.h"

#define GPU_BACKEND "cpu"
#define GPU_EMULATED 1

#define gpu_load_streaming __ldcs
#define gpu_store_streaming __stcs
#define gpu_load_past_l1 __ldcg
#define gpu_prefetch(address) ((void)(address), emu_prefetch())

#endif
