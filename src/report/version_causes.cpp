// Files that were built for other libraries than the link has. nvcc often runs another gcc than the rest of
// the build, conda brings a glibc of its own, and machines collect several CUDA toolkits. The linker then
// misses a symbol that the user never wrote.
#include "gpu_ld/formats/symbol_versions.hpp"
#include "gpu_ld/libraries/toolkit_files.hpp"
#include "gpu_ld/report/cxx_names.hpp"
#include "gpu_ld/report/host_failure.hpp"
#include "gpu_ld/support/environment.hpp"

namespace gpu_ld {
namespace {

// Each compiler signs the section `.comment`, as in "GCC: (Debian 12.2.0-14) 12.2.0". This returns the
// newest major version of gcc there, or 0 if there is none.
unsigned gcc_version_of(const Object& object) {
  if (object.kind != Object::Kind::elf && !object.is_shared()) return 0;
  const auto comment = elf::File(object.bytes).find_section(".comment");
  if (!comment) return 0;
  std::uint64_t newest = 0;
  for (const std::string& line : split(comment->data, std::string_view("\0", 1))) {
    if (!line.starts_with("GCC: ")) continue;
    newest = std::max(newest, parse_number(text_after(line, ") ", ".")).value_or(0));
  }
  return static_cast<unsigned>(newest);
}

bool file_defines(const Inputs& inputs, const std::optional<std::string>& path, SymbolId symbol) {
  return path && inputs.open(*path).defines(symbol);
}

std::string use_newer_gcc(const Object& user) {
  const unsigned version = gcc_version_of(user);
  return fmt::format(
      "link with {} or a later one (--gpu-host=DRIVER), or compile {} again with the compiler that links; "
      "nvcc takes it as -ccbin",
      version == 0 ? "the compiler that built it" : fmt::format("gcc {}", version), user.origin.name());
}

std::string use_newer_glibc(const Object& user) {
  return fmt::format(
      "compile {} again with the compiler and the sysroot that link (nvcc takes the compiler as -ccbin), or "
      "link with a compiler that has the newer glibc (--gpu-host=DRIVER)",
      user.origin.name());
}

// The compiler's own libstdc++ has the symbol, but the link uses another.
std::optional<Message> explain_displaced_libstdcxx(const InputReader& reader, const MissedSymbol& missing) {
  const Inputs& inputs = reader.inputs();
  const auto own = find_file(reader.context().probes.library_folders(), {"libstdc++.so"});
  if (!file_defines(inputs, own, missing.symbol)) return std::nullopt;
  if (inputs.request().value_of(Effect::cxx_library) == "libc++") {
    return Message{missing.need + ", which is in libstdc++, but -stdlib=libc++ puts libc++ in its place",
                   {"nvcc compiles for libstdc++; build without -stdlib=libc++, or add -l:libstdc++.so.6, "
                    "since clang turns -lstdc++ into -lc++"}};
  }
  const auto used = reader.search().find_file("libstdc++.so");
  if (!used || file_defines(inputs, used, missing.symbol)) return std::nullopt;
  return Message{fmt::format("{}, which {} is too old to have", missing.need, *used),
                 {fmt::format("it comes before the compiler's own libstdc++; remove -L{}, or put -L{} first",
                              parent_of(*used), parent_of(real_path(*own)))}};
}

std::optional<Message> explain_missing_libcxx(const Inputs& inputs, const MissedSymbol& missing) {
  const auto is_libcxx = [](const Input& input) { return file_name_of(input.name).starts_with("libc++."); };
  const bool has_libcxx = inputs.request().value_of(Effect::cxx_library) == "libc++" ||
                          std::ranges::any_of(inputs.sequence, is_libcxx);
  if (has_libcxx) return std::nullopt;
  return Message{missing.need + ", which is in libc++, but the link has libstdc++",
                 {fmt::format("add -lc++, or compile {} with -stdlib=libstdc++, which is what nvcc uses",
                              missing.user->origin.name())}};
}

// Returns the major version of the gcc that the libstdc++ at `path` belongs to, or 0 if that is not known.
std::uint64_t gcc_version_of_libstdcxx(const Probes& probes, const std::string& path) {
  if (!probes.host_is_clang()) return probes.host_version();
  // clang borrows the library of some gcc, from a folder that is named after its version.
  return parse_number(text_after("/" + file_name_of(parent_of(path)), "/", ".")).value_or(0);
}

std::optional<Message> explain_cxx_library(const InputReader& reader, const MissedSymbol& missing) {
  const Inputs& inputs = reader.inputs();
  if (!is_standard_name(missing.name)) return std::nullopt;
  // libc++ keeps its names in the namespace std::__1, which is mangled as St3__1.
  if (contains(missing.name, "St3__1")) return explain_missing_libcxx(inputs, missing);
  if (auto cause = explain_displaced_libstdcxx(reader, missing)) return cause;
  // The library holds instances for characters only. Others, such as std::hash<Key>, are the user's to
  // define.
  if (is_template_instance(missing.name) && !contains(demangle(missing.name), "<char")) return std::nullopt;
  const auto used = reader.search().find_file("libstdc++.so");
  if (!used || file_defines(inputs, used, missing.symbol)) return std::nullopt;
  const std::uint64_t ours = gcc_version_of_libstdcxx(reader.context().probes, *used);
  const unsigned theirs = gcc_version_of(*missing.user);
  if (ours == 0 || theirs <= ours) return std::nullopt;
  return Message{fmt::format("{}; it was compiled by gcc {}, but the link has the older libstdc++ of gcc {}",
                             missing.need, theirs, ours),
                 {use_newer_gcc(*missing.user)}};
}

// Whether this machine's own glibc has the symbol, and the link's glibc has it in none of its libraries. An
// older glibc keeps some of its functions in libraries that the line must name, which is another fault.
bool only_machines_glibc_defines(const InputReader& reader, SymbolId symbol) {
  const Strings folders = {fmt::format("/lib/{}-linux-gnu", this_machine()), "/lib64", "/usr/lib"};
  if (!file_defines(reader.inputs(), find_file(folders, {"libc.so.6"}), symbol)) return false;
  for (const char* name : {"libpthread.so.0", "libdl.so.2", "librt.so.1", "libutil.so.1"}) {
    if (file_defines(reader.inputs(), reader.search().find_file(name), symbol)) return false;
  }
  return true;
}

// glibc's headers put newer functions in place of those that the source calls: from 2.38 on strtol is
// __isoc23_strtol in all C++ and CUDA code. Other new names are known only if this machine's own glibc has
// them.
std::optional<Message> explain_glibc(const InputReader& reader, const MissedSymbol& missing) {
  const auto used = reader.search().find_file("libc.so.6");
  if (!used || reader.default_libraries_define(missing.symbol)) return std::nullopt;
  const bool is_known_as_new = starts_with_any(missing.name, {"__isoc23_", "__libc_single_threaded"});
  if (!is_known_as_new && !only_machines_glibc_defines(reader, missing.symbol)) return std::nullopt;
  return Message{fmt::format("{}, so it was compiled for a newer glibc than the link's, {}", missing.need,
                             real_path(*used)),
                 {use_newer_glibc(*missing.user)}};
}

// Returns the shared library on the line that the loader would know by this name, or null.
const Object* with_soname(const Inputs& inputs, std::string_view soname) {
  for (const Input& input : inputs.sequence) {
    if (input.object == nullptr || !input.object->is_shared()) continue;
    if (is_one_of(soname, elf::File(input.object->bytes).dynamic_strings(DT_SONAME))) return input.object;
  }
  return nullptr;
}

// GNU ld looks for the libraries of a shared library, but not in the folders of -L.
Message explain_unfound_library(const Link& link, const Object& user, const std::string& soname) {
  const std::string library = toolkit_library_name(soname).value_or("");
  const std::string need =
      fmt::format("{} needs {}, which the linker did not find", user.origin.name(), soname);
  const auto ours = locate_library(link.reader, link.choice.toolkit, library, LibraryForm::shared_only);
  const Object* file = ours ? link.inputs().open(*ours).object : nullptr;
  std::vector<std::string_view> sonames;
  if (file != nullptr && file->is_shared()) sonames = elf::File(file->bytes).dynamic_strings(DT_SONAME);
  if (is_one_of(soname, sonames)) return {need, {fmt::format("add -l{}, which gives it {}", library, *ours)}};
  Message message{need,
                  {fmt::format("name the folder that has it with -Wl,-rpath,DIR, or build {} again with the "
                               "toolkit that links",
                               user.origin.name())}};
  if (!sonames.empty()) {
    message.text +=
        fmt::format("; it was built with another version of CUDA than {}, which has {}",
                    link.choice.toolkit ? link.choice.toolkit->name() : "the link", sonames.front());
  }
  return message;
}

// The shared library `user` needs a symbol in a version, such as GLIBC_2.38, that the link does not have.
std::optional<Message> explain_version(const HostFailure& failure, const Object& user,
                                       const elf::VersionedNeed& need) {
  const Inputs& inputs = failure.link.inputs();
  const std::string start = fmt::format("{} needs {}", user.origin.name(), demangle(need.symbol));
  if (toolkit_library_name(need.library)) {
    const Object* found = with_soname(inputs, need.library);
    const std::string library =
        found != nullptr ? found->origin.name() : fmt::format("the {} that the linker found", need.library);
    return Message{fmt::format("{}, but {} is from another release and lacks it", start, library),
                   {fmt::format("take both from one toolkit, with its -L and -l{}; the other may come from "
                                "-L, -rpath, LD_LIBRARY_PATH or the system's folders",
                                toolkit_library_name(need.library).value_or("")),
                    fmt::format("-Wl,--verbose shows where the linker finds {}", need.library)}};
  }
  if (need.version.starts_with("GLIBC_")) {
    return Message{
        fmt::format("{} of {}, so it was built for a newer glibc than the link's", start, need.version),
        {use_newer_glibc(user)}};
  }
  if (!starts_with_any(need.version, {"GLIBCXX_", "CXXABI_"})) return std::nullopt;
  const SymbolId symbol = inputs.symbol(std::string(need.symbol));
  const MissedSymbol missing{.symbol = symbol, .name = need.symbol, .user = &user, .need = start};
  if (auto cause = explain_displaced_libstdcxx(failure.link.reader, missing)) return cause;
  return Message{
      fmt::format("{} of {}, so it was built for a newer libstdc++ than the link's", start, need.version),
      {use_newer_gcc(user)}};
}

// GNU ld warns "libcufft.so.12, needed by libuser.so, not found".
bool linker_did_not_find(const HostFailure& failure, std::string_view library) {
  return contains(failure.messages, fmt::format("{}, needed by", library));
}

// Marks the symbols of `family` that `user` needs and the linker names. Returns whether there is any.
bool mark_missed_symbols_of(HostFailure& failure, const Object& user, const Family& family) {
  bool has_any = false;
  for (const Symbol& symbol : user.symbols) {
    const std::string_view name = failure.link.inputs().name_of(symbol.id);
    const Family* owner = family_of_symbol(name);
    if (is_definition(symbol.kind) || owner == nullptr || owner->title != family.title) continue;
    if (!failure.mentions(name)) continue;
    failure.mark_explained(symbol.id);
    has_any = true;
  }
  return has_any;
}

// Returns at most one cause for each library that the shared library `user` needs.
std::vector<Message> causes_in_needs_of(HostFailure& failure, const Object& user) {
  std::vector<Message> causes;
  std::vector<std::string_view> libraries_told;

  // A library that the linker did not find is only a warning, unless one of its functions is then missed.
  for (const std::string_view library : user.needed_libraries()) {
    const Family* family = family_of_library(toolkit_library_name(library).value_or(""));
    if (family == nullptr || !linker_did_not_find(failure, library)) continue;
    if (!mark_missed_symbols_of(failure, user, *family) || is_one_of(library, libraries_told)) continue;
    causes.push_back(explain_unfound_library(failure.link, user, std::string(library)));
    libraries_told.push_back(library);
  }

  // A library that it did find may lack the version of a symbol.
  const auto needs = reading(user.origin.name(), [&] { return elf::versioned_needs(elf::File(user.bytes)); });
  for (const elf::VersionedNeed& need : needs) {
    const bool is_version_missed = contains_any(
        failure.messages, {fmt::format("@{}", need.version), fmt::format("version '{}'", need.version)});
    if (!is_version_missed || linker_did_not_find(failure, need.library) || !failure.mentions(need.symbol))
      continue;
    auto cause = explain_version(failure, user, need);
    if (!cause) continue;
    failure.mark_explained(failure.link.inputs().symbol(std::string(need.symbol)));
    if (is_one_of(need.library, libraries_told)) continue;
    causes.push_back(std::move(*cause));
    libraries_told.push_back(need.library);
  }
  return causes;
}

// Returns the file that the line names for a toolkit library, or else the one that we would add.
std::optional<std::string> path_of_toolkit_library(const Link& link, const std::string& library) {
  if (const Input* named = named_library(link.inputs(), library)) return named->name;
  return locate_library(link.reader, link.choice.toolkit, library, LibraryForm::shared_first);
}

}  // namespace

std::vector<Message> causes_in_needs_of_libraries(HostFailure& failure) {
  std::vector<Message> causes;
  for (const Taken& taken : failure.link.resolution().taken) {
    const Object& user = *taken.object;
    if (user.is_shared() && contains(failure.messages, file_name_of(user.origin.file)))
      append(causes, causes_in_needs_of(failure, user));
  }
  return causes;
}

std::vector<Message> causes_in_system_libraries(HostFailure& failure) {
  return failure.explain_each([&](const MissedSymbol& missing) {
    if (auto cause = explain_cxx_library(failure.link.reader, missing)) return cause;
    return explain_glibc(failure.link.reader, missing);
  });
}

std::vector<Message> causes_in_toolkit_libraries(HostFailure& failure) {
  const Link& link = failure.link;
  return failure.explain_each([&](const MissedSymbol& missing) -> std::optional<Message> {
    // People give their own functions names like cudaAdd and cuInitAll, so those prove nothing.
    const Family* family = family_of_symbol(missing.name);
    if (family == nullptr || family->is_runtime() || family->prefix == "cu") return std::nullopt;
    const auto path = path_of_toolkit_library(link, family->names().front());
    if (!path || file_defines(link.inputs(), path, missing.symbol)) return std::nullopt;
    return Message{
        fmt::format("{}, which looks like a part of {}, but {} does not have it", missing.need, family->title,
                    real_path(*path)),
        {fmt::format("{} may have been compiled with the headers of another version; link with that "
                     "one (--gpu-toolkit=DIR or -L), or compile it again with this one's",
                     missing.user->origin.name())}};
  });
}

}  // namespace gpu_ld
