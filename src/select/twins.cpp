#include "gpu_ld/select/twins.hpp"

namespace gpu_ld {
namespace {

// nvcc gives a __device__ function a host body that only calls exit. A __host__ __device__ one is real.
bool only_calls_exit(const elf::File& file, std::string_view name) {
  const elf::SymbolTable table = file.symbols();
  const std::vector<elf::Symbol> symbols = table.all();
  const auto function = std::ranges::find(symbols, name, &elf::Symbol::name);
  if (function == symbols.end() || !function->is_defined()) return false;
  bool calls_exit = false;
  for (const Elf64_Rela& relocation : file.relocations_of(file.section(function->section))) {
    if (relocation.r_offset - function->value >= function->size) continue;
    const std::string_view target = table[ELF64_R_SYM(relocation.r_info)].name;
    if (target != "exit" && !starts_with_any(target, {"__stack_chk", "__gcov", "__asan", "mcount"})) {
      return false;
    }
    calls_exit |= target == "exit";
  }
  return calls_exit;
}

bool is_in_cuda_code(const Twin& twin) {
  const Object& definer = *twin.definer;
  if (definer.kind != Object::Kind::shared) return definer.holds_cuda();
  return definer.has_device_code_section();
}

}  // namespace

std::string_view global_function_name(std::string_view mangled) {
  if (mangled.size() < 4 || !mangled.starts_with("_Z") || !is_digit(mangled[2])) return {};
  const std::size_t start = std::min(mangled.find_first_not_of("0123456789", 2), mangled.size());
  const std::uint64_t length = parse_number(mangled.substr(2, start - 2)).value_or(SIZE_MAX);
  if (length >= mangled.size() - start || mangled[start + length] == 'I') return {};
  return mangled.substr(start, length);
}

Twin::Kind kind_of(const Object& definer, std::string_view name) {
  if (definer.kind != Object::Kind::elf || !definer.holds_cuda()) return Twin::Kind::host_function;
  return reading(definer.origin.name(), [&] {
    const elf::File file(definer.bytes);
    const auto has_kernel = [&](const fatbin::Fatbin* code) {
      return definer.device_symbols(*code).kernels.contains(name);
    };
    if (cuda::has_launch_stub(file.symbols().names(), name) ||
        std::ranges::any_of(definer.cuda.fatbins(), has_kernel)) {
      return Twin::Kind::kernel;
    }
    // Whole-program code has its device functions inlined, and LTO code hides them.
    const auto is_readable = [](const cuda::Module& module) {
      return !device_code::has_only_lto(module.code);
    };
    const bool is_host_only =
        std::ranges::any_of(definer.cuda.modules, is_readable) && !definer.defines_on_device(name);
    return !is_host_only && only_calls_exit(file, name) ? Twin::Kind::device_function
                                                        : Twin::Kind::host_function;
  });
}

std::vector<MissingName> find_twins(const ResolvedInputs& resolved) {
  const Inputs& inputs = resolved.inputs;
  std::unordered_map<std::string_view, SymbolId> undefined;
  bool has_fortran_names = false;
  for (const SymbolId symbol : resolved.resolution.undefined()) {
    const std::string_view name = inputs.name_of(symbol);
    if (!name.starts_with("_Z")) undefined[name] = symbol;
    has_fortran_names |= name.ends_with('_') && !name.starts_with('_');
  }

  std::map<SymbolId, MissingName> found;
  // `definer` is called only for a twin, so that archive members stay unread.
  const auto consider = [&](SymbolId twin, const auto& definer) {
    const std::string_view mangled = inputs.name_of(twin);
    const auto add = [&](std::string_view name, bool is_fortran_spelling) {
      const auto wanted = undefined.find(name);
      if (wanted == undefined.end()) return;
      MissingName& missing = found[wanted->second];
      missing.symbol = wanted->second;
      missing.is_fortran_spelling = is_fortran_spelling;
      if (std::ranges::find(missing.twins, twin, &Twin::symbol) != missing.twins.end()) return;
      missing.twins.push_back({twin, definer(), kind_of(*definer(), mangled)});
    };
    const std::string_view name = global_function_name(mangled);
    if (!name.empty()) add(name, false);
    if (has_fortran_names) add(lower_case(std::string(name.empty() ? mangled : name)) + '_', true);
  };
  for (const Input& input : inputs.sequence) {
    if (input.object == nullptr) continue;
    for (const Symbol& symbol : input.object->symbols) {
      if (is_definition(symbol.kind)) consider(symbol.id, [&] { return input.object; });
    }
  }
  for (const Archive* archive : inputs.archives()) {
    for (const Archive::Entry& entry : archive->index()) {
      consider(entry.symbol, [&] { return &resolved.reader.readable(archive->member(entry.member)); });
    }
  }
  std::vector<MissingName> names;
  for (auto& [symbol, missing] : found) {
    if (!resolved.reader.default_libraries_define(symbol)) names.push_back(std::move(missing));
  }
  return names;
}

bool has_cuda_twin(const ResolvedInputs& resolved) {
  return std::ranges::any_of(find_twins(resolved), [](const MissingName& missing) {
    return std::ranges::any_of(missing.twins, is_in_cuda_code);
  });
}

}  // namespace gpu_ld
