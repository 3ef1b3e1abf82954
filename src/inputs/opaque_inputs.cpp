// Some inputs only the host's tools can read. In `gpu-ld main.c libk.a`, whether the link takes a CUDA member
// depends on what main.c calls, and nothing but a compile tells that. Intermediate code that holds CUDA, and
// scripts with SECTIONS are alike.
//
// Asking costs as much as the compile or the link itself, so we ask only if the answer can change the plan.
#include <set>

#include "gpu_ld/formats/coff.hpp"
#include "gpu_ld/formats/device_file.hpp"
#include "gpu_ld/formats/device_file_module.hpp"
#include "gpu_ld/inputs/input_reader.hpp"
#include "gpu_ld/toolchain/catalog.hpp"

namespace gpu_ld {

InputReader InputReader::with_opaque_ones(Depth depth) && {
  may_ask_host_ = true;
  if (depth == Depth::everything || request().options.extern_c) symbols_matter_ = true;
  for (Input& input : inputs_.sequence) {
    if (input.object == nullptr) continue;
    const bool was_bitcode = input.object->kind == Object::Kind::bitcode;
    input.object = &learn(input);
    // Bitcode that the host compiler cannot read may still be read by its linker, as rustc's is.
    has_opaque_input_ |= was_bitcode && input.object->kind == Object::Kind::foreign;
    if (inputs_.machine == 0 && !input.object->is_shared()) inputs_.machine = input.object->machine;
  }
  // -dlink writes an object even if it has no input of its own to take the processor from.
  if (inputs_.machine == 0 && request().product == Product::device_link_object)
    inputs_.machine = machine_of_host();
  for (Input& input : inputs_.sequence) {
    if (input.object != nullptr && input.object->kind == Object::Kind::device_file)
      input.object = &as_module(*input.object);
  }
  if (has_opaque_input_ && symbols_matter()) {
    add_traced(probes().trace_link(trace_request()));
  }
  return std::move(*this);
}

// An input's symbols can change the plan if they can pull a member that concerns CUDA from an archive, or any
// member, with needs of its own, into a CUDA link.
bool InputReader::symbols_matter() const {
  if (symbols_matter_) return *symbols_matter_;
  const auto holds_cuda = [](const Input& input) {
    return input.object != nullptr && input.object->holds_cuda();
  };
  const auto concerns_cuda = [](const Archive* archive) {
    return archive->involvement() != Archive::Involvement::none;
  };
  const auto is_users_archive = [](const Input& input) {
    return input.archive != nullptr && input.toolkit_library.empty();
  };
  const bool may_pull = has_opaque_input_ || std::ranges::any_of(inputs_.sequence, is_users_archive);
  return symbols_matter_.emplace(may_pull && (std::ranges::any_of(inputs_.sequence, holds_cuda) ||
                                              std::ranges::any_of(inputs_.archives(), concerns_cuda)));
}

const Object& InputReader::learn(const Input& input) const {
  const Object& object = *input.object;
  if (object.kind != Object::Kind::source) return readable(object);
  const LinkerWord& source = request().link.words[input.words.value().first];
  if (source.language == Language::header || (!symbols_matter() && !probes().may_call_toolkit(source))) {
    return object;
  }
  const auto compiled = probes().compile_source(source);
  if (!compiled) return object;
  Object& learnt = files().add_compiled(object, *compiled);
  if (request().has_toolkit_headers && mentions_toolkit(learnt.bytes, false))
    learnt.headers_version = probes().version_of_headers(source);
  return readable(learnt);
}

std::uint16_t InputReader::machine_of_host() const {
  if (const auto& only = inputs_.system->only_device_link_machine) return *only;
  return probes().machine().starts_with("aarch64") ? EM_AARCH64 : EM_X86_64;
}

const Object& InputReader::as_module(const Object& file) {
  if (inputs_.machine == 0) inputs_.machine = machine_of_host();
  const std::string path = context_->workspace.unique_path(file.origin.file + ".o");
  const Bytes constructor = context_->probes.object_of(embedded::device_file_constructor, inputs_.machine);
  device_file::write_module(path, constructor,
                            reading(file.origin.name(), [&] { return device_file::as_fatbin(file.bytes); }));
  Object& module = files().add_compiled(file, path);
  module.is_replaced = true;
  return module;
}

const Object& InputReader::for_mingw(const Object& object) const {
  const auto [known, is_new] = readable_.try_emplace(&object, &object);
  if (const auto copy = is_new ? coff::without_msvc_libraries(object.contents) : std::nullopt) {
    const std::string path =
        context_->workspace.unique_path(object.origin.member.value_or(object.origin.file) + ".o");
    write_file(path, *copy);
    Object& changed = files().add_compiled(object, path);
    changed.is_replaced = true;
    known->second = &changed;
  }
  return *known->second;
}

const Object* InputReader::editable(const Object& member) const {
  const Object& named = member.as_named();
  const bool is_intermediate = named.has_gcc_lto || named.kind == Object::Kind::bitcode;
  if (!is_intermediate || member.is_replaced) return member.kind == Object::Kind::elf ? &member : nullptr;
  const auto path = probes().compile_intermediate_code(named.origin, named.bytes);
  if (!path) return nullptr;
  Object& compiled = files().add_compiled(named, *path);
  compiled.is_replaced = true;
  compiled.has_gcc_lto = false;
  return readable_[&named] = &compiled;
}

// gcc can do LTO on one object with whole-program code, as it does under nvcc. It then merges the
// constructors of all objects, in an order of its own, which linking our compiled form would change.
bool InputReader::is_left_to_lto(const Object& compiled) const {
  const auto hides_cuda = [](const Input& input) {
    return input.object != nullptr && input.object->as_named().has_gcc_lto &&
           input.object->as_named().calls_cuda_registration;
  };
  return !compiled.origin.member && compiled.cuda.modules.empty() && compiled.cuda.images.empty() &&
         compiled_.empty() && std::ranges::count_if(inputs_.sequence, hides_cuda) == 1;
}

const Object& InputReader::readable(const Object& object) const {
  if (const auto known = readable_.find(&object); known != readable_.end()) return *known->second;
  if (may_ask_host_ && object.kind == Object::Kind::coff && !object.cuda.empty()) return for_mingw(object);
  // With gcc's -flto, CUDA code hides in top-level assembly, and two such objects clash on its label. So the
  // host links the compiled form.
  const bool hides_cuda = object.has_gcc_lto && object.calls_cuda_registration;
  const bool is_opaque = hides_cuda || (object.kind == Object::Kind::bitcode && object.is_unread());
  // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): every Object lives as long as the inputs.
  if (!may_ask_host_ || !is_opaque) return object;
  const auto [known, is_new] = readable_.try_emplace(&object, &object);
  if (!is_new || (!hides_cuda && !symbols_matter() && !mentions_toolkit(object.bytes, false))) {
    return *known->second;
  }
  if (const auto path = probes().compile_intermediate_code(object.origin, object.bytes)) {
    Object& compiled = files().add_compiled(object, *path);
    compiled.is_replaced |= hides_cuda && !is_left_to_lto(compiled);
    compiled.has_gcc_lto = false;
    known->second = &compiled;
  } else if (!hides_cuda) {
    known->second = &files().keep({.origin = object.origin,
                                   .bytes = object.bytes,
                                   .original = &object.as_named(),
                                   .compiled = object.compiled});
  } else if (object.cuda.empty()) {
    throw Error(fmt::format("{} holds CUDA code compiled with gcc's -flto, which {} cannot read",
                            object.origin.name(), context_->host.name),
                {"link with the gcc that compiled it (--gpu-host=DRIVER), or compile it without -flto"});
  }
  return *known->second;
}

TraceRequest InputReader::trace_request() const {
  TraceRequest trace{inputs_.machine};
  for (const Input& input : inputs_.sequence) {
    if (input.object == nullptr || !input.words) continue;
    if (!input.object->compiled.empty()) {
      trace.compiled.push_back({*input.words, {input.object->compiled}});
    } else if (input.object->kind == Object::Kind::source) {
      trace.compiled.push_back({*input.words, {}});
    }
  }
  for (const Archive* archive : inputs_.archives()) {
    std::set<std::uint64_t> members;
    for (const auto& [symbol, member] : archive->index()) {
      const std::string_view name = inputs_.name_of(symbol);
      if (members.insert(member).second) trace.witnesses.emplace_back(name);
      // In the trial as in the real link, no module may pull an old device link from an archive, and through
      // it modules that nothing needs.
      if (name.starts_with(cuda::register_prefix) &&
          inputs_.system->can_link_device_code_for(inputs_.machine))
        trace.predefined.emplace_back(name);
    }
  }
  return trace;
}

// Whatever the linker takes joins the sequence as if it had been named. What we would have taken anyway is
// the same Object, and is taken once.
void InputReader::add_traced(const std::vector<Origin>& origins) {
  // GNU ld names the member of a thin archive by its own path.
  std::map<FileStatus::Id, const Object*> thin_members;
  for (const Archive* archive : inputs_.archives()) {
    for (const Object* member : archive->is_thin() ? archive->members() : std::vector<const Object*>{}) {
      const auto status =
          status_of(path_join(parent_of(archive->path()), member->origin.member.value_or("")));
      if (status) thin_members.try_emplace(status->id, member);
    }
  }
  std::map<const Archive*, std::multimap<std::optional<std::string>, const Object*>> members_by_name;
  const auto only_member = [&](const Archive* archive, const Origin& origin) {
    const auto [members, is_new] = members_by_name.try_emplace(archive);
    for (const Object* member : is_new ? archive->members() : std::vector<const Object*>{})
      members->second.emplace(member->origin.member, member);
    return members->second.count(origin.member) == 1 ? members->second.find(origin.member)->second : nullptr;
  };

  for (const Origin& origin : origins) {
    const auto add_object = [&](const Object* object) {
      if (object != nullptr) add({.name = origin.file, .object = &readable(*object)});
    };
    const bool is_known = files().is_open(origin.file);
    const auto thin = thin_members.find(status_of(origin.file).value_or(FileStatus{}).id);
    if (!origin.member && thin != thin_members.end()) {
      add_object(thin->second);
      continue;
    }
    if (is_known && !origin.member) continue;
    const Input input = inputs_.open(origin.file);
    if (input.archive == nullptr) {
      if (input.object->holds_cuda()) add_object(input.object);
    } else if (origin.member && (is_known || !input.archive->modules().empty())) {
      add_object(only_member(input.archive, origin));
    } else if (!input.archive->modules().empty()) {
      add(input);
    }
  }
}

}  // namespace gpu_ld
