#include "gpu_ld/check/output.hpp"

#include "gpu_ld/check/registration.hpp"
#include "gpu_ld/check/shared_code.hpp"
#include "gpu_ld/support/hash.hpp"

namespace gpu_ld {
namespace {

std::vector<Message> check_registration(const std::string& path, const elf::File& file,
                                        const Expectations& expected) {
  Unmatched unmatched = match_modules_to_stubs(cuda::id_records(file));
  bool lacks_runtime = false;
  for (const auto& [name, kind] : file.symbols(SHT_DYNSYM).link_symbols()) {
    if (is_definition(kind)) continue;
    // This shows even where a linker script has merged the ids into another section.
    if (name.starts_with(cuda::register_prefix))
      append_unique(unmatched.without_stub, name.substr(cuda::register_prefix.size()));
    lacks_runtime |= name == "__cudaRegisterFatBinary" && !expected.unforeseen_sources.empty();
  }
  const auto is_runtime = [](std::string_view library) { return library.starts_with("libcudart"); };
  if (lacks_runtime && std::ranges::none_of(file.dynamic_strings(DT_NEEDED), is_runtime)) {
    return {refusal(fmt::format("the host linker put CUDA code from {} into {}, which gpu-ld did not expect, "
                                "so it has no CUDA runtime",
                                expected.unforeseen_sources, path),
                    {"name its object on the command line, or ask for one of its functions with -u"})};
  }

  const auto describe = [&](std::string_view id) {
    return expected.file_of_module ? expected.file_of_module(id) : fmt::format("the module {}", id);
  };
  const auto cure = [&](std::string_view id) -> Strings {
    if (!expected.file_of_module) return {"link it with gpu-ld"};
    return {fmt::format("name that object on the command line, or add -u {}{}, which puts it in both links",
                        cuda::wrapper_prefix, id),
            "if several inputs define one of its symbols, remove all but one"};
  };
  std::vector<Message> findings;
  for (const std::string_view id :
       expected.may_await_device_link ? std::vector<std::string_view>{} : unmatched.without_stub) {
    findings.push_back(
        refusal(expected.file_of_module
                    ? fmt::format("the host linker took {}, which gpu-ld did not expect, so its kernels in "
                                  "{} have no device link",
                                  describe(id), path)
                    : fmt::format("{} was linked without a device link for {}, so it cannot be loaded", path,
                                  describe(id)),
                cure(id)));
  }
  for (const std::string_view id : unmatched.awaited) {
    findings.push_back(refusal(fmt::format("the host linker left out {}, which the device link of {} waits "
                                           "for, so no kernel would be registered",
                                           describe(id), path),
                               cure(id)));
  }
  return findings;
}

std::vector<Gap> recall_gaps(const elf::File& file, const Expectations& expected) {
  if (expected.answers == nullptr) return find_gaps(cuda::read(file));
  std::string key = expected.key;
  if (key.empty()) {
    const cuda::Content content = cuda::read(file);
    if (content.images.empty()) return {};
    Hasher hasher;
    for (const fatbin::Fatbin& image : content.images) hasher.field(image.bytes);
    for (const cuda::Module& module : content.closed_modules) hasher.field(module.code.bytes);
    key = hasher.digest();
  }
  const std::string& text = expected.answers->recall({"gaps", key}, [&] {
    std::string lines(1, '\n');  // An empty answer is not kept.
    for (const auto& [kernel, target] : find_gaps(cuda::read(file)))
      lines += fmt::format("{} {}\n", kernel, target);
    return lines;
  });
  std::vector<Gap> gaps;
  for (const std::string& line : split(text, "\n"))
    gaps.push_back({line.substr(0, line.find(' ')), line.substr(line.find(' ') + 1)});
  return gaps;
}

std::optional<Message> check_kernels(const std::string& path, const elf::File& file,
                                     const Expectations& expected) {
  if (expected.has_no_gaps) return std::nullopt;
  const std::vector<Gap> gaps = recall_gaps(file, expected);
  if (gaps.empty()) return std::nullopt;
  const Strings used = expected.used_by_host ? expected.used_by_host() : cuda::read(file).used_by_host();
  std::set<std::string_view> exported;
  for (const auto& [name, kind] : file.symbols(SHT_DYNSYM).link_symbols()) {
    if (is_definition(kind) && !expected.may_export_dropped_kernels) exported.insert(name);
  }
  Strings lost;
  bool differs_by_target = false;
  for (const auto& [kernel, target] : gaps) {
    if (!exported.contains(kernel) && !(expected.is_named && expected.is_named(kernel)) &&
        !is_used_by_host(kernel, used))
      continue;
    lost.push_back(device_code::readable_name(kernel) + (target.empty() ? "" : " (on " + target + ")"));
    differs_by_target |= !target.empty();
  }
  if (lost.empty()) return std::nullopt;
  Strings cures = {"link it with gpu-ld, which checks every module against every target"};
  if (expected.is_named)
    cures = {"drop any option that has nvlink leave kernels out, and any device link that was made with one"};
  if (differs_by_target)
    cures.emplace_back(
        "if an #if on __CUDA_ARCH__ stands around the kernel, move it inside the kernel's body");
  return refusal(
      fmt::format("{} launches or exports {}, which its linked image lacks, so the launch will fail", path,
                  listing(lost)),
      cures);
}

}  // namespace

std::vector<Message> check_output(const LinkedFile& output, const Expectations& expected) {
  if (!elf::is_supported(output.bytes)) return {};
  const elf::File file(output.bytes);
  std::vector<Message> findings = check_registration(output.name, file, expected);
  if (findings.empty() && file.find_section(".nvFatBinSegment")) {
    if (auto finding = check_kernels(output.name, file, expected)) findings.push_back(std::move(*finding));
    if (auto finding = file.is_object() ? std::nullopt : check_addresses(output.name, file))
      findings.push_back(std::move(*finding));
  }
  std::vector<LinkedFile> process = {output};
  append(process, expected.libraries);
  for (const auto check : {check_joins, check_runtimes, check_variables}) append(findings, check(process));
  if (expected.if_not_offloaded && !contains(output.bytes, "GOMP_offload_register"))
    findings.push_back(*expected.if_not_offloaded);
  return findings;
}

}  // namespace gpu_ld
