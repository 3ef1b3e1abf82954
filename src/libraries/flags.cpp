#include "gpu_ld/libraries/flags.hpp"

namespace gpu_ld {
namespace {

// `stubs` goes last, as it has a dummy of every library.
Strings folder_flags(const std::vector<Library>& libraries) {
  Strings flags;
  for (const bool wants_stubs : {false, true}) {
    for (const Library& library : libraries) {
      const std::string& folder = library.search_folder;
      if (!folder.empty() && folder.ends_with("/stubs") == wants_stubs) append_unique(flags, "-L" + folder);
    }
  }
  return flags;
}

// Reading libm is a twentieth of a small link, so it is left out where we can see that nothing needs it.
bool may_need_libm(const ResolvedInputs& resolved) {
  const Inputs& inputs = resolved.inputs;
  const Resolution& resolution = resolved.resolution;
  const Request& request = inputs.request();
  const auto is_unread = [](const Taken& taken) {
    // Bitcode does not list the calls that its compiler will make of operators.
    return !is_one_of(taken.object->kind, {Object::Kind::elf, Object::Kind::shared});
  };
  if (request.is_static() || request.has(Effect::static_libstdcxx) ||
      std::ranges::any_of(resolution.taken, is_unread)) {
    return true;
  }
  const auto path = resolved.reader.search().find_file("libm.so.6");
  const Object* libm = path ? inputs.open(*path).object : nullptr;
  if (libm == nullptr || !libm->is_shared()) return true;
  // What comes before the line's own -lm is served by that.
  std::size_t served = 0;
  for (std::size_t position = 0; position < inputs.sequence.size(); ++position) {
    if (inputs.sequence[position].unplaced == "m") served = position;
  }
  std::vector<bool> is_in_libm(inputs.symbols().size());
  for (const Symbol& symbol : libm->symbols) is_in_libm[symbol.id] = is_definition(symbol.kind);
  return std::ranges::any_of(resolution.taken, [&](const Taken& taken) {
    return taken.position >= served && std::ranges::any_of(taken.object->symbols, [&](const Symbol& symbol) {
             return is_in_libm[symbol.id] && resolution[symbol.id].is_undefined();
           });
  });
}

// Those that nvcc and g++ add. Since glibc 2.34 all but libm are empty.
Strings c_libraries(const ResolvedInputs& resolved) {
  const Request& request = resolved.inputs.request();
  Strings libraries = {"-lrt", "-lpthread", "-ldl"};
  if (may_need_libm(resolved)) libraries.emplace_back("-lm");
  // Without the default libraries, those that the line names have already been searched.
  for (const LinkItem& item : request.link.items) {
    const bool is_runtime =
        item.kind == LinkItem::Kind::library && is_one_of(item.name, {"c", "gcc", "gcc_s", "gcc_eh"});
    if (is_runtime && !request.has_default_libraries()) append_unique(libraries, "-l" + item.name);
  }
  return libraries;
}

// The state that the user's arguments leave in force must not apply to our files, and must return after them.
Strings flags_for_elf(const ResolvedInputs& resolved, const std::vector<Library>& libraries, Strings files) {
  const Request& request = resolved.context.request;
  if (request.is_final() && !libraries.empty()) {
    files.emplace_back("-Wl,--as-needed");
    append(files, c_libraries(resolved));
  }
  if (files.empty()) return {};

  std::string state = "-Wl,--push-state,--no-whole-archive";
  // Only GNU ld would keep an as-needed library for the sake of another shared library.
  if (request.is_final() && std::ranges::any_of(libraries, &Library::is_shared_file))
    state += ",--no-as-needed";
  if (request.is_final() && !request.is_static()) state += ",-Bdynamic";
  Strings flags = {state};
  append(flags, files);
  flags.emplace_back("-Wl,--pop-state");
  return flags;
}

// For Windows, lld 14 cannot save a state. So --whole-archive is ended for good, which the compiler's own
// libraries want too.
Strings flags_for_coff(const Inputs& inputs, Strings files) {
  const auto is_whole = [](const Input& input) { return input.state.whole_archive; };
  if (!files.empty() && std::ranges::any_of(inputs.sequence, is_whole))
    files.insert(files.begin(), "-Wl,--no-whole-archive");
  return files;
}

}  // namespace

Strings library_flags(const ResolvedInputs& resolved, const std::vector<Library>& libraries,
                      bool files_to_linker) {
  Strings files;
  for (const Library& library : libraries) {
    if (!library.is_added) continue;
    append(files, library.path.empty() ? library.flags : file_argument(library.path, files_to_linker));
  }
  Strings flags = folder_flags(libraries);
  if (resolved.inputs.system->format == TargetSystem::Format::coff) {
    append(flags, flags_for_coff(resolved.inputs, std::move(files)));
  } else {
    append(flags, flags_for_elf(resolved, libraries, std::move(files)));
  }
  return flags;
}

}  // namespace gpu_ld
