#include "gpu_ld/sharing/library_code.hpp"

#include "gpu_ld/formats/shadows.hpp"

namespace gpu_ld {

bool LibraryCode::is_in(Bytes bytes) try {
  const elf::File file(bytes);
  if (!file.find_section(".nvFatBinSegment")) return false;
  return file.find_section(cuda::modules_section) || file.find_section(sharing::section) ||
         std::ranges::any_of(cuda::id_records(file), &cuda::IdRecord::is_of_stub);
} catch (const Error&) {
  return false;  // A damaged library is the linker's to judge.
}

bool LibraryCode::depends_on_other_files(Bytes bytes) {
  const elf::File file(bytes);
  const auto has_joined = [](const sharing::Record& record) { return !record.joined.empty(); };
  const auto awaits_a_stub = [](const LinkSymbol& symbol) {
    return !is_definition(symbol.kind) && symbol.name.starts_with(cuda::register_prefix);
  };
  return std::ranges::any_of(sharing::records_in(file), has_joined) ||
         std::ranges::any_of(file.symbols(SHT_DYNSYM).link_symbols(), awaits_a_stub);
}

LibraryCode::LibraryCode(const std::string& path, Bytes bytes)
    : object{.kind = Object::Kind::shared, .origin = {path}, .bytes = bytes} {
  reading(path, [&] {
    const elf::File file(bytes);
    object.machine = file.header().e_machine;
    object.cuda = cuda::read(file);
    records = sharing::records_in(file);
    for (const std::string_view needed : file.dynamic_strings(DT_NEEDED)) {
      if (needed.starts_with("libcudart.so")) shared_runtime = needed;
    }
    for (const auto& [name, kind] : file.symbols(SHT_DYNSYM).link_symbols()) {
      if (name.starts_with(cuda::register_prefix)) {
        (is_definition(kind) ? served_ids : awaited_ids).insert(name.substr(cuda::register_prefix.size()));
      } else {
        calls_shared_runtime_ |= !is_definition(kind) && name.starts_with("__cudaRegister");
      }
    }
    read_copies(file);
    sort_into_images(file);
  });
}

void LibraryCode::read_copies(const elf::File& file) {
  Bytes rest = file.find_section(sharing::copies_section).value_or(elf::Section{}).data;
  for (const sharing::Record& record : records) {
    for (const sharing::Use& use : record.borrowed) {
      for (const sharing::Module& module : use.modules) {
        const cuda::Module& copy = copies.emplace_back(cuda::Module{module.id, fatbin::read(rest)});
        lenders_.push_back(use.library);
        rest = slice_from(rest, align_up(copy.code.bytes.size(), 8), "borrowed device code");
      }
    }
  }
}

void LibraryCode::sort_into_images(const elf::File& file) {
  std::vector<const cuda::Module*> others;
  std::map<std::string_view, std::size_t> image_of;
  for (const sharing::Record& record : records) {
    for (const sharing::Module& module : record.modules) image_of[module.id] = images.size();
    images.push_back({record.hook.empty() ? Image::Access::none : Image::Access::by_hook, {}, &record});
  }
  for (const cuda::Module& module : object.cuda.closed_modules) {
    if (module.is_device_runtime() || module.id.empty()) continue;
    const auto recorded = image_of.extract(module.id);
    (recorded ? images[recorded.mapped()].modules : others).push_back(&module);
  }
  // A module that the record lists and that we cannot find would never be handed over.
  for (const auto& [id, image] : image_of) images[image].access = Image::Access::none;

  const std::set<std::string_view> looked_up = file.relocated_names();
  Image visible{awaited_ids.empty() ? Image::Access::by_name : Image::Access::open};
  Image hidden;
  for (const cuda::Module* module : others)
    (looked_up.contains(module->register_symbol()) ? visible : hidden).modules.push_back(module);
  // A library may also hold nothing but the device link of others.
  if (!visible.modules.empty() || (records.empty() && !served_ids.empty()))
    images.push_back(std::move(visible));
  if (!hidden.modules.empty()) images.push_back(std::move(hidden));
}

bool LibraryCode::has_own_runtime() const {
  return !calls_shared_runtime_ && cuda::has_static_runtime(elf::File(object.bytes));
}

// nvcc gives device code a host symbol too. That of a managed variable is local and may be stripped, but an
// image has all variables.
device_code::Names LibraryCode::names_of_opaque_code() const {
  return reading(object.origin.name(), [&] {
    device_code::Names names;
    for (const fatbin::Fatbin& image : object.cuda.images)
      names.merge(device_code::symbols_of(image).defined);
    for (const cuda::Module& copy : copies) {
      for (const std::string& name : device_code::symbols_of(copy.code).defined) names.erase(name);
    }
    for (const std::uint32_t type : {Elf64_Word{SHT_DYNSYM}, Elf64_Word{SHT_SYMTAB}}) {
      for (const elf::Symbol& symbol : elf::File(object.bytes).symbols(type).all()) {
        if (symbol.is_defined()) names.emplace(symbol.name);
      }
    }
    std::erase_if(names, device_code::is_device_runtime_symbol);
    return names;
  });
}

bool LibraryCode::is_borrowed_table(std::string_view name) const {
  return std::ranges::any_of(records, [&](const sharing::Record& record) {
    return is_one_of(cuda::table_name(name), record.borrowed_tables);
  });
}

bool LibraryCode::is_table(std::string_view name) const {
  if (!tables_) {
    const elf::File file(object.bytes);
    tables_ = reading(object.origin.name(), [&] { return cuda::tables_in({&file, 1}); });
    for (const sharing::Record& record : records) tables_->insert(record.tables.begin(), record.tables.end());
  }
  return tables_->contains(cuda::table_name(name));
}

}  // namespace gpu_ld
