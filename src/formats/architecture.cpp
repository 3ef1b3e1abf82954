#include "gpu_ld/formats/architecture.hpp"

#include <array>

#include "gpu_ld/support/text.hpp"

namespace gpu_ld {
namespace {

// Tegra chips share a major number with desktop ones, but not their machine code.
constexpr std::array<unsigned, 6> tegra = {53, 62, 72, 87, 88, 101};

bool follows_in_family(Architecture code, Architecture target) {
  if (code.number == target.number) return true;
  if (is_one_of(code.number, tegra) || is_one_of(target.number, tegra)) return false;
  return code.family() == target.family() && code.number < target.number;
}

std::optional<unsigned> small_number(std::string_view text) {
  constexpr unsigned largest = 9999;
  const auto number = parse_number(text);
  if (!number || *number > largest) return std::nullopt;
  return static_cast<unsigned>(*number);
}

}  // namespace

std::optional<Architecture> Architecture::parse(std::string_view text) {
  char suffix = '\0';
  if (text.ends_with('a') || text.ends_with('f')) {
    suffix = text.back();
    text.remove_suffix(1);
  }
  // The number has at least two digits: the major and the minor number of the compute capability.
  const auto number = small_number(text);
  if (!number || *number < 10) return std::nullopt;
  return Architecture{*number, suffix};
}

std::string Architecture::name(std::string_view prefix) const {
  std::string text = fmt::format("{}{}", prefix, number);
  if (suffix != '\0') text += suffix;
  return text;
}

Strings names_of(const Architectures& architectures) {
  Strings names;
  for (const Architecture architecture : architectures) names.push_back(architecture.name());
  return names;
}

Architectures sorted_unique(Architectures architectures) {
  std::ranges::sort(architectures);
  architectures.erase(std::unique(architectures.begin(), architectures.end()), architectures.end());
  return architectures;
}

bool machine_code_serves(Architecture code, Architecture target) {
  if (code.suffix == 'a') return code == target;
  return follows_in_family(code, target);
}

bool portable_code_serves(Architecture code, Architecture target) {
  if (code.suffix == '\0') return code.number <= target.number;
  return machine_code_serves(code, target);
}

std::optional<CudaVersion> CudaVersion::parse(std::string_view text) {
  const Strings parts = split(text.substr(0, text.find_first_not_of("0123456789.")), ".");
  if (parts.size() < 2) return std::nullopt;
  const auto major = small_number(parts[0]);
  const auto minor = small_number(parts[1]);
  if (!major || !minor) return std::nullopt;
  return CudaVersion{*major, *minor};
}

std::string CudaVersion::name() const { return fmt::format("{}.{}", major, minor); }

}  // namespace gpu_ld
