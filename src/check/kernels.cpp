#include "gpu_ld/check/kernels.hpp"

#include "gpu_ld/support/paths.hpp"

namespace gpu_ld {
namespace {

// A class's constructors and destructors come in forms that differ by a digit, and often share their code.
bool are_forms_of_one_function(std::string_view a, std::string_view b) {
  const auto [digit, other] = std::ranges::mismatch(a, b);
  return a.size() == b.size() && digit != a.begin() && digit != a.end() && is_digit(*digit) &&
         is_one_of(digit[-1], {'C', 'D'}) && std::equal(digit + 1, a.end(), other + 1);
}

// The names of the functions that share an address, by that address.
std::map<std::uint64_t, std::vector<std::string_view>> aliases_in(const elf::SymbolTable& symbols) {
  std::map<std::uint64_t, std::vector<std::string_view>> aliases;
  const auto functions = symbols.functions();
  for (std::size_t i = 1; i < functions.size(); ++i) {
    if (functions[i - 1].first != functions[i].first) continue;
    const std::string_view first = symbols[functions[i - 1].second].name;
    const std::string_view second = symbols[functions[i].second].name;
    if (are_forms_of_one_function(first, second)) continue;
    std::vector<std::string_view>& names = aliases[functions[i].first];
    if (names.empty()) names.push_back(first);
    names.push_back(second);
  }
  return aliases;
}

}  // namespace

std::vector<Gap> find_gaps(std::span<const fatbin::Fatbin> images, device_code::Names kernels) {
  std::vector<Gap> gaps;
  for (const fatbin::Fatbin& image : images) {
    std::vector<device_code::Names> by_target;
    device_code::Names in_image;
    for (const fatbin::Entry& entry : image.entries) {
      const device_code::Names& names = by_target.emplace_back(device_code::symbols_of(entry).kernels);
      in_image.insert(names.begin(), names.end());
    }
    for (const std::string& kernel : in_image) {
      kernels.erase(kernel);
      for (std::size_t i = 0; i < by_target.size(); ++i) {
        if (!by_target[i].contains(kernel)) gaps.push_back({kernel, image.entries[i].name()});
      }
    }
  }
  for (const std::string& kernel : kernels) gaps.push_back({kernel});
  return gaps;
}

std::vector<Gap> find_gaps(const cuda::Content& linked) {
  // With no machine code at all, the driver links the modules as it loads them.
  if (linked.images.empty() || linked.images.front().entries.empty()) return {};
  device_code::Names kernels;
  for (const cuda::Module& module : linked.closed_modules) {
    // One architecture tells which kernels a module has, and the images tell how the others differ.
    const fatbin::Entry* entry = module.code.best_for(linked.images.front().entries.front().architecture);
    device_code::Symbols symbols =
        entry != nullptr ? device_code::symbols_of(*entry) : device_code::symbols_of(module.code);
    // Where the ids are gone, cudadevrt is known by what it defines.
    if (!module.is_device_runtime() && !symbols.defined.contains("__CNPRT_VERSION_NUMBER__"))
      kernels.merge(symbols.kernels);
  }
  return find_gaps(linked.images, std::move(kernels));
}

bool is_used_by_host(const std::string& name, const Strings& patterns) {
  return std::ranges::any_of(patterns, [&](const std::string& pattern) {
    return name.starts_with(std::string_view(pattern).substr(0, pattern.find('*'))) && matches(pattern, name);
  });
}

std::set<std::string_view> kernels_among(const elf::File& linked, std::span<const std::string_view> symbols) {
  const std::vector<std::string_view> likely = cuda::possibly_registered(linked, symbols);
  if (likely.empty()) return {};
  const cuda::Content content = cuda::read(linked);
  std::set<std::string> kernels;
  for (const auto* list : {&content.images, &content.whole_programs}) {
    for (const fatbin::Fatbin& code : *list) {
      for (const std::string& kernel : device_code::symbols_of(code).kernels)
        kernels.insert(device_code::readable_name(kernel));
    }
  }
  std::set<std::string_view> found;
  for (const std::string_view symbol : likely) {
    if (kernels.contains(demangle(symbol))) found.insert(symbol);
  }
  return found;
}

std::optional<Message> check_addresses(const std::string& path, const elf::File& linked) {
  const elf::SymbolTable all = linked.symbols();
  auto aliases = aliases_in(all.size() != 0 ? all : linked.symbols(SHT_DYNSYM));
  // Narrows each group to what `pick` keeps, and drops those with less than two left.
  const auto narrow = [&](const auto& pick) {
    std::vector<std::string_view> names;
    for (const auto& [address, group] : aliases) append(names, group);
    const auto picked = pick(linked, names);
    const std::set<std::string_view> kept(picked.begin(), picked.end());
    for (auto& [address, group] : aliases)
      std::erase_if(group, [&](std::string_view name) { return !kept.contains(name); });
    std::erase_if(aliases, [](const auto& entry) { return entry.second.size() < 2; });
  };
  narrow(cuda::possibly_registered);
  narrow(kernels_among);
  if (aliases.empty()) return std::nullopt;
  Strings names;
  for (const std::string_view name : aliases.begin()->second) names.push_back(demangle(name));
  std::ranges::sort(names);
  return refusal(
      fmt::format("in {} the kernels {} have one host address, so one would run in place of the other", path,
                  listing(names)),
      {"the linker has folded their host functions into one; link with -Wl,--icf=safe in place of "
       "--icf=all"});
}

}  // namespace gpu_ld
