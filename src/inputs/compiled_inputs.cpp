// The part of `InputReader` that compiles inputs in order to read them.
//
// In `gpu-ld main.c libk.a`, whether the link takes a CUDA member depends on what main.c calls, and nothing
// but a compile tells that. Intermediate code that holds CUDA is alike. The compile costs as much as the real
// one, so it is done only if the answer can change the plan.
#include "gpu_ld/formats/coff.hpp"
#include "gpu_ld/formats/device_file.hpp"
#include "gpu_ld/formats/device_file_module.hpp"
#include "gpu_ld/inputs/input_reader.hpp"
#include "gpu_ld/toolchain/catalog.hpp"

namespace gpu_ld {
namespace {

// With gcc's -flto, CUDA code lies in top-level assembly inside the intermediate code, where we cannot read
// it.
bool has_cuda_in_gcc_lto(const Object& object) {
  return object.has_gcc_lto && object.calls_cuda_registration;
}

bool is_users_archive(const Input& input) {
  return input.archive != nullptr && input.toolkit_library.empty();
}

bool involves_cuda(const Inputs& inputs) {
  for (const Input& input : inputs.sequence) {
    if (input.object != nullptr && input.object->holds_cuda()) return true;
  }
  return std::ranges::any_of(inputs.archives(), [](const Archive* archive) {
    return archive->involvement() != Archive::Involvement::none;
  });
}

}  // namespace

InputReader InputReader::with_help_of_host_tools(Depth depth) && {
  may_ask_host_ = true;
  if (depth == Depth::everything || request().options.extern_c) symbols_matter_ = true;
  make_objects_readable();
  // -dlink writes an object even if it has no input of its own to take the processor from.
  if (inputs_.machine == 0 && request().product == Product::device_link_object) {
    inputs_.machine = machine_of_host();
  }
  for (Input& input : inputs_.sequence) {
    if (input.object != nullptr && input.object->kind == Object::Kind::device_file) {
      input.object = &as_module(*input.object);
    }
  }
  if (has_input_only_linker_reads_ && symbols_matter()) add_traced(probes().trace_link(trace_request()));
  return std::move(*this);
}

void InputReader::make_objects_readable() {
  for (Input& input : inputs_.sequence) {
    if (input.object == nullptr) continue;
    const Object::Kind kind_before = input.object->kind;
    input.object = kind_before == Object::Kind::source ? &readable_source(input) : &readable(*input.object);
    // Bitcode that the host compiler cannot read may still be read by its linker, as rustc's is.
    if (kind_before == Object::Kind::bitcode && input.object->kind == Object::Kind::foreign) {
      has_input_only_linker_reads_ = true;
    }
    if (inputs_.machine == 0 && !input.object->is_shared()) inputs_.machine = input.object->machine;
  }
}

// Whether the symbols of an input that we have not read could change the plan. They could if they can pull a
// member that involves CUDA from an archive, or pull any member, with needs of its own, into a CUDA link.
bool InputReader::symbols_matter() const {
  if (!symbols_matter_.has_value()) {
    const bool may_pull_members =
        has_input_only_linker_reads_ || std::ranges::any_of(inputs_.sequence, is_users_archive);
    symbols_matter_ = may_pull_members && involves_cuda(inputs_);
  }
  return *symbols_matter_;
}

// Returns the compiled form of a source, or the source itself if it is not worth compiling or does not
// compile.
const Object& InputReader::readable_source(const Input& input) const {
  const Object& object = *input.object;
  const LinkerWord& source = request().link.words[input.words.value().first];
  if (source.language == Language::header) return object;
  if (!symbols_matter() && !probes().may_call_toolkit(source)) return object;

  const std::optional<std::string> path = probes().compile_source(source);
  if (!path) return object;
  Object& compiled = files().add_compiled(object, *path);
  if (request().has_toolkit_headers && mentions_toolkit(compiled.bytes, /*at_start_of_word=*/false)) {
    compiled.headers_version = probes().version_of_headers(source);
  }
  return readable(compiled);
}

std::uint16_t InputReader::machine_of_host() const {
  if (const auto& only = inputs_.system->only_device_link_machine) return *only;
  return probes().machine().starts_with("aarch64") ? EM_AARCH64 : EM_X86_64;
}

// Wraps a file of bare device code, such as a cubin, in a host object that holds it as a module.
const Object& InputReader::as_module(const Object& file) {
  if (inputs_.machine == 0) inputs_.machine = machine_of_host();
  const std::string path = context_->workspace.unique_path(file.origin.file + ".o");
  const Bytes constructor = probes().object_of(embedded::device_file_constructor, inputs_.machine);
  device_file::write_module(path, constructor,
                            reading(file.origin.name(), [&] { return device_file::as_fatbin(file.bytes); }));
  Object& module = files().add_compiled(file, path);
  module.is_replaced = true;
  return module;
}

// NOLINTBEGIN(bugprone-return-const-ref-from-parameter): every Object lives as long as the inputs.

const Object& InputReader::readable(const Object& object) const {
  if (const auto known = readable_.find(&object); known != readable_.end()) return *known->second;
  if (!may_ask_host_) return object;
  const bool is_windows_cuda = object.kind == Object::Kind::coff && !object.cuda.empty();
  const bool is_unread_bitcode = object.kind == Object::Kind::bitcode && object.is_unread();
  if (!is_windows_cuda && !is_unread_bitcode && !has_cuda_in_gcc_lto(object)) return object;

  // An object is tried only once: if that throws, it stays as it is.
  const Object*& form = readable_[&object];
  form = &object;
  if (is_windows_cuda) {
    form = &copy_for_mingw(object);
  } else if (has_cuda_in_gcc_lto(object)) {
    form = &compile_gcc_lto(object);
  } else {
    form = &compile_bitcode(object);
  }
  return *form;
}

// MSVC names its runtime's libraries in each object, and MinGW's linkers cannot take that.
const Object& InputReader::copy_for_mingw(const Object& object) const {
  const std::optional<std::string> contents = coff::without_msvc_libraries(object.contents);
  if (!contents) return object;
  const std::string path =
      context_->workspace.unique_path(object.origin.member.value_or(object.origin.file) + ".o");
  write_file(path, *contents);
  Object& copy = files().add_compiled(object, path);
  copy.is_replaced = true;
  return copy;
}

// Two objects with CUDA code in gcc's intermediate code would clash on a label of that top-level assembly. So
// the host links the compiled form too.
const Object& InputReader::compile_gcc_lto(const Object& object) const {
  if (Object* compiled = compile_intermediate_code(object)) {
    if (!is_left_to_lto(*compiled)) compiled->is_replaced = true;
    return *compiled;
  }
  // An object that also has ordinary code, with CUDA code that we have read, can do without the compile.
  if (!object.cuda.empty()) return object;
  throw Error(fmt::format("{} holds CUDA code compiled with gcc's -flto, which {} cannot read",
                          object.origin.name(), context_->host.name),
              {"link with the gcc that compiled it (--gpu-host=DRIVER), or compile it without -flto"});
}

const Object& InputReader::compile_bitcode(const Object& object) const {
  if (!symbols_matter() && !mentions_toolkit(object.bytes, /*at_start_of_word=*/false)) return object;
  if (const Object* compiled = compile_intermediate_code(object)) return *compiled;
  return files().keep({.kind = Object::Kind::foreign,
                       .origin = object.origin,
                       .bytes = object.bytes,
                       .original = &object.as_named(),
                       .compiled = object.compiled});
}

// NOLINTEND(bugprone-return-const-ref-from-parameter)

// Returns null if the host compiler fails.
Object* InputReader::compile_intermediate_code(const Object& object) const {
  const std::optional<std::string> path = probes().compile_intermediate_code(object.origin, object.bytes);
  if (!path) return nullptr;
  Object& compiled = files().add_compiled(object, *path);
  compiled.has_gcc_lto = false;
  return &compiled;
}

// gcc can do LTO if only one object has CUDA code, and that is whole-program code, as it does under nvcc. It
// then merges the constructors of all objects, in an order of its own. Linking our compiled form would change
// that order.
bool InputReader::is_left_to_lto(const Object& compiled) const {
  const bool has_only_whole_programs = compiled.cuda.modules.empty() && compiled.cuda.images.empty();
  if (compiled.origin.member || !has_only_whole_programs || !compiled_sources_.empty()) return false;
  const auto count = std::ranges::count_if(inputs_.sequence, [](const Input& input) {
    return input.object != nullptr && has_cuda_in_gcc_lto(input.object->as_named());
  });
  return count == 1;
}

const Object* InputReader::editable(const Object& member) const {
  const Object& named = member.as_named();
  const bool is_intermediate = named.has_gcc_lto || named.kind == Object::Kind::bitcode;
  if (!is_intermediate || member.is_replaced) return member.kind == Object::Kind::elf ? &member : nullptr;

  Object* compiled = compile_intermediate_code(named);
  if (compiled == nullptr) return nullptr;
  compiled->is_replaced = true;
  readable_[&named] = compiled;
  return compiled;
}

}  // namespace gpu_ld
