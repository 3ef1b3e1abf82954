#include "gpu_ld/device/stub.hpp"

#include <cstddef>

#include "gpu_ld/device/stub_code.hpp"
#include "gpu_ld/formats/cuda_object.hpp"
#include "gpu_ld/formats/object_writer.hpp"

namespace gpu_ld {
namespace {

using stub_code::code_symbol, stub_code::data_symbol, stub_code::Slot, stub_code::State;

// A section that is laid out piece by piece.
class Data {
 public:
  explicit Data(std::uint16_t machine) : pointer_type_(elf::pointer_relocation(machine)) {}

  std::uint64_t size() const { return bytes_.size(); }

  std::uint64_t add(Bytes piece) {
    const std::uint64_t place = size();
    bytes_.append(piece).resize(align_up(size(), 8));
    return place;
  }

  void point(std::uint64_t place, std::string symbol, std::uint64_t offset = 0) {
    pointers_.push_back({place, pointer_type_, std::move(symbol), static_cast<std::int64_t>(offset)});
  }

  void add_pointer(std::string symbol, std::uint64_t offset = 0) {
    point(add(bytes_of(std::uint64_t{})), std::move(symbol), offset);
  }

  elf::NewSection section(std::string name, std::uint64_t flags, std::uint32_t type = SHT_PROGBITS) const {
    return {std::move(name), {bytes_}, SHF_ALLOC | flags, type, pointers_};
  }

 private:
  std::uint32_t pointer_type_;
  std::string bytes_;
  std::vector<elf::Relocation> pointers_;
};

class Writer {
 public:
  explicit Writer(Stub stub) : stub_(std::move(stub)) {
    layout_.yields = !stub_.shared.hook.empty();
    layout_.joins = !stub_.shared.joined.empty();
  }

  void write() && {
    add_state();
    if (layout_.joins) add_texts();
    add_slots();
    add_list();
    add_code();
    add_section(data_.section(".data", SHF_WRITE), data_symbol);
    write_object(stub_.object, std::move(object_));
  }

 private:
  // Returns its number. `symbol` is a local name for its start.
  std::uint16_t add_section(elf::NewSection section, std::string symbol) {
    object_.sections.push_back(std::move(section));
    const auto number = static_cast<std::uint16_t>(object_.sections.size());
    object_.symbols.push_back({std::move(symbol), number, 0, STB_LOCAL, STV_DEFAULT});
    return number;
  }

  // Nothing reads it at run time, so a pointer has to save it from --gc-sections.
  void add_notice(std::string_view section, Bytes bytes, const std::string& symbol) {
    add_section({std::string(section), {bytes}}, symbol);
    data_.add_pointer(symbol);
  }

  void add_state() {
    data_.add(bytes_of(State{stub_.ids.size(), 0, 0, 0, 0, 0, 0}));
    const auto refer_weakly = [&](std::uint64_t place, const std::string& name) {
      object_.symbols.push_back({.name = name, .binding = STB_WEAK, .visibility = STV_DEFAULT});
      data_.point(place, name);
    };
    if (layout_.yields) refer_weakly(offsetof(State, hook), stub_.shared.hook);
    if (layout_.joins) refer_weakly(offsetof(State, dlopen), "dlopen");
    if (layout_.joins) refer_weakly(offsetof(State, dlsym), "dlsym");

    for (const std::string& id : stub_.ids) ids_ += fmt::format("{}{}{}", cuda::stub_mark, id, '\0');
    if (!ids_.empty()) add_notice("__nv_module_id", ids_, "gpu_ld_ids");
    if (!stub_.shared.empty()) add_notice(sharing::section, record_, "gpu_ld_sharing");
  }

  std::uint64_t add_complaint(const std::string& text) {
    std::string line = fmt::format("gpu-ld: {}", text);
    std::ranges::replace(line, '\n', ' ');
    return data_.add(bytes_of(std::uint64_t{line.size() + 1}) + line + '\n');
  }

  void add_texts() {
    const std::string& output = stub_.output_name;
    Strings libraries;
    for (const sharing::Use& use : stub_.shared.joined) {
      append_unique(libraries, use.library);
      complaints_.push_back(add_complaint(
          fmt::format("{0} shares device code with {1}, which has changed or was put to use without it; link "
                      "{0} again, or link the program with both",
                      output, use.library)));
    }
    layout_.changed_complaint = add_complaint(
        fmt::format("the device code of {} has changed; link {} again", listing(libraries), output));
    layout_.early_complaint = add_complaint(
        fmt::format("a constructor in {} used the GPU before {}, which is linked with that device code, "
                    "could register it; do that work on first use",
                    listing(libraries), output));
    layout_.driver_name = data_.add(std::string("libcuda.so.1") + '\0');
    layout_.context_function_name = data_.add(std::string("cuCtxGetCurrent") + '\0');
  }

  void add_own_slots() {
    std::map<std::string_view, std::uint64_t> keys;
    for (const auto& [id, key] : stub_.shared.modules) keys[id] = key;
    for (const std::string& id : stub_.ids) {
      const std::uint64_t slot = slots_[id] = data_.add(bytes_of(Slot{keys[id], 0, 0, 0, 0, 0}));
      // A hidden reference hides the wrapper in the output, so a later link does not take it for its own. A
      // weak one leaves the linker's choice of members as it was; only cudadevrt has no other way in.
      const std::string wrapper = fmt::format("{}{}", cuda::wrapper_prefix, id);
      object_.symbols.push_back({wrapper});
      if (!cuda::is_device_runtime_id(id)) object_.symbols.back().binding = STB_WEAK;
      data_.point(slot + offsetof(Slot, wrapper), wrapper);
    }
  }

