#include "gpu_ld/device/stub.hpp"

#include <cstddef>

#include "gpu_ld/embedded/stub_table.h"
#include "gpu_ld/formats/compiled_code.hpp"
#include "gpu_ld/formats/cuda_object.hpp"
#include "gpu_ld/formats/object_writer.hpp"

namespace gpu_ld {
namespace {

// We write the table with the structures that the stub reads it with. They hold only pointers and words, so
// their layout is the same on all of CUDA's hosts.
static_assert(sizeof(void*) == 8);
static_assert(sizeof(gpu_ld_slot) == 48, "the stubs of earlier releases exchange slots of this size");

// A section of data that is laid out piece by piece. Places in it are offsets from its start.
class DataSection {
 public:
  // `symbol` becomes a local name for the start of the section.
  DataSection(std::uint16_t machine, std::string symbol)
      : pointer_type_(elf::pointer_relocation(machine)), symbol_(std::move(symbol)) {}

  const std::string& symbol() const { return symbol_; }
  std::uint64_t size() const { return bytes_.size(); }

  // Returns the place of the piece.
  std::uint64_t add(Bytes piece) {
    const std::uint64_t place = size();
    bytes_.append(piece).resize(align_up(size(), sizeof(void*)));
    return place;
  }

  std::uint64_t add_text(const std::string& text) { return add(text + '\0'); }
  std::uint64_t add_null_pointer() { return add(bytes_of(std::uint64_t{0})); }

  void set_number(std::uint64_t place, std::uint64_t number) {
    bytes_.replace(place, sizeof number, bytes_of(number));
  }

  void point_to_symbol(std::uint64_t place, std::string symbol, std::uint64_t offset = 0) {
    pointers_.push_back({.offset = place,
                         .type = pointer_type_,
                         .symbol = std::move(symbol),
                         .addend = static_cast<std::int64_t>(offset)});
  }

  void point_to_place(std::uint64_t place, std::uint64_t target) { point_to_symbol(place, symbol_, target); }

  // The object then refers to this section's bytes, so nothing more may be added.
  void put_into(elf::NewObject& object, std::string_view name, std::uint64_t flags) const {
    const std::uint16_t number = object.add_section(
        {.name = std::string(name), .pieces = {bytes_}, .flags = flags, .relocations = pointers_});
    object.symbols.push_back(
        {.name = symbol_, .section = number, .binding = STB_LOCAL, .visibility = STV_DEFAULT});
  }

 private:
  std::uint32_t pointer_type_;
  std::string symbol_;
  std::string bytes_;
  std::vector<elf::Relocation> pointers_;
};

// What the slot for a module of a joined library needs to know.
struct JoinedModule {
  std::uint64_t key = 0;
  std::optional<std::uint64_t> place_of_id = {};
  std::uint64_t place_of_library = 0;
};

// Two joined libraries can hold the same module. The image has its code once, but both copies must register
// their kernels and variables with it.
struct JoinedModules {
  std::vector<JoinedModule> first_copies;
  std::vector<JoinedModule> repeats;
};

class StubWriter {
 public:
  StubWriter(Stub stub, Bytes compiled_stub)
      : stub_(std::move(stub)), object_(copy_compiled_code(compiled_stub)) {}

  void write() && {
    // The table is at the start of the data, so the offset of one of its members is also its place.
    data_.add(bytes_of(gpu_ld_table{}));
    data_.set_number(offsetof(gpu_ld_table, awaited_modules), stub_.ids.size());
    if (!stub_.shared.hook.empty()) point_weakly(offsetof(gpu_ld_table, hook_of_joiner), stub_.shared.hook);
    if (!stub_.shared.joined.empty()) add_joins();

    const JoinedModules joined = add_joined_libraries();
    add_slots(joined);
    add_image(stub_.ids.size() + joined.first_copies.size());
    add_records_for_later_links();
    data_.put_into(object_, ".data", SHF_ALLOC | SHF_WRITE);

    add_entry_points();
    if (stub_.ids.empty()) add_early_constructor(object_, "gpu_ld_complete_image");
    write_object(stub_.object, std::move(object_));
  }

 private:
  // The pointer is null if the process has no such symbol.
  void point_weakly(std::uint64_t place, const std::string& symbol) {
    object_.symbols.push_back({.name = symbol, .binding = STB_WEAK, .visibility = STV_DEFAULT});
    data_.point_to_symbol(place, symbol);
  }

