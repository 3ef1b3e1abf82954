#include "gpu_ld/cli/ghc_omissions.hpp"

#include "gpu_ld/support/system.hpp"

namespace gpu_ld {
namespace {

bool may_lack_ghc_options(const Request& request) {
  return request.links_haskell() && !request.wrapped && !runs_on_windows;
}

// GHC leaves --no-as-needed out from 9.10 on. Its libraries count on being loaded though the linker sees no
// use for them.
bool lacks_no_as_needed(const Request& request) {
  const auto is_no_as_needed = [](const LinkerWord& word) { return word.text == "--no-as-needed"; };
  return may_lack_ghc_options(request) && request.is_final() &&
         std::ranges::none_of(request.link.words, is_no_as_needed);
}

// GHC leaves -no-pie out from 9.4 on, though its runtime is not position-independent.
bool lacks_no_pie(const Request& request) {
  if (!may_lack_ghc_options(request) || request.haskell != Haskell::runtime) return false;
  const bool has_choice = request.last_of({Effect::pie, Effect::static_pie, Effect::no_pie}) != nullptr;
  return request.link.output_kind == OutputKind::program && !has_choice;
}

}  // namespace

bool restore_no_as_needed(Request& request) {
  if (!lacks_no_as_needed(request)) return false;
  const std::string word = "-Wl,--no-as-needed";
  request.arguments.insert(request.arguments.begin(),
                           {.words = {word}, .effect = Effect::linker_list, .value = "--no-as-needed"});
  if (request.unexpanded) request.unexpanded->insert(request.unexpanded->begin(), word);
  request.restores_no_as_needed = true;
  return true;
}

std::vector<Addition> additions_for_ghc(const Request& request) {
  std::vector<Addition> additions;
  if (lacks_no_pie(request)) {
    additions.push_back(
        {.arguments = {"-no-pie"}, .reason = "GHC's runtime needs it, and GHC omits it under -pgml"});
  }
  if (request.restores_no_as_needed) {
    additions.push_back(
        {.arguments = {}, .reason = "the line starts with -Wl,--no-as-needed, which GHC omits under -pgml"});
  }
  return additions;
}

}  // namespace gpu_ld
