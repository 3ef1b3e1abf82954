// Files that were built for other libraries than the link has. nvcc often runs another gcc than the rest of
// the build, conda brings a glibc of its own, and machines collect several CUDA toolkits. The linker then
// misses a symbol that the user never wrote.
#include <array>

#include "gpu_ld/formats/symbol_versions.hpp"
#include "gpu_ld/libraries/toolkit_files.hpp"
#include "gpu_ld/report/cxx_names.hpp"
#include "gpu_ld/report/host_failure.hpp"
#include "gpu_ld/support/environment.hpp"

namespace gpu_ld {
namespace {

// Each compiler signs the section `.comment`, as in "GCC: (Debian 12.2.0-14) 12.2.0". 0 if gcc has not.
unsigned gcc_of(const Object& object) {
  if (object.kind != Object::Kind::elf && !object.is_shared()) return 0;
  const auto comment = elf::File(object.bytes).find_section(".comment");
  std::uint64_t newest = 0;
  for (const std::string& line : split(comment ? comment->data : "", std::string_view("\0", 1))) {
    if (!line.starts_with("GCC: ")) continue;
    newest = std::max(newest, parse_number(text_after(line, ") ", ".")).value_or(0));
  }
  return static_cast<unsigned>(newest);
}

bool file_defines(const Inputs& inputs, const std::optional<std::string>& path, SymbolId symbol) {
  return path && inputs.open(*path).defines(symbol);
}

std::string use_newer_gcc(const Object& user) {
  const unsigned version = gcc_of(user);
  return fmt::format(
      "link with {} or a later one (--gpu-host=DRIVER), or compile {} again with the compiler that links; "
      "nvcc "
      "takes it as -ccbin",
      version == 0 ? "the compiler that built it" : fmt::format("gcc {}", version), user.origin.name());
}

std::string use_newer_glibc(const Object& user) {
  return fmt::format(
      "compile {} again with the compiler and the sysroot that link (nvcc takes the compiler as -ccbin), or "
      "link "
      "with a compiler that has the newer glibc (--gpu-host=DRIVER)",
      user.origin.name());
}

// The compiler's own libstdc++ has the symbol, but the link uses another.
std::optional<Message> explain_displaced_libstdcxx(const InputReader& reader, const Missing& missing) {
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

std::optional<Message> explain_cxx_library(const InputReader& reader, const Missing& missing) {
  const Inputs& inputs = reader.inputs();
  if (!is_standard_name(missing.name)) return std::nullopt;
  const std::string user = missing.user->origin.name();
  if (contains(missing.name, "St3__1")) {
    const auto is_libcxx = [](const Input& input) { return file_name_of(input.name).starts_with("libc++."); };
    if (inputs.request().value_of(Effect::cxx_library) == "libc++" ||
        std::ranges::any_of(inputs.sequence, is_libcxx)) {
      return std::nullopt;
    }
    return Message{
        missing.need + ", which is in libc++, but the link has libstdc++",
        {fmt::format("add -lc++, or compile {} with -stdlib=libstdc++, which is what nvcc uses", user)}};
  }
  if (auto cause = explain_displaced_libstdcxx(reader, missing)) return cause;
  // The library holds instances for characters only. Others, such as std::hash<Key>, are the user's to
  // define.
  if (is_template_instance(missing.name) && !contains(demangle(missing.name), "<char")) return std::nullopt;
  const auto used = reader.search().find_file("libstdc++.so");
  if (!used || file_defines(inputs, used, missing.symbol)) return std::nullopt;
  // clang borrows the library of some gcc, from a folder that is named after its version.
  const std::uint64_t ours =
      reader.context().probes.host_is_clang()
          ? parse_number(text_after("/" + file_name_of(parent_of(*used)), "/", ".")).value_or(0)
          : reader.context().probes.host_version();
  const unsigned theirs = gcc_of(*missing.user);
  if (ours == 0 || theirs <= ours) return std::nullopt;
  return Message{fmt::format("{}; it was compiled by gcc {}, but the link has the older libstdc++ of gcc {}",
                             missing.need, theirs, ours),
                 {use_newer_gcc(*missing.user)}};
}

// glibc's headers put newer functions in place of those that the source calls: from 2.38 on strtol is
// __isoc23_strtol in all C++ and CUDA code. Other new names are known only if this machine's own glibc has
// them.
std::optional<Message> explain_glibc(const InputReader& reader, const Missing& missing) {
  const auto used = reader.search().find_file("libc.so.6");
  if (!used || reader.default_libraries_define(missing.symbol)) return std::nullopt;
  const Strings folders = {fmt::format("/lib/{}-linux-gnu", this_machine()), "/lib64", "/usr/lib"};
  const auto machines = find_file(folders, {"libc.so.6"});
  // An older glibc keeps some of its functions in libraries that the line must name.
  const auto is_beside = [&](const char* name) {
    return file_defines(reader.inputs(), reader.search().find_file(name), missing.symbol);
  };
  if (!starts_with_any(missing.name, {"__isoc23_", "__libc_single_threaded"}) &&
      (!file_defines(reader.inputs(), machines, missing.symbol) ||
       std::ranges::any_of(std::array{"libpthread.so.0", "libdl.so.2", "librt.so.1", "libutil.so.1"},
                           is_beside))) {
    return std::nullopt;
  }
  return Message{fmt::format("{}, so it was compiled for a newer glibc than the link's, {}", missing.need,
                             real_path(*used)),
                 {use_newer_glibc(*missing.user)}};
}

// The shared library on the line that the loader would know by this name.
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
  const auto ours = locate_library(link.reader, link.choice.toolkit, library, false, true);
  const Object* file = ours ? link.inputs().open(*ours).object : nullptr;
  const auto sonames = file != nullptr && file->is_shared()
                           ? elf::File(file->bytes).dynamic_strings(DT_SONAME)
                           : std::vector<std::string_view>{};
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

std::optional<Message> explain_version(const HostFailure& failure, const Object& user,
                                       const elf::VersionedNeed& need) {
  const Inputs& inputs = failure.link.inputs();
  const std::string start = fmt::format("{} needs {}", user.origin.name(), demangle(need.symbol));
  if (toolkit_library_name(need.library)) {
    const Object* found = with_soname(inputs, need.library);
    return Message{fmt::format("{}, but {} is from another release and lacks it", start,
                               found != nullptr ? found->origin.name()
                                                : fmt::format("the {} that the linker found", need.library)),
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
  if (auto cause = explain_displaced_libstdcxx(failure.link.reader, {symbol, need.symbol, &user, start}))
    return cause;
  return Message{
      fmt::format("{} of {}, so it was built for a newer libstdc++ than the link's", start, need.version),
      {use_newer_gcc(user)}};
}

}  // namespace

std::vector<Message> causes_in_needs_of_libraries(HostFailure& failure) {
  const Inputs& inputs = failure.link.inputs();
  std::vector<Message> causes;
  for (const Taken& taken : failure.link.resolution().taken) {
    const Object& user = *taken.object;
    if (!user.is_shared() || !contains(failure.messages, file_name_of(user.origin.file))) continue;
    std::vector<std::string_view> told;
    const auto is_unfound = [&](std::string_view library) {
      return contains(failure.messages, fmt::format("{}, needed by", library));
    };
    // That is only a warning, unless a function of the library is then missed.
    for (const std::string_view library : user.needed_libraries()) {
      const Family* family = family_of_library(toolkit_library_name(library).value_or(""));
      if (family == nullptr || !is_unfound(library)) continue;
      for (const Symbol& symbol : user.symbols) {
        const Family* owner = family_of_symbol(inputs.name_of(symbol.id));
        if (is_definition(symbol.kind) || owner == nullptr || owner->title != family->title) continue;
        if (!failure.names(inputs.name_of(symbol.id))) continue;
        failure.mark_explained(symbol.id);
        if (!is_one_of(library, told))
          causes.push_back(explain_unfound_library(failure.link, user, std::string(library)));
        told.push_back(library);
      }
    }
    for (const elf::VersionedNeed& need :
         reading(user.origin.name(), [&] { return elf::versioned_needs(elf::File(user.bytes)); })) {
      const bool is_missed = contains_any(
          failure.messages, {fmt::format("@{}", need.version), fmt::format("version '{}'", need.version)});
      if (!is_missed || is_unfound(need.library) || !failure.names(need.symbol)) continue;
      auto cause = explain_version(failure, user, need);
      if (!cause) continue;
      failure.mark_explained(inputs.symbol(std::string(need.symbol)));
      if (!is_one_of(need.library, told)) causes.push_back(std::move(*cause));
      told.push_back(need.library);
    }
  }
  return causes;
}

std::vector<Message> causes_in_system_libraries(HostFailure& failure) {
  return failure.explain_each([&](const Missing& missing) {
    auto cause = explain_cxx_library(failure.link.reader, missing);
    return cause ? cause : explain_glibc(failure.link.reader, missing);
  });
}

std::vector<Message> causes_in_toolkit_libraries(HostFailure& failure) {
  const Link& link = failure.link;
  return failure.explain_each([&](const Missing& missing) -> std::optional<Message> {
    // People give their own functions names like cudaAdd and cuInitAll, so those prove nothing.
    const Family* family = family_of_symbol(missing.name);
    if (family == nullptr || family->is_runtime() || family->prefix == "cu") return std::nullopt;
    const std::string library = family->names().front();
    const Input* named = named_library(link.inputs(), library);
    const auto path = named != nullptr
                          ? named->name
                          : locate_library(link.reader, link.choice.toolkit, library, false, false);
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
