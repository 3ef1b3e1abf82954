#include "gpu_ld/libraries/language_runtimes.hpp"

namespace gpu_ld {
namespace {

bool is_fortran_runtime_symbol(std::string_view name) { return name.starts_with("_gfortran_"); }

bool is_llvm_openmp_symbol(std::string_view name) { return name.starts_with("__kmpc_"); }
bool is_gnu_openmp_symbol(std::string_view name) { return starts_with_any(name, {"GOMP_", "omp_"}); }

// The symbols of a source may be unknown, so its language is reason enough.
std::optional<std::string> why_needed(const ResolvedInputs& resolved, Language language,
                                      bool (*is_its_symbol)(std::string_view)) {
  const Inputs& inputs = resolved.inputs;
  const Resolution& resolution = resolved.resolution;
  for (const SymbolId symbol : resolution.undefined()) {
    const Object* user = resolution[symbol].user;
    if (user != nullptr && user->is_shared()) continue;
    if (is_its_symbol(inputs.name_of(symbol))) return resolution.why_needed(symbol, inputs.symbols());
  }
  for (const LinkerWord& word : inputs.request().link.words) {
    if (language != Language::none && word.language == language) return "for " + word.text;
  }
  return std::nullopt;
}

// A library of CUDA objects that plain gcc has linked, as cabal's are, does not name the C++ library.
std::optional<std::string> why_library_needs_cxx(const ResolvedInputs& resolved) {
  const Resolution& resolution = resolved.resolution;
  for (const Taken& taken : resolution.taken) {
    const Object& library = *taken.object;
    if (!library.is_shared() || !library.is_cuda_library() ||
        std::ranges::any_of(library.needed_libraries(), [](std::string_view name) {
          return starts_with_any(name, {"libstdc++.so", "libc++.so"});
        }))
      continue;
    for (const Symbol& symbol : library.symbols) {
      if (resolution[symbol.id].is_undefined() && is_cxx_runtime_symbol(resolved.inputs.name_of(symbol.id)))
        return resolution.why_needed(symbol.id, resolved.inputs.symbols());
    }
  }
  return std::nullopt;
}

Strings fortran_flags(const InputReader& reader) {
  const bool needs_quadmath =
      reader.inputs().request().is_static() && reader.search().find_file("libquadmath.a");
  return needs_quadmath ? Strings{"-lgfortran", "-lquadmath"} : Strings{"-lgfortran"};
}

Strings libstdcxx_flags(const InputReader& reader) {
  const Request& request = reader.inputs().request();
  if (request.has(Effect::static_libstdcxx)) return {"-l:libstdc++.a"};
  // As g++ does. Left to gcc, libgcc_s is as-needed, for which GNU ld copies its whole symbol table.
  const bool has_shared_libgcc =
      request.has_default_libraries() && !request.is_static() && reader.inputs().system->adds_shared_libgcc &&
      !reader.context().probes.host_is_clang() && !request.has(Effect::static_libgcc);
  return has_shared_libgcc ? Strings{"-lstdc++", "-lgcc_s"} : Strings{"-lstdc++"};
}

}  // namespace

bool is_cxx_runtime_symbol(std::string_view name) {
  if (starts_with_any(name, {"__cxa_atexit", "__cxa_finalize"})) return false;  // These are libc's.
  if (starts_with_any(name, {"__cxa_", "__gxx_", "__dynamic_cast", "_Znw", "_Zna", "_Zdl", "_Zda"})) {
    return true;
  }
  if (!name.starts_with("_Z")) return false;
  // What is in std and its kin, with the tables and type information of their classes and of built-in types.
  if (starts_with_any(name, {"_ZTI", "_ZTS"}) && name.size() <= 7) return true;
  name.remove_prefix(std::min(name.find_first_not_of("TVICNKG", 2), name.size()));
  return starts_with_any(name, {"S", "9__gnu_cxx", "10__cxxabiv1", "11__gnu_debug"});
}

std::vector<Library> language_runtimes(const ResolvedInputs& resolved) {
  const Request& request = resolved.inputs.request();
  std::vector<Library> libraries;
  // -fopenmp would also change how the sources on the line are compiled, so the library is named instead.
  if (request.last_of({Effect::openmp, Effect::openacc}) == nullptr || !request.has_default_libraries()) {
    if (const auto reason = why_needed(resolved, Language::none, is_llvm_openmp_symbol)) {
      // Only clang knows the folder of its own.
      const bool asks_clang = resolved.context.probes.host_is_clang() && !request.has_sources() &&
                              request.has_default_libraries();
      libraries.push_back({"omp", "", *reason, true, true, {asks_clang ? "-fopenmp" : "-lomp"}});
    } else if (const auto gnu = why_needed(resolved, Language::none, is_gnu_openmp_symbol)) {
      libraries.push_back({"gomp", "", *gnu, true, true, {"-lgomp"}});
    }
  }
  const auto fortran = why_needed(resolved, Language::fortran, is_fortran_runtime_symbol);
  if (fortran &&
      !(request.has_default_libraries() && resolved.context.probes.host_adds_library("gfortran"))) {
    libraries.push_back({"gfortran", "", *fortran, true, true, fortran_flags(resolved.reader)});
  }
  auto cxx = why_needed(resolved, Language::cxx, is_cxx_runtime_symbol);
  if (!cxx) cxx = why_library_needs_cxx(resolved);
  if (cxx && !(request.has_default_libraries() && resolved.context.probes.host_adds_cxx_library())) {
    const bool uses_llvm = request.value_of(Effect::cxx_library) == "libc++";
    libraries.push_back({uses_llvm ? "c++" : "stdc++", "", *cxx, true, true,
                         uses_llvm ? Strings{"-lc++"} : libstdcxx_flags(resolved.reader)});
  }
  return libraries;
}

bool needs_compilers_runtime(const ResolvedInputs& resolved) {
  for (SymbolId symbol = 0; symbol < resolved.resolution.states.size(); ++symbol) {
    if (!resolved.resolution[symbol].has_static_user()) continue;
    const std::string_view name = resolved.inputs.name_of(symbol);
    if (name.starts_with("GOACC_") || is_hpc_sdk_symbol(name)) return true;
    if (resolved.inputs.request().rules.expects_cxx_library && is_cxx_runtime_symbol(name)) return true;
  }
  return false;
}

}  // namespace gpu_ld
