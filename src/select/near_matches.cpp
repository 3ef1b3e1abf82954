#include "gpu_ld/select/near_matches.hpp"

namespace gpu_ld {
namespace {

// The stack protector, coverage, AddressSanitizer and profiling add calls of these to any function.
bool is_instrumentation(std::string_view name) {
  return starts_with_any(name, {"__stack_chk", "__gcov", "__asan", "mcount"});
}

// nvcc gives a __device__ function a host body that only calls exit. A __host__ __device__ function has a
// real body.
bool only_calls_exit(const elf::File& file, std::string_view name) {
  const elf::SymbolTable table = file.symbols();
  const std::vector<elf::Symbol> symbols = table.all();
  const auto function = std::ranges::find(symbols, name, &elf::Symbol::name);
  if (function == symbols.end() || !function->is_defined()) return false;

  bool calls_exit = false;
  for (const Elf64_Rela& relocation : file.relocations_of(file.section(function->section))) {
    // For an offset before the function, the unsigned difference wraps round to a huge number.
    const bool is_in_function = relocation.r_offset - function->value < function->size;
    if (!is_in_function) continue;
    const std::string_view target = table[ELF64_R_SYM(relocation.r_info)].name;
    if (target == "exit") {
      calls_exit = true;
    } else if (!is_instrumentation(target)) {
      return false;
    }
  }
  return calls_exit;
}

bool is_kernel_of(const Object& definer, const elf::File& file, std::string_view name) {
  if (cuda::has_launch_stub(file.symbols().names(), name)) return true;
  return std::ranges::any_of(definer.cuda.fatbins(), [&](const fatbin::Fatbin* code) {
    return definer.device_symbols(*code).kernels.contains(name);
  });
}

bool is_device_function_of(const Object& definer, const elf::File& file, std::string_view name) {
  // Whole-program code has its device functions inlined, and LTO code hides them. So only a module with
  // other code than LTO can show that the device has no such function.
  const bool shows_device_functions =
      std::ranges::any_of(definer.cuda.modules,
                          [](const cuda::Module& module) { return !device_code::has_only_lto(module.code); });
  if (shows_device_functions && !definer.defines_on_device(name)) return false;
  return only_calls_exit(file, name);
}

bool is_in_cuda_code(const NearMatch& match) {
  const Object& definer = *match.definer;
  return definer.is_shared() ? definer.has_device_code_section() : definer.holds_cuda();
}

// Compares every definition of the inputs with the undefined names.
class NearMatchFinder {
 public:
  explicit NearMatchFinder(const ResolvedInputs& resolved)
      : reader_(resolved.reader), inputs_(resolved.inputs) {
    for (const SymbolId symbol : resolved.resolution.undefined()) {
      const std::string_view name = inputs_.name_of(symbol);
      if (!name.starts_with("_Z")) undefined_[name] = symbol;
      if (name.ends_with('_') && !name.starts_with('_')) has_fortran_names_ = true;
    }
  }

  std::vector<MissingName> run() && {
    for (const Input& input : inputs_.sequence) {
      if (input.object == nullptr) continue;
      for (const Symbol& symbol : input.object->symbols) {
        if (is_definition(symbol.kind)) consider({.symbol = symbol.id, .object = input.object});
      }
    }
    for (const Archive* archive : inputs_.archives()) {
      for (const Archive::Entry& entry : archive->index()) {
        consider({.symbol = entry.symbol, .archive = archive, .member = entry.member});
      }
    }

    std::vector<MissingName> names;
    for (auto& [symbol, missing] : found_) {
      if (!reader_.default_libraries_define(symbol)) names.push_back(std::move(missing));
    }
    return names;
  }

 private:
  // A symbol that is defined either by `object`, or by a member of `archive`. The member is read only if the
  // symbol turns out to be a near match.
  struct Definition {
    SymbolId symbol = 0;
    const Object* object = nullptr;
    const Archive* archive = nullptr;
    std::uint64_t member = 0;
  };

  enum class Spelling { c, fortran };

  void consider(const Definition& definition) {
    const std::string_view symbol_name = inputs_.name_of(definition.symbol);
    const std::string_view function_name = global_function_name(symbol_name);
    if (!function_name.empty()) add_if_undefined(function_name, Spelling::c, definition);
    if (has_fortran_names_) {
      const std::string_view source_name = function_name.empty() ? symbol_name : function_name;
      add_if_undefined(lower_case(std::string(source_name)) + '_', Spelling::fortran, definition);
    }
  }

  void add_if_undefined(std::string_view name, Spelling spelling, const Definition& definition) {
    const auto undefined = undefined_.find(name);
    if (undefined == undefined_.end()) return;
    MissingName& missing = found_[undefined->second];
    missing.symbol = undefined->second;
    missing.is_fortran_spelling = spelling == Spelling::fortran;

    const bool is_known = std::ranges::find(missing.near_matches, definition.symbol, &NearMatch::symbol) !=
                          missing.near_matches.end();
    if (is_known) return;
    const Object& definer = definer_of(definition);
    missing.near_matches.push_back({.symbol = definition.symbol,
                                    .definer = &definer,
                                    .kind = kind_of_function(definer, inputs_.name_of(definition.symbol))});
  }

  const Object& definer_of(const Definition& definition) const {
    if (definition.object != nullptr) return *definition.object;
    return reader_.readable(definition.archive->member(definition.member));
  }

  const InputReader& reader_;
  const Inputs& inputs_;
  std::unordered_map<std::string_view, SymbolId> undefined_;  // This has only names that are not mangled.
  bool has_fortran_names_ = false;
  std::map<SymbolId, MissingName> found_;
};

}  // namespace

// The symbol of a global function is "_Z", the length of its name, the name, and the types of its parameters.
// A template has an "I" after the name.
std::string_view global_function_name(std::string_view mangled) {
  constexpr std::string_view prefix = "_Z";
  if (!mangled.starts_with(prefix)) return {};
  const std::string_view rest = mangled.substr(prefix.size());
  const std::size_t digits = rest.find_first_not_of("0123456789");
  if (digits == 0 || digits == std::string_view::npos) return {};

  const std::optional<std::uint64_t> length = parse_number(rest.substr(0, digits));
  const std::string_view name_and_types = rest.substr(digits);
  if (!length || *length >= name_and_types.size()) return {};
  const bool is_template = name_and_types[*length] == 'I';
  if (is_template) return {};
  return name_and_types.substr(0, *length);
}

NearMatch::Kind kind_of_function(const Object& definer, std::string_view name) {
  if (definer.kind != Object::Kind::elf || !definer.holds_cuda()) return NearMatch::Kind::host_function;
  return reading(definer.origin.name(), [&] {
    const elf::File file(definer.bytes);
    if (is_kernel_of(definer, file, name)) return NearMatch::Kind::kernel;
    if (is_device_function_of(definer, file, name)) return NearMatch::Kind::device_function;
    return NearMatch::Kind::host_function;
  });
}

std::vector<MissingName> find_near_matches(const ResolvedInputs& resolved) {
  return NearMatchFinder(resolved).run();
}

bool has_near_match_in_cuda_code(const ResolvedInputs& resolved) {
  return std::ranges::any_of(find_near_matches(resolved), [](const MissingName& missing) {
    return std::ranges::any_of(missing.near_matches, is_in_cuda_code);
  });
}

}  // namespace gpu_ld
