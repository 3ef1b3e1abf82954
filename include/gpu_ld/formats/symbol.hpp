// The one form of a symbol that the readers of ELF, COFF and LTO objects all return.
#pragma once

#include <cstdint>
#include <string_view>

namespace gpu_ld {

// A global symbol as a linker sees it, whichever format it came from.
struct LinkSymbol {
  // The order matters: `is_definition` takes every kind from `defined` on for a definition.
  enum class Kind : std::uint8_t { undefined, weak_undefined, defined, weak_defined, common };

  std::string_view name;
  Kind kind = Kind::undefined;
};

constexpr bool is_definition(LinkSymbol::Kind kind) { return kind >= LinkSymbol::Kind::defined; }

}  // namespace gpu_ld
