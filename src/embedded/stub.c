// The registration stub. Each device link copies this code into its output, beside a table that describes
// the link (stub_table.h). It runs when the output is loaded, and gives the device code to the CUDA runtime.
//
// The constructor of each module *calls in* with its wrapper and with a callback that registers its kernels
// and variables. The runtime cannot take modules one by one, so the stub only notes them in their slots.
// When the last module of its own file has called in, it registers the image and runs all the callbacks.
// For `gpu-ld a.o b.o`:
//
//   a.o's constructor -> __cudaRegisterLinkedBinary<a's id>   fills a's slot
//   b.o's constructor -> __cudaRegisterLinkedBinary<b's id>   fills b's slot, and registers the image
//
// An image can also *join* the modules of shared libraries. The loader constructs a library before the files
// that need it, so its modules arrive before the last of our own. They arrive in one of two ways:
//
// - The library's stub is ours. It refers weakly to a *hook*, whose name is a digest of the library's device
//   code. If the loader finds that hook, the library's stub passes it its slots and registers nothing.
// - The library's stub is nvcc's, or it has none. Then we export `__cudaRegisterLinkedBinary<id>` for its
//   modules, and their constructors call in here. Only a checksum tells that the code is what was linked.
//
// If a joined library lacks a module that was linked, or has changed or gained one, launches would fail or a
// variable would exist twice. The stub then says so and ends the process.
#include "gpu_ld/embedded/stub_table.h"

#include <stdbool.h>
#include <stddef.h>

#ifdef __ELF__
__attribute__((visibility("hidden")))
#endif
extern struct gpu_ld_table gpu_ld_table;

// The stub is compiled without the headers of the C library or of CUDA, so it declares what it calls.
int atexit(void (*function)(void));
void** __cudaRegisterFatBinary(const struct gpu_ld_wrapper* image);
void __cudaRegisterFatBinaryEnd(void** image_handle);
void __cudaUnregisterFatBinary(void** image_handle);

typedef void (*module_callback)(void** image_handle);

// ---- Modules of joined libraries ----

static void stop_process(struct gpu_ld_message message) {
  const int standard_error = 2;
  const int cannot_start = 127;  // The loader also ends with this status if a program cannot start.
  gpu_ld_table.joins->write(standard_error, message.text, message.length);
  gpu_ld_table.joins->exit(cannot_start);
}

// This must give what `sharing::key_of` gave at the link. A fatbin's header is two words, the second of which
// is the size of the rest in bytes.
static uint64_t key_of(const uint64_t* fatbin) {
  const uint64_t word_count = 2 + fatbin[1] / sizeof(uint64_t);
  uint64_t key = 0;
  for (uint64_t i = 0; i < word_count; ++i) {
    const uint64_t mixed = (key ^ fatbin[i]) * GPU_LD_KEY_FACTOR;
    key = (mixed >> GPU_LD_KEY_ROTATION) | (mixed << (64 - GPU_LD_KEY_ROTATION));
  }
  return key;
}

// Returns the slot that took the module, or null if none was waiting for this code.
static const struct gpu_ld_slot* fill_joined_slot(uint64_t key, module_callback callback,
                                                  const uint64_t* fatbin) {
  if (gpu_ld_table.is_complete) return NULL;
  for (struct gpu_ld_slot* slot = gpu_ld_table.joined_slots; slot < gpu_ld_table.end_of_slots; ++slot) {
    if (slot->key == key && slot->callback == NULL) {
      slot->callback = callback;
      slot->fatbin = fatbin;
      return slot;
    }
  }
  return NULL;
}

// The link exports this function under the name of each joined library's hook. It returns 1 if it took the
// modules. A second copy of a library that is loaded later gets 0, and then registers its own image.
uint64_t gpu_ld_hook(const struct gpu_ld_slot* first, const struct gpu_ld_slot* end) {
  if (gpu_ld_table.is_complete) return 0;
  for (const struct gpu_ld_slot* offered = first; offered < end; ++offered) {
    // An empty slot is for a module that has come straight to this stub, past the library that joined it.
    if (offered->key == 0 || offered->callback == NULL) continue;
    if (fill_joined_slot(offered->key, offered->callback, offered->fatbin) == NULL) {
      stop_process(gpu_ld_table.joins->code_changed);
    }
  }
  return 1;
}

// The linker puts all the wrappers of a file side by side, so one of them leads to the others. The
// search reads one wrapper's length beyond each end. It relies on other data of the file lying there, since
// the section of the wrappers stands between other writable ones under each linker.
static uint64_t count_wrappers_around(const struct gpu_ld_wrapper* wrapper) {
  const struct gpu_ld_wrapper* first = wrapper;
  while (first[-1].magic == GPU_LD_WRAPPER_MAGIC) --first;
  uint64_t count = 0;
  while (first[count].magic == GPU_LD_WRAPPER_MAGIC) ++count;
  return count;
}

static bool are_same_id(const char* left, const char* right) {
  size_t i = 0;
  while (left[i] != '\0' && left[i] == right[i]) ++i;
  return left[i] == right[i];
}

