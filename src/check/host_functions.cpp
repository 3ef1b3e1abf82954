#include "gpu_ld/check/host_functions.hpp"

#include <map>

#include "gpu_ld/formats/cuda_object.hpp"
#include "gpu_ld/formats/device_code.hpp"

namespace gpu_ld {
namespace {

// For each address that two or more functions share, this has their names.
using SharedAddresses = std::map<std::uint64_t, std::vector<std::string_view>>;

// A constructor or a destructor comes in several forms, which often share their code. Their mangled names
// differ only in the digit after a C or a D, as _ZN4GridC1Ev and _ZN4GridC2Ev do.
bool are_forms_of_one_function(std::string_view a, std::string_view b) {
  if (a.size() != b.size()) return false;
  const auto at = static_cast<std::size_t>(std::ranges::mismatch(a, b).in1 - a.begin());
  if (at == 0 || at == a.size()) return false;
  const bool differs_in_form = is_one_of(a[at - 1], {'C', 'D'}) && is_digit(a[at]);
  return differs_in_form && a.substr(at + 1) == b.substr(at + 1);
}

SharedAddresses shared_addresses_in(const elf::SymbolTable& symbols) {
  SharedAddresses shared;
  // The functions come in order of address, so those that share one are neighbours.
  const auto functions = symbols.functions();
  for (std::size_t i = 1; i < functions.size(); ++i) {
    const auto [previous_address, previous_index] = functions[i - 1];
    const auto [address, index] = functions[i];
    if (address != previous_address) continue;
    const std::string_view previous_name = symbols[previous_index].name;
    const std::string_view name = symbols[index].name;
    if (are_forms_of_one_function(previous_name, name)) continue;
    std::vector<std::string_view>& names = shared[address];
    if (names.empty()) names.push_back(previous_name);
    names.push_back(name);
  }
  return shared;
}

std::vector<std::string_view> all_names_in(const SharedAddresses& shared) {
  std::vector<std::string_view> all;
  for (const auto& [address, names] : shared) append(all, names);
  return all;
}

// Removes every name that is not `wanted`, and then every address that is no longer shared.
void keep_only(SharedAddresses& shared, const std::set<std::string_view>& wanted) {
  for (auto& [address, names] : shared)
    std::erase_if(names, [&](std::string_view name) { return !wanted.contains(name); });
  std::erase_if(shared, [](const auto& entry) { return entry.second.size() < 2; });
}

void add_readable_kernel_names(std::set<std::string>& names, std::span<const fatbin::Fatbin> fatbins) {
  for (const fatbin::Fatbin& code : fatbins) {
    for (const std::string& kernel : device_code::symbols_of(code).kernels)
      names.insert(device_code::readable_name(kernel));
  }
}

}  // namespace

std::set<std::string_view> kernels_among(const elf::File& linked, std::span<const std::string_view> symbols) {
  const std::vector<std::string_view> candidates = cuda::possibly_registered(linked, symbols);
  if (candidates.empty()) return {};

  const cuda::Content content = cuda::read(linked);
  std::set<std::string> kernels;
  add_readable_kernel_names(kernels, content.images);
  add_readable_kernel_names(kernels, content.whole_programs);

  std::set<std::string_view> found;
  for (const std::string_view symbol : candidates) {
    if (kernels.contains(demangle(symbol))) found.insert(symbol);
  }
  return found;
}

std::vector<Message> check_addresses(const std::string& path, const elf::File& linked) {
  // A stripped file has only its dynamic symbols, so there only exported kernels are seen.
  const elf::SymbolTable all = linked.symbols();
  SharedAddresses shared = shared_addresses_in(all.size() != 0 ? all : linked.symbols(SHT_DYNSYM));

  // The first test is quick, and the second reads device code only if the first leaves a shared address.
  const std::vector<std::string_view> registered = cuda::possibly_registered(linked, all_names_in(shared));
  keep_only(shared, std::set<std::string_view>(registered.begin(), registered.end()));
  keep_only(shared, kernels_among(linked, all_names_in(shared)));
  if (shared.empty()) return {};

  Strings names;
  for (const std::string_view name : shared.begin()->second) names.push_back(demangle(name));
  std::ranges::sort(names);
  return {refusal(
      fmt::format("in {} the kernels {} have one host address, so one would run in place of the other", path,
                  listing(names)),
      {"the linker has folded their host functions into one; link with -Wl,--icf=safe in place of "
       "--icf=all"})};
}

}  // namespace gpu_ld
