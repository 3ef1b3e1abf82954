// Limits that each module keeps alone, and that the linked code breaks. A kernel's registers and shared
// memory must serve every function that it calls, and all the modules share one bank of constant memory.
#include <array>
#include <charconv>

#include "gpu_ld/report/nvlink_errors.hpp"

namespace gpu_ld {
namespace {

using device_code::Space, device_code::Variable;

std::uint64_t from_hex(const std::string& digits) {
  std::uint64_t value = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), value, 16);
  return value;
}

// The descriptions of variables by their size, with the largest first.
using Sizes = std::multimap<std::uint64_t, std::string, std::greater<>>;

void add_variable(Sizes& sizes, std::string_view symbol, std::uint64_t size, const SelectedModule& module) {
  sizes.emplace(size,
                fmt::format("{} in {} ({} bytes)", device_code::readable_name(symbol), module.name(), size));
}

std::string largest(const Sizes& sizes) {
  Strings names;
  for (const auto& [size, name] : sizes) names.push_back(name);
  return listing(names);
}

Message too_many_registers(const Link& link, const Strings& blanks) {
  const std::string& kernel = blanks[0];
  const std::string& limit = blanks[1];
  const std::string& callee = blanks[2];
  const std::string& used = blanks[3];
  const Strings callee_files = names_of(modules_defining(link, callee));
  return {fmt::format("the kernel {} may use {} registers, but it calls {}, which uses {}",
                      name_and_files(link, kernel), limit, name_and_files(link, callee), used),
          {fmt::format("compile {} with -maxrregcount={}",
                       callee_files.empty() ? "that function" : listing(callee_files), limit),
           "or loosen the kernel's __launch_bounds__, __maxnreg__ or -maxrregcount",
           "or compile both with -dlto, so that the function is compiled for its caller"}};
}

// A variable inside a function is mangled as `_ZZ<function>E<variable>`.
bool is_inside(const Variable& variable, std::string_view function) {
  if (function.starts_with("_Z")) return contains(variable.name, fmt::format("_ZZ{}E", function.substr(2)));
  return contains(variable.name, fmt::format("_ZZ{}{}E", function.size(), function));
}

// Returns the __shared__ variables of the modules that `kernel` reaches, but not those inside other kernels.
Sizes shared_variables_near(const Link& link, const std::string& kernel) {
  Sizes sizes;
  for (const SelectedModule* module : modules_reached_from(link, kernel)) {
    for (const Variable& variable : variables_of(*module)) {
      if (variable.space != Space::shared || variable.size == 0) continue;
      const bool is_in_other_kernel = std::ranges::any_of(
          module->device_symbols().kernels,
          [&](const std::string& other) { return other != kernel && is_inside(variable, other); });
      if (!is_in_other_kernel) add_variable(sizes, variable.name, variable.size, *module);
    }
  }
  return sizes;
}

Message too_much_shared_memory(const Link& link, const Strings& blanks) {
  const std::string& kernel = blanks[0];
  const std::uint64_t used = from_hex(blanks[1]);
  const std::uint64_t limit = from_hex(blanks[2]);
  const Sizes sizes = shared_variables_near(link, kernel);
  Message message{
      fmt::format("the kernel {} and the functions that it calls have {} bytes of __shared__ "
                  "variables, and the limit is {}",
                  name_and_files(link, kernel), used, limit)};
  if (!sizes.empty()) message.notes.push_back("the largest that it may reach: " + largest(sizes));
  message.notes.emplace_back(
      "make them smaller, or use dynamic shared memory: an extern __shared__ array, whose size the launch "
      "gives; cudaFuncAttributeMaxDynamicSharedMemorySize lets that be larger");
  return message;
}

// LTO code hides its variables, but for each there is a host variable of the same size. Those do not tell
// which memory they are in, so only sizes that could matter are kept.
void add_host_variables(Sizes& sizes, const SelectedModule& module, std::uint64_t limit) {
  const std::uint64_t smallest_that_matters = limit / 256;
  for (const elf::Symbol& symbol : elf::File(module.object->bytes).symbols().all()) {
    if (symbol.type != STT_OBJECT || symbol.size > limit || symbol.size < smallest_that_matters) continue;
    if (!symbol.name.starts_with("hostRef")) add_variable(sizes, symbol.name, symbol.size, module);
  }
}

Message too_much_constant_memory(const Link& link, const Strings& blanks) {
  const std::uint64_t used = from_hex(blanks[0]);
  const std::uint64_t limit = from_hex(blanks[1]);
  Sizes sizes;
  Sizes guesses;
  for (const SelectedModule& module : link.selection.modules) {
    if (module.has_only_lto()) add_host_variables(guesses, module, limit);
    for (const Variable& variable : variables_of(module)) {
      if (variable.space != Space::constant || !variable.is_defined) continue;
      add_variable(sizes, variable.name, variable.size, module);
    }
  }
  Message message{fmt::format(
      "the __constant__ variables of all the modules add up to {} bytes, and the limit is {}", used, limit)};
  if (!sizes.empty()) message.notes.push_back("the largest: " + largest(sizes));
  if (!guesses.empty())
    message.notes.push_back("LTO code does not tell which they are, but it has " + largest(guesses));
  append(message.notes,
         {"make some of them __device__ instead; a static one in a header counts once for each file",
          "or compile files that share no device code with -rdc=false, which gives each a limit of its own"});
  return message;
}

Message too_many_literals(const Link& link, const Strings& blanks) {
  const std::string& kernel = blanks[0];
  const Strings files = names_of(modules_reached_from(link, kernel));
  return {fmt::format("the kernel {} and the functions that it calls have more literal numbers than fit in "
                      "constant memory",
                      name_and_files(link, kernel)),
          {fmt::format(
              "compile some of {} with -Xptxas --disable-optimizer-constants, which leaves them in the code",
              files.empty() ? "their files" : listing(files))}};
}

Message unknown_stack_size(const Link& link, const Strings& blanks) {
  const std::string& kernel = blanks[0];
  return {fmt::format("the kernel {} recurses or calls through a pointer, so nvlink cannot size its stack",
                      name_and_files(link, kernel)),
          {"-Werror made this an error; add -Xnvlink --suppress-stack-size-warning, and set the size with "
           "cudaDeviceSetLimit(cudaLimitStackSize, ...)"}};
}

// Under LTO some of these come from ptxas, which nvlink runs.
constexpr auto limits = std::to_array<NvlinkError>({
    {" function '{}' with max regcount of {} calls function '{}' with regcount of {} ", too_many_registers},
    {"Entry function '{}' uses too much shared data (0x{}, 0x{} max)", too_much_shared_memory},
    {"File uses too much global constant data (0x{}, 0x{} max)", too_much_constant_memory},
    {"Entry function '{}' uses too much data for compiler-generated constants", too_many_literals},
    {"Stack size for entry function '{}' cannot be statically determined", unknown_stack_size},
});

}  // namespace

std::span<const NvlinkError> nvlink_errors_for_limits() { return limits; }

}  // namespace gpu_ld
