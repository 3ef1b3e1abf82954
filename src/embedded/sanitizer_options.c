// AddressSanitizer forbids a range of addresses that the CUDA driver needs. It takes its default options from
// `__asan_default_options`, if the program defines that, and the link gives this function that name.
const char* gpu_ld_sanitizer_options(void) { return "protect_shadow_gap=0"; }
