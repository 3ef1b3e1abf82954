// Why the host linker failed. This file has the causes between languages and in the toolkit's installation,
// and at its end the order in which all causes are tried.
#include "gpu_ld/libraries/missing.hpp"
#include "gpu_ld/libraries/msvc_runtime.hpp"
#include "gpu_ld/report/causes.hpp"
#include "gpu_ld/report/host_failure.hpp"
#include "gpu_ld/select/twins.hpp"

namespace gpu_ld {
namespace {

class Finder {
 public:
  explicit Finder(HostFailure& failure)
      : failure_(failure),
        link_(failure.link),
        resolved_(link_.resolved()),
        inputs_(link_.inputs()),
        resolution_(link_.resolution()),
        table_(inputs_.symbols()),
        messages_(failure.messages) {}

  std::vector<Message> find() && {
    for (const MissingName& missing : find_twins(resolved_)) {
      if (!awaits_cause(missing.symbol)) continue;
      causes_.push_back(explain_twins(missing));
      failure_.mark_explained(missing.symbol);
    }
    find_mangled_callers();
    find_misjudged_members();
    if (inputs_.system->uses_import_libraries) {
      find_missing_import_library();
      find_missing_msvc_parts();
    } else if (causes_.empty()) {
      find_missing_toolkit_parts();
    }
    find_retired_libraries();
    find_code_without_pic();
    return std::move(causes_);
  }

 private:
  bool awaits_cause(SymbolId symbol) const {
    return !failure_.is_explained(symbol) && failure_.names(table_.name(symbol));
  }

  Message explain_twins(const MissingName& missing) const {
    const std::string_view name = table_.name(missing.symbol);
    const std::string need = resolution_.why_needed(missing.symbol, table_);
    Strings definitions;
    for (const Twin& twin : missing.twins) {
      definitions.push_back(
          fmt::format("{} in {}", demangle(table_.name(twin.symbol)), twin.definer->origin.name()));
    }
    const Twin& twin = missing.twins.front();
    const bool is_mangled = table_.name(twin.symbol).starts_with("_Z");

    if (missing.is_fortran_spelling) {
      const std::string defined = demangle(table_.name(twin.symbol));
      Message message{
          fmt::format("{}, which looks like gfortran's name for {}", need, listing(definitions)),
          {fmt::format("gfortran adds an underscore unless the interface says bind(c, name=\"{}\")",
                       defined.substr(0, defined.find('(')))}};
      if (is_mangled) {
        message.notes.emplace_back("the definition also needs extern \"C\", or the link --gpu-extern-c");
      }
      return message;
    }
    Message message{fmt::format("{} by its C name, but there is only the C++ {} {}", need,
                                twin.kind == Twin::Kind::kernel            ? "kernel"
                                : twin.kind == Twin::Kind::device_function ? "device function"
                                                                           : "function",
                                listing(definitions))};
    if (twin.kind == Twin::Kind::kernel) {
      message.notes = {
          "a kernel cannot be called like a function: write an extern \"C\" function that launches it, and "
          "call that",
          "to pass it to cudaLaunchKernel instead, declare the kernel itself extern \"C\""};
    } else if (twin.kind == Twin::Kind::device_function) {
      message.notes = {
          "a __device__ function runs only on the GPU; mark it __host__ __device__ and extern \"C\" to call "
          "it from the host"};
    } else {
      message.notes = {fmt::format(
          "write extern \"C\" before the definition of {}, so that C, Haskell and Fortran can find it",
          name)};
      if (missing.twins.size() == 1 && twin.definer->holds_cuda()) {
        message.notes.emplace_back("or link with --gpu-extern-c, which binds such names for you");
      }
    }
    return message;
  }

  // The same mistake the other way round: the definition has extern "C", and a C++ caller's declaration has
  // not.
  void find_mangled_callers() {
    for (const SymbolId symbol : resolution_.undefined()) {
      const std::string_view name = global_function_name(table_.name(symbol));
      const auto plain = name.empty() ? std::nullopt : table_.find(name);
      const Object* definer = plain ? resolved_.reader.first_definer(*plain) : nullptr;
      if (definer == nullptr || !definer->holds_cuda() || !awaits_cause(symbol)) continue;
      failure_.mark_explained(symbol);
      causes_.push_back({fmt::format("{} by its C++ name, but {} defines {} as extern \"C\"",
                                     resolution_.why_needed(symbol, table_), definer->origin.name(), name),
                         {"if that is the function meant, write extern \"C\" before its declaration too"}});
    }
  }

