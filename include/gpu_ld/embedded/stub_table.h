// The table that drives the registration stub. The link writes it (device/stub.cpp), and the stub reads it
// when the output is loaded (embedded/stub.c). This header is both C and C++.
#ifndef GPU_LD_STUB_TABLE_H
#define GPU_LD_STUB_TABLE_H

#include <stdint.h>

// Every wrapper starts with this number.
#define GPU_LD_WRAPPER_MAGIC 0x466243b1U

// A module's key is a checksum of its fatbin. It starts at 0, and for each word of eight bytes it becomes
// `(key ^ word) * GPU_LD_KEY_FACTOR`, rotated right by GPU_LD_KEY_ROTATION bits.
#define GPU_LD_KEY_FACTOR 0x9e3779b97f4a7c15U
#define GPU_LD_KEY_ROTATION 29

// A wrapper is the record by which the CUDA runtime is told of a fatbin.
struct gpu_ld_wrapper {
  uint32_t magic;
  uint32_t version;
  const uint64_t* fatbin;
  const void* const* module_fatbins;  // Only the wrapper of an image has this list, which ends in a null.
};

// A line for the standard error stream, with its newline.
struct gpu_ld_message {
  const char* text;
  uint64_t length;
};

// A shared library whose modules are part of this stub's image.
struct gpu_ld_library {
  // The library had this many fatbins when the output was linked. If it is 0, the stub does not count them.
  uint64_t fatbin_count;
  // The stub prints this if the library does not deliver the modules that were linked.
  struct gpu_ld_message not_delivered;
};

// The stub has a slot for each module of its image.
//
// Slots pass between the stubs of different files, which different releases may have written. The first three
// members and the size of a slot can therefore change only with `sharing::version`.
struct gpu_ld_slot {
  // The key is 0 for a module that is never handed to another file.
  uint64_t key;
  // These two are null until the module has called in. The callback registers its kernels and variables.
  void (*callback)(void** image_handle);
  const uint64_t* fatbin;

  // A module of the stub's own file is recognised by its wrapper.
  const struct gpu_ld_wrapper* wrapper;
  // A module of a library has these two. The id is null if the library's own stub hands the module over.
  const char* id;
  const struct gpu_ld_library* library;
};

// Only a stub that joins libraries has this part of the table. The stub calls these functions through the
// table so that an output that joins nothing does not import them.
struct gpu_ld_joins {
  int64_t (*write)(int descriptor, const void* bytes, uint64_t count);
  void (*exit)(int status);
  int (*peek_at_last_error)(void);
  // These two are null if the process lacks them.
  void* (*dlopen)(const char* name, int flags);
  void* (*dlsym)(void* library, const char* name);

  // The name is here and not in the stub's code, because gpu-ld takes a file with this name among its
  // constants to hold the static runtime.
  const char* driver_name;

  struct gpu_ld_message code_changed;
  struct gpu_ld_message used_too_early;
};

struct gpu_ld_table {
  // One array holds three runs of slots: the modules of the stub's own file, the modules of joined libraries,
  // and further copies of those modules in other joined libraries.
  struct gpu_ld_slot* own_slots;
  struct gpu_ld_slot* joined_slots;
  struct gpu_ld_slot* repeated_slots;
  struct gpu_ld_slot* end_of_slots;

  const struct gpu_ld_wrapper* image;
  // This is the part of the image's list of fatbins that the stub fills, with one for each slot that is not
  // a repeat.
  const void** fatbins_of_slots;

  // This is the hook of the file that has joined this image, or null if the loader found none.
  uint64_t (*hook_of_joiner)(const struct gpu_ld_slot* first, const struct gpu_ld_slot* end);
  // This is null if the image joins no library.
  const struct gpu_ld_joins* joins;

  // The stub changes the remaining members as it runs.
  uint64_t awaited_modules;
  uint64_t next_own_slot;
  uint64_t is_complete;
  void** image_handle;
};

#endif
