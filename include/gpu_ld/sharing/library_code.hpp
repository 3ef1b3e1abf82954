// The device code of a linked file, as another link can use it. Linking leaves the modules in the file, even
// a stripped one, beside the image that was made of them.
#pragma once

#include "gpu_ld/formats/sharing_record.hpp"
#include "gpu_ld/inputs/object.hpp"

namespace gpu_ld {

// Modules that are registered together, and so can only be joined together.
struct Image {
  enum class Access {
    by_hook,  // Its stub is ours.
    by_name,  // Its modules leave it to the loader to find a stub, and ours can come first.
    open,     // The same, and it has no stub of its own.
    none,
  };

  Access access = Access::none;
  std::vector<const cuda::Module*> modules = {};
  const sharing::Record* record = nullptr;
};

class LibraryCode {
 public:
  LibraryCode(const std::string& path, Bytes bytes);
  LibraryCode(const LibraryCode&) = delete;
  LibraryCode& operator=(const LibraryCode&) = delete;

  // These two are much quicker than reading the code. The first tells whether there is a module or a stub.
  static bool is_in(Bytes bytes);
  // Whether the file has joined another, or has modules that no stub of its own registers.
  static bool depends_on_other_files(Bytes bytes);

  Object object;
  std::vector<sharing::Record> records;
  std::vector<Image> images;
  std::vector<cuda::Module> copies;  // What it has borrowed.
  // The ids of the modules that the loader looks up a stub for, on its behalf or in it.
  std::set<std::string_view> awaited_ids;
  std::set<std::string_view> served_ids;
  std::string_view shared_runtime;  // "libcudart.so.13", if it names one.

  bool has_own_runtime() const;

  // What its LTO code may define, which is more than it does.
  device_code::Names names_of_opaque_code() const;

  // Whether a datum of its device code is known to be constant.
  bool is_table(std::string_view name) const;
  bool is_borrowed_table(std::string_view name) const;

  // The library that one of `copies` came from.
  const std::string& lender_of(const cuda::Module& copy) const {
    return lenders_.at(static_cast<std::size_t>(&copy - copies.data()));
  }

 private:
  void read_copies(const elf::File& file);
  void sort_into_images(const elf::File& file);

  Strings lenders_;
  bool calls_shared_runtime_ = false;
  mutable std::optional<device_code::Names> tables_;
};

}  // namespace gpu_ld
