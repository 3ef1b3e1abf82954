#include "gpu_ld/toolchain/nvcc.hpp"

#include "gpu_ld/support/environment.hpp"
#include "gpu_ld/support/paths.hpp"
#include "gpu_ld/support/system.hpp"

namespace gpu_ld {
namespace {

constexpr std::string_view no_host_prefix = "no-compiler-for-";

}  // namespace

Nvcc::Nvcc(const Toolkit& toolkit, std::string folder, std::string folder_name)
    : folder_(std::move(folder)), folder_name_(std::move(folder_name)) {
  const std::string tools = plain(toolkit.tools, "tools");
  command = Command::of(toolkit.wrapper.empty() ? path_join(tools, "nvcc") : toolkit.wrapper, {});
  command.program = toolkit.nvcc();
  command.set["TMPDIR"] = folder_name_;
  command.set["PATH"] =
      join(Strings{tools, parent_of(toolkit.tool("nvlink")), variable("PATH")}, folder_separator);
  if (toolkit.version < CudaVersion{13, 0}) command.argv.emplace_back("-Wno-deprecated-gpu-targets");
}

void Nvcc::use_host(const Host& host) {
  const std::string name = file_name_of(host.compiler);
  append(command.argv,
         {"-ccbin", plain(host.compiler, path_join("host", is_plain_word(name) ? name : "gcc"))});
  command.set.merge(host.own_command({}).set);
}

void Nvcc::use_no_host(std::uint16_t machine) {
  const std::string name = fmt::format("{}{}", no_host_prefix, machine == EM_AARCH64 ? "AARCH64" : "X86_64");
  append(command.argv, {"-ccbin", alias(real_path(this_program()), name)});
}

std::string Nvcc::alias(const std::string& target, std::string_view name) {
  files.symlinks.emplace_back(path_join(folder_, name), target);
  return path_join(folder_name_, name);
}

std::string Nvcc::plain(const std::string& path, std::string_view name) {
  return is_plain_word(path) ? path : alias(path, name);
}

std::optional<std::string> answers_for_nvcc(std::string_view program) {
  if (!program.starts_with(no_host_prefix)) return std::nullopt;
  return fmt::format(
      "__NV_CPLUSPLUS 201703L\n__NV_GNUC__ 11\n__NV_GNUC_MINOR__ 1\n__NV_GNUC_PATCHLEVEL__ 0\n"
      "__NV_LINUX__\n__NV_{}__\n",
      program.substr(no_host_prefix.size()));
}

}  // namespace gpu_ld
