#include "gpu_ld/inputs/open_files.hpp"

#include "gpu_ld/support/watch.hpp"
#include "gpu_ld/toolchain/catalog.hpp"

namespace gpu_ld {

bool Input::defines(SymbolId symbol) const {
  if (archive != nullptr) return !archive->members_defining(symbol).empty();
  const auto is_it = [&](const Symbol& own) { return own.id == symbol && is_definition(own.kind); };
  return object != nullptr && std::ranges::any_of(object->symbols, is_it);
}

OpenFiles::File* OpenFiles::map(const std::string& path) {
  const auto status = status_of(path);
  if (!status) return nullptr;
  if (const auto known = files_.find(status->id); known != files_.end()) return &known->second;
  auto mapping = open_input(path);
  if (!mapping) return nullptr;
  paths_.push_back(path);
  return &files_.emplace(status->id, File{std::move(*mapping)}).first->second;
}

Input OpenFiles::open(const std::string& path) {
  Input input{.name = path};
  File* file = map(path);
  const Bytes bytes = file != nullptr ? file->mapping.bytes() : Bytes{};
  if (file != nullptr && ar::has_magic(bytes)) {
    if (file->archive == nullptr) file->archive = &archives_.emplace_back(path, bytes, symbols);
    input.kind = Input::Kind::archive;
    input.archive = file->archive;
    input.toolkit_library = file->archive->toolkit_library();
    return input;
  }
  const bool is_known = file != nullptr && file->shared != nullptr;
  input.object = is_known ? file->shared : &keep(read_object({path}, bytes, symbols));
  if (file != nullptr && input.object->is_shared()) file->shared = input.object;
  input.toolkit_library = input.object->toolkit_library;
  return input;
}

bool OpenFiles::is_open(const std::string& path) const {
  return files_.contains(status_of(path).value_or(FileStatus{}).id);
}

const Object& OpenFiles::add_source(const std::string& path) {
  paths_.push_back(path);
  return keep({.kind = Object::Kind::source, .origin = {path}});
}

Object& OpenFiles::add_compiled(const Object& original, const std::string& path) {
  const File* file = map(path);
  Object& object =
      keep(read_object(original.origin, file != nullptr ? file->mapping.bytes() : Bytes{}, symbols));
  object.original = &original.as_named();
  object.compiled = path;
  object.is_replaced = original.is_replaced;
  object.toolkit_library = original.toolkit_library;
  return object;
}

Strings OpenFiles::paths() const {
  Strings all = paths_;
  for (const Archive& archive : archives_) append(all, archive.member_files());
  return all;
}

}  // namespace gpu_ld
