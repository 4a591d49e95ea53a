// The host asks for a copy of each row.
#include "gpu.h"

extern "C" void solve(const float *in, float *out, int rows, int cols, int pitch) {
    for (size_t row = 0; row < (size_t)rows; row++)
        HIP_CHECK(hipMemcpyAsync(out + row * cols, in + row * pitch, cols * sizeof *in,
                                 hipMemcpyDeviceToDevice));
}
