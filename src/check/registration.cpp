#include "gpu_ld/check/registration.hpp"

#include <set>

namespace gpu_ld {
namespace {

using StubList = std::set<std::string_view>;

// Returns the list of each stub, in link order. Nothing marks where a list ends, so it is taken to end at a
// module's own record, or before an id that it has already. So `def a, def b, def b, def c` is two lists.
std::vector<StubList> lists_of_stubs(std::span<const cuda::IdRecord> records) {
  std::vector<StubList> lists;
  bool is_in_list = false;
  for (const cuda::IdRecord& record : records) {
    if (record.is_of_stub) {
      if (!is_in_list || lists.back().contains(record.id)) lists.emplace_back();
      lists.back().insert(record.id);
    }
    is_in_list = record.is_of_stub;
  }
  return lists;
}

// The registration functions that a file calls, and leaves for the loader to find.
struct UndefinedRegistration {
  std::vector<std::string_view> module_ids;  // These modules call a stub that the file does not have.
  bool calls_runtime = false;                // Whether it calls a runtime that the file does not hold.
};

UndefinedRegistration undefined_registration_in(const elf::File& file) {
  UndefinedRegistration undefined;
  for (const auto& [name, kind] : file.symbols(SHT_DYNSYM).link_symbols()) {
    if (is_definition(kind)) continue;
    if (name.starts_with(cuda::register_prefix))
      undefined.module_ids.push_back(name.substr(cuda::register_prefix.size()));
    if (name == "__cudaRegisterFatBinary") undefined.calls_runtime = true;
  }
  return undefined;
}

bool needs_shared_runtime(const elf::File& file) {
  const auto is_runtime = [](std::string_view library) { return library.starts_with("libcudart"); };
  return std::ranges::any_of(file.dynamic_strings(DT_NEEDED), is_runtime);
}

// A link knows which input each module came from. `--gpu-inspect` knows only the id, and gives other advice.

std::string describe_module(std::string_view id, const Expectations& expected) {
  if (expected.file_of_module) return expected.file_of_module(id);
  return fmt::format("the module {}", id);
}

Strings cures_for_unmatched(std::string_view id, const Expectations& expected) {
  if (!expected.file_of_module) return {"link it with gpu-ld"};
  return {fmt::format("name that object on the command line, or add -u {}{}, which puts it in both links",
                      cuda::wrapper_prefix, id),
          "if several inputs define one of its symbols, remove all but one"};
}

Message module_without_stub(const std::string& path, std::string_view id, const Expectations& expected) {
  const std::string module = describe_module(id, expected);
  if (!expected.file_of_module) {
    return refusal(
        fmt::format("{} was linked without a device link for {}, so it cannot be loaded", path, module),
        cures_for_unmatched(id, expected));
  }
  return refusal(fmt::format("the host linker took {}, which gpu-ld did not expect, so its kernels in "
                             "{} have no device link",
                             module, path),
                 cures_for_unmatched(id, expected));
}

Message module_left_out(const std::string& path, std::string_view id, const Expectations& expected) {
  return refusal(fmt::format("the host linker left out {}, which the device link of {} waits "
                             "for, so no kernel would be registered",
                             describe_module(id, expected), path),
                 cures_for_unmatched(id, expected));
}

}  // namespace

// Each stub in turn claims the modules on its list that no earlier stub has claimed. That follows the linker:
// where two stubs define the function that a module calls, the first definition wins.
//
// With the lists {a, b} and {b, c} and the modules a, b and c, the first stub claims a and b. The second
// claims c, and waits for b in vain.
Unmatched match_modules_to_stubs(std::span<const cuda::IdRecord> records) {
  // A module can be there twice, each time inside a sealed object with a stub of its own.
  std::multiset<std::string_view> unclaimed;
  for (const cuda::IdRecord& record : records) {
    if (!record.is_of_stub) unclaimed.insert(record.id);
  }

  Unmatched unmatched;
  for (const StubList& list : lists_of_stubs(records)) {
    std::vector<std::string_view> absent;
    for (const std::string_view id : list) {
      const auto module = unclaimed.find(id);
      if (module != unclaimed.end()) {
        unclaimed.erase(module);
      } else {
        absent.push_back(id);
      }
    }
    // A stub that no module calls is dead code, and does no harm.
    const bool is_called = absent.size() < list.size();
    if (is_called) append(unmatched.awaited, absent);
  }
  unmatched.without_stub.assign(unclaimed.begin(), unclaimed.end());
  return unmatched;
}

std::vector<Message> check_registration(const std::string& path, const elf::File& file,
                                        const Expectations& expected) {
  Unmatched unmatched = match_modules_to_stubs(cuda::id_records(file));
  // The undefined symbols show a module without a stub even if a linker script has merged the ids into
  // another section.
  const UndefinedRegistration undefined = undefined_registration_in(file);
  for (const std::string_view id : undefined.module_ids) append_unique(unmatched.without_stub, id);

  const bool foresaw_no_cuda = !expected.unforeseen_sources.empty();
  if (foresaw_no_cuda && undefined.calls_runtime && !needs_shared_runtime(file)) {
    return {refusal(fmt::format("the host linker put CUDA code from {} into {}, which gpu-ld did not expect, "
                                "so it has no CUDA runtime",
                                expected.unforeseen_sources, path),
                    {"name its object on the command line, or ask for one of its functions with -u"})};
  }

  std::vector<Message> findings;
  if (!expected.may_await_device_link) {
    for (const std::string_view id : unmatched.without_stub)
      findings.push_back(module_without_stub(path, id, expected));
  }
  for (const std::string_view id : unmatched.awaited) findings.push_back(module_left_out(path, id, expected));
  return findings;
}

}  // namespace gpu_ld
