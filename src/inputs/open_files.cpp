#include "gpu_ld/inputs/open_files.hpp"

#include "gpu_ld/support/watch.hpp"
#include "gpu_ld/toolchain/catalog.hpp"

namespace gpu_ld {

bool Input::defines(SymbolId symbol) const {
  if (archive != nullptr) return !archive->members_defining(symbol).empty();
  if (object == nullptr) return false;
  return std::ranges::any_of(object->symbols,
                             [&](const Symbol& own) { return own.id == symbol && is_definition(own.kind); });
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
  File* file = map(path);
  if (file == nullptr) return {.name = path, .object = &keep(read_object({path}, Bytes{}, symbols))};

  const Bytes bytes = file->mapping.bytes();
  if (ar::has_magic(bytes)) {
    if (file->archive == nullptr) file->archive = &archives_.emplace_back(path, bytes, symbols);
    return {.kind = Input::Kind::archive,
            .name = path,
            .archive = file->archive,
            .toolkit_library = file->archive->toolkit_library()};
  }

  const Object* object = file->shared;
  if (object == nullptr) object = &keep(read_object({path}, bytes, symbols));
  if (object->is_shared()) file->shared = object;
  return {.name = path, .object = object, .toolkit_library = object->toolkit_library};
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
  const Bytes bytes = file != nullptr ? file->mapping.bytes() : Bytes{};
  Object& object = keep(read_object(original.origin, bytes, symbols));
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
