#include "gpu_ld/toolchain/nvlink.hpp"

#include "gpu_ld/formats/coff.hpp"
#include "gpu_ld/support/paths.hpp"
#include "gpu_ld/toolchain/nvlink_alone.hpp"

namespace gpu_ld {
namespace {

constexpr std::size_t most_modules_as_arguments = 1000;

// With much code, a third of nvlink's and fatbinary's time goes on taking pages from the kernel one by one.
// Under LTO it is a tenth, however little the code.
void ask_for_huge_pages(const NvlinkRequest& request, Command& command) {
  constexpr std::uint64_t much = 4 << 20;
  std::uint64_t size = 0;
  for (const NvlinkModule& input : request.modules) {
    if (const fatbin::Entry* entry = input.module->code.best_for(request.targets.front()))
      size += entry->size;
  }
  if (size > much || request.uses_lto())
    command.set["GLIBC_TUNABLES"] =
        "glibc.malloc.hugetlb=1:glibc.malloc.top_pad=0x1000000:glibc.malloc.mmap_threshold=0x2000000";
}

// nvlink loads libnvvm from the lib64 beside libdevice's folder, and repackaged toolkits keep it elsewhere.
void add_lto(const Toolkit& toolkit, Nvcc& nvcc, Strings& tools) {
  const std::string library = require_libnvvm(toolkit);
  Strings homes = {toolkit.tools + "/../nvvm", toolkit.root + "/nvvm", parent_of(toolkit.tools)};
  if (!toolkit.nvvm.empty()) homes.push_back(toolkit.nvvm);
  const std::string libdevice = find_file(homes, {"libdevice/libdevice.10.bc"}).value_or("missing");
  append(tools, {library, libdevice});
  nvcc.alias(absolute_path(library), "nvvm/lib64/libnvvm.so");
  append(nvcc.command.argv,
         {"-ldir", parent_of(nvcc.alias(libdevice, "nvvm/libdevice/libdevice.10.bc")), "-dlto"});
}

// The part of the command that is the same for all targets.
Nvcc nvcc_for_linking(const Toolkit& toolkit, const Host& host, const std::string& folder,
                      const NvlinkRequest& request, Strings& tools) {
  Nvcc nvcc(toolkit, folder, ".");
  Command& command = nvcc.command;
  command = in_private(command, ".");
  command.folder = folder;
  // nvcc adds these to its own commands, where they could override the targets and escape the cache's key.
  append(command.unset,
         {"NVCC_CCBIN", "LIBRARIES", "INCLUDES", "SYSTEM_INCLUDES", "NVLINK_FLAGS", "PTXAS_FLAGS"});
  Strings& argv = command.argv;
  argv.emplace_back("-noprof");  // Its profile would add the toolkit's paths.
  tools = {toolkit.tool("nvcc"), toolkit.tool("nvlink"), toolkit.tool("fatbinary"), toolkit.wrapper};
  if (request.product == NvlinkRequest::Product::object) {
    nvcc.use_host(host);
    argv.push_back("-I" + nvcc.alias(toolkit.include, "include"));
    append(tools,
           {path_join(toolkit.tools, "crt/link.stub"), path_join(toolkit.include, "fatbinary_section.h")});
  } else {
    nvcc.use_no_host(request.machine);
  }
  if (request.uses_lto()) add_lto(toolkit, nvcc, tools);
  if (const auto runtime = toolkit.find_library("libcudadevrt.a")) {
    argv.push_back("-L" + nvcc.alias(absolute_path(parent_of(*runtime)), "libraries"));
    tools.push_back(*runtime);
  }
  argv.emplace_back("-dlink");
  const auto has_tiles = [](const NvlinkModule& input) { return input.module->code.has(fatbin::Kind::tile); };
  const auto is_runtime = [](const NvlinkModule& input) { return input.module->is_device_runtime(); };
  if (!request.prunes) append(argv, {"-Xnvlink", "-ignore-host-info"});
  if (!request.flags.has_debug_info && request.has_debug_info()) argv.emplace_back("-G");
  if (std::ranges::any_of(request.modules, has_tiles)) tools.push_back(toolkit.tool("tileiras"));
  if (request.machine == coff::machine_x64 || std::ranges::any_of(request.modules, is_runtime))
    argv.emplace_back("-cudadevrt=none");
  if (request.compresses) append(argv, {"-Xfatbin", "-compress-all"});
  append(argv, request.flags.words);
  return nvcc;
}

// nvcc passes all its inputs to a shell as one argument, which Linux limits, so a long list goes in a file.
// nvcc still wants one input of its own, and puts it after what -Xnvlink gives.
Strings as_arguments(Strings names, Job& job, const std::string& folder) {
  if (names.size() <= most_modules_as_arguments) return names;
  job.files.texts.emplace_back(path_join(folder, "modules.txt"),
                               join(std::span(names).first(names.size() - 1), "\n") + "\n");
  return {"-Xnvlink", "--options-file=modules.txt", names.back()};
}

}  // namespace

bool NvlinkRequest::has_debug_info() const {
  return flags.has_debug_info || std::ranges::any_of(modules, [](const NvlinkModule& input) {
           return std::ranges::any_of(input.module->code.entries, &fatbin::Entry::has_debug_info);
         });
}

Strings add_modules(Job& job, const Toolkit& toolkit, const std::string& folder,
                    const NvlinkRequest& request) {
  const bool is_cross_link = request.machine == coff::machine_x64 && !toolkit.is_for_windows();
  Strings names;
  for (const auto& [name, module, host_info] : request.modules) {
    const std::string& file = names.emplace_back(fmt::format("module{}.o", names.size() + 1));
    job.stand_ins.push_back({file, name});
    job.files.objects.emplace_back(
        path_join(folder, file),
        cuda::object_for_nvlink(is_cross_link ? EM_X86_64 : request.machine, *module,
                                host_info.first(request.prunes ? host_info.size() : 0)));
  }
  return names;
}

std::string require_libnvvm(const Toolkit& toolkit) {
  const auto library = find_libnvvm(toolkit);
  if (!library) {
    throw Error(fmt::format("device LTO needs libnvvm, which {} lacks", toolkit.name()),
                {"install it (nvidia-nvvm for pip, cuda-nvvm-impl for conda), or compile without -dlto and "
                 "lto_ targets"});
  }
  return *library;
}

std::optional<std::string> find_libnvvm(const Toolkit& toolkit) {
  for (const std::string& root : {toolkit.tools + "/..", toolkit.root}) {
    for (const char* pattern : {"nvvm/lib64/libnvvm.so*", "nvvm/bin/nvvm64*.dll", "nvvm/bin/x64/nvvm64*.dll",
                                "bin/x86_64/nvvm64*.dll"}) {
      if (const Strings found = glob_in(root, pattern); !found.empty()) return found.back();
    }
  }
  if (!toolkit.nvvm.empty()) {
    if (const Strings found = glob_in(toolkit.nvvm, "lib*/libnvvm.so*"); !found.empty()) return found.back();
  }
  return toolkit.find_library("libnvvm.so*");
}

Nvlink plan_nvlink(const Toolkit& toolkit, const Host& host, Answers& answers, const std::string& folder,
                   const NvlinkRequest& request) {
  if (toolkit.is_for_windows()) return plan_nvlink_alone(toolkit, answers, folder, request);
  Nvlink link;
  Nvcc nvcc = nvcc_for_linking(toolkit, host, folder, request, link.tools);
  link.job.files = nvcc.files;
  link.job.has_threads = request.uses_lto() && request.is_all_lto() && !request.flags.decides_splitting &&
                         ptxas_has_threads(toolkit, answers);
  if (link.job.has_threads) nvcc.command.argv.emplace_back(flag_for_threads);
  ask_for_huge_pages(request, nvcc.command);

  const Strings modules = as_arguments(add_modules(link.job, toolkit, folder, request), link.job, folder);
  const auto add_step = [&](const Architectures& targets, const Strings& arguments,
                            const std::string& output) {
    Step& step =
        link.job.steps.emplace_back(Step{"the device link for " + listing(names_of(targets)), nvcc.command});
    for (const Architecture target : targets) {
      step.command.argv.push_back(
          fmt::format("-gencode=arch={},code={}", target.name("compute_"), target.name()));
    }
    for (const Strings& part : {arguments, modules, Strings{"-o", output}}) append(step.command.argv, part);
  };
  if (request.product == NvlinkRequest::Product::object) {
    add_step(request.targets, {"-Xcompiler", "-fPIC,-fvisibility=hidden"}, "stub.o");
  } else {
    // Each target has an nvcc of its own, which lets make's jobserver count them, and lets each nvlink write
    // its list of modules to a file of its own.
    for (const Architecture target : request.targets) {
      const std::string name = target.name();
      add_step({target}, {"-fatbin", "-Xnvlink", "--register-link-binaries=" + name + ".list"},
               name + ".fatbin");
      link.images.push_back(path_join(folder, name + ".fatbin"));
      link.module_lists.push_back(path_join(folder, name + ".list"));
    }
  }
  return link;
}

Strings modules_listed_in(std::string_view text) {
  Strings ids;
  for (const std::string& line : split(text, "\n")) {
    if (line.starts_with("DEFINE_REGISTER_FUNC(")) ids.emplace_back(text_after(line, "(", ")"));
  }
  return ids;
}

Strings undefined_symbols_in(std::string_view messages) {
  Strings symbols;
  for (const std::string& line : split(messages, "\n")) {
    for (const char* words : {"Undefined reference to '", "Unresolved extern variable '"}) {
      if (const std::string_view symbol = text_after(line, words, "'"); !symbol.empty())
        append_unique(symbols, std::string(symbol));
    }
  }
  return symbols;
}

}  // namespace gpu_ld
