// float16, which computes as float.
#pragma once
#include <cuda_fp16.h>

class float16 {
 public:
  float16() = default;
  __device__ float16(float value) : value_(__float2half(value)) {}
  __device__ operator float() const { return __half2float(value_); }
  __device__ float16& operator+=(float b) { return *this = *this + b; }
  __device__ float16& operator-=(float b) { return *this = *this - b; }
  __device__ float16& operator*=(float b) { return *this = *this * b; }
  __device__ float16& operator/=(float b) { return *this = *this / b; }

 private:
  __half value_;
};
