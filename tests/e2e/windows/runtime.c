// Stands in for cudart64_*.dll, which needs a GPU. It prints what it is given, saves the image as image.fatbin,
// and plays a kernel that writes 42.
#include <stdio.h>
#include <stdlib.h>

typedef struct {
  int magic, version;
  const unsigned long long* fatbin;
  const void** modules;
} Wrapper;

static struct {
  const void* function;
  const char* name;
} kernels[100];
static int count;

void** __cudaRegisterFatBinary(const Wrapper* wrapper) {
  int modules = 0;
  while (wrapper->version == 2 && wrapper->modules[modules]) {
    if (*(const unsigned*)wrapper->modules[modules++] != 0xba55ed50) abort();
  }
  printf("image of %d modules\n", modules);
  FILE* file = fopen("image.fatbin", "wb");
  fwrite(wrapper->fatbin, 1, 16 + wrapper->fatbin[1], file);
  fclose(file);
  return (void**)kernels;
}

void __cudaRegisterFunction(void** handle, const void* function, const char* name) {
  if (handle != (void**)kernels) abort();
  kernels[count].function = function;
  kernels[count++].name = name;
}

int cudaLaunchKernel(const void* function, void* grid, void* block, int*** arguments) {
  for (int i = 0; i < count; ++i) {
    if (kernels[i].function != function) continue;
    printf("launch %s\n", kernels[i].name);
    **arguments[0] = 42;
    return 0;
  }
  return 98;
}

void __cudaUnregisterFatBinary(void** handle) {
  if (handle == (void**)kernels) puts("unregistered");
  fflush(stdout);
}

void __cudaRegisterFatBinaryEnd(void) {}
void __cudaRegisterVar(void) {}
void __cudaGetKernel(void) {}
void __cudaLaunchKernel(void) {}
int __cudaPushCallConfiguration(void) { return 0; }
int __cudaPopCallConfiguration(void) { return 0; }