  void add_slots() {
    layout_.own = data_.size();
    add_own_slots();
    struct Joined {
      const sharing::Module* module;
      std::size_t use;
    };
    std::vector<Joined> first;
    std::vector<Joined> repeated;
    std::set<std::string_view> listed(stub_.ids.begin(), stub_.ids.end());
    for (std::size_t use = 0; use < stub_.shared.joined.size(); ++use) {
      for (const sharing::Module& module : stub_.shared.joined[use].modules) {
        if (cuda::is_device_runtime_id(module.id)) continue;
        (listed.insert(module.id).second ? first : repeated).push_back({&module, use});
      }
    }
    const auto add_joined = [&](const std::vector<Joined>& modules) {
      for (const auto& [module, use] : modules) {
        const sharing::Use& image = stub_.shared.joined[use];
        const std::uint64_t slot = data_.add(bytes_of(Slot{module->key, 0, 0, 0, image.fatbins, 0}));
        data_.point(slot + offsetof(Slot, complaint), data_symbol, complaints_[use]);
        if (!image.hook.empty()) continue;
        const auto [entry, is_new] = slots_.try_emplace(module->id, slot);
        if (!is_new && entry->second < layout_.joined && twins_.insert(module->id).second)
          data_.point(entry->second + offsetof(Slot, complaint), data_symbol, complaints_[use]);
      }
      return data_.size();
    };
    layout_.joined = data_.size();
    layout_.repeated = add_joined(first);
    layout_.end = add_joined(repeated);
  }

  void add_list() {
    const std::uint64_t start = data_.size();
    for (const Bytes code : stub_.borrowed_code) data_.add_pointer("gpu_ld_borrowed", borrowed_.add(code));
    if (borrowed_.size() != 0)
      add_section(borrowed_.section(std::string(sharing::copies_section), 0), "gpu_ld_borrowed");
    layout_.list = data_.add(std::string(((layout_.repeated - layout_.own) / sizeof(Slot) + 1) * 8, '\0'));

    wrapper_.add(cuda::image_wrapper);
    wrapper_.add_pointer(stub_.image_symbol);
    wrapper_.add_pointer(data_symbol, start);
    object_.symbols.push_back({stub_.image_symbol});
    add_section(wrapper_.section(".nvFatBinSegment", SHF_WRITE), "gpu_ld_image_wrapper");
  }

  void add_code() {
    const stub_code::Entries entries = stub_code::assemble(code_, layout_, "gpu_ld_image_wrapper");
    // They are hidden, or two libraries that hold the same module would take each other's registration.
    std::map<std::string, elf::NewSymbol> functions;
    const auto add_entry = [&](const std::string& name, std::uint64_t slot) {
      const auto name_slot = [&] { code_.set_address(Assembler::Register::a2, data_symbol, slot); };
      functions[name] = {.name = name, .offset = code_.prelude(name_slot, entries.call_in)};
    };
    for (const auto& [id, slot] : slots_) add_entry(fmt::format("{}{}", cuda::register_prefix, id), slot);
    Strings exports;
    for (const sharing::Use& use : stub_.shared.joined) append(exports, use.entries());
    for (const std::string& name : exports) {
      if (name.starts_with(sharing::hook_prefix)) functions[name] = {.name = name, .offset = entries.hook};
      // What is left is a library's cudadevrt, whose slot lets it go by.
      if (!functions.contains(name)) add_entry(name, data_.add(bytes_of(Slot{})));
      functions[name].visibility = STV_PROTECTED;
    }
    const std::uint16_t section = add_section(code_.section(), code_symbol);
    for (auto& [name, symbol] : functions) {
      symbol.section = section;
      object_.symbols.push_back(std::move(symbol));
    }
    if (!stub_.ids.empty()) return;
    // The lowest priority that is open to programs, so that it runs before their constructors.
    constructor_.add_pointer(code_symbol, entries.finish);
    add_section(constructor_.section(".init_array.00101", SHF_WRITE, SHT_INIT_ARRAY), "gpu_ld_constructor");
  }

  const Stub stub_;
  const std::string record_ = stub_.shared.empty() ? "" : sharing::encode(stub_.shared);
  std::string ids_;
  Assembler code_{stub_.machine};
  Data data_{stub_.machine};
  Data wrapper_{stub_.machine};
  Data borrowed_{stub_.machine};
  Data constructor_{stub_.machine};
  elf::NewObject object_{stub_.machine};

  stub_code::Layout layout_;
  std::vector<std::uint64_t> complaints_;       // For each joined image.
  std::map<std::string, std::uint64_t> slots_;  // For each id that a constructor calls in with.
  std::set<std::string_view> twins_;            // Modules of this file that a library calls in for too.
};

}  // namespace

void write_stub(Stub stub, const Strings& added) {
  append(stub.ids, added);
  Writer(std::move(stub)).write();
}

}  // namespace gpu_ld
