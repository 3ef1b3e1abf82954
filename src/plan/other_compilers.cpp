#include "gpu_ld/plan/other_compilers.hpp"

#include "gpu_ld/support/environment.hpp"

namespace gpu_ld {
namespace {

// Whether `object` refers to a symbol that `is_wanted`, which is given its id and its name.
template <typename Predicate>
bool refers_to(const Inputs& inputs, const Object& object, Predicate is_wanted) {
  return std::ranges::any_of(object.symbols, [&](const Symbol& symbol) {
    return !is_definition(symbol.kind) && is_wanted(symbol.id, inputs.name_of(symbol.id));
  });
}

bool refers_to_prefix(const Inputs& inputs, const Object& object, std::string_view prefix) {
  return refers_to(inputs, object, [&](SymbolId, std::string_view name) { return name.starts_with(prefix); });
}

// Returns the first object that calls a function whose name starts with `prefix`, or null.
const Object* first_caller_of(const Link& link, std::string_view prefix) {
  return link.resolution().first_taken(
      [&](const Object& object) { return refers_to_prefix(link.inputs(), object, prefix); });
}

// Does the same among the objects in which gcc has left code to compile for the GPU.
const Object* first_offloading_caller_of(const Link& link, std::string_view prefix) {
  return link.resolution().first_taken([&](const Object& object) {
    return object.has_gcc_offload && refers_to_prefix(link.inputs(), object, prefix);
  });
}

// Names the host compiler or the linker if it is one that leaves gcc's GPU code out, and is otherwise empty.
std::string_view tool_that_cannot_offload(const Probes& probes) {
  const Linker linker = probes.linker();
  if (probes.host_is_clang()) return "clang";
  if (linker == Linker::lld) return "lld";
  if (linker == Linker::mold) return "mold";
  return "";
}

// Offloading can fail without a word: gcc skips it if its compiler for the GPU is not installed, and clang,
// lld and mold skip it too. `model` is "OpenACC" or "OpenMP".
Message if_not_offloaded(const Link& link, const Object& object, std::string_view model) {
  const std::string_view culprit = tool_that_cannot_offload(link.context().probes);
  if (!culprit.empty()) {
    return refusal(
        fmt::format("{} has {} code for the GPU, which {} has left out of the output", object.origin.name(),
                    model, culprit),
        {"link with gcc and GNU ld (-fuse-ld=bfd), or add -foffload=disable to run its loops on the host"});
  }
  // The loops then run on the host, which is only worth a warning. But beside CUDA code they may be handed
  // device memory, which the host cannot read.
  return {.text = fmt::format("{} has {} code, but the host compiler made no GPU code of it",
                              object.origin.name(), model),
          .notes = {"install gcc's offload compiler (on Debian, gcc-offload-nvptx), or add -foffload=disable "
                    "to run its "
                    "loops on the host"},
          .is_refusal = std::ranges::any_of(link.libraries.chosen, &Library::is_cudart)};
}

// Adds what gcc needs in order to compile and link the code for the GPU, unless the line has chosen
// otherwise.
void add_arguments_for_gpu_code(Strings& arguments, const Link& link, const Architectures& targets) {
  const Request& request = link.request();

  // gcc 12 defaults to sm_35, which CUDA 12 and later refuse. The driver compiles the PTX for newer GPUs.
  constexpr unsigned turing = 75;
  constexpr unsigned ampere = 80;
  const auto names_gpu = [](const Argument& argument) {
    return argument.effect == Effect::offload && contains_any(argument.value, {"-misa", "-march"});
  };
  if (link.context().probes.host_version() >= 12 && std::ranges::none_of(request.arguments, names_gpu)) {
    const bool has_older_target = !targets.empty() && targets.front().number < ampere;
    arguments.push_back(
        fmt::format("-foffload-options=nvptx-none=-misa=sm_{}", has_older_target ? turing : ampere));
  }

  // gcc's table of offloaded functions is not position-independent.
  const bool line_decides_pie =
      request.last_of({Effect::pie, Effect::no_pie}) != nullptr || request.is_static();
  if (request.link.output_kind == OutputKind::program && !line_decides_pie) arguments.emplace_back("-no-pie");
}

bool has_sdk_fortran_main(const Link& link) {
  const auto main = link.inputs().symbols().find("MAIN_");
  return main && link.resolution()[*main].is_defined;
}

bool calls_sdk_fortran_runtime(const Link& link) {
  const auto is_fortran_symbol = [](SymbolId, std::string_view name) {
    return starts_with_any(name, {"pgf90_", "pghpf_"});
  };
  const auto is_fortran = [&](const Object& object) {
    return refers_to(link.inputs(), object, is_fortran_symbol);
  };
  return link.resolution().first_taken(is_fortran) != nullptr;
}

// Returns the host compiler if it has one of `names`, and otherwise the first of them that is on PATH.
std::optional<std::string> find_sdk_driver(const Host& host, const Strings& names) {
  if (is_one_of(file_name_of(host.name), names)) return host.compiler;
  for (const std::string& name : names) {
    if (auto path = first_on_path(name)) return path;
  }
  return std::nullopt;
}

}  // namespace

std::optional<GccOffload> plan_gcc_offload(const Link& link, const Architectures& targets) {
  const Object* openacc = first_caller_of(link, "GOACC_");
  const Object* openmp = first_offloading_caller_of(link, "GOMP_target");
  if (openacc == nullptr && openmp == nullptr) return std::nullopt;

  GccOffload plan;
  plan.addition.reason = openacc != nullptr ? openacc->origin.name() + " holds OpenACC code"
                                            : openmp->origin.name() + " holds OpenMP code for the GPU";

  // Both need libgomp, which gcc adds by itself under -fopenacc or -fopenmp.
  const Request& request = link.request();
  Strings& arguments = plan.addition.arguments;
  const bool is_gcc = !link.context().probes.host_is_clang();
  if (is_gcc && openacc != nullptr && !request.has(Effect::openacc)) arguments.emplace_back("-fopenacc");
  if (is_gcc && openmp != nullptr && !request.has(Effect::openmp)) arguments.emplace_back("-fopenmp");
  if (!is_gcc || !request.has_default_libraries()) arguments.emplace_back("-lgomp");

  const Object* offloaded = openmp != nullptr ? openmp : first_offloading_caller_of(link, "GOACC_");
  if (offloaded == nullptr || request.has(Effect::no_offload)) return plan;
  plan.if_absent = if_not_offloaded(link, *offloaded, offloaded == openmp ? "OpenMP" : "OpenACC");
  if (is_gcc) add_arguments_for_gpu_code(arguments, link, targets);
  return plan;
}

std::optional<Addition> plan_clang_offload(const Link& link) {
  const Object* object =
      link.resolution().first_taken([](const Object& candidate) { return candidate.has_clang_offload; });
  if (object == nullptr) return std::nullopt;
  const std::string reason = object->origin.name() + " comes from clang's new offload driver";
  if (!link.context().probes.host_is_clang()) {
    throw Error(reason + ", whose device code only clang can link",
                {"link with the clang that compiled it: --gpu-host=clang++",
                 "or compile it with --no-offload-new-driver"});
  }
  Addition addition{.arguments = {"--offload-link"}, .reason = reason};
  const std::optional<Toolkit>& toolkit = link.choice.toolkit;
  if (toolkit && !link.request().has(Effect::clang_cuda_path)) {
    append(addition.arguments, {"--cuda-path=" + toolkit->root, "-Wno-unused-command-line-argument"});
    // clang looks for nvlink and fatbinary on PATH first.
    addition.search_path = fmt::format("{}:{}", toolkit->tools, variable("PATH"));
  }
  return addition;
}

const Object* hpc_sdk_object(const Link& link) {
  // Objects built with -gpu=nordc are ordinary ones, once the line supplies the SDK's libraries.
  return link.resolution().first_taken([&](const Object& candidate) {
    return refers_to(link.inputs(), candidate, [&](SymbolId symbol, std::string_view name) {
      return is_hpc_sdk_symbol(name) &&
             (link.resolution()[symbol].is_undefined() || !candidate.cuda.modules.empty());
    });
  });
}

Handover plan_handover(const Link& link, const Object& object) {
  const bool has_fortran_main = has_sdk_fortran_main(link);
  const bool is_fortran = has_fortran_main || calls_sdk_fortran_runtime(link);
  const Strings drivers = is_fortran ? Strings{"nvfortran", "pgfortran"} : Strings{"nvc++", "pgc++"};
  const std::optional<std::string> driver = find_sdk_driver(link.context().host, drivers);
  const std::string reason = object.origin.name() + " was built with NVIDIA's HPC SDK";
  if (!driver) {
    throw Error(fmt::format("{}, whose own driver must link it, but neither {} is on PATH", reason,
                            join(drivers, " nor ")),
                {"install the HPC SDK and put its compilers/bin on PATH",
                 "or compile with -gpu=nordc and name the SDK's runtime libraries on the line"});
  }
  // The line was written for gcc, so -noswitcherror lets the driver pass over options that it does not know.
  Handover handover{.driver = *driver,
                    .addition = {.arguments = {"-cuda", "-acc", "-noswitcherror"}, .reason = reason}};
  if (is_fortran) handover.addition.arguments.emplace_back("-c++libs");
  if (is_fortran && !has_fortran_main) handover.addition.arguments.emplace_back("-Mnomain");
  return handover;
}

}  // namespace gpu_ld
