#include "gpu_ld/sharing/decisions.hpp"

#include "gpu_ld/sharing/obstacles.hpp"

namespace gpu_ld {
namespace {

using device_code::Definition;

// nvlink keeps every kernel and variable, and whatever those refer to. It drops the other functions.
bool is_kept_by_nvlink(const std::string& /*name*/, const Definition& definition) {
  return definition.kind == Definition::Kind::kernel || definition.kind == Definition::Kind::datum;
}

bool is_visible_to_other_modules(const std::string& /*name*/, const Definition& definition) {
  return definition.binding != Definition::Binding::local;
}

std::vector<const LibraryCode*> libraries_with(std::span<const LibraryImage> images) {
  std::vector<const LibraryCode*> libraries;
  for (const LibraryImage& image : images) append_unique(libraries, image.code);
  return libraries;
}

class SharingDecider {
 public:
  SharingDecider(const ResolvedInputs& resolved, const OwnCode& own, std::span<const LibraryImage> images,
                 SharedLibraries& libraries)
      : resolved_(resolved),
        request_(resolved.inputs.request()),
        own_(own),
        images_(images),
        libraries_(libraries),
        walker_(own.modules, own.lto_definitions, libraries_with(images)) {}

  // The walker remembers what it has visited, so each walk reports only what the earlier ones did not reach.
  // That is why the order matters. There are three phases:
  //
  //  1. Walk from the kernels that stay in any case. A variable that is reached leads to a join.
  //  2. If anything is shared, walk in the same way from the remaining kernels.
  //  3. Walk the code that never runs in this image, but that nvlink or a later link wants to see. A variable
  //     that is first reached here is never used, so a copy of it will do.
  SharingDecisions decide(const std::function<bool(const std::string&)>& may_be_dropped) && {
    join_images_listed_on_line();

    start_in_output([&](const std::string& name, const Definition& definition) {
      if (definition.kind == Definition::Kind::kernel) return !may_be_dropped(name);
      return is_kept_by_nvlink(name, definition);
    });
    walk_and_join();
    // This walks nothing, so it uses up no variable. It must come before the next question, because a module
    // that is needed only for its data makes the link share something too.
    if (own_.has_undefined_symbols) {
      for (const LocatedModule& own : own_.modules) need_data_used_by(*own.module);
    }

    // A device link that shares anything drops no kernels, so those that were left out above count after all.
    const bool shares_anything = !decisions_.needed_modules.empty() || !decisions_.joined.empty();
    if (shares_anything) {
      start_in_output(is_kept_by_nvlink);
      walk_and_join();
    }

    if (request_.makes_shared_library()) provide_for_later_links();
    need_what_nvlink_asks_for();

    decisions_.tables = std::move(walker_.tables);
    decisions_.unresolved = std::move(walker_.unresolved);
    return std::move(decisions_);
  }

 private:
  // ---- Finding the images to join ----

  // A build that makes its own device link over the objects of several files means them to share one image.
  void join_images_listed_on_line() {
    const std::set<std::string_view> listed_ids = listed_ids_outside_output(resolved_);
    const auto is_listed = [&](const cuda::Module* module) { return listed_ids.contains(module->id); };
    for (const LibraryImage& candidate : images_) {
      if (std::ranges::any_of(candidate.image->modules, is_listed) && can_join(candidate)) {
        join(candidate, "a device link on the line lists its modules");
      }
    }
  }

  // The next walk will start at the output's definitions that `is_start` accepts. For an output with LTO code
  // it starts at the symbols that nvlink missed instead.
  void start_in_output(const CodeWalker::DefinitionFilter& is_start) {
    for (const NeededSymbol& need : own_.lto_needs) walker_.start_at(need);
    if (!own_.has_undefined_symbols) return;
    for (const LocatedModule& own : own_.modules) walker_.start_in(*own.module, is_start);
  }

  // Each join adds starting points for the walker, and may load libraries that need a join themselves. So
  // this repeats until a round has joined nothing.
  void walk_and_join() {
    for (;;) {
      const std::size_t joins_before = decisions_.joined.size();
      for (const ReachedCode& reached : walker_.walk()) {
        if (reached.is_variable()) {
          share_variable(reached);
        } else {
          share_module(reached);
        }
      }
      // An object cannot join, so it leaves the libraries' own troubles to the final link.
      if (request_.is_final()) join_for_sake_of_libraries();
      if (decisions_.joined.size() == joins_before) return;
    }
  }

