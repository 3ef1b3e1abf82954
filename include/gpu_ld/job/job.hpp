// Work as plain data, so that --explain can print the very commands that the runner would start.
#pragma once

#include "gpu_ld/formats/elf_writer.hpp"
#include "gpu_ld/support/process.hpp"

namespace gpu_ld {

struct Step {
  std::string purpose;  // "the device link for sm_90"
  Command command;
};

// What must be written to the workspace, each by its path.
struct Files {
  std::vector<std::pair<std::string, std::string>> texts;
  std::vector<std::pair<std::string, Bytes>> copies;
  std::vector<std::pair<std::string, elf::NewObject>> objects;
  std::vector<std::pair<std::string, std::string>> symlinks;
};

// A temporary file that stands for something of the user's, whose name replaces it in a tool's messages.
struct StandIn {
  std::string temporary;
  std::string name;
  std::string file = {};  // What it was made from, for dependency files.
};

// The steps wait for the files, and not for each other.
struct Job {
  Files files = {};
  std::vector<Step> steps = {};
  std::vector<StandIn> stand_ins = {};
  bool has_threads = false;  // Its steps would take every core, so they are held to those that we may use.
};

// A command for work of our own. It speaks English, since we read its messages, keeps its temporary files in
// `folder`, and is deaf to the variables by which the user adds flags or side files to their own commands.
Command in_private(Command command, const std::string& folder);

std::string with_users_names(std::string text, std::span<const StandIn> stand_ins);

}  // namespace gpu_ld
