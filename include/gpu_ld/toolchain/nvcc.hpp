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
  // Aliases and nvcc's temporary files are made in `folder`, which the command calls `folder_name`.
  Nvcc(const Toolkit& toolkit, std::string folder, std::string folder_name);

  void use_host(const Host& host);

  // nvcc has its host compiler preprocess a questionnaire, even for a job that compiles nothing. Starting
  // the C++ front end takes a tenth of a small link, so for such a job we answer in its place.
  void use_no_host(std::uint16_t machine);

  // Returns the word by which the command reaches `target`.
  std::string alias(const std::string& target, std::string_view name);

  Command command;
  Files files;

 private:
  std::string plain(const std::string& path, std::string_view name);

  std::string folder_;
  std::string folder_name_;
};

// What we are to print if nvcc has run us, by this name, under `use_no_host`.
std::optional<std::string> answers_for_nvcc(std::string_view program);

}  // namespace gpu_ld
