// Machine code for both of CUDA's processors, and for Windows, from one description. It has just what the
// registration stub needs: words of 64 bits, calls by the platform's convention, and `if` and `while` in
// place of labels.
#pragma once

#include <functional>

#include "gpu_ld/formats/coff.hpp"
#include "gpu_ld/formats/elf_writer.hpp"

namespace gpu_ld {

class Assembler {
 public:
  // Arguments go in a0 to a2 and then t0, and a result comes in a0. Only s0 to s2 outlive a call. `zero` can
  // only be compared with.
  enum class Register : std::uint8_t { a0, a1, a2, t0, t1, t2, s0, s1, s2, zero };
  enum class Is : std::uint8_t { equal, unequal, below, not_below };  // Without a sign.

  struct Test {
    Register left;
    Is relation;
    Register right;
  };

  using Function = std::uint64_t;  // Its offset in the code.
  using Block = std::function<void()>;

  static bool knows(std::uint16_t machine) {
    return machine == EM_X86_64 || machine == EM_AARCH64 || machine == coff::machine_x64;
  }
  explicit Assembler(std::uint16_t machine)
      : is_arm_(machine == EM_AARCH64), is_windows_(machine == coff::machine_x64) {}

  // A function returns at the end of its body, or earlier by `leave`.
  Function function(const Block& body);
  void leave();
  // A function that runs `body` and goes on as `target`.
  Function prelude(const Block& body, Function target);

  void call(Function target);
  void call(const std::string& symbol);
  void call(Register target);

  void when(Test test, const Block& body);
  void repeat_while(Test test, const Block& body);

  void set(Register to, Register from);
  void set(Register to, std::uint64_t value);
  // The symbol must be in the same binary.
  void set_address(Register to, const std::string& symbol, std::uint64_t offset);
  // The offset is a small multiple of 8.
  void load(Register to, Register base, std::uint32_t offset = 0);
  void store(Register from, Register base, std::uint32_t offset = 0);

  void add(Register to, std::int8_t value);
  void add(Register to, Register other);
  void exclusive_or(Register to, Register other);
  void multiply(Register to, Register other);
  void rotate_right(Register to, std::uint8_t bits);
  void keep_low_half(Register to);

  // It refers to this assembler's bytes.
  elf::NewSection section() const;

 private:
  std::uint32_t number(Register name) const;
  void words(std::initializer_list<std::uint32_t> instructions);
  void three_registers(std::uint32_t opcode, Register to, Register other);
  void x86(Bytes opcode, std::uint32_t operand, Register other, std::optional<std::uint32_t> offset = {});
  void relocate(std::uint32_t type, const std::string& symbol, std::int64_t addend);
  void landing_pad();
  void jump(std::uint64_t target, bool is_call);
  void take_result();

  bool is_arm_;
  bool is_windows_;
  std::string code_;
  std::vector<elf::Relocation> relocations_;
};

}  // namespace gpu_ld