  // A module that is reached will be borrowed, unless its image comes to be joined. A library without a
  // device link is joined at once. If that is impossible, as under `-dlink`, its code is borrowed. A program
  // that would load such a library is still refused, by `join_for_sake_of_libraries`.
  void share_module(const ReachedCode& reached) {
    decisions_.needed_modules.push_back(reached);
    if (!reached.where.is_in_library_without_device_link()) return;
    const LibraryImage& candidate = image_holding(reached.where, images_);
    if (!is_joined(candidate) && can_join(candidate))
      join(candidate, "device code " + reached.need_in_words());
  }

  // A variable must exist once, so the image that holds it is joined, or else the link is refused.
  void share_variable(const ReachedCode& reached) {
    const LocatedModule& where = reached.where;
    if (decisions_.joined.contains(where.image)) return;
    const std::string need =
        fmt::format("device code in {} {}", reached.first_need.user, reached.need_in_words());

    // The walker looks among the borrowed copies only if no library has the original, so there is no image
    // to join.
    if (where.is_borrowed_copy()) {
      const std::string& lender = where.library->lender_of(*where.module);
      decisions_.refusals.push_back(refusal(fmt::format("{} of {}, which is not on the line", need, lender),
                                            {fmt::format("add {}", lender)}));
      return;
    }

    const LibraryImage& candidate = image_holding(where, images_);
    join_or_refuse(candidate, "device code " + reached.need_in_words(),
                   fmt::format("{} of {}", need, candidate.library->path));
  }

  // Joins the loaded images that would not be registered properly otherwise, whether or not the output's code
  // reaches them.
  void join_for_sake_of_libraries() {
    std::vector<LibraryImage> loaded;
    for (const LibraryImage& image : images_) {
      if (image.library->is_loaded) loaded.push_back(image);
    }
    for (const LibraryImage& candidate : loaded) {
      if (is_joined(candidate)) continue;
      const std::string reason = why_library_needs_join(candidate, loaded);
      if (reason.empty()) continue;
      join_or_refuse(candidate, reason,
                     fmt::format("the device code of {} must be linked with {}, since {}",
                                 candidate.library->path, resolved_.inputs.output(), reason));
    }
  }

  // Returns an empty string if `candidate` works without a join.
  std::string why_library_needs_join(const LibraryImage& candidate,
                                     std::span<const LibraryImage> loaded) const {
    for (const LibraryImage& other : images_) {
      if (is_joined(other) && are_tied(candidate, other)) {
        return fmt::format("it shares an image with {}", other.library->name);
      }
    }
    std::string failure = why_earlier_joins_fail(candidate, loaded);
    if (!failure.empty()) return failure;
    // A shared library can leave the missing device link to the program, which is the last chance for one.
    if (!request_.makes_shared_library() && lacks_stub(candidate, loaded)) return "it has no device link";
    return "";
  }

  // ---- Joining one image ----

  bool is_joined(const LibraryImage& candidate) const { return decisions_.joined.contains(candidate.image); }

  bool can_join(const LibraryImage& candidate) const {
    return !obstacle_to_joining(resolved_.inputs, candidate);
  }

  // `reason` goes into the record if the join is possible. If not, the refusal starts with
  // `start_of_refusal`.
  void join_or_refuse(const LibraryImage& candidate, const std::string& reason,
                      const std::string& start_of_refusal) {
    const std::optional<JoinObstacle> obstacle = obstacle_to_joining(resolved_.inputs, candidate);
    if (!obstacle) {
      join(candidate, reason);
      return;
    }
    const bool is_first_refusal = refused_images_.insert(candidate.image).second;
    if (is_first_refusal) {
      decisions_.refusals.push_back(
          refusal(fmt::format("{}, but {}", start_of_refusal, obstacle->text), obstacle->cures));
    }
  }

  // The library's host code will launch its kernels from our image, so the next walk starts at those too.
  void join(const LibraryImage& candidate, const std::string& reason) {
    const bool is_new = decisions_.joined.try_emplace(candidate.image, reason).second;
    if (!is_new) return;
    keep_loaded(*candidate.library);

    bool has_lto_module = false;
    for (const cuda::Module* module : candidate.image->modules) {
      walker_.start_in(*module, is_kept_by_nvlink);
      if (device_code::has_only_lto(module->code)) has_lto_module = true;
    }
    if (has_lto_module) provide_for_lto_code_of(candidate);
  }

