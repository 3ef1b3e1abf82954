#include "gpu_ld/inputs/archive.hpp"

#include "gpu_ld/inputs/toolkit_library.hpp"
#include "gpu_ld/support/environment.hpp"
#include "gpu_ld/support/paths.hpp"
#include "gpu_ld/support/watch.hpp"
#include "gpu_ld/toolchain/catalog.hpp"

namespace gpu_ld {

Archive::Archive(std::string path, Bytes bytes, SymbolTable& table)
    : path_(std::move(path)),
      toolkit_library_(toolkit_library_in(path_, bytes).value_or("")),
      table_(&table) {
  constexpr std::size_t large = 4 << 20;
  if (bytes.size() > large) expect_large_heap();
  std::vector<ar::IndexEntry> entries;
  try {
    entries = reading(path_, [&] { return file_.emplace(bytes).index(); });
  } catch (const Error&) {
    if (cuda::has_signs_of_cuda(bytes)) throw;
    file_.reset();
    return;
  }
  // The names lie end to end, so one search serves for all.
  const bool has_versions =
      !entries.empty() && contains(Bytes(entries.front().symbol.begin(), entries.back().symbol.end()), "@@");
  index_.reserve(entries.size());
  // In batches, whose names are still in the processor's cache when they go in.
  constexpr std::size_t batch = 512;
  table.reserve(entries.size());
  std::vector<std::string_view> names;
  for (std::size_t first = 0; first < entries.size(); first += batch, names.clear()) {
    for (const auto& [symbol, offset] :
         std::span(entries).subspan(first, std::min(batch, entries.size() - first)))
      names.push_back(has_versions ? symbol.substr(0, symbol.find("@@")) : symbol);
    for (const SymbolId symbol : table.intern_all(names))
      add_to_index(symbol, entries[index_.size()].member_offset);
  }
  if (file_->has_index()) return;
  members();
  for (const auto& [offset, object] : members_) add_to_index(object, offset);
}

void Archive::add(Object object) {
  const std::uint64_t number = members_.size();
  add_to_index(members_[number] = std::move(object), number);
}

void Archive::add_to_index(SymbolId symbol, std::uint64_t member) {
  index_.push_back({symbol, member});
  const std::string_view name = table_->name(symbol);
  if (name.starts_with(cuda::wrapper_prefix) && !cuda::is_device_runtime_id(name)) {
    modules_.push_back(index_.back());
  }
}

void Archive::add_to_index(const Object& object, std::uint64_t member) {
  for (const Symbol& symbol : object.symbols) {
    if (is_definition(symbol.kind)) add_to_index(symbol.id, member);
  }
}

Bytes Archive::contents(const ar::Member& member) const {
  if (!file_->is_thin()) return member.data;
  const std::string path = path_join(parent_of(path_), member.name);
  auto file = open_input(path);
  if (!file) throw Error(fmt::format("it is a thin archive, and its member {} is missing", path));
  member_files_.push_back(path);
  const Bytes bytes = mapped_.emplace_back(std::move(*file)).bytes();
  return member.nested_offset ? ar::Archive(bytes).member_at(*member.nested_offset).data : bytes;
}

const Object& Archive::member(std::uint64_t offset) const {
  if (const auto known = members_.find(offset); known != members_.end()) return known->second;
  Origin origin{path_};
  Bytes bytes;
  try {
    reading(path_, [&] {
      const ar::Member member = file_->member_at(offset);
      origin.member = member.name;
      bytes = contents(member);
    });
  } catch (const Error&) {
    if (!modules_.empty()) throw;
  }
  Object object = read_object(std::move(origin), bytes, *table_);
  object.toolkit_library = toolkit_library_;
  return members_.emplace(offset, std::move(object)).first->second;
}

std::vector<const Object*> Archive::members() const {
  try {
    if (file_) {
      for (const std::uint64_t offset : reading(path_, [&] { return file_->member_offsets(); })) {
        member(offset);
      }
    }
  } catch (const Error&) {
    if (!modules_.empty()) throw;
  }
  std::vector<const Object*> all;
  for (const auto& [offset, object] : members_) all.push_back(&object);
  return all;
}

std::vector<std::uint64_t> Archive::members_defining(SymbolId symbol) const {
  constexpr int searches_worth_a_sort = 64;
  if (++searches_ == searches_worth_a_sort) {
    sorted_index_ = index_;
    std::ranges::sort(sorted_index_, {},
                      [](const Entry& entry) { return std::pair(entry.symbol, entry.member); });
  }
  std::span<const Entry> entries = index_;
  if (!sorted_index_.empty()) {
    entries = {std::ranges::lower_bound(sorted_index_, symbol, {}, &Entry::symbol),
               std::ranges::upper_bound(sorted_index_, symbol, {}, &Entry::symbol)};
  }
  std::vector<std::uint64_t> found;
  for (const Entry& entry : entries) {
    if (entry.symbol == symbol) found.push_back(entry.member);
  }
  return found;
}

const Object* Archive::first_member() const {
  return index_.empty() ? nullptr : &member(index_.front().member);
}

Archive::Involvement Archive::involvement() const {
  if (!modules_.empty()) return Involvement::holds_cuda;
  if (involvement_) return *involvement_;
  const auto is_toolkit_call = [&](const Symbol& symbol) {
    const std::string_view name = table_->name(symbol.id);
    return !is_definition(symbol.kind) && (family_of_symbol(name) != nullptr || name.starts_with("GOACC_"));
  };
  Involvement found = Involvement::none;
  for (const Object* object : members()) {
    if (object->holds_cuda()) return *(involvement_ = Involvement::holds_cuda);
    if (object->is_unread() ? mentions_toolkit(object->bytes, false)
                            : std::ranges::any_of(object->symbols, is_toolkit_call)) {
      found = Involvement::calls_toolkit;
    }
  }
  return *(involvement_ = found);
}

}  // namespace gpu_ld
