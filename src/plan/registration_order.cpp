#include "gpu_ld/plan/registration_order.hpp"

#include "gpu_ld/formats/constructors.hpp"
#include "gpu_ld/support/paths.hpp"

namespace gpu_ld {
namespace {

std::vector<CodePattern> registrations_of_inputs(const Link& link, const elf::File& output) {
  std::vector<const Object*> objects;
  for (const Taken& taken : link.resolution().taken) {
    if (taken.object->kind == Object::Kind::elf && !taken.object->cuda.empty())
      objects.push_back(taken.object);
  }

  // Only the stub refers to cudadevrt's module, so the output alone tells whether that was linked.
  const auto is_of_device_runtime = [](const cuda::IdRecord& record) {
    return cuda::is_device_runtime_id(record.id);
  };
  if (std::ranges::any_of(cuda::id_records(output), is_of_device_runtime)) {
    for (const Library& library : link.libraries.chosen) {
      const Archive* archive =
          library.name == "cudadevrt" ? link.inputs().open(library.path).archive : nullptr;
      if (archive == nullptr) continue;
      for (const Object* member : archive->members()) append_unique(objects, member);
    }
  }

  std::vector<CodePattern> patterns;
  for (const Object* object : objects) {
    // An image has no constructor of its own: its modules call in.
    const std::size_t fatbins = object->cuda.fatbins().size() - object->cuda.images.size();
    if (fatbins != 0) append(patterns, registrations_in(elf::File(object->bytes), fatbins));
  }
  return patterns;
}

bool is_users(const Link& link, const Object* definer) {
  if (definer == nullptr || definer->is_shared() || definer->cuda.is_sealed) return false;
  if (!definer->toolkit_library.empty()) return false;
  // A few functions of glibc, such as atexit, are in a static library.
  return !is_same_file(definer->origin.file, link.reader.search().find_file("libc_nonshared.a").value_or(""));
}

// The functions that a registration calls, by itself or through the runtime.
std::set<std::string_view> functions_under_registration(const Link& link) {
  std::set<std::string_view> names = {
      "__cudaRegisterFatBinary", "__cudaRegisterFatBinaryEnd", "__cudaRegisterFunction", "__cudaRegisterVar",
      // The C library allocates on behalf of its callers, as for atexit.
      "atexit", "malloc", "calloc", "realloc", "free",
      // Compilers put these calls into every function, under -finstrument-functions and -fsanitize-coverage.
      "__cyg_profile_func_enter", "__sanitizer_cov_trace_pc"};
  const Inputs& inputs = link.inputs();
  const Object* runtime = link.resolution()[inputs.symbol("__cudaUnregisterFatBinary")].definer;
  if (runtime == nullptr) return names;
  for (const Symbol& symbol : runtime->symbols) {
    if (is_definition(symbol.kind)) continue;
    // A sealed object holds the user's code beside the runtime, and that may call anything.
    if (runtime->cuda.is_sealed && !link.reader.default_libraries_define(symbol.id)) continue;
    names.insert(inputs.name_of(symbol.id));
  }
  // These are data, which a line with its own start files defines.
  names.erase("__dso_handle");
  names.erase("_GLOBAL_OFFSET_TABLE_");
  return names;
}

bool registration_calls_users_code(const Link& link, const elf::File& output) {
  const std::set<std::string_view> names = functions_under_registration(link);
  for (const std::string_view name : names) {
    if (is_one_of(name, link.request().link.wrapped_symbols)) return true;
    const auto symbol = link.inputs().symbols().find(name);
    if (symbol && is_users(link, link.resolution()[*symbol].definer)) return true;
  }

  // We may not know what a source on the line defines. But a function that stands in for the C library's is
  // exported, even from a stripped program.
  if (link.resolution().first_taken(&Object::is_unread) == nullptr) return false;
  return std::ranges::any_of(output.symbols(SHT_DYNSYM).link_symbols(), [&](const LinkSymbol& symbol) {
    return is_definition(symbol.kind) && names.contains(symbol.name);
  });
}

}  // namespace

std::vector<Patch> order_constructors(const Link& link, const elf::File& output) {
  std::vector<Patch> patches =
      put_registration_first(output, [&] { return registrations_of_inputs(link, output); });
  if (!patches.empty() && registration_calls_users_code(link, output)) return {};
  return patches;
}

}  // namespace gpu_ld
