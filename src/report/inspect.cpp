#include "gpu_ld/report/inspect.hpp"

#include "gpu_ld/check/gpus.hpp"
#include "gpu_ld/check/output.hpp"
#include "gpu_ld/check/registration.hpp"
#include "gpu_ld/check/shared_code.hpp"
#include "gpu_ld/formats/coff.hpp"
#include "gpu_ld/formats/device_file.hpp"
#include "gpu_ld/formats/sharing_record.hpp"
#include "gpu_ld/inputs/archive.hpp"
#include "gpu_ld/sharing/shared_libraries.hpp"
#include "gpu_ld/support/environment.hpp"
#include "gpu_ld/support/log.hpp"
#include "gpu_ld/toolchain/architecture_requests.hpp"
#include "gpu_ld/toolchain/catalog.hpp"

namespace gpu_ld {
namespace {

using fatbin::Fatbin;

class Inspection {
 public:
  Inspection(const Object& object, const Architectures& gpus)
      : object_(object), cuda_(object.cuda), gpus_(gpus) {}

  std::string text;
  std::vector<Message> faults;  // Those that are no refusal are only warnings.

  void run() {
    object_.kind == Object::Kind::device_file ? describe_device_file() : describe_host_file();
    for (const Architecture gpu : cuda_.empty() ? Architectures{} : gpus_) check_gpu(gpu);
  }

 private:
  void describe_device_file() {
    text = fmt::format("{}: device code with no host code\n", object_.origin.name());
    describe(cuda_.modules.front());
  }

  void describe_host_file() {
    const elf::File file(object_.bytes);
    const bool is_program = file.header().e_type == ET_EXEC || file.find_section(".interp");
    text = fmt::format("{}: {}", object_.origin.name(),
                       is_linked()       ? is_program                                     ? "a program"
                                           : file.header().e_machine == coff::machine_x64 ? "a DLL"
                                                                                          : "a shared library"
                       : cuda_.is_sealed ? "a sealed object"
                                         : "an object");
    if (is_linked() || cuda_.is_sealed) check();
    if (cuda_.empty()) {
      text += object_.calls_cuda_registration
                  ? " with CUDA code inside gcc's LTO code, which only a link can read\n"
              : object_.has_clang_offload
                  ? " with device code from clang's new offload driver, which only clang can read\n"
                  : " with no CUDA code\n";
      return;
    }
    text += "\n";
    for (const cuda::Module& module : cuda_.modules) describe(module);
    for (const cuda::Module& module : cuda_.closed_modules) describe(module);
    for (const Fatbin& code : cuda_.whole_programs) describe("whole-program code", code);
    for (const Fatbin& code : cuda_.images) describe("linked image", code);
    describe_sharing(file);
    const bool awaits_link = !match_modules_to_stubs(cuda::id_records(file)).without_stub.empty();
    say(awaits_link ? "A device link is still needed." : "No device link is needed.");
    const bool has_fault = std::ranges::any_of(faults, &Message::is_refusal);
    if (!has_fault && !cuda_.images.empty() && !cuda_.closed_modules.empty()) describe_gaps();
  }

  bool is_linked() const { return object_.is_shared(); }

  void say(const std::string& line) { text += fmt::format("  {}\n", line); }

  void describe(const cuda::Module& module) {
    describe(fmt::format("module{}{}", module.id.empty() ? "" : " ", module.id), module.code);
  }

  void describe(const std::string& title, const Fatbin& code) {
    const auto version = device_code::toolkit_version(code);
    const bool has_only_lto = device_code::has_only_lto(code);
    say(!version ? title
                 : fmt::format("{}, from CUDA {}", title,
                               has_only_lto ? std::to_string(version->major) : version->name()));
    Strings sizes;
    for (const fatbin::Entry& entry : code.entries) {
      const std::string stored = entry.codec == fatbin::Codec::none || entry.concatenated_size != 0
                                     ? ""
                                     : fmt::format(", {} compressed", format_size(entry.payload.size()));
      sizes.push_back(fmt::format("{} ({}{})", entry.name(), format_size(entry.size), stored));
    }
    for (const fatbin::Entry& entry : code.unknown) sizes.push_back(entry.name());
    say("  code:    " + (sizes.empty() ? "none" : join(sizes, ", ")));
    Strings kernels;
    for (const std::string& kernel : object_.device_symbols(code).kernels) {
      kernels.push_back(device_code::readable_name(kernel));
    }
    say("  kernels: " + (has_only_lto      ? "hidden in LTO code"
                         : kernels.empty() ? "none"
                                           : join(kernels, "\n             ")));
  }

  void check() {
    const LinkedFile self{object_.origin.name(), object_.bytes};
    const SharedLibraries libraries = shared_libraries_of(self.name, self.bytes);
    Expectations expected;
    std::vector<LinkedFile> all;
    for (const SharedLibrary& library : std::span(libraries.found).subspan(1)) {
      all.push_back({library.path, library.bytes});
      if (library.is_loaded) expected.libraries.push_back(all.back());
    }
    faults = check_output(self, expected);
    append(faults, check_age(self, all));
  }

