#include "gpu_ld/compile/device_meaning.hpp"

#include <array>
#include <map>

#include "gpu_ld/cli/languages.hpp"
#include "gpu_ld/compile/nvcc_options.hpp"
#include "gpu_ld/support/error.hpp"
#include "gpu_ld/support/paths.hpp"

namespace gpu_ld {
namespace {

// What a flag sets. Of several flags for one setting, the last one holds.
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
  // Those from here on may be given for the host alone, with -Xcompiler.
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

bool may_differ_on_the_host(Setting setting) { return setting >= Setting::contraction; }

// What becomes of a flag.
enum class Outcome {
  nothing,    // Device code does what the flag asks anyway.
  front_end,  // nvcc's front end gets the row's option, with the flag's value if the option ends in `=`.
  no_fma,     // nvcc gets --fmad=false, and so does not fuse a multiplication with an addition.
  refused,    // nvcc has nothing like the flag.
};

struct Row {
  std::string_view patterns;  // These are shell patterns for the flags, with spaces between them.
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
    {"-ffp-contract=off -mno-fused-madd -ffp-model=strict", contraction,  no_fma},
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

// Returns 900 for -ftemplate-depth=900, and for -ftemplate-depth-900.
std::uint64_t number_in(const std::string& flag) {
  const auto number = parse_number(flag.substr(flag.find_last_of("=-") + 1));
  if (!number) throw Error(fmt::format("{} needs a number", flag));
  return *number;
}

struct FlagInForce {
  const Row* row = nullptr;
  std::string flag;
};

// Returns the flag that decides each setting for device code.
std::map<Setting, FlagInForce> flags_in_force(const Request& request, const std::string& source) {
  std::map<Setting, FlagInForce> in_force;
  for (const Argument& argument : request.arguments) {
    if (argument.words.size() != 1) continue;
    const std::string& flag = argument.words.front();
    const Row* row = row_for(flag);
    if (row == nullptr) continue;
    if (argument.is_for_host_alone && may_differ_on_the_host(row->setting)) continue;
    in_force[row->setting] = {.row = row, .flag = flag};
  }

  // A .cu.c file gets the flags that a build tool has picked for C, and Python's and OCaml's always have
  // -fwrapv. To refuse that flag would stop all such builds.
  if (is_cuda_named_as_c(source)) in_force.erase(overflow);

  // nvcc's own option for a setting wins over gcc's flag.
  const std::span<const nvcc::Match> nvcc_options = nvcc_options_for_compiling(request);
  if (includes_nvcc_option(nvcc_options, "--fmad")) in_force.erase(contraction);
  if (includes_nvcc_option(nvcc_options, "--ftemplate-depth")) in_force.erase(template_depth);
  return in_force;
}

void add_outcome(const Row& row, const std::string& flag, const std::string& source, DeviceMeaning& meaning) {
  switch (row.outcome) {
    case nothing: break;
    case front_end: {
      std::string option(row.option);
      if (option.ends_with('=')) option += std::to_string(number_in(flag));
      append(meaning.for_nvcc, {"-Xcudafe", option});
      break;
    }
    case no_fma: meaning.for_nvcc.emplace_back("--fmad=false"); break;
    case refused: {
      Message message = refusal_of_flag(flag, source);
      if (may_differ_on_the_host(row.setting))
        message.notes.push_back(fmt::format("or write -Xcompiler {}, for host code alone", flag));
      meaning.refusals.push_back(std::move(message));
      break;
    }
  }
}

}  // namespace

Message refusal_of_flag(const std::string& flag, const std::string& source) {
  return refusal(fmt::format("{} cannot be used with {}, since nvcc has nothing like it", flag, source),
                 {"leave it out for CUDA sources"});
}

DeviceMeaning meaning_for_device(const Request& request, const std::string& source) {
  // gcc limits both the steps and the loops of a constant expression. nvcc's front end has one limit for the
  // two, and counts in other units. So it gets the larger of them, and never less than gcc's default.
  constexpr std::uint64_t gccs_default_limit = 1 << 25;
  std::optional<std::uint64_t> constexpr_limit;

  DeviceMeaning meaning;
  for (const auto& [setting, in_force] : flags_in_force(request, source)) {
    if (setting == constexpr_steps || setting == constexpr_loops) {
      constexpr_limit = std::max(constexpr_limit.value_or(gccs_default_limit), number_in(in_force.flag));
    } else {
      add_outcome(*in_force.row, in_force.flag, source, meaning);
    }
  }
  if (constexpr_limit)
    append(meaning.for_nvcc, {"-Xcudafe", fmt::format("--max_cost_constexpr_call={}", *constexpr_limit)});
  return meaning;
}

}  // namespace gpu_ld