  void set_message(std::uint64_t place, const std::string& text) {
    const std::string line = fmt::format("gpu-ld: {}\n", replace_all(text, "\n", " "));
    data_.point_to_place(place + offsetof(gpu_ld_message, text), data_.add(line));
    data_.set_number(place + offsetof(gpu_ld_message, length), line.size());
  }

  void add_joins() {
    const std::uint64_t joins = data_.add(bytes_of(gpu_ld_joins{}));
    data_.point_to_place(offsetof(gpu_ld_table, joins), joins);
    data_.point_to_symbol(joins + offsetof(gpu_ld_joins, write), "write");
    data_.point_to_symbol(joins + offsetof(gpu_ld_joins, exit), "_exit");
    data_.point_to_symbol(joins + offsetof(gpu_ld_joins, peek_at_last_error), "cudaPeekAtLastError");
    point_weakly(joins + offsetof(gpu_ld_joins, dlopen), "dlopen");
    point_weakly(joins + offsetof(gpu_ld_joins, dlsym), "dlsym");
    data_.point_to_place(joins + offsetof(gpu_ld_joins, driver_name), data_.add_text("libcuda.so.1"));

    Strings libraries;
    for (const sharing::Use& use : stub_.shared.joined) append_unique(libraries, use.library);
    set_message(joins + offsetof(gpu_ld_joins, code_changed),
                fmt::format("the device code of {} has changed; link {} again", listing(libraries),
                            stub_.output_name));
    set_message(
        joins + offsetof(gpu_ld_joins, used_too_early),
        fmt::format("a constructor in {} used the GPU before {}, which is linked with that device code, "
                    "could register it; do that work on first use",
                    listing(libraries), stub_.output_name));
  }

  // Returns the place of the library's description.
  std::uint64_t add_library(const sharing::Use& use) {
    const std::uint64_t library = data_.add(bytes_of(gpu_ld_library{}));
    data_.set_number(library + offsetof(gpu_ld_library, fatbin_count), use.fatbins);
    set_message(
        library + offsetof(gpu_ld_library, not_delivered),
        fmt::format("{0} shares device code with {1}, which has changed or was put to use without it; link "
                    "{0} again, or link the program with both",
                    stub_.output_name, use.library));
    return library;
  }

  JoinedModules add_joined_libraries() {
    JoinedModules joined;
    std::set<std::string_view> ids_with_slots(stub_.ids.begin(), stub_.ids.end());
    for (const sharing::Use& use : stub_.shared.joined) {
      const std::uint64_t library = add_library(use);
      for (const sharing::Module& module : use.modules) {
        // The image has the output's own copy of cudadevrt, if it needs one.
        if (cuda::is_device_runtime_id(module.id)) continue;
        JoinedModule slot{.key = module.key, .place_of_library = library};
        if (use.hook.empty()) slot.place_of_id = data_.add_text(module.id);
        if (ids_with_slots.contains(module.id)) {
          joined.repeats.push_back(slot);
        } else {
          joined.first_copies.push_back(slot);
          ids_with_slots.insert(module.id);
        }
      }
    }
    return joined;
  }

  // Returns the place of the slot.
  std::uint64_t add_slot(std::uint64_t key) {
    const std::uint64_t slot = data_.add(bytes_of(gpu_ld_slot{}));
    data_.set_number(slot + offsetof(gpu_ld_slot, key), key);
    return slot;
  }

  void add_own_slot(const std::string& id, std::uint64_t key) {
    // The reference is hidden, which hides the wrapper in the output, so that a later link does not take it
    // for its own. It is weak so that it pulls no member from an archive; only cudadevrt has no other way in.
    elf::NewSymbol wrapper{.name = fmt::format("{}{}", cuda::wrapper_prefix, id), .visibility = STV_HIDDEN};
    if (!cuda::is_device_runtime_id(id)) wrapper.binding = STB_WEAK;
    data_.point_to_symbol(add_slot(key) + offsetof(gpu_ld_slot, wrapper), wrapper.name);
    object_.symbols.push_back(std::move(wrapper));
  }

  void add_joined_slot(const JoinedModule& module) {
    const std::uint64_t slot = add_slot(module.key);
    if (module.place_of_id) data_.point_to_place(slot + offsetof(gpu_ld_slot, id), *module.place_of_id);
    data_.point_to_place(slot + offsetof(gpu_ld_slot, library), module.place_of_library);
  }

