// The data for exercise 5's programs. For a quick `roofline explain`, add -D LOG2_N=20.
#ifndef ARRAYS_H
#define ARRAYS_H

#include "gpu.h"

#include <stdio.h>
#include <vector>

#ifndef LOG2_N
#define LOG2_N 25
#endif

enum { N = 1 << LOG2_N };

// A fraction from 0 up to 1 that looks random, and is the same in every run.
static inline float fraction_at(unsigned index) {
    unsigned bits = index * 0x9e3779b9U;
    for (int round = 0; round < 2; round++) bits = (bits ^ bits >> 15) * 0x85ebca6bU;
    return (float)(bits >> 8) / (1 << 24);
}

// An array on the GPU, of values from 0 up to `limit`.
template <typename T> T *new_array(int count, float limit = 0) {
    std::vector<T> values(count);
    for (int i = 0; i < count; i++) values[i] = T(limit * fraction_at(i));
    T *array = nullptr;
    HIP_CHECK(hipMalloc(&array, count * sizeof(T)));
    HIP_CHECK(hipMemcpy(array, values.data(), count * sizeof(T), hipMemcpyHostToDevice));
    return array;
}

// Each place has its own weight, so that the order counts. A right fix prints the same sum.
template <typename T> void print_checksum(const T *array, int count) {
    HIP_CHECK(hipGetLastError());
    std::vector<T> values(count);
    HIP_CHECK(hipMemcpy(values.data(), array, count * sizeof(T), hipMemcpyDeviceToHost));
    double sum = 0;
    for (int i = 0; i < count; i++) sum += (double)(float)values[i] * fraction_at(i + 1);
    printf("checksum %.7g\n", sum);
}

#endif
