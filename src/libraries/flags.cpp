#include "gpu_ld/libraries/flags.hpp"

namespace gpu_ld {
namespace {

// Returns the -L options that the libraries ask for. The toolkit's folder `stubs` goes last, because it has a
// dummy of every library, which would hide the real one.
Strings folder_flags(const std::vector<Library>& libraries) {
  Strings flags;
  Strings flags_for_stubs;
  for (const Library& library : libraries) {
    const std::string& folder = library.search_folder;
    if (folder.ends_with("/stubs")) {
      append_unique(flags_for_stubs, "-L" + folder);
    } else if (!folder.empty()) {
      append_unique(flags, "-L" + folder);
    }
  }
  append(flags, flags_for_stubs);
  return flags;
}

// Whether we know every function that the object will call. Bitcode, for one, does not list the calls that
// its compiler will make for operators.
bool lists_all_its_calls(const Taken& taken) {
  return is_one_of(taken.object->kind, {Object::Kind::elf, Object::Kind::shared});
}

// Returns the position of the line's last -lm for the system's libm, or 0 if there is none.
std::size_t position_of_last_libm(const Inputs& inputs) {
  std::size_t last = 0;
  for (std::size_t position = 0; position < inputs.sequence.size(); ++position) {
    if (inputs.sequence[position].name_not_in_user_folders == "m") last = position;
  }
  return last;
}

// Whether an object needs a symbol of `libm` that nothing else defines. The objects before the line's own -lm
// do not count, since that serves them.
bool has_unmet_need_of_libm(const ResolvedInputs& resolved, const Object& libm) {
  const std::size_t first_unserved = position_of_last_libm(resolved.inputs);
  std::vector<bool> is_in_libm(resolved.inputs.symbols().size());
  for (const Symbol& symbol : libm.symbols) is_in_libm[symbol.id] = is_definition(symbol.kind);

  for (const Taken& taken : resolved.resolution.taken) {
    if (taken.position < first_unserved) continue;
    for (const Symbol& symbol : taken.object->symbols) {
      if (is_in_libm[symbol.id] && resolved.resolution[symbol.id].is_undefined()) return true;
    }
  }
  return false;
}

// The linker spends a twentieth of a small link on reading libm, so it is left out if we can see that nothing
// needs it.
bool may_need_libm(const ResolvedInputs& resolved) {
  const Request& request = resolved.inputs.request();
  if (request.is_static() || request.has(Effect::static_libstdcxx)) return true;
  if (!std::ranges::all_of(resolved.resolution.taken, lists_all_its_calls)) return true;

  const auto path = resolved.reader.search().find_file("libm.so.6");
  if (!path) return true;
  const Object* libm = resolved.inputs.open(*path).object;
  if (libm == nullptr || !libm->is_shared()) return true;
  return has_unmet_need_of_libm(resolved, *libm);
}

// Returns the C libraries that nvcc and g++ add. Since glibc 2.34, all of them but libm are empty.
Strings c_library_flags(const ResolvedInputs& resolved) {
  const Request& request = resolved.inputs.request();
  Strings flags = {"-lrt", "-lpthread", "-ldl"};
  if (may_need_libm(resolved)) flags.emplace_back("-lm");
  if (request.has_default_libraries()) return flags;

  // Without the default libraries, the line names libc and libgcc itself. The linker has searched them before
  // it gets to our libraries, so they are named again.
  for (const LinkItem& item : request.link.items) {
    if (item.kind == LinkItem::Kind::library && is_one_of(item.name, {"c", "gcc", "gcc_s", "gcc_eh"}))
      append_unique(flags, "-l" + item.name);
  }
  return flags;
}

// Returns the arguments that name the libraries which we add.
Strings added_library_arguments(const std::vector<Library>& libraries, bool files_to_linker) {
  Strings arguments;
  for (const Library& library : libraries) {
    if (!library.is_added) continue;
    if (library.path.empty()) {
      append(arguments, library.flags);
    } else {
      append(arguments, file_argument(library.path, files_to_linker));
    }
  }
  return arguments;
}

// The user's arguments may leave a state in force, such as --whole-archive or -Bstatic. That must not apply
// to our `arguments`, and must be in force again after them.
Strings flags_for_elf(const ResolvedInputs& resolved, const std::vector<Library>& libraries,
                      Strings arguments) {
  const Request& request = resolved.context.request;
  if (request.is_final() && !libraries.empty()) {
    arguments.emplace_back("-Wl,--as-needed");
    append(arguments, c_library_flags(resolved));
  }
  if (arguments.empty()) return {};

  std::string our_state = "-Wl,--push-state,--no-whole-archive";
  if (request.is_final()) {
    // We may add a shared library for the sake of another one. Under --as-needed, only GNU ld would keep it.
    if (std::ranges::any_of(libraries, &Library::is_shared_file)) our_state += ",--no-as-needed";
    if (!request.is_static()) our_state += ",-Bdynamic";
  }
  Strings flags = {our_state};
  append(flags, arguments);
  flags.emplace_back("-Wl,--pop-state");
  return flags;
}

// lld 14 cannot save a state when it links for Windows. So --whole-archive is ended for good, which the
// compiler's own libraries want too.
Strings flags_for_coff(const Inputs& inputs, Strings arguments) {
  const auto is_whole_archive = [](const Input& input) { return input.state.whole_archive; };
  if (!arguments.empty() && std::ranges::any_of(inputs.sequence, is_whole_archive))
    arguments.insert(arguments.begin(), "-Wl,--no-whole-archive");
  return arguments;
}

}  // namespace

Strings library_flags(const ResolvedInputs& resolved, const std::vector<Library>& libraries,
                      bool files_to_linker) {
  Strings arguments = added_library_arguments(libraries, files_to_linker);
  Strings flags = folder_flags(libraries);
  if (resolved.inputs.system->format == TargetSystem::Format::coff) {
    append(flags, flags_for_coff(resolved.inputs, std::move(arguments)));
  } else {
    append(flags, flags_for_elf(resolved, libraries, std::move(arguments)));
  }
  return flags;
}

}  // namespace gpu_ld