  void add_slots(const JoinedModules& joined) {
    // Only the modules that another file may join have keys. The others get 0.
    std::map<std::string_view, std::uint64_t> keys;
    for (const sharing::Module& module : stub_.shared.modules) keys[module.id] = module.key;

    data_.point_to_place(offsetof(gpu_ld_table, own_slots), data_.size());
    for (const std::string& id : stub_.ids) add_own_slot(id, keys[id]);
    data_.point_to_place(offsetof(gpu_ld_table, joined_slots), data_.size());
    for (const JoinedModule& module : joined.first_copies) add_joined_slot(module);
    data_.point_to_place(offsetof(gpu_ld_table, repeated_slots), data_.size());
    for (const JoinedModule& module : joined.repeats) add_joined_slot(module);
    data_.point_to_place(offsetof(gpu_ld_table, end_of_slots), data_.size());
  }

  // The image's wrapper points to a list of the fatbins of all its modules. The borrowed ones come first, and
  // the stub fills in the others as their modules call in.
  void add_image(std::size_t modules_that_call_in) {
    const std::uint64_t list = data_.size();
    for (const Bytes fatbin : stub_.borrowed_code) {
      data_.point_to_symbol(data_.add_null_pointer(), borrowed_.symbol(), borrowed_.add(fatbin));
    }
    if (borrowed_.size() != 0) borrowed_.put_into(object_, sharing::copies_section, SHF_ALLOC);
    data_.point_to_place(offsetof(gpu_ld_table, fatbins_of_slots), data_.size());
    for (std::size_t i = 0; i < modules_that_call_in; ++i) data_.add_null_pointer();
    data_.add_null_pointer();  // This one ends the list.

    wrapper_.add(cuda::image_wrapper);
    wrapper_.point_to_symbol(wrapper_.add_null_pointer(), stub_.image_symbol);
    wrapper_.point_to_symbol(wrapper_.add_null_pointer(), data_.symbol(), list);
    wrapper_.put_into(object_, cuda::wrappers_section, SHF_ALLOC | SHF_WRITE);
    object_.symbols.push_back({.name = stub_.image_symbol, .visibility = STV_HIDDEN});
    data_.point_to_symbol(offsetof(gpu_ld_table, image), wrapper_.symbol());
  }

  // Nothing reads such a section at run time, so a pointer in the data has to save it from --gc-sections.
  void add_record(std::string_view section, Bytes bytes, const std::string& symbol) {
    const std::uint16_t number = object_.add_section({.name = std::string(section), .pieces = {bytes}});
    object_.symbols.push_back(
        {.name = symbol, .section = number, .binding = STB_LOCAL, .visibility = STV_DEFAULT});
    data_.point_to_symbol(data_.add_null_pointer(), symbol);
  }

  void add_records_for_later_links() {
    for (const std::string& id : stub_.ids) list_of_ids_ += fmt::format("{}{}{}", cuda::stub_mark, id, '\0');
    if (!list_of_ids_.empty()) add_record(cuda::ids_section, list_of_ids_, "gpu_ld_ids");
    if (stub_.shared.empty()) return;
    sharing_record_ = sharing::encode(stub_.shared);
    add_record(sharing::section, sharing_record_, "gpu_ld_sharing");
  }

  void add_entry_points() {
    // The names for our own modules are hidden. Otherwise two libraries that hold the same module would take
    // each other's registration.
    std::map<std::string, std::uint8_t> visibilities;
    for (const std::string& id : stub_.ids) {
      visibilities[fmt::format("{}{}", cuda::register_prefix, id)] = STV_HIDDEN;
    }
    for (const sharing::Use& use : stub_.shared.joined) {
      for (const std::string& name : use.entries()) visibilities[name] = STV_PROTECTED;
    }
    for (const auto& [name, visibility] : visibilities) {
      const char* function = name.starts_with(sharing::hook_prefix) ? "gpu_ld_hook" : "gpu_ld_call_in";
      elf::NewSymbol entry_point = alias_for_function(object_, function, name);
      entry_point.visibility = visibility;
      object_.symbols.push_back(std::move(entry_point));
    }
  }

  const Stub stub_;
  elf::NewObject object_;
  // The object's sections refer to the bytes of these members.
  DataSection data_{object_.machine, "gpu_ld_table"};
  DataSection wrapper_{object_.machine, "gpu_ld_image_wrapper"};
  DataSection borrowed_{object_.machine, "gpu_ld_borrowed"};
  std::string list_of_ids_;
  std::string sharing_record_;
};

}  // namespace

void write_stub(Stub stub, const Strings& added_ids, Bytes compiled_stub) {
  append(stub.ids, added_ids);
  StubWriter(std::move(stub), compiled_stub).write();
}

}  // namespace gpu_ld
