// Runs the kernel `answer` of an image that was linked for Windows, on a GPU under Linux.
#include <cuda.h>
#include <stdio.h>

extern const char image[];
__asm__(".pushsection .rodata; .balign 8; image: .incbin \"image.fatbin\"; .popsection");

int main(void) {
  CUcontext context;
  CUmodule module;
  CUfunction answer;
  CUdeviceptr out;
  void* arguments[] = {&out};
  int result = 0;
  const int failed = cuInit(0) || cuDevicePrimaryCtxRetain(&context, 0) || cuCtxSetCurrent(context) ||
                     cuModuleLoadData(&module, image) || cuModuleGetFunction(&answer, module, "answer") ||
                     cuMemAlloc(&out, sizeof result) || cuLaunchKernel(answer, 1, 1, 1, 1, 1, 1, 0, 0, arguments, 0) ||
                     cuMemcpyDtoH(&result, out, sizeof result);
  puts(!failed && result == 42 ? "ok" : "failed");
}
