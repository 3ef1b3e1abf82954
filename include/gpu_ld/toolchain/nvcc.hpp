// How to run nvcc safely. It pastes its arguments, its own path and TMPDIR into shell commands, so it only
// ever gets names that we made up, or that are plain words. A file with any other name gets a symbolic link.
#pragma once

#include "gpu_ld/job/job.hpp"
#include "gpu_ld/toolchain/host.hpp"
#include "gpu_ld/toolchain/toolkit.hpp"

namespace gpu_ld {

// The start of an nvcc command, and the files that it counts on.
class Nvcc {
 public:
  // Symbolic links and nvcc's temporary files are made in `folder`. The command calls that folder
  // `folder_name`, which is "." if it runs there.
  Nvcc(const Toolkit& toolkit, std::string folder, std::string folder_name);

  // Makes `host` nvcc's host compiler.
  void use_host(const Host& host);

  // nvcc has its host compiler preprocess a file that reports the compiler's version and target, even for a
  // job that compiles nothing. Starting the C++ front end takes a tenth of a small link. So for such a job we
  // name gpu-ld as the host compiler, and it prints `answers_for_nvcc`.
  void use_no_host(std::uint16_t machine);

  // Adds a symbolic link called `name` to `files`, and returns the path by which the command reaches
  // `target`.
  std::string alias(const std::string& target, std::string_view name);

  Command command;
  Files files;

 private:
  // Returns `path` if it is a plain word, and otherwise an alias for it.
  std::string plain(const std::string& path, std::string_view name);

  std::string folder_;
  std::string folder_name_;
};

// What to print in a compiler's place if `program`, the name by which we were called, is one that
// `use_no_host` gives. For any other name it returns nothing.
std::optional<std::string> answers_for_nvcc(std::string_view program);

}  // namespace gpu_ld
