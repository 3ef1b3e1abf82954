#include "gpu_ld/check/shared_code.hpp"

#include "gpu_ld/formats/device_graph.hpp"
#include "gpu_ld/sharing/ties.hpp"

namespace gpu_ld {
namespace {

using device_code::Definition;

const LinkedFile* find_library(std::span<const LinkedFile> files, const std::string& name) {
  const auto found = std::ranges::find_if(files, [&](const LinkedFile& file) {
    return loader_name_of(file.name, elf::File(file.bytes)) == name;
  });
  return found != files.end() ? &*found : nullptr;
}

struct Holder {
  const LinkedFile* file;
  std::string name;
  std::set<std::string> image_mates;  // Itself, and the libraries that it has joined.
  std::set<std::string_view> ids;
  std::vector<std::string_view> exported_data;  // Sorted.
};

Holder holder_of(const LinkedFile& linked) {
  const elf::File file(linked.bytes);
  Holder holder{&linked, loader_name_of(linked.name, file), {}, {}, {}};
  holder.image_mates = {holder.name};
  for (const sharing::Record& record : sharing::records_in(file)) {
    for (const sharing::Use& use : record.joined) holder.image_mates.insert(use.library);
  }
  for (const auto& [id, is_of_stub] : cuda::id_records(file)) {
    if (!is_of_stub && !cuda::is_device_runtime_id(id)) holder.ids.insert(id);
  }
  for (const elf::Symbol& symbol : file.symbols(SHT_DYNSYM).all()) {
    // What C++ defines in every file that uses it is also meant to be in each.
    if (symbol.is_defined() && symbol.type == STT_OBJECT && symbol.binding == STB_GLOBAL &&
        !symbol.name.starts_with(cuda::wrapper_prefix))
      holder.exported_data.push_back(symbol.name);
  }
  std::ranges::sort(holder.exported_data);
  return holder;
}

// The variables that code in the file's modules uses, among those that are `in_module` or have one of
// `shadows`.
device_code::Names variables_among(const LinkedFile& file, const std::set<std::string_view>& in_module,
                                   const std::vector<std::string_view>& shadows) {
  const LibraryCode code(file.name, file.bytes);
  device_code::Names candidates;
  device_code::Names used;
  for (const cuda::Module& module : code.object.cuda.closed_modules) {
    if (module.is_device_runtime() || (shadows.empty() && !in_module.contains(module.id))) continue;
    for (auto& [name, definition] : device_code::graph_of(module.code)) {
      used.merge(definition.uses);
      if (definition.kind != Definition::Kind::datum) continue;
      const bool is_global = definition.binding == Definition::Binding::global;
      if (is_global && (in_module.contains(module.id) || std::ranges::binary_search(shadows, name)))
        used.insert(name);
      if (in_module.contains(module.id) || std::ranges::binary_search(shadows, name)) candidates.insert(name);
    }
  }
  std::erase_if(candidates,
                [&](const std::string& name) { return !used.contains(name) || code.is_table(name); });
  return candidates;
}

std::optional<Message> check_pair(const Holder& first, const Holder& second) {
  std::set<std::string_view> modules;
  std::ranges::set_intersection(first.ids, second.ids, std::inserter(modules, modules.end()));
  std::vector<std::string_view> shadows;
  std::ranges::set_intersection(first.exported_data, second.exported_data, std::back_inserter(shadows));
  for (const Holder* holder : {&first, &second})
    shadows = cuda::possibly_registered(elf::File(holder->file->bytes), shadows);
  if (modules.empty() && shadows.empty()) return std::nullopt;
  Strings names;
  const device_code::Names also = variables_among(*second.file, modules, shadows);
  for (const std::string& name : variables_among(*first.file, modules, shadows)) {
    if (also.contains(name)) names.push_back(device_code::readable_name(name));
  }
  if (names.empty()) return std::nullopt;
  return Message{
      fmt::format("{} and {} each have their own copy of the device variable{} {}", first.file->name,
                  second.file->name, names.size() == 1 ? "" : "s", listing(names, 3)),
      {fmt::format("if they are to share it, link its object into {} alone, with --gpu-cudart=shared",
                   second.file->name)}};
}

}  // namespace

std::vector<Message> check_joins(std::span<const LinkedFile> files) {
  const LinkedFile& output = files.front();
  const elf::File file(output.bytes);
  std::vector<Message> findings;
  for (const sharing::Record& record : sharing::records_in(file)) {
    std::set<std::string_view> exported;
    for (const auto& [name, kind] :
         record.joined.empty() ? std::vector<LinkSymbol>{} : file.symbols(SHT_DYNSYM).link_symbols()) {
      if (is_definition(kind)) exported.insert(name);
    }
    for (const sharing::Use& use : record.joined) {
      const auto is_exported = [&](const std::string& name) { return exported.contains(name); };
      if (std::ranges::all_of(use.entries(), is_exported)) continue;
      findings.push_back(refusal(
          fmt::format("{} joins {}, since {}, but does not export the functions by which that would find it",
                      output.name, use.library, use.reason),
          {fmt::format("in its version script, make {}* and {}* global", sharing::hook_prefix,
                       cuda::register_prefix)}));
    }
  }
  return findings;
}

std::vector<Message> check_variables(std::span<const LinkedFile> files) {
  if (!LibraryCode::is_in(files.front().bytes)) return {};
  std::vector<const LinkedFile*> with_code;
  for (const LinkedFile& file : files) {
    if (LibraryCode::is_in(file.bytes)) with_code.push_back(&file);
  }
  if (with_code.size() < 2) return {};
  std::vector<Holder> holders;
  for (const LinkedFile* file : with_code) holders.push_back(holder_of(*file));
  std::vector<Message> findings;
  // Two libraries that hold one variable would do so without the output, so only its own are judged.
  const Holder& output = holders.front();
  for (const Holder& library : std::span(holders).subspan(1)) {
    const auto joins_both = [&](const Holder& holder) {
      return holder.image_mates.contains(output.name) && holder.image_mates.contains(library.name);
    };
    if (std::ranges::any_of(holders, joins_both)) continue;
    if (auto finding = check_pair(output, library)) findings.push_back(std::move(*finding));
  }
  return findings;
}

std::vector<Message> check_age(const LinkedFile& user, std::span<const LinkedFile> libraries) {
  std::vector<Message> findings;
  std::map<const LinkedFile*, LibraryCode> code;
  std::set<std::string> told;
  const auto is_stale = [&](const sharing::Use& use) {
    const LinkedFile* library = find_library(libraries, use.library);
    return library != nullptr &&
           !is_up_to_date(use, code.try_emplace(library, library->name, library->bytes).first->second) &&
           told.insert(use.library).second;
  };
  const Strings cure = {fmt::format("link {} again", user.name)};
  for (const sharing::Record& record : sharing::records_in(elf::File(user.bytes))) {
    for (const sharing::Use& use : record.joined) {
      if (is_stale(use))
        findings.push_back(refusal(
            fmt::format(
                "the device code of {} has changed since {} joined it, so that will stop when it is loaded",
                use.library, user.name),
            cure));
    }
    for (const sharing::Use& use : record.borrowed) {
      if (is_stale(use))
        findings.push_back(
            {fmt::format("{} has a copy of device code that is older than {}, from which it was borrowed",
                         user.name, use.library),
             cure});
    }
  }
  return findings;
}

}  // namespace gpu_ld
