#include "gpu_ld/formats/device_variables.hpp"

#include <climits>

#include "gpu_ld/formats/device_code.hpp"
#include "gpu_ld/formats/elf.hpp"

namespace gpu_ld::device_code {
namespace {

// Returns the memory that a symbol lies in, if it is a variable. NVIDIA's bits in st_other tell that. The
// cubin of a whole program lacks those bits, and there the symbol's section tells.
std::optional<Space> space_of(const elf::File& cubin, const elf::Symbol& symbol) {
  const Space global = (symbol.other & symbol_bits::managed) != 0 ? Space::managed : Space::global;
  switch (symbol.other & symbol_bits::space_mask) {
    case symbol_bits::global_space: return global;
    case symbol_bits::shared_space: return Space::shared;
    case symbol_bits::constant_space: return Space::constant;
    default: break;
  }
  if (symbol.type != STT_OBJECT || symbol.section >= cubin.section_count()) return std::nullopt;
  const std::string_view section = cubin.section(symbol.section).name;
  if (section.starts_with(".nv.global")) return global;
  if (section == ".nv.constant3") return Space::constant;
  return std::nullopt;
}

// ptxas renames a variable that is declared inside a function to `$__<name>__<number>`.
std::string_view name_before_ptxas(std::string_view symbol) {
  constexpr std::string_view prefix = "$__";
  if (!symbol.starts_with(prefix)) return symbol;
  return symbol.substr(prefix.size(), symbol.rfind("__") - prefix.size());
}

void add_cubin_variables(const elf::File& cubin, std::vector<Variable>& variables) {
  for (const elf::Symbol& symbol : cubin.symbols().all()) {
    const auto space = space_of(cubin, symbol);
    // A kernel's parameters, `_param`, are in constant memory too, but in a bank of their own.
    if (!space || symbol.type == STT_FUNC || symbol.name.empty() || symbol.name == "_param") continue;
    variables.push_back({.name = std::string(name_before_ptxas(symbol.name)),
                         .size = symbol.size,
                         .space = *space,
                         .is_defined = symbol.is_defined()});
  }
}

std::optional<Space> space_in_ptx(const Strings& words) {
  const auto has = [&](std::string_view word) { return is_one_of(word, words); };
  if (has(".global")) return has(".attribute(.managed)") ? Space::managed : Space::global;
  if (has(".const")) return Space::constant;
  if (has(".shared")) return Space::shared;
  return std::nullopt;
}

// A PTX type is a dot, a letter and a number of bits, as in `.b8` and `.f64`. Any other word gives 0.
std::uint64_t size_of_ptx_type(std::string_view type) {
  constexpr std::size_t start_of_number = 2;
  const auto bits = parse_number(type.substr(std::min(start_of_number, type.size())));
  return bits.value_or(0) / CHAR_BIT;
}

// A declaration reads `.extern .global .align 4 .b8 table[16];`, and a definition may go on with `= ...`.
std::optional<Variable> ptx_variable(std::string_view line) {
  if (!line.starts_with('.') || !contains(line, ".align") || !line.ends_with(';')) return std::nullopt;
  const Strings words = split(line.substr(0, line.find_first_of("=;")), " \t");
  if (words.size() < 3) return std::nullopt;
  const auto space = space_in_ptx(words);
  if (!space) return std::nullopt;

  const std::string& declarator = words.back();
  const std::string& type = words[words.size() - 2];
  std::uint64_t count = 1;
  if (contains(declarator, "[")) count = parse_number(text_after(declarator, "[", "]")).value_or(0);
  return Variable{.name = declarator.substr(0, declarator.find('[')),
                  .size = size_of_ptx_type(type) * count,
                  .space = *space,
                  .is_defined = !is_one_of(".extern", words)};
}

void add_ptx_variables(std::string_view ptx, std::vector<Variable>& variables) {
  for (const std::string& line : split(ptx, "\n")) {
    if (auto variable = ptx_variable(trim(line))) variables.push_back(std::move(*variable));
  }
}

}  // namespace

std::vector<Variable> variables_of(const fatbin::Fatbin& fatbin) {
  std::vector<Variable> all;
  for (const fatbin::Entry& entry : fatbin.entries) {
    std::string storage;
    if (entry.kind == fatbin::Kind::cubin) {
      add_cubin_variables(elf::File(unpack(entry, storage)), all);
    } else if (entry.kind == fatbin::Kind::ptx && !fatbin.has(fatbin::Kind::cubin)) {
      add_ptx_variables(unpack(entry, storage), all);
    }
  }
  // Of several variables with one name the largest comes first, and so is the one that stays.
  std::ranges::sort(all, [](const Variable& a, const Variable& b) {
    return a.name != b.name ? a.name < b.name : a.size > b.size;
  });
  const auto same_name = [](const Variable& a, const Variable& b) { return a.name == b.name; };
  all.erase(std::unique(all.begin(), all.end(), same_name), all.end());
  return all;
}

// An `Entry` does not keep its options, so this walks the headers of the entries again.
std::string_view lto_options(const fatbin::Fatbin& fatbin) {
  namespace field = fatbin::field;
  constexpr const char* what = "the header of LTO code";
  constexpr std::uint32_t end_of_needed_fields = field::options + sizeof(std::uint32_t);
  Bytes rest = fatbin.body();
  while (!rest.empty()) {
    const auto header_size = load<std::uint32_t>(rest, field::header_size, what);
    const Bytes header = slice(rest, 0, std::max(header_size, end_of_needed_fields), what);
    const auto options = load<std::uint32_t>(header, field::options, what);
    if (load<fatbin::Kind>(header, field::kind, what) == fatbin::Kind::lto && options != 0) {
      const auto place = load<fatbin::TextPlace>(header, options, what);
      return slice(header, place.offset, place.length, what);
    }
    const auto payload_size = load<std::uint64_t>(header, field::payload_size, what);
    rest = slice_from(rest.substr(header.size()), payload_size, what);
  }
  return {};
}

}  // namespace gpu_ld::device_code