static void call_in_from_library(module_callback callback, const struct gpu_ld_wrapper* wrapper,
                                 const char* id) {
  const struct gpu_ld_slot* filled = fill_joined_slot(key_of(wrapper->fatbin), callback, wrapper->fatbin);
  if (filled != NULL) {
    // A module that the library has gained since the link would never call in here, but it has a wrapper.
    const uint64_t linked_count = filled->library->fatbin_count;
    if (linked_count != 0 && linked_count != count_wrappers_around(wrapper)) {
      stop_process(filled->library->not_delivered);
    }
    return;
  }

  // If we joined a module with this id, it has changed or it comes too late. Any other caller is a library's
  // own copy of cudadevrt, which the image does not need.
  for (const struct gpu_ld_slot* slot = gpu_ld_table.joined_slots; slot < gpu_ld_table.end_of_slots; ++slot) {
    if (slot->id != NULL && are_same_id(slot->id, id)) stop_process(slot->library->not_delivered);
  }
}

// This neither loads the driver nor starts it.
static bool has_gpu_context(const struct gpu_ld_joins* joins) {
  if (joins->dlopen == NULL || joins->dlsym == NULL) return false;
  const int only_if_loaded = 5;  // This is RTLD_LAZY | RTLD_NOLOAD.
  void* driver = joins->dlopen(joins->driver_name, only_if_loaded);
  if (driver == NULL) return false;

  int (*get_current_context)(void** context) = (int (*)(void**))joins->dlsym(driver, "cuCtxGetCurrent");
  if (get_current_context == NULL) return false;
  void* context = NULL;
  get_current_context(&context);
  return context != NULL;
}

// A constructor of a joined library runs before the image is registered. If it has used its device code, that
// has failed and left an error in the runtime.
static bool was_used_too_early(const struct gpu_ld_joins* joins) {
  // Asking for the error would start the driver, so we ask only if something else has started it.
  if (!has_gpu_context(joins)) return false;
  enum { invalid_symbol = 13, invalid_device_function = 98, invalid_resource_handle = 400 };
  const int error = joins->peek_at_last_error();
  return error == invalid_symbol || error == invalid_device_function || error == invalid_resource_handle;
}

static void check_joins(const struct gpu_ld_joins* joins) {
  for (const struct gpu_ld_slot* slot = gpu_ld_table.joined_slots; slot < gpu_ld_table.end_of_slots; ++slot) {
    if (slot->callback == NULL) stop_process(slot->library->not_delivered);
  }
  if (was_used_too_early(joins)) stop_process(joins->used_too_early);
}

// ---- The image ----

static void gpu_ld_unregister_image(void) { __cudaUnregisterFatBinary(gpu_ld_table.image_handle); }

static void register_image(void) {
  // If the image has no code for the GPU at hand, the driver links the fatbins on this list.
  for (const struct gpu_ld_slot* slot = gpu_ld_table.own_slots; slot < gpu_ld_table.repeated_slots; ++slot) {
    gpu_ld_table.fatbins_of_slots[slot - gpu_ld_table.own_slots] = slot->fatbin;
  }
  gpu_ld_table.image_handle = __cudaRegisterFatBinary(gpu_ld_table.image);
  atexit(gpu_ld_unregister_image);
  for (const struct gpu_ld_slot* slot = gpu_ld_table.own_slots; slot < gpu_ld_table.end_of_slots; ++slot) {
    slot->callback(gpu_ld_table.image_handle);
  }
  __cudaRegisterFatBinaryEnd(gpu_ld_table.image_handle);
}

// This runs when the last module of the stub's own file has called in. For a file that has no modules of its
// own, the link makes it a constructor.
void gpu_ld_complete_image(void) {
  gpu_ld_table.is_complete = 1;
  if (gpu_ld_table.hook_of_joiner != NULL) {
    const uint64_t is_taken = gpu_ld_table.hook_of_joiner(gpu_ld_table.own_slots, gpu_ld_table.end_of_slots);
    if (is_taken) return;
  }
  if (gpu_ld_table.joins != NULL) check_joins(gpu_ld_table.joins);
  register_image();
}

// ---- Modules of the stub's own file ----

// Returns an empty slot with this wrapper, or any empty slot if `wrapper` is null. Modules mostly call in in
// the order of their slots, so the search starts behind the slot that it found last.
static struct gpu_ld_slot* find_empty_own_slot(const struct gpu_ld_wrapper* wrapper) {
  const uint64_t count = (uint64_t)(gpu_ld_table.joined_slots - gpu_ld_table.own_slots);
  for (uint64_t tried = 0; tried < count; ++tried) {
    const uint64_t index = (gpu_ld_table.next_own_slot + tried) % count;
    struct gpu_ld_slot* slot = &gpu_ld_table.own_slots[index];
    if (slot->callback == NULL && (wrapper == NULL || slot->wrapper == wrapper)) {
      gpu_ld_table.next_own_slot = index + 1;
      return slot;
    }
  }
  return NULL;
}

// The link makes each `__cudaRegisterLinkedBinary<id>` another name of this function.
void gpu_ld_call_in(module_callback callback, const struct gpu_ld_wrapper* wrapper, const char* id) {
  struct gpu_ld_slot* slot = find_empty_own_slot(wrapper);
  if (slot == NULL && gpu_ld_table.joins != NULL) {
    call_in_from_library(callback, wrapper, id);
    return;
  }
  // Without joins, only our own modules can call in. Their slots know no wrappers on Windows, which has no
  // weak references, and then any slot will do.
  if (slot == NULL) slot = find_empty_own_slot(NULL);
  if (slot == NULL) return;

  slot->callback = callback;
  slot->fatbin = wrapper->fatbin;
  gpu_ld_table.awaited_modules -= 1;
  if (gpu_ld_table.awaited_modules == 0) gpu_ld_complete_image();
}
