#include "gpu_ld/compile/device_meaning.hpp"

#include "gpu_ld/support/paths.hpp"

namespace gpu_ld {
namespace {

// What a flag sets. Of the flags for one setting, the last holds.
enum class Setting {
  // Both sides of a launch must agree on these.
  char_sign,
  bit_field_sign,
  bit_field_layout,
  enum_size,
  wchar_size,
  long_double_size,
  packing,
  abi_version,
  char8_type,
  constant_precision,
  source_charset,
  string_charset,
  wide_string_charset,
  // These may be given for the host alone, with -Xcompiler.
  contraction,
  overflow,
  overflow_trap,
  template_depth,
  constexpr_depth,
  constexpr_steps,
  constexpr_loops,
  operator_names,
  concepts,
  aligned_new,
};

enum class Outcome {
  nothing,    // Device code does that anyway.
  front_end,  // The row has the option for nvcc's front end. It gets the flag's value if it ends in `=`.
  unfused,
  refused,
};

struct Row {
  std::string_view patterns;  // With spaces between them, and `*` for a value.
  Setting setting;
  Outcome outcome;
  std::string_view option = {};
};

using enum Setting;
using enum Outcome;

// The first row that fits a flag counts.
// clang-format off
constexpr auto rows = std::to_array<Row>({
    {"-funsigned-char -fno-signed-char",             char_sign,           front_end, "--unsigned_chars"},
    {"-fsigned-char -fno-unsigned-char",             char_sign,           front_end, "--signed_chars"},
    {"-funsigned-bitfields -fno-signed-bitfields",   bit_field_sign,      front_end, "--unsigned_bit_fields"},
    {"-fsigned-bitfields -fno-unsigned-bitfields",   bit_field_sign,      nothing},
    {"-mms-bitfields",                               bit_field_layout,    refused},
    {"-mno-ms-bitfields",                            bit_field_layout,    nothing},
    {"-fshort-enums",                                enum_size,           front_end, "--short_enums"},
    {"-fno-short-enums",                             enum_size,           nothing},
    {"-fshort-wchar",                                wchar_size,          refused},
    {"-fno-short-wchar",                             wchar_size,          nothing},
    {"-mlong-double-64 -mlong-double-128",           long_double_size,    refused},
    {"-mlong-double-80",                             long_double_size,    nothing},
    {"-fpack-struct -fpack-struct=*",                packing,             refused},
    {"-fno-pack-struct",                             packing,             nothing},
    // Version 9 was the last to change the alignment of an ordinary type.
    {"-fabi-version=[1-8]",                          abi_version,         refused},
    {"-fabi-version=*",                              abi_version,         nothing},
    {"-fchar8_t",                                    char8_type,          front_end, "--char8_t"},
    {"-fno-char8_t",                                 char8_type,          front_end, "--no_char8_t"},
    {"-fsingle-precision-constant",                  constant_precision,  refused},
    {"-fno-single-precision-constant",               constant_precision,  nothing},
    {"-finput-charset=utf-8 -finput-charset=utf8 -finput-charset=*ascii", source_charset, nothing},
    {"-finput-charset=*",                            source_charset,      refused},
    {"-fexec-charset=utf-8 -fexec-charset=utf8",     string_charset,      nothing},
    {"-fexec-charset=*",                             string_charset,      refused},
    {"-fwide-exec-charset=utf-32le",                 wide_string_charset, nothing},
    {"-fwide-exec-charset=*",                        wide_string_charset, refused},
    {"-ffp-contract=off -mno-fused-madd -ffp-model=strict", contraction,  unfused},
    {"-ffp-contract=* -mfused-madd -ffp-model=*",    contraction,         nothing},
    // nvcc takes it for granted that signed integers do not overflow, and has no option against that.
    {"-fwrapv -fno-strict-overflow",                 overflow,            refused},
    {"-fno-wrapv -fstrict-overflow",                 overflow,            nothing},
    {"-ftrapv",                                      overflow_trap,       refused},
    {"-fno-trapv",                                   overflow_trap,       nothing},
    {"-ftemplate-depth=* -ftemplate-depth-*",        template_depth,      front_end, "--pending_instantiations="},
    {"-fconstexpr-depth=*",                          constexpr_depth,     front_end, "--max_depth_constexpr_call="},
    {"-fconstexpr-ops-limit=* -fconstexpr-steps=*",  constexpr_steps,     front_end},
    {"-fconstexpr-loop-limit=*",                     constexpr_loops,     front_end},
    {"-fno-operator-names",                          operator_names,      front_end, "--no_alternative_tokens"},
    {"-foperator-names",                             operator_names,      nothing},
    {"-fconcepts",                                   concepts,            front_end, "--concepts"},
    {"-fno-concepts",                                concepts,            nothing},
    {"-faligned-new",                                aligned_new,         front_end, "--aligned_new"},
    {"-fno-aligned-new",                             aligned_new,         front_end, "--no_aligned_new"},
});
// clang-format on

const Row* row_for(const std::string& flag) {
  if (!starts_with_any(flag, {"-f", "-m"})) return nullptr;
  const std::string name = lower_case(flag);
  for (const Row& row : rows) {
    for (const std::string& pattern : split(row.patterns, " ")) {
      if (matches(pattern, name)) return &row;
    }
  }
  return nullptr;
}

std::uint64_t number_in(const std::string& flag) {
  const auto number = parse_number(flag.substr(flag.find_last_of("=-") + 1));
  if (!number) throw Error(fmt::format("{} needs a number", flag));
  return *number;
}

bool has_nvcc_option(const Request& request, std::string_view long_name) {
  return request.nvcc_options &&
         std::ranges::any_of(request.nvcc_options->for_compiling,
                             [&](const nvcc::Match& match) { return match.option->long_name == long_name; });
}

}  // namespace

Message refusal_of_flag(const std::string& flag, const std::string& source) {
  return refusal(fmt::format("{} cannot be used with {}, since nvcc has nothing like it", flag, source),
                 {"leave it out for CUDA sources"});
}

DeviceMeaning meaning_for_device(const Request& request, const std::string& source) {
  std::map<Setting, std::pair<const Row*, std::string>> last;
  for (const Argument& argument : request.arguments) {
    const Row* row = argument.words.size() == 1 ? row_for(argument.words.front()) : nullptr;
    if (row == nullptr || (argument.is_for_host_alone && row->setting >= contraction)) continue;
    last[row->setting] = {row, argument.words.front()};
  }
  // A .cu.c file gets the flags that a build tool has picked for C, and Python's and OCaml's always have
  // -fwrapv.
  if (source.ends_with(".cu.c")) last.erase(overflow);
  if (has_nvcc_option(request, "--fmad")) last.erase(contraction);
  if (has_nvcc_option(request, "--ftemplate-depth")) last.erase(template_depth);

  DeviceMeaning meaning;
  // The front end has one limit for gcc's two, and counts in other units. So it never gets less than gcc's
  // default.
  std::optional<std::uint64_t> cost;
  constexpr std::uint64_t default_cost = 1 << 25;
  for (const auto& [setting, choice] : last) {
    const auto& [row, flag] = choice;
    if (setting == constexpr_steps || setting == constexpr_loops) {
      cost = std::max(cost.value_or(default_cost), number_in(flag));
    } else if (row->outcome == front_end) {
      const std::string value = row->option.ends_with('=') ? std::to_string(number_in(flag)) : "";
      append(meaning.for_nvcc, {"-Xcudafe", fmt::format("{}{}", row->option, value)});
    } else if (row->outcome == unfused) {
      meaning.for_nvcc.emplace_back("--fmad=false");
    } else if (row->outcome == refused) {
      meaning.refusals.push_back(refusal_of_flag(flag, source));
      if (setting >= contraction)
        meaning.refusals.back().notes.push_back(
            fmt::format("or write -Xcompiler {}, for host code alone", flag));
    }
  }
  if (cost) append(meaning.for_nvcc, {"-Xcudafe", fmt::format("--max_cost_constexpr_call={}", *cost)});
  return meaning;
}

}  // namespace gpu_ld
