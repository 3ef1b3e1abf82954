// Imitates a linker as it walks its list of inputs. `Resolver` does what all linkers do: it takes each
// object, and records which symbols that defines and needs. Its virtual functions are the hooks at which
// linkers differ, above all in what they do with an archive. If main.o needs f, and both archives define it,
// then `liba.a main.o libb.a` gives:
//
//     GNU ld, gold   libb.a(f.o), since they search an archive only when they reach it (gold.cpp, bfd.cpp)
//     lld            liba.a(f.o), since it remembers the first archive that has each symbol (lld.cpp)
//     mold           liba.a(f.o), unless that is weak and the other is strong (mold.cpp)
#pragma once

#include "gpu_ld/select/resolution.hpp"

namespace gpu_ld {

// An exact resolver asks the host compiler whether it links with --as-needed. An approximate one saves that
// child process, and assumes that it does not.
enum class Precision { approximate, exact };

class Resolver {
 public:
  Resolver(const InputReader& reader, Precision precision);
  virtual ~Resolver() = default;

  Resolution run(const Demands& demands) &&;

 protected:
  using Kind = LinkSymbol::Kind;

  // A member or a shared library that would define a symbol if that came to be needed.
  struct Provider {
    const Archive* archive = nullptr;  // This is null for a shared library.
    std::uint64_t member = 0;          // This is the member's offset in `archive`.
    std::size_t position = 0;          // This is an index into `Inputs::sequence`.
  };

  // ---- The hooks ----

  // The walk has reached an object or a shared library.
  virtual void read_object(const Input& input) { take(*input.object, position_, std::nullopt); }
  // The walk has reached an archive that is not under --whole-archive.
  virtual void read_archive(const Archive& archive) = 0;
  // Records one symbol of an object that has just been taken.
  virtual void read_symbol(const Symbol& symbol, const Object& object);
  // This is called after each input, and after each member under --whole-archive.
  virtual void after_file() {}
  // The walk has reached the end of a group that began at the position `first`.
  virtual void after_group(std::size_t /*first*/) {}
  virtual void after_line() {}

  // Whether a common symbol beats a weak definition in another object.
  virtual bool prefers_common_to_weak() const { return true; }
  // Whether a strong definition in a shared library beats a common symbol in an object.
  virtual bool prefers_library_to_common() const { return false; }

  // ---- What the hooks work with ----

  // Calls the hooks for one input.
  void visit(const Input& input);
  // Adds a file to the link and reads its symbols, unless it is in the link already.
  void take(const Object& named, std::size_t position, std::optional<SymbolId> for_symbol);
  Resolution::State& state(SymbolId symbol);
  // Whether the input is a shared library that the linker keeps only if something needs it.
  bool is_as_needed(const Input& input) const;

  // Whether the member of `entry` has a strong definition of that symbol. Old Fortran has its variables as
  // common symbols, and their values in a member of a library.
  bool has_value_for_common(const Archive& archive, const Archive::Entry& entry) const;

  const InputReader& reader_;
  const Inputs& inputs_;
  std::size_t position_ = 0;  // The walk is at this index of `Inputs::sequence`.
  Resolution result_;
  // This is a stack of the symbols that have become needed. lld and mold pop it to look for their members.
  std::vector<SymbolId> pending_;

 private:
  void read_command_line();
  void read_demands(const Demands& demands);
  SymbolId after_wrapping(SymbolId symbol) const;
  void need(SymbolId symbol, const Object* user);
  bool is_stronger(Kind kind, Kind old_kind) const;
  bool library_beats_object(Kind in_library, Kind in_object) const;
  bool replaces(Kind kind, const Object& object, const Resolution::State& old) const;

  const Demands* demands_ = nullptr;
  Precision precision_;
  bool has_unread_input_ = false;
  // With --wrap=f, this maps `f` to `__wrap_f`, and `__real_f` to `f`.
  std::unordered_map<SymbolId, SymbolId> wrapped_;
};

// This class is in the header because the one for GNU ld derives from it.
class Gold : public Resolver {
 public:
  using Resolver::Resolver;

 protected:
  void read_archive(const Archive& archive) override;
  void after_group(std::size_t first) override;
  // Whether the member of `entry` is to be taken for the symbol of `entry`.
  virtual bool is_wanted(const Archive& archive, const Archive::Entry& entry);

 private:
  using Entries = std::span<const Archive::Entry>;
  void search_once(const Archive& archive);
  Entries skip_unneeded(Entries entries) const;
};

std::unique_ptr<Resolver> make_bfd(const InputReader& reader, Precision precision);
std::unique_ptr<Resolver> make_lld(const InputReader& reader, Precision precision);
std::unique_ptr<Resolver> make_mold(const InputReader& reader, Precision precision);

}  // namespace gpu_ld
