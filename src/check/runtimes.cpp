#include "gpu_ld/check/runtimes.hpp"

#include <array>
#include <unordered_map>

#include "gpu_ld/check/kernels.hpp"

namespace gpu_ld {
namespace {

struct Party {
  std::string name;
  elf::File file;
  std::string_view shared_runtime = {};  // "libcudart.so.13"
  std::vector<elf::Symbol> symbols = {};
  bool calls_shared_runtime = false;

  bool holds_kernels() const { return file.find_section(".nvFatBinSegment").has_value(); }

  bool can_launch() const {
    return calls_shared_runtime || holds_kernels() || cuda::has_static_runtime(file);
  }
  bool shares_runtime_with(const Party& other) const {
    return calls_shared_runtime && other.calls_shared_runtime &&
           (shared_runtime == other.shared_runtime || shared_runtime.empty() || other.shared_runtime.empty());
  }
};

// A library with neither kernels nor the shared runtime is passed over, to spare reading its symbols.
std::vector<Party> parties_among(std::span<const LinkedFile> files) {
  std::vector<Party> parties;
  for (const auto& [name, bytes] : files) {
    Party party{name, elf::File(bytes)};
    for (const std::string_view needed : party.file.dynamic_strings(DT_NEEDED)) {
      if (needed.starts_with("libcudart.so")) party.shared_runtime = needed;
    }
    if (parties.empty() || party.holds_kernels() || !party.shared_runtime.empty())
      parties.push_back(std::move(party));
  }
  // What goes wrong between two libraries is theirs, so nothing is to be found if all use the output's
  // runtime.
  const std::string_view ours = parties.front().shared_runtime;
  const auto uses_ours = [&](const Party& party) { return !ours.empty() && party.shared_runtime == ours; };
  if (parties.size() < 2 || std::ranges::all_of(parties, uses_ours) || !parties.front().can_launch())
    return {};
  for (Party& party : parties) {
    party.symbols = party.file.symbols(SHT_DYNSYM).all();
    party.calls_shared_runtime = std::ranges::any_of(party.symbols, [](const elf::Symbol& symbol) {
      return !symbol.is_defined() && starts_with_any(symbol.name, {"__cudaRegisterFatBinary", "__cudaPush",
                                                                   "cudaLaunch", "cudaGraph"});
    });
  }
  return parties;
}

// To be sure of a kernel takes unpacking all of its file's device code. A C function's name is often in a
// string too, as that of __func__ is, so it counts only with the function that nvcc makes beside a kernel's.
std::vector<std::string_view> kernels_of(const Party& holder, std::vector<std::string_view> symbols) {
  std::erase_if(symbols, [&](std::string_view symbol) {
    return !symbol.starts_with("_Z") &&
           !cuda::has_launch_stub(holder.file.symbols(SHT_DYNSYM).names(), symbol) &&
           !cuda::has_launch_stub(holder.file.symbols().names(), symbol);
  });
  const std::set<std::string_view> kernels = kernels_among(holder.file, symbols);
  return {kernels.begin(), kernels.end()};
}

std::string in_words(const std::vector<std::string_view>& kernels) {
  Strings names;
  for (const std::string_view kernel : kernels) names.push_back(demangle(kernel));
  return listing(names, 3);
}

// Whether a function that two files share could be the one that launches their kernel. The kernels, their
// stubs, and the inline functions of CUDA's and C++'s headers cannot.
bool shares_a_launcher(const Party& holder, const std::vector<std::string_view>& shared) {
  const std::set<std::string_view> kernels = kernels_among(holder.file, shared);
  return std::ranges::any_of(shared, [&](std::string_view symbol) {
    return !kernels.contains(symbol) && !contains_any(symbol, {"__device_stub_", "cudaLaunchKernel"}) &&
           !starts_with_any(symbol, {"_ZN4dim3", "_ZSt", "_ZNSt", "_ZNKSt"});
  });
}

// What the loader gives one file from another, which has a different runtime.
struct Functions {
  std::vector<std::string_view> imported;
  std::vector<std::string_view> in_both;
};

std::vector<Message> check_pair(const Party& user, const Party& holder, Functions functions) {
  std::vector<Message> findings;
  const std::string cure =
      fmt::format("link both {} and {} with --gpu-cudart=shared, and with the same major version of CUDA",
                  holder.name, user.name);
  if (const auto kernels = kernels_of(holder, functions.imported); !kernels.empty()) {
    findings.push_back(refusal(
        fmt::format("{} launches {} of {}, but each has a CUDA runtime of its own, so nothing would run",
                    user.name, in_words(kernels), holder.name),
        {cure, fmt::format("or launch it from a host function inside {}", holder.name)}));
  }

  // A file's own definition gives way only if the loader is asked for it. That is slow to read, and so comes
  // second.
  if (kernels_of(holder, functions.in_both).empty()) return findings;
  const std::set<std::string_view> looked_up = user.file.relocated_names();
  std::erase_if(functions.in_both, [&](std::string_view name) { return !looked_up.contains(name); });
  if (const auto kernels = kernels_of(holder, functions.in_both); !kernels.empty()) {
    // If the function that launches it is taken from the other file too, all is well.
    const bool is_certain = !shares_a_launcher(holder, functions.in_both);
    findings.push_back({.text = fmt::format("{} and {} both export {}, and each has a CUDA runtime of its "
                                            "own, so launches from {} {} be lost",
                                            holder.name, user.name, in_words(kernels), user.name,
                                            is_certain ? "would" : "may"),
                        .notes = {fmt::format("link {} with -Wl,-Bsymbolic", user.name), "or " + cure},
                        .is_refusal = is_certain});
  }
  return findings;
}

}  // namespace

std::vector<Message> check_runtimes(std::span<const LinkedFile> files) {
  const std::vector<Party> parties = parties_among(files);
  if (parties.empty()) return {};
  const Party& output = parties.front();
  // For each name that the output defines or needs, the file whose function the loader takes.
  std::unordered_map<std::string_view, const Party*> supplier;
  for (const elf::Symbol& symbol : output.symbols) supplier[symbol.name] = nullptr;
  for (const Party& party : parties) {
    for (const elf::Symbol& symbol : party.symbols) {
      if (!symbol.is_defined() || symbol.type != STT_FUNC) continue;
      if (const auto known = supplier.find(symbol.name); known != supplier.end() && known->second == nullptr)
        known->second = &party;
    }
  }

  std::vector<Message> findings;
  for (const Party& user : parties) {
    std::map<const Party*, Functions> by_holder;
    for (const elf::Symbol& symbol : user.symbols) {
      const auto from = supplier.find(symbol.name);
      const Party* holder = from != supplier.end() ? from->second : nullptr;
      if (holder == nullptr || holder == &user || user.shares_runtime_with(*holder)) continue;
      if (&user != &output && holder != &output) continue;
      Functions& functions = by_holder[holder];
      (symbol.is_defined() ? functions.in_both : functions.imported).push_back(symbol.name);
    }
    for (const auto& [holder, functions] : by_holder) {
      if (holder->holds_kernels() && user.can_launch())
        append(findings, check_pair(user, *holder, functions));
    }
  }
  return findings;
}

}  // namespace gpu_ld