  // Where several inputs define a symbol, linkers and even their versions differ in the member that they
  // take.
  void find_misjudged_members() {
    if (!contains(messages_, cuda::register_prefix)) return;
    for (const Archive* archive : inputs_.archives()) {
      for (const Archive::Entry& entry : archive->modules()) {
        const std::string wrapper(table_.name(entry.symbol));
        if (!failure_.names(replace_all(wrapper, cuda::wrapper_prefix, cuda::register_prefix))) continue;
        causes_.push_back({fmt::format("the host linker took {}, which gpu-ld did not expect",
                                       archive->member(entry.member).origin.name()),
                           {"several inputs may define one of its symbols; if so, remove all but one",
                            fmt::format("or add -u {}, which puts it in both links", wrapper)}});
      }
    }
  }

  void find_missing_toolkit_parts() {
    Strings told;
    for (const SymbolId symbol : resolution_.undefined()) {
      const Family* family = family_of_symbol(table_.name(symbol));
      if (family == nullptr || !awaits_cause(symbol)) continue;
      auto cause = explain_missing_symbol(resolved_, link_.choice.toolkit, link_.libraries, symbol);
      if (!cause) continue;
      failure_.mark_explained(symbol);
      // One message serves all the symbols that have the same cure.
      if (is_one_of(cause->notes.front(), told)) continue;
      told.push_back(cause->notes.front());
      causes_.push_back(std::move(*cause));
    }
    for (const Input& input : inputs_.sequence) {
      if (input.is_missing() && !input.toolkit_library.empty() && contains(messages_, input.name) &&
          causes_.empty()) {
        causes_.push_back(explain_missing_library(resolved_, link_.choice.toolkit, link_.libraries, input));
      }
    }
  }

  void find_retired_libraries() {
    for (const Input& input : inputs_.sequence) {
      if (!input.is_missing() || !contains(messages_, input.name)) continue;
      if (auto cause = explain_retired_library(input)) return causes_.push_back(std::move(*cause));
    }
  }

  void find_missing_import_library() {
    const auto is_toolkits = [](const Library& library) { return library.for_symbol.has_value(); };
    if (std::ranges::any_of(link_.libraries.chosen, is_toolkits) ||
        inputs_.request().options.cudart == Cudart::none ||
        !contains_any(messages_,
                      {"`cu", "`_cu", "_imp_cu", "_imp__cu", "-lcu", "__cudaRegister", "symbol: cu"})) {
      return;
    }
    causes_.push_back(
        {"this link seems to use CUDA, but no import library of a Windows toolkit, such as cuda.lib or "
         "cudart.lib, was found for it",
         {"set CUDA_PATH to a copy of the toolkit, with its lib/x64 or lib/Win32, or add the library's "
          "folder to LIBRARY_PATH"}});
  }

  void find_missing_msvc_parts() {
    append(causes_, failure_.explain_each([&](const Missing& missing) -> std::optional<Message> {
      auto notes = notes_on_msvc_symbol(missing.name);
      if (!notes) return std::nullopt;
      return Message{fmt::format("{}, and was compiled by MSVC", missing.need), std::move(*notes)};
    }));
  }

  void find_code_without_pic() {
    if (!link_.request().makes_shared_library() || !contains(messages_, "-fPIC")) return;
    Strings names;
    for (const Taken& taken : resolution_.taken) {
      const std::string name = taken.object->origin.name();
      if (taken.object->holds_cuda() && contains(messages_, name + ":")) names.push_back(name);
    }
    if (names.empty()) return;
    causes_.push_back(
        {fmt::format("{} cannot go into a shared library without being compiled with -fPIC", listing(names)),
         {"compile with nvcc -Xcompiler -fPIC, or with gpu-ld -fPIC -c",
          "ghci and Template Haskell make a shared library of the objects that they load, so they need this "
          "too"}});
  }

  HostFailure& failure_;
  const Link& link_;
  const ResolvedInputs resolved_;
  const Inputs& inputs_;
  const Resolution& resolution_;
  const SymbolTable& table_;
  std::string_view messages_;
  std::vector<Message> causes_;
};

}  // namespace

std::vector<Message> causes_on_host(const Link& link, std::string_view messages) {
  // The linker stops at a file for another processor, so all else that it says follows from that.
  std::vector<Message> causes = causes_in_processors(link.resolved());
  if (!causes.empty()) return causes;

  // A symbol gets the first cause that fits, so those with the strongest evidence come first.
  HostFailure failure(link, messages);
  append(causes, causes_in_needs_of_libraries(failure));
  append(causes, causes_in_visibility(failure));
  append(causes, causes_in_spellings(failure));
  append(causes, Finder(failure).find());
  append(causes, causes_in_system_libraries(failure));
  append(causes, causes_in_toolkit_libraries(failure));
  append(causes, causes_in_declarations(failure));
  append(causes, causes_in_duplicates(failure));
  return causes;
}

}  // namespace gpu_ld
