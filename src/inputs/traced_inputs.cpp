// The part of `InputReader` that learns from a trial link which files the linker takes.
//
// Some inputs only the linker can read: a script with SECTIONS, or bitcode that the host compiler refuses. In
// `main.o -T full.ld libk.a`, the script may need a symbol of libk.a(k.o) in an expression that we do not
// parse. So we link once with the linker's tracing on, and add the members that it names to the inputs.
#include <set>

#include "gpu_ld/inputs/input_reader.hpp"

namespace gpu_ld {
namespace {

// GNU ld names the member of a thin archive by its own path, so those members are found by their files.
std::map<FileStatus::Id, const Object*> thin_members_by_file(const Inputs& inputs) {
  std::map<FileStatus::Id, const Object*> members;
  for (const Archive* archive : inputs.archives()) {
    if (!archive->is_thin()) continue;
    for (const Object* member : archive->members()) {
      const std::string path = path_join(parent_of(archive->path()), member->origin.member.value_or(""));
      if (const auto status = status_of(path)) members.try_emplace(status->id, member);
    }
  }
  return members;
}

// Finds members by their names. It lists the members of each archive only once.
class MembersByName {
 public:
  // Returns null unless exactly one member has the name that `origin` gives.
  const Object* find(const Archive& archive, const Origin& origin) {
    const auto [known, is_new] = archives_.try_emplace(&archive);
    Members& members = known->second;
    if (is_new) {
      for (const Object* member : archive.members()) members.emplace(member->origin.member, member);
    }
    if (members.count(origin.member) != 1) return nullptr;
    return members.find(origin.member)->second;
  }

 private:
  using Members = std::multimap<std::optional<std::string>, const Object*>;
  std::map<const Archive*, Members> archives_;
};

}  // namespace

TraceRequest InputReader::trace_request() const {
  TraceRequest trace{.machine = inputs_.machine};
  // The trial compiles nothing. It gets the objects that we have compiled, and does without other sources.
  for (const Input& input : inputs_.sequence) {
    if (input.object == nullptr || !input.words) continue;
    if (!input.object->compiled.empty()) {
      trace.compiled.push_back({*input.words, {input.object->compiled}});
    } else if (input.object->kind == Object::Kind::source) {
      trace.compiled.push_back({*input.words, {}});
    }
  }

  const bool links_device_code = inputs_.system->can_link_device_code_for(inputs_.machine);
  for (const Archive* archive : inputs_.archives()) {
    std::set<std::uint64_t> seen_members;
    for (const auto& [symbol, member] : archive->index()) {
      const std::string_view name = inputs_.name_of(symbol);
      const bool is_first_of_member = seen_members.insert(member).second;
      if (is_first_of_member) trace.one_symbol_per_member.emplace_back(name);
      // In the trial as in the real link, no module may pull an old device link from an archive, and through
      // it modules that nothing needs.
      if (links_device_code && name.starts_with(cuda::register_prefix)) trace.predefined.emplace_back(name);
    }
  }
  return trace;
}

// What the linker takes joins the sequence as if it had been named. A member that we would have taken anyway
// is the same Object, and so is taken only once.
void InputReader::add_traced(const std::vector<Origin>& origins) {
  const std::map<FileStatus::Id, const Object*> thin_members = thin_members_by_file(inputs_);
  MembersByName members_by_name;
  for (const Origin& origin : origins) {
    const bool was_open = files().is_open(origin.file);
    if (!origin.member) {
      const auto thin_member = thin_members.find(status_of(origin.file).value_or(FileStatus{}).id);
      if (thin_member != thin_members.end()) {
        add_traced_object(origin, *thin_member->second);
        continue;
      }
      if (was_open) continue;
    }

    // Of a file that only the linker has found, such as one of the C library's, we want only CUDA code.
    const Input input = inputs_.open(origin.file);
    if (input.archive == nullptr) {
      if (input.object->holds_cuda()) add_traced_object(origin, *input.object);
      continue;
    }
    if (!was_open && input.archive->modules().empty()) continue;
    if (!origin.member) {
      add(input);
    } else if (const Object* member = members_by_name.find(*input.archive, origin)) {
      add_traced_object(origin, *member);
    }
  }
}

void InputReader::add_traced_object(const Origin& origin, const Object& object) {
  add({.name = origin.file, .object = &readable(object)});
}

}  // namespace gpu_ld
