#include "gpu_ld/libraries/language_runtimes.hpp"

namespace gpu_ld {
namespace {

bool is_fortran_runtime_symbol(std::string_view name) { return name.starts_with("_gfortran_"); }
bool is_llvm_openmp_symbol(std::string_view name) { return name.starts_with("__kmpc_"); }
bool is_gnu_openmp_symbol(std::string_view name) { return starts_with_any(name, {"GOMP_", "omp_"}); }

// Returns a library that the host compiler finds by itself, when it is given `flags`.
Library library_by_flags(std::string name, std::string reason, Strings flags) {
  return {.name = std::move(name), .reason = std::move(reason), .is_shared = true, .flags = std::move(flags)};
}

// Returns a reason such as "main.o needs GOMP_parallel", if a symbol of the runtime is undefined. What only
// shared libraries need does not count.
std::optional<std::string> reason_from_symbols(const ResolvedInputs& resolved,
                                               bool (*is_runtime_symbol)(std::string_view)) {
  const Inputs& inputs = resolved.inputs;
  const Resolution& resolution = resolved.resolution;
  for (const SymbolId symbol : resolution.undefined()) {
    const Object* user = resolution[symbol].user;
    if (user != nullptr && user->is_shared()) continue;
    if (is_runtime_symbol(inputs.name_of(symbol))) return resolution.why_needed(symbol, inputs.symbols());
  }
  return std::nullopt;
}

// Returns a reason such as "for main.f90". The symbols of a source may be unknown, so its language is reason
// enough.
std::optional<std::string> reason_from_sources(const Request& request, Language language) {
  for (const LinkerWord& word : request.link.words) {
    if (word.language == language) return "for " + word.text;
  }
  return std::nullopt;
}

bool names_cxx_library(const Object& shared_library) {
  return std::ranges::any_of(shared_library.needed_libraries(), [](std::string_view name) {
    return starts_with_any(name, {"libstdc++.so", "libc++.so"});
  });
}

// A shared library usually names the C++ library itself. But one that plain gcc has linked from CUDA objects,
// as cabal's are, does not, and so its needs fall to this link.
std::optional<std::string> reason_from_cuda_libraries(const ResolvedInputs& resolved) {
  const Resolution& resolution = resolved.resolution;
  for (const Taken& taken : resolution.taken) {
    const Object& library = *taken.object;
    if (!library.is_shared() || !library.is_cuda_library() || names_cxx_library(library)) continue;
    for (const Symbol& symbol : library.symbols) {
      if (resolution[symbol.id].is_undefined() && is_cxx_runtime_symbol(resolved.inputs.name_of(symbol.id)))
        return resolution.why_needed(symbol.id, resolved.inputs.symbols());
    }
  }
  return std::nullopt;
}

// -fopenmp would also change how the sources on the line are compiled, so the library is named instead.
std::optional<Library> openmp_runtime(const ResolvedInputs& resolved) {
  const Request& request = resolved.inputs.request();
  const bool host_adds_it =
      request.last_of({Effect::openmp, Effect::openacc}) != nullptr && request.has_default_libraries();
  if (host_adds_it) return std::nullopt;

  if (const auto reason = reason_from_symbols(resolved, is_llvm_openmp_symbol)) {
    // Only clang knows the folder of its own libomp, so it does get -fopenmp if there is no source to harm.
    const bool can_ask_clang =
        resolved.context.probes.host_is_clang() && !request.has_sources() && request.has_default_libraries();
    return library_by_flags("omp", *reason, {can_ask_clang ? "-fopenmp" : "-lomp"});
  }
  if (const auto reason = reason_from_symbols(resolved, is_gnu_openmp_symbol))
    return library_by_flags("gomp", *reason, {"-lgomp"});
  return std::nullopt;
}

std::optional<Library> fortran_runtime(const ResolvedInputs& resolved) {
  const Request& request = resolved.inputs.request();
  std::optional<std::string> reason = reason_from_symbols(resolved, is_fortran_runtime_symbol);
  if (!reason) reason = reason_from_sources(request, Language::fortran);
  if (!reason) return std::nullopt;
  if (request.has_default_libraries() && resolved.context.probes.host_adds_library("gfortran"))
    return std::nullopt;

  Strings flags = {"-lgfortran"};
  if (request.is_static() && resolved.reader.search().find_file("libquadmath.a"))
    flags.emplace_back("-lquadmath");
  return library_by_flags("gfortran", *reason, std::move(flags));
}

Strings libstdcxx_flags(const ResolvedInputs& resolved) {
  const Request& request = resolved.inputs.request();
  if (request.has(Effect::static_libstdcxx)) return {"-l:libstdc++.a"};
  // g++ names libgcc_s outright, and so do we. gcc would name it under --as-needed, for which GNU ld copies
  // its whole symbol table.
  const bool uses_shared_libgcc =
      request.has_default_libraries() && !request.is_static() && resolved.inputs.system->adds_shared_libgcc &&
      !resolved.context.probes.host_is_clang() && !request.has(Effect::static_libgcc);
  if (uses_shared_libgcc) return {"-lstdc++", "-lgcc_s"};
  return {"-lstdc++"};
}

std::optional<Library> cxx_runtime(const ResolvedInputs& resolved) {
  const Request& request = resolved.inputs.request();
  std::optional<std::string> reason = reason_from_symbols(resolved, is_cxx_runtime_symbol);
  if (!reason) reason = reason_from_sources(request, Language::cxx);
  if (!reason) reason = reason_from_cuda_libraries(resolved);
  if (!reason) return std::nullopt;
  if (request.has_default_libraries() && resolved.context.probes.host_adds_cxx_library()) return std::nullopt;

  if (request.value_of(Effect::cxx_library) == "libc++") return library_by_flags("c++", *reason, {"-lc++"});
  return library_by_flags("stdc++", *reason, libstdcxx_flags(resolved));
}

}  // namespace

bool is_cxx_runtime_symbol(std::string_view name) {
  // These two look like C++'s, but are libc's.
  if (starts_with_any(name, {"__cxa_atexit", "__cxa_finalize"})) return false;
  // These are the helpers that the compiler calls, and the operators new, new[], delete and delete[].
  if (starts_with_any(name, {"__cxa_", "__gxx_", "__dynamic_cast", "_Znw", "_Zna", "_Zdl", "_Zda"}))
    return true;

  constexpr std::string_view mangling_prefix = "_Z";
  if (!name.starts_with(mangling_prefix)) return false;

  // The type information of a built-in type has a short name: _ZTIi is that of int, and _ZTIPKc that of
  // const char*.
  constexpr std::string_view longest_built_in = "_ZTIPKc";
  if (starts_with_any(name, {"_ZTI", "_ZTS"}) && name.size() <= longest_built_in.size()) return true;

  // The rest is known by its namespace, and S stands for std. Before that may come letters that mark a
  // vtable, type information, a nested name and the like, as TV does in _ZTVSt9exception.
  const std::size_t start_of_namespace = name.find_first_not_of("TVICNKG", mangling_prefix.size());
  if (start_of_namespace == std::string_view::npos) return false;
  return starts_with_any(name.substr(start_of_namespace),
                         {"S", "9__gnu_cxx", "10__cxxabiv1", "11__gnu_debug"});
}

std::vector<Library> language_runtimes(const ResolvedInputs& resolved) {
  std::vector<Library> libraries;
  if (auto openmp = openmp_runtime(resolved)) libraries.push_back(std::move(*openmp));
  if (auto fortran = fortran_runtime(resolved)) libraries.push_back(std::move(*fortran));
  if (auto cxx = cxx_runtime(resolved)) libraries.push_back(std::move(*cxx));
  return libraries;
}

bool needs_compiler_runtime(const ResolvedInputs& resolved) {
  const bool expects_cxx_library = resolved.inputs.request().rules.expects_cxx_library;
  for (SymbolId symbol = 0; symbol < resolved.resolution.states.size(); ++symbol) {
    if (!resolved.resolution[symbol].has_static_user()) continue;
    const std::string_view name = resolved.inputs.name_of(symbol);
    const bool is_of_openacc = name.starts_with("GOACC_");
    if (is_of_openacc || is_hpc_sdk_symbol(name)) return true;
    if (expects_cxx_library && is_cxx_runtime_symbol(name)) return true;
  }
  return false;
}

}  // namespace gpu_ld
