#include "gpu_ld/toolchain/nvlink_alone.hpp"

namespace gpu_ld {
namespace {

struct Flags {
  Strings for_nvlink;
  Strings for_fatbinary;
};

// Translates one of the user's options for nvcc. Returns false if we know no translation.
bool translate_option(std::string_view name, const std::string& value, Flags& flags) {
  const Strings items = nvcc::items_of(value);
  if (name == "-Xnvlink") {
    append(flags.for_nvlink, split(join(items, " "), " "));
  } else if (name == "-Xfatbin") {
    append(flags.for_fatbinary, split(join(items, " "), " "));
  } else if (name == "-Xptxas") {
    for (const std::string& item : items) flags.for_nvlink.push_back("-Xptxas=" + item);
  } else if (is_one_of(name, {"-split-compile", "-split-compile-extended", "-maxrregcount"})) {
    flags.for_nvlink.push_back(fmt::format("{}={}", name, value));
  } else {
    // These concern only a compile, and have done their work by the time of the link.
    return is_one_of(name,
                     {"-G", "-w", "-lineinfo", "-use_fast_math", "-ftz", "-prec-div", "-prec-sqrt", "-fmad"});
  }
  return true;
}

void add_users_flags(std::span<const std::string> words, Flags& flags) {
  while (!words.empty()) {
    const auto match = nvcc::match(words);
    const bool is_translated = match && translate_option(match->option->short_name, match->value, flags);
    if (!is_translated) {
      throw Error(
          fmt::format("on Windows the device link runs without nvcc, and cannot take {}", words.front()),
          {"give nvlink's own option with -Xnvlink, or fatbinary's with -Xfatbin"});
    }
    words = words.subspan(match->words.size());
  }
}

void add_lto(const Toolkit& toolkit, Answers& answers, const std::string& folder,
             const NvlinkRequest& request, Nvlink& link, Flags& flags) {
  const std::string library = require_libnvvm(toolkit);
  link.tools.push_back(library);
  // The wheels keep libnvvm where nvlink does not look, and versions of nvlink differ in where they do.
  for (const char* place : {"nvvm/bin/", "nvvm/bin/x64/"})
    link.job.files.symlinks.emplace_back(path_join(folder, place + file_name_of(library)), library);
  append(flags.for_nvlink, {"-dlto", "-nvvmpath=nvvm"});
  link.job.has_threads =
      request.is_all_lto() && !request.flags.decides_splitting && ptxas_has_threads(toolkit, answers);
  if (link.job.has_threads) flags.for_nvlink.emplace_back(flag_for_threads);
}

// A command that runs one of the toolkit's programs in `folder`.
Command tool_command(const std::string& tool, const std::string& folder, const Strings& flags,
                     const Strings& arguments) {
  Command command = isolated_command(Command::of(tool, flags), folder);
  append(command.argv, arguments);
  command.folder = folder;
  return command;
}

}  // namespace

Nvlink plan_nvlink_alone(const Toolkit& toolkit, Answers& answers, const std::string& folder,
                         const NvlinkRequest& request) {
  Nvlink link;
  const std::string nvlink = toolkit.tool("nvlink");
  const std::string fatbinary = toolkit.tool("fatbinary");
  link.tools = {nvlink, fatbinary};
  Flags flags{.for_nvlink = {"-m64", "-cpu-arch=X86_64", "-ignore-host-info"},
              .for_fatbinary = {"-64", "--cmdline=--compile-only", "-link"}};
  if (request.uses_lto()) add_lto(toolkit, answers, folder, request, link, flags);
  if (request.has_debug_info()) {
    flags.for_nvlink.emplace_back("-g");
    flags.for_fatbinary.emplace_back("-g");
  }
  if (request.compresses) flags.for_fatbinary.emplace_back("-compress-all");

  add_users_flags(request.flags.words, flags);
  const Strings modules = add_modules(link.job, toolkit, folder, request);
  link.job.files.texts.emplace_back(path_join(folder, "modules.txt"), join(modules, "\n") + "\n");

  // For each target nvlink makes a cubin, and fatbinary then packs that as an image.
  for (const Architecture target : request.targets) {
    const std::string name = target.name();
    const std::string cubin = name + ".cubin";
    const std::string image = name + ".fatbin";
    const std::string list = name + ".list";
    const Strings linking = {"--arch=" + name, "--register-link-binaries=" + list,
                             "--options-file=modules.txt", "-o", cubin};
    const Strings packing = {"--create=" + image,
                             fmt::format("--image3=kind=elf,sm={},file={}", target.name(""), cubin)};
    link.job.steps.push_back(
        {"the device link for " + name, tool_command(nvlink, folder, flags.for_nvlink, linking)});
    link.packing.push_back(
        {"packing the image for " + name, tool_command(fatbinary, folder, flags.for_fatbinary, packing)});
    link.images.push_back(path_join(folder, image));
    link.module_lists.push_back(path_join(folder, list));
  }
  return link;
}

}  // namespace gpu_ld
