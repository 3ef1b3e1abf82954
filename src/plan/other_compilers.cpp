#include "gpu_ld/plan/other_compilers.hpp"

#include "gpu_ld/support/environment.hpp"

namespace gpu_ld {
namespace {

template <typename Predicate>
bool refers_to(const Inputs& inputs, const Object& object, Predicate is_wanted) {
  return std::ranges::any_of(object.symbols, [&](const Symbol& symbol) {
    return !is_definition(symbol.kind) && is_wanted(symbol.id, inputs.name_of(symbol.id));
  });
}

// gcc skips offloading without a word if its compiler for the GPU is not installed, and so do other linkers.
Message if_not_offloaded(const Link& link, const Object& object, std::string_view model) {
  const Probes& probes = link.context().probes;
  const Linker linker = probes.linker();
  const std::string_view culprit = probes.host_is_clang()   ? "clang"
                                   : linker == Linker::lld  ? "lld"
                                   : linker == Linker::mold ? "mold"
                                                            : "";
  if (!culprit.empty()) {
    return refusal(
        fmt::format("{} has {} code for the GPU, which {} has left out of the output", object.origin.name(),
                    model, culprit),
        {"link with gcc and GNU ld (-fuse-ld=bfd), or add -foffload=disable to run its loops on the host"});
  }
  // Beside CUDA code its loops may be handed device memory, which the host cannot read.
  return {
      fmt::format("{} has {} code, but the host compiler made no GPU code of it", object.origin.name(),
                  model),
      {"install gcc's offload compiler (on Debian, gcc-offload-nvptx), or add -foffload=disable to run its "
       "loops on the host"},
      std::ranges::any_of(link.libraries.chosen, &Library::is_cudart)};
}

}  // namespace

std::optional<GccOffload> plan_gcc_offload(const Link& link, const Architectures& targets) {
  const auto first_user = [&](std::string_view prefix, bool must_offload) {
    return link.resolution().first_taken([&](const Object& object) {
      return (object.has_gcc_offload || !must_offload) &&
             refers_to(link.inputs(), object,
                       [&](SymbolId, std::string_view name) { return name.starts_with(prefix); });
    });
  };
  const Object* openacc = first_user("GOACC_", false);
  const Object* openmp = first_user("GOMP_target", true);
  if (openacc == nullptr && openmp == nullptr) return std::nullopt;

  const Request& request = link.request();
  GccOffload plan{{{},
                   openacc != nullptr ? openacc->origin.name() + " holds OpenACC code"
                                      : openmp->origin.name() + " holds OpenMP code for the GPU"},
                  {}};
  Strings& arguments = plan.addition.arguments;
  const bool is_gcc = !link.context().probes.host_is_clang();
  if (is_gcc && openacc != nullptr && !request.has(Effect::openacc)) arguments.emplace_back("-fopenacc");
  if (is_gcc && openmp != nullptr && !request.has(Effect::openmp)) arguments.emplace_back("-fopenmp");
  if (!is_gcc || !request.has_default_libraries()) arguments.emplace_back("-lgomp");

  const Object* offloaded = openmp != nullptr ? openmp : first_user("GOACC_", true);
  if (offloaded == nullptr || request.has(Effect::no_offload)) return plan;
  plan.if_absent = if_not_offloaded(link, *offloaded, offloaded == openmp ? "OpenMP" : "OpenACC");
  if (!is_gcc) return plan;
  // gcc 12 defaults to sm_35, which CUDA 12 and later refuse. The driver compiles the PTX for newer GPUs.
  const bool has_turing = !targets.empty() && targets.front().number < 80;
  const auto names_gpu = [](const Argument& argument) {
    return argument.effect == Effect::offload && contains_any(argument.value, {"-misa", "-march"});
  };
  if (link.context().probes.host_version() >= 12 && std::ranges::none_of(request.arguments, names_gpu)) {
    arguments.push_back(fmt::format("-foffload-options=nvptx-none=-misa=sm_{}", has_turing ? 75 : 80));
  }
  // Its table of offloaded functions is not position-independent.
  const bool has_choice = request.last_of({Effect::pie, Effect::no_pie}) != nullptr || request.is_static();
  if (request.link.output_kind == OutputKind::program && !has_choice) arguments.emplace_back("-no-pie");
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
  Addition addition{{"--offload-link"}, reason};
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
  const auto is_fortran_symbol = [](SymbolId, std::string_view name) {
    return starts_with_any(name, {"pgf90_", "pghpf_"});
  };
  const auto main = link.inputs().symbols().find("MAIN_");
  const bool has_fortran_main = main && link.resolution()[*main].is_defined;
  const auto is_in_fortran = [&](const Object& each) {
    return refers_to(link.inputs(), each, is_fortran_symbol);
  };
  const bool is_fortran = has_fortran_main || link.resolution().first_taken(is_in_fortran) != nullptr;
  const Strings drivers = is_fortran ? Strings{"nvfortran", "pgfortran"} : Strings{"nvc++", "pgc++"};

  const Host& host = link.context().host;
  auto driver =
      is_one_of(file_name_of(host.name), drivers) ? std::optional(host.compiler) : first_on_path(drivers[0]);
  if (!driver) driver = first_on_path(drivers[1]);
  const std::string reason = object.origin.name() + " was built with NVIDIA's HPC SDK";
  if (!driver) {
    throw Error(fmt::format("{}, whose own driver must link it, but neither {} is on PATH", reason,
                            join(drivers, " nor ")),
                {"install the HPC SDK and put its compilers/bin on PATH",
                 "or compile with -gpu=nordc and name the SDK's runtime libraries on the line"});
  }
  // -noswitcherror, because the line was written for gcc.
  Handover handover{*driver, {{"-cuda", "-acc", "-noswitcherror"}, reason}};
  if (is_fortran) handover.addition.arguments.emplace_back("-c++libs");
  if (is_fortran && !has_fortran_main) handover.addition.arguments.emplace_back("-Mnomain");
  return handover;
}

}  // namespace gpu_ld