  // We cannot see what the LTO code of a joined library calls, so we take all that the library has borrowed.
  // A library without a device link has borrowed nothing, and then only nvlink can tell us what is missing.
  void provide_for_lto_code_of(const LibraryImage& candidate) {
    const std::string& path = candidate.library->path;
    for (const cuda::Module& copy : candidate.code->copies) {
      const LocatedModule where{
          .object = &candidate.code->object, .module = &copy, .library = candidate.code};
      decisions_.needed_modules.push_back(
          {.where = where, .first_need = {.user = path, .symbol = "what LTO code calls"}});
    }
    if (candidate.image->stub != StubKind::missing) return;
    for (const std::string& symbol : resolved_.inputs.missed_by_nvlink) {
      walker_.start_at({.user = path, .symbol = symbol});
    }
  }

  // Under --as-needed the linker drops a library that only device code uses. This prevents that for the
  // library on the line that is `library` or leads to it. `library` must have a position.
  void keep_loaded(const SharedLibrary& library) {
    decisions_.kept.insert(*library.position);
    // The libraries on the line come first in the list, so the first with this position is one of them.
    const auto on_line = std::ranges::find(libraries_.found, library.position, &SharedLibrary::position);
    libraries_.mark_loaded(on_line->name);
  }

  // ---- Modules for code that never runs in this image ----

  // A later link may borrow a function of the output that none of the output's kernels calls. So the output
  // stores copies of what such functions call, and that link need not have their libraries. Where they reach
  // a variable, that link will have to join its library, so the output keeps that library among its needs.
  void provide_for_later_links() {
    start_in_output(is_visible_to_other_modules);
    for (const ReachedCode& reached : walker_.walk()) {
      if (reached.is_variable()) {
        const SharedLibrary& library = *image_holding(reached.where, images_).library;
        if (library.position) keep_loaded(library);
      } else if (!device_code::has_only_lto(reached.where.module->code)) {
        decisions_.needed_modules.push_back(reached);
      }
    }
  }

  // nvlink wants a definition of every variable that a module refers to, even from a function that it drops.
  // No kernel uses the variable through such a function, so a borrowed copy will do.
  void need_data_used_by(const cuda::Module& module) {
    for (const ReachedCode& reached : walker_.modules_with_data_used_by(module)) {
      const bool is_new = modules_needed_for_data_.insert(reached.where.module).second;
      if (is_new) decisions_.needed_modules.push_back(reached);
    }
  }

  // A module is borrowed whole. Its kernels never run in our image, but nvlink keeps them and wants all that
  // they refer to. That may add further modules, for which the same holds.
  void need_what_nvlink_asks_for() {
    for (const LibraryImage& image : images_) {
      if (!is_joined(image)) continue;
      for (const cuda::Module* module : image.image->modules) need_data_used_by(*module);
    }
    // NOLINTNEXTLINE(modernize-loop-convert): the loop appends to the list.
    for (std::size_t i = 0; i < decisions_.needed_modules.size(); ++i) {
      const cuda::Module& module = *decisions_.needed_modules[i].where.module;
      need_data_used_by(module);
      walker_.start_in(module, is_kept_by_nvlink);
      for (const ReachedCode& reached : walker_.walk()) {
        if (!reached.is_variable()) decisions_.needed_modules.push_back(reached);
      }
    }
  }

  const ResolvedInputs resolved_;
  const Request& request_;
  const OwnCode& own_;
  const std::span<const LibraryImage> images_;
  SharedLibraries& libraries_;
  CodeWalker walker_;

  SharingDecisions decisions_;
  std::set<const ImageModules*> refused_images_;
  std::set<const cuda::Module*> modules_needed_for_data_;
};

}  // namespace

SharingDecisions decide_sharing(const ResolvedInputs& resolved, const OwnCode& own,
                                std::span<const LibraryImage> images, SharedLibraries& libraries,
                                const std::function<bool(const std::string& kernel)>& may_be_dropped) {
  return SharingDecider(resolved, own, images, libraries).decide(may_be_dropped);
}

const LibraryImage& image_holding(const LocatedModule& where, std::span<const LibraryImage> images) {
  if (where.is_borrowed_copy()) return *std::ranges::find(images, where.library, &LibraryImage::code);
  return *std::ranges::find(images, where.image, &LibraryImage::image);
}

}  // namespace gpu_ld
