#include "gpu_ld/formats/assembler.hpp"

#include <array>

namespace gpu_ld {

using namespace std::string_view_literals;

constexpr std::uint32_t rax = 0;

std::uint32_t Assembler::number(Register name) const {
  constexpr std::array<std::uint32_t, 10> arm = {0, 1, 2, 3, 10, 11, 19, 20, 21, 31};
  constexpr std::array<std::uint32_t, 10> intel = {7, 6, 2, 1, 8, 9, 3, 14, 15};  // rdi rsi rdx rcx ... rbx
  constexpr std::array<std::uint32_t, 10> windows = {1, 2, 8, 9, 10, 11, 3, 14, 15};  // rcx rdx r8 r9 ...
  return (is_arm_ ? arm : is_windows_ ? windows : intel).at(static_cast<std::size_t>(name));
}

void Assembler::words(std::initializer_list<std::uint32_t> instructions) {
  for (const std::uint32_t instruction : instructions) code_ += bytes_of(instruction);
}

// aarch64: to = to OP other.
void Assembler::three_registers(std::uint32_t opcode, Register to, Register other) {
  words({opcode | number(other) << 16 | number(to) << 5 | number(to)});
}

// x86-64: REX.W, the opcode, and ModRM for `operand` (a register, or more of the opcode) and either `other`
// or the memory at `offset` from it.
void Assembler::x86(Bytes opcode, std::uint32_t operand, Register other,
                    std::optional<std::uint32_t> offset) {
  code_ += static_cast<char>(0x48 | operand / 8 << 2 | number(other) / 8);
  code_ += opcode;
  code_ += static_cast<char>((offset ? 0x80 : 0xc0) | operand % 8 << 3 | number(other) % 8);
  if (offset) words({*offset});
}

// It applies to the last four bytes.
void Assembler::relocate(std::uint32_t type, const std::string& symbol, std::int64_t addend) {
  relocations_.push_back({code_.size() - 4, type, symbol, addend});
}

// Control-flow protection lets an indirect call land nowhere else: `bti c` or `endbr64`.
void Assembler::landing_pad() { words({is_arm_ ? 0xd503245f : 0xfa1e0ff3}); }

void Assembler::jump(std::uint64_t target, bool is_call) {
  const auto distance = static_cast<std::uint32_t>(target - code_.size());
  if (is_arm_) return words({(is_call ? 0x94000000 : 0x14000000) | (distance / 4 & 0x3ffffff)});
  code_ += is_call ? '\xe8' : '\xe9';
  words({distance - 5});
}

Assembler::Function Assembler::function(const Block& body) {
  const Function start = code_.size();
  landing_pad();
  // A frame record and x19 to x21, or rbx, r14 and r15. Either leaves the stack aligned for calls.
  is_arm_ ? words({0xa9bd7bfd, 0x910003fd, 0xa90153f3, 0xf90013f5}) : void(code_ += "\x53\x41\x56\x41\x57");
  if (is_windows_) code_ += "\x48\x83\xec\x20";  // A callee owns the 32 bytes above its return address.
  body();
  leave();
  return start;
}

void Assembler::leave() {
  if (is_arm_) return words({0xa94153f3, 0xf94013f5, 0xa8c37bfd, 0xd65f03c0});
  x86("\x8b", rax, Register::a0);
  if (is_windows_) code_ += "\x48\x83\xc4\x20";
  code_ += "\x41\x5f\x41\x5e\x5b\xc3";  // The three pops, and ret.
}

Assembler::Function Assembler::prelude(const Block& body, Function target) {
  const Function start = code_.size();
  landing_pad();
  body();
  jump(target, false);
  return start;
}

void Assembler::take_result() {
  if (!is_arm_) x86("\x89", rax, Register::a0);
}

void Assembler::call(Function target) {
  jump(target, true);
  take_result();
}

void Assembler::call(const std::string& symbol) {
  is_arm_ ? words({0x94000000}) : void(code_ += "\xe8\0\0\0\0"sv);
  is_arm_ ? relocate(R_AARCH64_CALL26, symbol, 0) : relocate(R_X86_64_PLT32, symbol, -4);
  take_result();
}

void Assembler::call(Register target) {
  if (is_arm_) return words({0xd63f0000 | number(target) << 5});
  x86("\xff", 2, target);
  take_result();
}

void Assembler::when(Test test, const Block& body) {
  // The code of the opposite condition, for each relation.
  constexpr std::array<std::uint32_t, 4> arm = {1, 0, 2, 3};
  constexpr std::array<std::uint32_t, 4> intel = {0x85, 0x84, 0x83, 0x82};
  const std::uint32_t opposite = (is_arm_ ? arm : intel).at(static_cast<std::size_t>(test.relation));
  if (is_arm_) {
    words({0xeb00001f | number(test.right) << 16 | number(test.left) << 5});
  } else {
    test.right == Register::zero ? x86("\x85", number(test.left), test.left)
                                 : x86("\x39", number(test.right), test.left);
    code_ += {'\x0f', static_cast<char>(opposite)};
  }
  const std::size_t branch = code_.size();
  words({0});
  body();
  const auto distance = static_cast<std::uint32_t>(code_.size() - branch);
  code_.replace(branch, 4, bytes_of(is_arm_ ? 0x54000000 | distance / 4 << 5 | opposite : distance - 4));
}

void Assembler::repeat_while(Test test, const Block& body) {
  const std::size_t start = code_.size();
  when(test, [&] {
    body();
    jump(start, false);
  });
}

void Assembler::set(Register to, Register from) {
  is_arm_ ? words({0xaa0003e0 | number(from) << 16 | number(to)}) : x86("\x89", number(from), to);
}

void Assembler::set(Register to, std::uint64_t value) {
  if (!is_arm_) {
    code_ += {static_cast<char>(0x48 | number(to) / 8), static_cast<char>(0xb8 | number(to) % 8)};
    code_ += bytes_of(value);
    return;
  }
  // movz, and then movk for each further 16 bits.
  for (std::uint32_t part = 0; part == 0 || value != 0; ++part, value >>= 16) {
    const auto bits = static_cast<std::uint32_t>(value & 0xffff);
    words({(part == 0 ? 0xd2800000 : 0xf2800000) | part << 21 | bits << 5 | number(to)});
  }
}

void Assembler::set_address(Register to, const std::string& symbol, std::uint64_t offset) {
  const auto addend = static_cast<std::int64_t>(offset);
  if (is_arm_) {
    words({0x90000000 | number(to)});
    relocate(R_AARCH64_ADR_PREL_PG_HI21, symbol, addend);
    words({0x91000000 | number(to) << 5 | number(to)});
    return relocate(R_AARCH64_ADD_ABS_LO12_NC, symbol, addend);
  }
  code_ +=
      {static_cast<char>(0x48 | number(to) / 8 << 2), '\x8d', static_cast<char>(number(to) % 8 << 3 | 5)};
  words({0});
  relocate(R_X86_64_PC32, symbol, addend - 4);
}

void Assembler::load(Register to, Register base, std::uint32_t offset) {
  if (is_arm_) return words({0xf9400000 | offset / 8 << 10 | number(base) << 5 | number(to)});
  x86("\x8b", number(to), base, offset);
}

void Assembler::store(Register from, Register base, std::uint32_t offset) {
  if (is_arm_) return words({0xf9000000 | offset / 8 << 10 | number(base) << 5 | number(from)});
  x86("\x89", number(from), base, offset);
}

void Assembler::add(Register to, std::int8_t value) {
  const auto size = static_cast<std::uint32_t>(std::abs(value));
  if (is_arm_)
    return words({(value < 0 ? 0xd1000000 : 0x91000000) | size << 10 | number(to) << 5 | number(to)});
  x86("\x83", 0, to);
  code_ += static_cast<char>(value);
}

void Assembler::add(Register to, Register other) {
  is_arm_ ? three_registers(0x8b000000, to, other) : x86("\x01", number(other), to);
}

void Assembler::exclusive_or(Register to, Register other) {
  is_arm_ ? three_registers(0xca000000, to, other) : x86("\x31", number(other), to);
}

void Assembler::multiply(Register to, Register other) {
  is_arm_ ? three_registers(0x9b007c00, to, other) : x86("\x0f\xaf", number(to), other);
}

void Assembler::rotate_right(Register to, std::uint8_t bits) {
  if (is_arm_) return three_registers(0x93c00000 | std::uint32_t{bits} << 10, to, to);
  x86("\xc1", 1, to);
  code_ += static_cast<char>(bits);
}

void Assembler::keep_low_half(Register to) {
  if (is_arm_) return words({0x2a0003e0 | number(to) << 16 | number(to)});
  set(to, to);
  code_[code_.size() - 3] &= ~0x08;  // Without REX.W the move is of 32 bits, and clears the rest.
}

elf::NewSection Assembler::section() const {
  return {".text", {code_}, SHF_ALLOC | SHF_EXECINSTR, SHT_PROGBITS, relocations_};
}

}  // namespace gpu_ld
