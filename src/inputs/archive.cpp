#include "gpu_ld/inputs/archive.hpp"

#include "gpu_ld/inputs/toolkit_library.hpp"
#include "gpu_ld/support/environment.hpp"
#include "gpu_ld/support/paths.hpp"
#include "gpu_ld/support/watch.hpp"
#include "gpu_ld/toolchain/catalog.hpp"

namespace gpu_ld {
namespace {

// Whether the object needs a function of the toolkit or of OpenACC's runtime.
bool needs_toolkit_function(const Object& object, const SymbolTable& table) {
  if (object.is_unread()) return mentions_toolkit(object.bytes, /*at_start_of_word=*/false);
  return std::ranges::any_of(object.symbols, [&](const Symbol& symbol) {
    if (is_definition(symbol.kind)) return false;
    const std::string_view name = table.name(symbol.id);
    return family_of_symbol(name) != nullptr || name.starts_with("GOACC_");
  });
}

}  // namespace

Archive::Archive(std::string path, Bytes bytes, SymbolTable& table)
    : path_(std::move(path)),
      toolkit_library_(toolkit_library_in(path_, bytes).value_or("")),
      table_(&table) {
  constexpr std::size_t large_archive_size = 4 << 20;
  if (bytes.size() > large_archive_size) expect_large_heap();
  std::vector<ar::IndexEntry> entries;
  try {
    entries = reading(path_, [&] { return file_.emplace(bytes).index(); });
  } catch (const Error&) {
    if (cuda::has_signs_of_cuda(bytes)) throw;
    file_.reset();
    return;
  }
  add_to_index(entries);
  if (file_->has_index()) return;

  // lld and mold accept an archive without an index, so we make one from the members.
  read_all_members();
  for (const auto& [offset, object] : members_) add_to_index(object, offset);
}

void Archive::add(Object object) {
  const std::uint64_t number = members_.size();
  members_[number] = std::move(object);
  add_to_index(members_[number], number);
}

void Archive::add_to_index(const std::vector<ar::IndexEntry>& entries) {
  // `f@@VERSION` is the default version of f, and so defines f. The names lie end to end in the file, so one
  // search tells whether any has a version.
  const bool has_versions =
      !entries.empty() && contains(Bytes(entries.front().symbol.begin(), entries.back().symbol.end()), "@@");
  index_.reserve(entries.size());
  table_->reserve(entries.size());

  // The names are interned in batches, so that they are still in the processor's cache for the second loop.
  constexpr std::size_t batch_size = 512;
  std::vector<std::string_view> names;
  for (std::size_t first = 0; first < entries.size(); first += batch_size) {
    const auto batch = std::span(entries).subspan(first, std::min(batch_size, entries.size() - first));
    names.clear();
    for (const ar::IndexEntry& entry : batch) {
      names.push_back(has_versions ? entry.symbol.substr(0, entry.symbol.find("@@")) : entry.symbol);
    }
    const std::vector<SymbolId> symbols = table_->intern_all(names);
    for (std::size_t i = 0; i < batch.size(); ++i) add_to_index(symbols[i], batch[i].member_offset);
  }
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

// A thin archive has only the path of each member, which may lead into an ordinary archive.
Bytes Archive::contents(const ar::Member& member) const {
  if (!file_->is_thin()) return member.data;
  const std::string path = path_join(parent_of(path_), member.name);
  auto file = open_input(path);
  if (!file) throw Error(fmt::format("it is a thin archive, and its member {} is missing", path));
  member_files_.push_back(path);
  const Bytes bytes = mapped_members_.emplace_back(std::move(*file)).bytes();
  return member.nested_offset ? ar::Archive(bytes).member_at(*member.nested_offset).data : bytes;
}

const Object& Archive::member(std::uint64_t offset) const {
  if (const auto known = members_.find(offset); known != members_.end()) return known->second;
  Origin origin{.file = path_};
  Bytes bytes;
  try {
    reading(path_, [&] {
      const ar::Member member = file_->member_at(offset);
      origin.member = member.name;
      bytes = contents(member);
    });
  } catch (const Error&) {
    // In an archive without modules, a damaged member is the host linker's to report.
    if (!modules_.empty()) throw;
  }
  Object object = read_object(std::move(origin), bytes, *table_);
  object.toolkit_library = toolkit_library_;
  return members_.emplace(offset, std::move(object)).first->second;
}

void Archive::read_all_members() const {
  if (!file_) return;
  try {
    const auto offsets = reading(path_, [&] { return file_->member_offsets(); });
    for (const std::uint64_t offset : offsets) member(offset);
  } catch (const Error&) {
    if (!modules_.empty()) throw;
  }
}

std::vector<const Object*> Archive::members() const {
  read_all_members();
  std::vector<const Object*> all;
  for (const auto& [offset, object] : members_) all.push_back(&object);
  return all;
}

std::vector<std::uint64_t> Archive::members_defining(SymbolId symbol) const {
  // A few searches cost less than a sort, so the index is sorted only once there have been many.
  constexpr int searches_worth_a_sort = 64;
  ++searches_;
  if (searches_ == searches_worth_a_sort) {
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
  if (!involvement_) involvement_ = involvement_of_members();
  return *involvement_;
}

// The index shows neither whole-program code nor what a member needs, so this looks at the members
// themselves.
Archive::Involvement Archive::involvement_of_members() const {
  Involvement found = Involvement::none;
  for (const Object* object : members()) {
    if (object->holds_cuda()) return Involvement::holds_cuda;
    if (needs_toolkit_function(*object, *table_)) found = Involvement::calls_toolkit;
  }
  return found;
}

}  // namespace gpu_ld
