// C++ definitions that miss their declarations: the same function under other compiler settings, an overload,
// or another instance of a template. Also the opposite fault, a definition that two CUDA files both have.
#include <unordered_map>

#include "gpu_ld/report/cxx_names.hpp"
#include "gpu_ld/report/host_failure.hpp"
#include "gpu_ld/select/twins.hpp"

namespace gpu_ld {
namespace {

// The definitions on the line that share a `base_name` with a missing symbol, by that name.
using Namesakes = std::unordered_map<std::string, std::vector<Spelling>>;

Namesakes find_namesakes(const HostFailure& failure) {
  const Inputs& inputs = failure.link.inputs();
  Namesakes found;
  Strings last_words;
  for (const Missing& missing : failure.unexplained()) {
    const std::string base = base_name(missing.name);
    found.try_emplace(base);
    // Demangling is slow, and a namesake holds the same identifiers. Operators and destructors have none.
    const Strings words = split(base.substr(0, base.find("operator")), ":~");
    append_unique(last_words, words.empty() ? "_Z" : words.back());
  }
  const auto consider = [&](SymbolId symbol, const auto& definer) {
    const std::string_view name = inputs.name_of(symbol);
    if (std::ranges::none_of(last_words, [&](const std::string& word) { return contains(name, word); }))
      return;
    if (const auto place = found.find(base_name(name)); place != found.end()) {
      place->second.push_back({name, definer()});
    }
  };
  for (const Input& input : inputs.sequence) {
    if (input.object == nullptr) continue;
    for (const Symbol& symbol : input.object->symbols) {
      if (is_definition(symbol.kind)) consider(symbol.id, [&] { return input.object; });
    }
  }
  for (const Archive* archive : inputs.archives()) {
    for (const Archive::Entry& entry : archive->index()) {
      consider(entry.symbol, [&] { return &failure.link.reader.readable(archive->member(entry.member)); });
    }
  }
  return found;
}

bool is_cuda(const Object& object) { return object.holds_cuda() || object.is_cuda_library(); }

std::optional<Message> explain_declaration(const Missing& missing, const std::vector<Spelling>& namesakes,
                                           bool only_templates_are_missing) {
  if (!missing.name.starts_with("_Z") || !contains(demangle(missing.name), "(") ||
      is_standard_name(missing.name)) {
    return std::nullopt;
  }
  Strings others;
  for (const auto& [symbol, object] : namesakes) {
    if (!symbol.starts_with("_Z") || object == missing.user) continue;
    if (is_cuda(*object) || missing.user->holds_cuda()) {
      append_unique(others, fmt::format("{} in {}", demangle(symbol), object->origin.name()));
    }
  }
  if (is_template_instance(missing.name)) {
    // A template that was never instantiated leaves no trace. If plain functions are missing too, a
    // forgotten file is the better guess.
    if (others.empty() && !only_templates_are_missing) return std::nullopt;
    return Message{missing.need + ", an instance of a template that no file in the link has made",
                   {others.empty() ? "check that the file with the template's definition is in the link"
                                   : "there is only " + listing(others, 3),
                    how_to_instantiate(missing.name)}};
  }
  if (others.empty()) return std::nullopt;
  return Message{missing.need + ", which nothing in the link defines",
                 {fmt::format("there is {}; if that is the one meant, make the declaration match it",
                              listing(others, 3))}};
}

// Older demanglers cannot read these symbols, so namesakes would not be found.
std::optional<Message> explain_clang_mangling(const InputReader& reader, const Missing& missing) {
  const Inputs& inputs = reader.inputs();
  for (SymbolId symbol = 0; symbol < inputs.symbols().size(); ++symbol) {
    if (symbol == missing.symbol || !differ_in_clang_mangling(missing.name, inputs.name_of(symbol))) continue;
    const Object* definer = reader.first_definer(symbol);
    if (definer == nullptr) continue;
    return Message{fmt::format("{}, which {} seems to define under another symbol", missing.need,
                               definer->origin.name()),
                   {fmt::format("it has {}; clang 18 and later spell such templates in a way of their own",
                                inputs.name_of(symbol)),
                    "give clang -fclang-abi-compat=17, also where it is nvcc's host compiler"}};
  }
  return std::nullopt;
}

}  // namespace

std::vector<Message> causes_in_spellings(HostFailure& failure) {
  if (failure.unexplained().empty()) return {};
  const Namesakes namesakes = find_namesakes(failure);
  return failure.explain_each([&](const Missing& missing) -> std::optional<Message> {
    // The library's own functions have both spellings, and the user cannot compile those again.
    if (is_standard_name(missing.name)) return std::nullopt;
    for (const Spelling& defined : namesakes.at(base_name(missing.name))) {
      auto cause = explain_spellings(failure.link.inputs(), {missing.name, missing.user}, defined);
      if (cause) return cause;
    }
    return explain_clang_mangling(failure.link.reader, missing);
  });
}

std::vector<Message> causes_in_declarations(HostFailure& failure) {
  if (failure.unexplained().empty()) return {};
  const Namesakes namesakes = find_namesakes(failure);
  const bool only_templates = std::ranges::all_of(failure.unexplained(), [](const Missing& missing) {
    return is_template_instance(missing.name) && !missing.user->is_shared();
  });
  return failure.explain_each([&](const Missing& missing) {
    return explain_declaration(missing, namesakes.at(base_name(missing.name)), only_templates);
  });
}

std::vector<Message> causes_in_duplicates(const HostFailure& failure) {
  if (!contains_any(failure.messages, {"multiple definition of", "duplicate symbol"})) return {};
  std::map<SymbolId, std::vector<const Object*>> definers;
  for (const Taken& taken : failure.link.resolution().taken) {
    if (!taken.object->holds_cuda()) continue;
    for (const Symbol& symbol : taken.object->symbols) {
      if (symbol.kind == LinkSymbol::Kind::defined) definers[symbol.id].push_back(taken.object);
    }
  }
  std::vector<Message> causes;
  for (const auto& [symbol, objects] : definers) {
    const std::string_view name = failure.link.inputs().name_of(symbol);
    // A kernel's launch stub is repeated with it, and our cure would not do for `main`.
    if (objects.size() < 2 || name == "main" || contains(name, "__device_stub_") || !failure.names(name))
      continue;
    const Twin::Kind kind = kind_of(*objects.front(), name);
    Strings files;
    for (const Object* object : objects) files.push_back(object->origin.name());
    causes.push_back(
        {fmt::format("{}{} is defined in each of {}", kind == Twin::Kind::kernel ? "the kernel " : "",
                     demangle(name), listing(files)),
         {fmt::format(
             "if the definition is in a header, or in a .cu file that another includes, keep it in one "
             "file only, or mark it {}",
             kind == Twin::Kind::kernel ? "static" : "inline")}});
  }
  return causes;
}

}  // namespace gpu_ld
