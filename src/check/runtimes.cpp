#include "gpu_ld/check/runtimes.hpp"

#include <map>
#include <set>
#include <unordered_map>

#include "gpu_ld/check/host_functions.hpp"
#include "gpu_ld/formats/cuda_object.hpp"

namespace gpu_ld {
namespace {

// The output, or a library that may launch or hold a kernel.
struct RuntimeUser {
  std::string name;
  elf::File file;
  // This is the shared runtime that the file names, such as "libcudart.so.13". A file may call the shared
  // runtime without naming it.
  std::string_view shared_runtime = {};

  // `read_dynamic_symbols` fills in these two.
  std::vector<elf::Symbol> symbols = {};
  bool calls_shared_runtime = false;

  bool holds_kernels() const { return registers_device_code(file); }

  bool can_launch() const {
    return calls_shared_runtime || holds_kernels() || cuda::has_static_runtime(file);
  }

  bool shares_runtime_with(const RuntimeUser& other) const {
    if (!calls_shared_runtime || !other.calls_shared_runtime) return false;
    // A file that names no runtime gets whichever one is loaded.
    if (shared_runtime.empty() || other.shared_runtime.empty()) return true;
    return shared_runtime == other.shared_runtime;
  }
};

// Returns the output, and then the libraries that hold kernels or name the shared runtime. The others are
// passed over, to spare reading their symbols.
std::vector<RuntimeUser> runtime_users_among(std::span<const LinkedFile> files) {
  std::vector<RuntimeUser> users;
  for (const LinkedFile& linked : files) {
    RuntimeUser user{.name = linked.name, .file = elf::File(linked.bytes)};
    for (const std::string_view needed : user.file.dynamic_strings(DT_NEEDED)) {
      if (needed.starts_with("libcudart.so")) user.shared_runtime = needed;
    }
    const bool is_output = users.empty();
    if (is_output || user.holds_kernels() || !user.shared_runtime.empty()) users.push_back(std::move(user));
  }
  return users;
}

// This is a quick test that reads no symbols. It rules out most links.
bool may_lose_a_launch(const std::vector<RuntimeUser>& users) {
  if (users.size() < 2) return false;
  const RuntimeUser& output = users.front();
  const auto names_same_runtime = [&](const RuntimeUser& user) {
    return user.shared_runtime == output.shared_runtime;
  };
  if (!output.shared_runtime.empty() && std::ranges::all_of(users, names_same_runtime)) return false;
  return output.can_launch();
}

// Whether the symbol is a function that registers or launches kernels, and is left for the loader to find.
bool is_import_from_runtime(const elf::Symbol& symbol) {
  return !symbol.is_defined() &&
         starts_with_any(symbol.name, {"__cudaRegisterFatBinary", "__cudaPush", "cudaLaunch", "cudaGraph"});
}

void read_dynamic_symbols(RuntimeUser& user) {
  user.symbols = user.file.symbols(SHT_DYNSYM).all();
  user.calls_shared_runtime = std::ranges::any_of(user.symbols, is_import_from_runtime);
}

// For each name that the output defines or needs, this has the first file that defines a function of that
// name, which is the one that the loader takes. It has null if no file does.
using Suppliers = std::unordered_map<std::string_view, const RuntimeUser*>;

Suppliers find_suppliers(const std::vector<RuntimeUser>& users) {
  Suppliers suppliers;
  for (const elf::Symbol& symbol : users.front().symbols) suppliers[symbol.name] = nullptr;
  for (const RuntimeUser& user : users) {
    for (const elf::Symbol& symbol : user.symbols) {
      if (!symbol.is_defined() || symbol.type != STT_FUNC) continue;
      const auto entry = suppliers.find(symbol.name);
      if (entry != suppliers.end() && entry->second == nullptr) entry->second = &user;
    }
  }
  return suppliers;
}

// The functions that the loader finds for one file, the caller, in another, the supplier.
struct SuppliedFunctions {
  std::vector<std::string_view> imported;         // The caller does not define these.
  std::vector<std::string_view> defined_by_both;  // The caller defines these too, but comes later.
};

// Returns what `caller` gets from each file that has another runtime. Pairs of two libraries are left out.
std::map<const RuntimeUser*, SuppliedFunctions> functions_from_other_runtimes(const RuntimeUser& caller,
                                                                              const RuntimeUser& output,
                                                                              const Suppliers& suppliers) {
  std::map<const RuntimeUser*, SuppliedFunctions> by_supplier;
  for (const elf::Symbol& symbol : caller.symbols) {
    const auto entry = suppliers.find(symbol.name);
    if (entry == suppliers.end() || entry->second == nullptr) continue;
    const RuntimeUser* supplier = entry->second;
    if (supplier == &caller || caller.shares_runtime_with(*supplier)) continue;
    const bool involves_output = &caller == &output || supplier == &output;
    if (!involves_output) continue;
    if (symbol.is_defined()) {
      by_supplier[supplier].defined_by_both.push_back(symbol.name);
    } else {
      by_supplier[supplier].imported.push_back(symbol.name);
    }
  }
  return by_supplier;
}

// Returns those of `functions` that are kernels of `supplier`.
//
// `kernels_among` decompresses all the file's device code as soon as one of the names is also a string in the
// file. A C function's name often is, through __func__ for one. So such a name is passed on only if the file
// has the `__device_stub_` function that nvcc makes beside a kernel's host function.
std::set<std::string_view> kernels_of(const RuntimeUser& supplier, std::vector<std::string_view> functions) {
  const auto cannot_be_kernel = [&](std::string_view name) {
    const bool is_mangled = name.starts_with("_Z");
    return !is_mangled && !cuda::has_launch_stub(supplier.file.symbols(SHT_DYNSYM).names(), name) &&
           !cuda::has_launch_stub(supplier.file.symbols().names(), name);
  };
  std::erase_if(functions, cannot_be_kernel);
  return kernels_among(supplier.file, functions);
}

std::string list_kernels(const std::set<std::string_view>& kernels) {
  constexpr std::size_t most_listed = 3;
  Strings names;
  for (const std::string_view kernel : kernels) names.push_back(demangle(kernel));
  return listing(names, most_listed);
}

// Whether one of the `functions` could be the user's code that launches a kernel. That rules out the kernels
// themselves, the helpers that nvcc makes for them, and the inline functions of CUDA's and C++'s headers.
bool may_include_launcher(const RuntimeUser& supplier, const std::vector<std::string_view>& functions) {
  const std::set<std::string_view> kernels = kernels_among(supplier.file, functions);
  for (const std::string_view name : functions) {
    const bool is_launch_helper = contains_any(name, {"__device_stub_", "cudaLaunchKernel"});
    const bool is_of_dim3_or_std = starts_with_any(name, {"_ZN4dim3", "_ZSt", "_ZNSt", "_ZNKSt"});
    if (!kernels.contains(name) && !is_launch_helper && !is_of_dim3_or_std) return true;
  }
  return false;
}

std::string how_to_share_runtime(const RuntimeUser& caller, const RuntimeUser& supplier) {
  return fmt::format("link both {} and {} with --gpu-cudart=shared, and with the same major version of CUDA",
                     supplier.name, caller.name);
}

std::vector<Message> check_imported_kernels(const RuntimeUser& caller, const RuntimeUser& supplier,
                                            const std::vector<std::string_view>& imported) {
  const std::set<std::string_view> kernels = kernels_of(supplier, imported);
  if (kernels.empty()) return {};
  return {refusal(
      fmt::format("{} launches {} of {}, but each has a CUDA runtime of its own, so nothing would run",
                  caller.name, list_kernels(kernels), supplier.name),
      {how_to_share_runtime(caller, supplier),
       fmt::format("or launch it from a host function inside {}", supplier.name)})};
}

std::vector<Message> check_interposed_kernels(const RuntimeUser& caller, const RuntimeUser& supplier,
                                              std::vector<std::string_view> defined_by_both) {
  // The caller's own definition is overridden only if the caller asks the loader for that name. Its
  // relocations tell, but they are slow to read, so that waits until a kernel is known to be at stake.
  if (kernels_of(supplier, defined_by_both).empty()) return {};
  const std::set<std::string_view> looked_up = caller.file.relocated_names();
  std::vector<std::string_view> interposed = std::move(defined_by_both);
  std::erase_if(interposed, [&](std::string_view name) { return !looked_up.contains(name); });
  const std::set<std::string_view> kernels = kernels_of(supplier, interposed);
  if (kernels.empty()) return {};

  // If the function that launches the kernel comes from the supplier too, the launch stays in one runtime.
  const bool is_certain = !may_include_launcher(supplier, interposed);
  return {Message{.text = fmt::format("{} and {} both export {}, and each has a CUDA runtime of its "
                                      "own, so launches from {} {} be lost",
                                      supplier.name, caller.name, list_kernels(kernels), caller.name,
                                      is_certain ? "would" : "may"),
                  .notes = {fmt::format("link {} with -Wl,-Bsymbolic", caller.name),
                            "or " + how_to_share_runtime(caller, supplier)},
                  .is_refusal = is_certain}};
}

}  // namespace

std::vector<Message> check_runtimes(std::span<const LinkedFile> files) {
  std::vector<RuntimeUser> users = runtime_users_among(files);
  if (!may_lose_a_launch(users)) return {};
  for (RuntimeUser& user : users) read_dynamic_symbols(user);
  const RuntimeUser& output = users.front();
  const Suppliers suppliers = find_suppliers(users);

  std::vector<Message> findings;
  for (const RuntimeUser& caller : users) {
    for (const auto& [supplier, functions] : functions_from_other_runtimes(caller, output, suppliers)) {
      if (!supplier->holds_kernels() || !caller.can_launch()) continue;
      append(findings, check_imported_kernels(caller, *supplier, functions.imported));
      append(findings, check_interposed_kernels(caller, *supplier, functions.defined_by_both));
    }
  }
  return findings;
}

}  // namespace gpu_ld
