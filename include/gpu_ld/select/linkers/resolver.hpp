// What all linkers do as they walk their list, and the points at which they differ.
#pragma once

#include "gpu_ld/select/resolution.hpp"

namespace gpu_ld {

class Resolver {
 public:
  // `is_exact` allows questions to the host compiler.
  Resolver(const InputReader& reader, bool is_exact);
  virtual ~Resolver() = default;

  Resolution run(const Demands& demands) &&;

 protected:
  using Kind = LinkSymbol::Kind;

  // A library that would serve a symbol if it came to be needed. One with no archive is a shared library.
  struct Offer {
    const Archive* archive = nullptr;
    std::uint64_t member = 0;
    std::size_t position = 0;
  };

  virtual void read_object(const Input& input) { take(*input.object, position_, std::nullopt); }
  virtual void read_archive(const Archive& archive) = 0;
  virtual void read_symbol(const Symbol& symbol, const Object& object);
  virtual void after_file() {}
  virtual void after_group(std::size_t /*first*/) {}
  virtual void after_line() {}

  // Which of two definitions in objects counts.
  virtual int strength(Kind kind) const { return kind == Kind::defined ? 3 : kind == Kind::common ? 2 : 1; }
  virtual bool prefers_library_to_common() const { return false; }

  void visit(const Input& input);
  void take(const Object& named, std::size_t position, std::optional<SymbolId> for_symbol);
  Resolution::State& state(SymbolId symbol);
  bool is_as_needed(const Input& input) const;

  // Old Fortran has its variables as common symbols, and their values in a member of a library.
  bool has_value_for_common(const Archive& archive, const Archive::Entry& entry) const;

  const InputReader& reader_;
  const Inputs& inputs_;
  std::size_t position_ = 0;
  Resolution result_;
  std::vector<SymbolId> pending_;  // The newly needed symbols, the next one last.

 private:
  void start(const Demands& demands);
  SymbolId unwrapped(SymbolId symbol) const;
  void need(SymbolId symbol, const Object* user);
  bool replaces(Kind kind, const Object& object, const Resolution::State& old) const;

  const Demands* demands_ = nullptr;
  bool is_exact_;
  bool has_unread_input_ = false;
  std::unordered_map<SymbolId, SymbolId> wrapped_;
};

// GNU ld does all that gold does, and more.
class Gold : public Resolver {
 public:
  using Resolver::Resolver;

 protected:
  void read_archive(const Archive& archive) override;
  void after_group(std::size_t first) override;
  virtual bool is_wanted(const Archive& archive, const Archive::Entry& entry);

 private:
  using Entries = std::span<const Archive::Entry>;
  Entries from_first_open(Entries entries) const;
};

std::unique_ptr<Resolver> make_bfd(const InputReader& reader, bool is_exact);
std::unique_ptr<Resolver> make_lld(const InputReader& reader, bool is_exact);
std::unique_ptr<Resolver> make_mold(const InputReader& reader, bool is_exact);

}  // namespace gpu_ld
