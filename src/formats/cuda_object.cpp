#include "gpu_ld/formats/cuda_object.hpp"

#include "gpu_ld/formats/device_code.hpp"

#include <unordered_set>

namespace gpu_ld::cuda {
namespace {

using namespace std::string_view_literals;

constexpr auto blank_wrapper = "\xb1\x43\x62\x46\1\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0"sv;
static_assert(blank_wrapper.size() == wrapper_size);
constexpr auto null = "\0"sv;

struct WrapperName {
  std::string_view id;
  bool is_global = false;
};

using WrapperNames =
    std::map<std::pair<std::uint32_t, std::uint64_t>, WrapperName>;  // By section and offset.

std::vector<std::uint64_t> pointer_offsets(Bytes wrappers) {
  std::vector<std::uint64_t> offsets;
  for (std::size_t at = 0; at + blank_wrapper.size() <= wrappers.size();) {
    const bool is_wrapper = wrappers.substr(at, 4) == blank_wrapper.substr(0, 4);
    if (is_wrapper) offsets.push_back(at + pointer_in_wrapper);
    at += is_wrapper ? blank_wrapper.size() : 8;  // Else it is padding.
  }
  return offsets;
}

// A compiled module's id is `_<8 hex digits>_<length>_<file name>...` from nvcc, or `__nv_<hash>` from clang.
// That of a merge is made from the output's path.
bool is_id_of_compiled_source(std::string_view id) {
  if (id.starts_with("__nv_")) return true;
  return id.size() > 10 && id.find_first_not_of("0123456789abcdef", 1) == 9 && is_digit(id[10]);
}

// Sorts each fatbin by the wrapper that points to it. A module's has a name, which is taken out of `names`.
void read_wrappers(const elf::File& file, const elf::Section& wrappers, WrapperNames& names,
                   Content& content) {
  for (const auto& [pointer, target] : file.follow_pointers(wrappers, pointer_offsets(wrappers.data))) {
    if (target.section == SHN_UNDEF) continue;
    const elf::Section section = file.section(target.section);
    fatbin::Fatbin code = fatbin::read(slice_from(section.data, target.offset, "the device code"));
    const std::uint64_t wrapper = pointer - pointer_in_wrapper;
    const auto named = names.extract({wrappers.index, wrapper});
    if (named || section.name == modules_section) {
      const WrapperName name = named ? named.mapped() : WrapperName{};
      // The id is pasted into the source of plain nvcc's stub.
      if (!std::ranges::all_of(name.id, is_identifier_char)) throw Error("a module's id is damaged");
      (name.is_global ? content.modules : content.closed_modules).push_back({name.id, std::move(code)});
    } else {
      const bool is_image = wrappers.data.substr(wrapper).starts_with(image_wrapper);
      (is_image ? content.images : content.whole_programs).push_back(std::move(code));
    }
  }
}

// Without symbols, the ids are still in a section of their own, in the order of the modules.
void name_stripped_modules(const elf::File& file, std::vector<Module>& modules) {
  if (modules.empty() || !modules.front().id.empty()) return;
  std::vector<IdRecord> ids = id_records(file);
  std::erase_if(ids, [](const IdRecord& record) { return record.is_of_stub; });
  if (ids.size() != modules.size()) return;
  for (std::size_t i = 0; i < ids.size(); ++i) modules[i].id = ids[i].id;
}

// The host's symbol for a static kernel has an L that the device's lacks, and the device's has a prefix.
std::string spelling_of_both(std::string_view name) {
  std::string text(device_code::without_static_prefix(name));
  if (text.starts_with("_Z")) std::erase(text, 'L');
  return text;
}

}  // namespace

// An id ends in the first name that the source exports, or in a checksum of that. cudadevrt's source exports
// none to the host, so its id has a checksum and then a process number. That sets it apart from a user's file
// of that name.
bool is_device_runtime_id(std::string_view id) {
  const std::string_view rest = text_after(id, "_22_cuda_device_runtime_cu_", "");
  constexpr std::size_t checksum = 8;
  return rest.find_first_not_of("0123456789abcdef") == checksum &&
         parse_number(rest.substr(checksum + 1)).has_value();
}

bool has_static_runtime(const elf::File& linked) {
  const auto names_driver = [](const elf::Section& section) {
    return contains(section.data, "libcuda.so.1");
  };
  return std::ranges::any_of(linked.sections_starting_with(".rodata"), names_driver);
}

bool has_launch_stub(Bytes symbol_names, std::string_view name) {
  // It is named as if the kernel had C++ linkage, whether it has or not.
  const std::string mangled =
      name.starts_with("_Z") ? std::string(name) : fmt::format("_Z{}{}", name.size(), name);
  return contains(symbol_names, "__device_stub_" + mangled);
}

bool Module::is_device_runtime() const { return is_device_runtime_id(id); }

bool Content::empty() const {
  return modules.empty() && closed_modules.empty() && whole_programs.empty() && images.empty();
}

std::vector<const fatbin::Fatbin*> Content::fatbins() const {
  std::vector<const fatbin::Fatbin*> all;
  for (const Module& module : modules) all.push_back(&module.code);
  for (const Module& module : closed_modules) all.push_back(&module.code);
  for (const fatbin::Fatbin& code : whole_programs) all.push_back(&code);
  for (const fatbin::Fatbin& code : images) all.push_back(&code);
  return all;
}

Strings Content::used_by_host() const {
  Strings patterns;
  for (const elf::Section& section : host_info) append(patterns, split(section.data, null));
  return patterns;
}

Content read(const elf::File& file) {
  Content content;
  WrapperNames names;
  for (const elf::Symbol& symbol : file.symbols().all()) {
    if (!symbol.is_defined()) continue;
    const bool is_global = symbol.binding != STB_LOCAL && file.is_object();
    if (symbol.name.starts_with(wrapper_prefix)) {
      const elf::Location place = file.location_of(symbol);
      names[{place.section, place.offset}] = {symbol.name.substr(wrapper_prefix.size()), is_global};
    } else if (is_global && symbol.name.starts_with(register_prefix)) {
      content.registered_ids.push_back(symbol.name.substr(register_prefix.size()));
    }
  }
  for (const elf::Section& wrappers : file.sections_starting_with(".nvFatBinSegment")) {
    read_wrappers(file, wrappers, names, content);
  }
  if (!names.empty() && file.is_object()) {
    throw Error(fmt::format("the device code of module {} is missing", names.begin()->second.id));
  }
  const std::vector<IdRecord> records = id_records(file);
  for (Module& module : content.modules) {
    if (std::ranges::find(records, module.id, &IdRecord::id) == records.end())
      throw Error("a module's id is damaged");
    module.is_merge = content.modules.size() > 1 && !is_id_of_compiled_source(module.id);
  }
  name_stripped_modules(file, content.closed_modules);
  for (Module& module : content.closed_modules)
    module.is_merge =
        content.closed_modules.size() > 1 && !module.id.empty() && !is_id_of_compiled_source(module.id);
  content.host_info = file.sections_starting_with(".nvHR");
  content.is_sealed = file.is_object() && file.find_section(seal_section);
  return content;
}

std::vector<IdRecord> id_records(const elf::File& file) {
  std::vector<IdRecord> records;
  // For Windows, lld keeps the ids that can be written apart from those that cannot.
  for (const auto& [index, name, header, text] : file.sections_starting_with("__nv_module_id")) {
    for (std::size_t at = 0; at < text.size();) {
      const std::string_view id = string_at(text, at, "a module's id");
      if (id.starts_with(stub_mark)) records.push_back({id.substr(stub_mark.size()), true});
      if (id.starts_with('_') && id != "__NV_MODULE_ID") records.push_back({id});
      at += id.size() + 1;
    }
  }
  return records;
}

std::vector<std::string_view> may_be_registered(const elf::File& file,
                                                std::span<const std::string_view> symbols) {
  if (symbols.empty()) return {};
  std::unordered_set<std::string> absent;
  // A large library has a million strings. Their last two characters rule out nearly all, before any is
  // copied.
  const auto ending_of = [](std::string_view name) {
    // The name of a static variable of one letter has a prefix on the device only.
    const auto last = static_cast<unsigned char>(name.back());
    const bool is_short = name.size() < 2 || name[name.size() - 2] == '_';
    return is_short ? std::size_t{last}
                    : last + std::size_t{256} * static_cast<unsigned char>(name[name.size() - 2]);
  };
  std::vector<bool> is_wanted_ending(1 << 16);
  for (const std::string_view symbol : symbols) {
    absent.insert(spelling_of_both(symbol));
    if (!symbol.empty()) is_wanted_ending[ending_of(symbol)] = true;
  }
  for (const auto& [index, name, header, text] : file.sections_starting_with(".rodata")) {
    for (std::size_t at = 0, end = 0; (end = text.find('\0', at)) != Bytes::npos;
         at = text.find_first_not_of('\0', end)) {
      const std::string_view string = text.substr(at, end - at);
      if (!string.empty() && is_wanted_ending[ending_of(string)]) absent.erase(spelling_of_both(string));
    }
  }
  std::vector<std::string_view> found(symbols.begin(), symbols.end());
  std::erase_if(found, [&](std::string_view symbol) { return absent.contains(spelling_of_both(symbol)); });
  return found;
}

std::string without_device_link(Bytes object) {
  std::string copy = elf::rebind_symbols(object, [](elf::Symbol& symbol) {
    const std::string_view prefix = symbol.is_defined() ? register_prefix : wrapper_prefix;
    if (starts_with_any(symbol.name, {prefix, image_prefix})) symbol.binding = STB_WEAK;
  });
  // Its list and its image are then dead, and must not be taken for live ones in the output. What has been
  // sealed inside still needs its own.
  const elf::File file(object);
  const Content content = read(file);
  const auto erase = [&](const char* start) { copy[static_cast<std::size_t>(start - object.data())] = '-'; };
  for (const auto& [id, is_of_stub] : id_records(file)) {
    const bool is_closed =
        std::ranges::find(content.closed_modules, id, &Module::id) != content.closed_modules.end();
    if (is_of_stub && !is_closed) erase(id.data() - stub_mark.size());
  }
  for (const elf::Section& wrappers : file.sections_starting_with(".nvFatBinSegment")) {
    for (const std::uint64_t pointer : pointer_offsets(wrappers.data)) {
      const Bytes wrapper = wrappers.data.substr(pointer - pointer_in_wrapper);
      if (wrapper.starts_with(image_wrapper) && content.closed_modules.empty()) erase(wrapper.data());
    }
  }
  return copy;
}

bool has_traces(Bytes bytes) {
  return contains_any(bytes,
                      {fatbin::magic, wrapper_prefix, register_prefix, ".nvFatBinSegment", "__nv_module_id"});
}

elf::NewObject object_for_nvlink(std::uint16_t machine, const Module& module,
                                 std::span<const elf::Section> host_info) {
  elf::NewObject object{machine,
                        {{std::string(modules_section), {module.code.bytes}},
                         {"__nv_module_id", {module.id, null}},
                         {".nvFatBinSegment", {blank_wrapper}, SHF_ALLOC | SHF_WRITE}}};
  for (const elf::Section& section : host_info) {
    object.sections.push_back({std::string(section.name), {section.data}});
  }
  return object;
}

}  // namespace gpu_ld::cuda
