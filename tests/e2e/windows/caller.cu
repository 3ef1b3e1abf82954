extern __device__ int twice(int);
extern "C" __global__ void answer(int* out) { *out = twice(21); }
extern "C" int run() {
  int result = 0;
  answer<<<1, 1>>>(&result);
  return result;
}
