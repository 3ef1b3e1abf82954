#include "gpu_ld/toolchain/nvlink_alone.hpp"

namespace gpu_ld {
namespace {

struct Flags {
  Strings for_nvlink;
  Strings for_fatbinary;
};

// The user's arguments are nvcc's. Those that only concern a compile have done their work by now.
void add_users_flags(std::span<const std::string> words, Flags& flags) {
  while (!words.empty()) {
    const auto match = nvcc::match(words);
    const std::string_view name = match ? match->option->short_name : "";
    const Strings items = match ? nvcc::items_of(match->value) : Strings{};
    if (name == "-Xnvlink" || name == "-Xfatbin") {
      append(name == "-Xnvlink" ? flags.for_nvlink : flags.for_fatbinary, split(join(items, " "), " "));
    } else if (name == "-Xptxas") {
      for (const std::string& item : items) flags.for_nvlink.push_back("-Xptxas=" + item);
    } else if (is_one_of(name, {"-split-compile", "-split-compile-extended", "-maxrregcount"})) {
      flags.for_nvlink.push_back(fmt::format("{}={}", name, match->value));
    } else if (!is_one_of(name, {"-G", "-w", "-lineinfo", "-use_fast_math", "-ftz", "-prec-div", "-prec-sqrt",
                                 "-fmad"})) {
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
  // The wheels keep it where nvlink does not look, and versions of nvlink differ in where they do.
  for (const char* place : {"nvvm/bin/", "nvvm/bin/x64/"})
    link.job.files.symlinks.emplace_back(path_join(folder, place + file_name_of(library)), library);
  append(flags.for_nvlink, {"-dlto", "-nvvmpath=nvvm"});
  link.job.has_threads =
      request.is_all_lto() && !request.flags.decides_splitting && ptxas_has_threads(toolkit, answers);
  if (link.job.has_threads) flags.for_nvlink.emplace_back(flag_for_threads);
}

}  // namespace

Nvlink plan_nvlink_alone(const Toolkit& toolkit, Answers& answers, const std::string& folder,
                         const NvlinkRequest& request) {
  Nvlink link;
  link.tools = {toolkit.tool("nvlink"), toolkit.tool("fatbinary")};
  Flags flags{{"-m64", "-cpu-arch=X86_64", "-ignore-host-info"},
              {"-64", "--cmdline=--compile-only", "-link"}};
  if (request.uses_lto()) add_lto(toolkit, answers, folder, request, link, flags);
  if (request.has_debug_info()) {
    flags.for_nvlink.emplace_back("-g");
    flags.for_fatbinary.emplace_back("-g");
  }
  if (request.compresses) flags.for_fatbinary.emplace_back("-compress-all");

  add_users_flags(request.flags.words, flags);
  link.job.files.texts.emplace_back(path_join(folder, "modules.txt"),
                                    join(add_modules(link.job, toolkit, folder, request), "\n") + "\n");

  const auto step = [&](const std::string& purpose, const char* tool, Strings arguments,
                        const Strings& more) {
    append(arguments, more);
    Command command = in_private(Command::of(toolkit.tool(tool), arguments), folder);
    command.folder = folder;
    return Step{purpose, std::move(command)};
  };
  for (const Architecture target : request.targets) {
    const std::string name = target.name();
    link.job.steps.push_back(step("the device link for " + name, "nvlink", flags.for_nvlink,
                                  {"--arch=" + name, "--register-link-binaries=" + name + ".list",
                                   "--options-file=modules.txt", "-o", name + ".cubin"}));
    link.packing.push_back(
        step("packing the image for " + name, "fatbinary", flags.for_fatbinary,
             {"--create=" + name + ".fatbin",
              fmt::format("--image3=kind=elf,sm={},file={}.cubin", target.name(""), name)}));
    link.images.push_back(path_join(folder, name + ".fatbin"));
    link.module_lists.push_back(path_join(folder, name + ".list"));
  }
  return link;
}

}  // namespace gpu_ld