  void describe_sharing(const elf::File& file) {
    for (const sharing::Record& record : sharing::records_in(file)) {
      for (const sharing::Use& use : record.joined)
        say(fmt::format("It joins {}: {}.", use.library, use.reason));
      for (const sharing::Use& use : record.borrowed)
        say(fmt::format("It borrows from {}: {}.", use.library, use.reason));
      if (!record.hook.empty()) say("Other files can join it.");
    }
  }

  // Says how far the check could see. The modules stay in a linked file, and so does the list of the kernels
  // that their host code launches, unless the linker has collected it as garbage.
  void describe_gaps() {
    const auto pruned = static_cast<std::size_t>(std::ranges::count(find_gaps(cuda_), "", &Gap::target));
    const auto has_only_lto = [](const cuda::Module& module) {
      return device_code::has_only_lto(module.code);
    };
    if (std::ranges::any_of(cuda_.closed_modules, has_only_lto)) {
      say("Cannot tell whether the image has every launched kernel: LTO code hides them.");
    } else if (pruned != 0 && cuda_.host_info.empty()) {
      say(fmt::format(
          "The image lacks {}. Cannot tell whether host code launches any: the file no longer says.",
          count_of(pruned, "kernel")));
    } else if (pruned != 0) {
      say(fmt::format("The image has every kernel that CUDA code launches, and lacks {} that none does.",
                      count_of(pruned, "other")));
    } else {
      say("The image has every kernel.");
    }
  }

  void check_gpu(Architecture gpu) {
    const Runs runs = how_it_runs(cuda_, gpu, !is_linked() && !cuda_.is_sealed);
    if (runs == Runs::never) {
      faults.push_back(refusal(
          fmt::format("{} cannot run on {}: it has neither machine code nor PTX for it",
                      object_.origin.name(), gpu.name()),
          {fmt::format("compile all its CUDA code with -arch={} too, using a toolkit that supports it",
                       gpu.name())}));
    } else if (runs == Runs::from_ptx) {
      say(
          fmt::format("It runs on {} from PTX, which the driver must compile first; that takes a driver as "
                      "new as the toolkit.",
                      gpu.name()));
    } else {
      say(fmt::format("It runs on {}{}.", gpu.name(),
                      runs == Runs::once_relinked ? ", once the driver has linked its modules again" : ""));
    }
  }

  const Object& object_;
  const cuda::Content& cuda_;
  const Architectures& gpus_;
};

// Returns whether all is well.
bool report_on(const Object& object, const Architectures& gpus) {
  Inspection inspection(object, gpus);
  reading(object.origin.name(), [&] { inspection.run(); });
  log::print(inspection.text);
  for (const Message& fault : inspection.faults) fault.is_refusal ? log::error(fault) : log::warning(fault);
  return std::ranges::none_of(inspection.faults, &Message::is_refusal);
}

bool inspect_file(const std::string& path, const Architectures& gpus) {
  const MappedFile file = MappedFile::require(path);
  SymbolTable table;
  if (ar::has_magic(file.bytes())) {
    const Archive archive(path, file.bytes(), table);
    std::vector<const Object*> members = archive.members();
    const std::size_t count = members.size();
    std::erase_if(members, [](const Object* member) {
      return !member->holds_cuda() || !elf::is_supported(member->bytes);
    });
    log::print(fmt::format("{}: an archive of {}, {} with CUDA code\n", path, count_of(count, "member"),
                           members.size()));
    return std::ranges::count_if(members, [&](const Object* member) { return !report_on(*member, gpus); }) ==
           0;
  }
  if (device_file::is_device_file(path, file.bytes())) {
    const std::string code = reading(path, [&] { return device_file::as_fatbin(file.bytes()); });
    Object object{.kind = Object::Kind::device_file, .origin = {path}};
    object.cuda.modules.push_back({{}, fatbin::read(code)});
    return report_on(object, gpus);
  }
  const ElfView view = reading(path, [&] { return ElfView(file.bytes()); });
  if (!view)
    throw Error(fmt::format(
        "cannot inspect {}: it is neither a 64-bit ELF file, a file for Windows on x64, nor an archive",
        path));
  Object object = read_object({path}, view.bytes(), table);
  object.cuda = reading(path, [&] { return cuda::read(elf::File(object.bytes)); });
  return report_on(object, gpus);
}

}  // namespace

int inspect(const Request& request, Answers& answers) {
  Strings files;
  for (const Argument& argument : request.arguments) {
    if (argument.effect == Effect::input) files.push_back(argument.value);
  }
  if (files.empty()) throw Error("--gpu-inspect needs the files to inspect");
  const auto toolkit = is_one_of("native", request.options.architectures)
                           ? find_toolkit({request.options.toolkit, this_machine()}, answers)
                           : std::nullopt;
  const Architectures gpus =
      architectures_in(parse_architectures(request.options.architectures, toolkit ? &*toolkit : nullptr));

  bool is_well = true;
  for (const std::string& file : files) {
    try {
      is_well &= inspect_file(file, gpus);
    } catch (const Error& error) {
      log::error(error.message());
      is_well = false;
    }
  }
  return is_well ? 0 : 1;
}

}  // namespace gpu_ld
