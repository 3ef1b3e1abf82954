// The constructor that gpu-ld adds to device code that comes in a file of its own, such as a .fatbin. It
// calls in with the stub as the constructor of a compiled module does. formats/device_file_module.cpp
// supplies the three names that are only declared here.

#ifdef __ELF__
#pragma GCC visibility push(hidden)
#endif
extern const char gpu_ld_module_wrapper[];
extern const char gpu_ld_module_id[];
#ifdef __ELF__
#pragma GCC visibility pop
#endif

// This stands for the module's `__cudaRegisterLinkedBinary<id>`.
void gpu_ld_register_module(void (*register_contents)(void*), const void* wrapper, const char* id,
                            void (*keep_alive)(void*));

static void gpu_ld_do_nothing(void* unused) { (void)unused; }

// The host cannot name a kernel or a variable of such a module, so the callbacks have nothing to do.
void gpu_ld_construct_module(void) {
  gpu_ld_register_module(gpu_ld_do_nothing, gpu_ld_module_wrapper, gpu_ld_module_id, gpu_ld_do_nothing);
}
