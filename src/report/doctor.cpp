#include "gpu_ld/report/doctor.hpp"

#include "gpu_ld/cache/cache.hpp"
#include "gpu_ld/compile/nvcc_host.hpp"
#include "gpu_ld/job/runner.hpp"
#include "gpu_ld/probe/probes.hpp"
#include "gpu_ld/support/environment.hpp"
#include "gpu_ld/support/log.hpp"
#include "gpu_ld/support/paths.hpp"
#include "gpu_ld/support/system.hpp"

namespace gpu_ld {
namespace {

using Rows = std::vector<Strings>;

// The trial has two modules, so that it needs a real device link.
constexpr std::string_view trial_function = "__device__ int twice(int x) { return 2 * x; }\n";
constexpr std::string_view trial_main = R"(#include <cstdio>
extern __device__ int twice(int);
__device__ int result;
__global__ void trial() { result = twice(21); }
int main() {
  int value = 0;
  trial<<<1, 1>>>();
  cudaError_t error = cudaGetLastError();
  if (error == cudaSuccess) error = cudaMemcpyFromSymbol(&value, result, sizeof value);
  std::puts(error != cudaSuccess ? cudaGetErrorString(error) : value == 42 ? "the kernel gave the right result" : "wrong result");
  return value != 42;
}
)";

void print_section(std::string_view title, const Rows& rows) {
  log::print(fmt::format("\n{}\n{}", title, table(rows)));
}

Rows lines_of(const std::string& text) {
  Rows rows;
  for (const std::string& line : split(text, "\n")) rows.push_back({line});
  return rows;
}

Rows lines_of(const Error& error) {
  return lines_of(fmt::format("{}\n{}", error.what(), join(error.message().notes, "\n")));
}

// Returns the toolkit that a link would choose, if there is one.
std::optional<Toolkit> report_toolkits(const Options& options, Answers& answers) {
  Rows rows;
  std::optional<Toolkit> chosen;
  try {
    chosen =
        require_toolkit({options.toolkit, this_machine()}, answers, "gpu-ld needs one to link CUDA code");
    Strings numbers;
    for (const unsigned number : supported_architectures(*chosen, answers)) {
      numbers.push_back(std::to_string(number));
    }
    rows.push_back({"chosen", "CUDA " + chosen->release, chosen->root, fmt::format("({})", chosen->reason)});
    rows.push_back({"", "architectures", join(numbers, " ")});
  } catch (const Error& error) {
    rows = lines_of(error);
  }
  for (const Toolkit& toolkit : all_toolkits({"", this_machine()}, answers)) {
    if (!chosen || !is_same_file(toolkit.root, chosen->root)) {
      rows.push_back({"also", "CUDA " + toolkit.release, toolkit.root, fmt::format("({})", toolkit.reason)});
    }
  }
  print_section("Toolkits (a link prefers the version that built its objects)", rows);
  return chosen;
}

void report_hosts(const Request& request, const std::optional<Toolkit>& toolkit, Workspace& workspace,
                  Answers& answers) {
  Rows rows;
  for (const std::string name : {"gpu-ld", "gpu-c++", "gpu-fc"}) {
    try {
      // The command line chooses the host compiler only for the name that we were called by.
      const std::string chosen =
          name == request.program ? request.options.host : parse_options(name, {}).host;
      const Host host = find_host(name, chosen);
      rows.push_back({name, host.compiler, Probes(request, host, workspace, answers).host_description()});
    } catch (const Error& error) {
      rows.push_back({name, error.what()});
    }
  }
  try {
    const Host host = find_host(request.program, request.options.host);
    if (toolkit && !toolkit->is_for_windows()) {
      const Probes probes(request, host, workspace, answers);
      const NvccHost chosen = choose_nvcc_host(Context(probes), request, *toolkit);
      rows.push_back({"nvcc", chosen.host.compiler, fmt::format("({})", chosen.reason)});
    }
  } catch (const Error& error) {
    rows.push_back({"nvcc", error.what()});
  }
  print_section("Host compilers", rows);
}

// Returns whether there is a GPU.
bool report_gpus(const std::optional<Toolkit>& toolkit) {
  Rows rows;
  if (const auto smi = first_on_path("nvidia-smi")) {
    const Finished query = run_trial(
        Command::of(*smi, {"--query-gpu=driver_version,name,memory.total", "--format=csv,noheader"}));
    for (const std::string& line : split(query.output, "\n")) {
      rows.push_back({query.status == 0 ? "driver " + line : line});
    }
  } else if (const auto version = read_file("/proc/driver/nvidia/version")) {
    rows.push_back({version->substr(0, version->find('\n'))});
  } else {
    rows.push_back({"no NVIDIA driver was found"});
  }
  const Architectures gpus = toolkit ? installed_architectures(*toolkit) : Architectures{};
  rows.push_back({gpus.empty() ? "no GPU was found; linking needs none"
                               : "architectures: " + join(names_of(gpus), " ")});
  print_section("Driver and GPUs", rows);
  return !gpus.empty();
}

void report_environment() {
  Rows settings;
  for (const std::string& entry : variables()) {
    if (starts_with_any(entry, {"GPU_LD_", "CUDA", "NVCC_", "LIBRARY_PATH=", "LD_LIBRARY_PATH="})) {
      settings.push_back({entry});
    }
  }
  if (!settings.empty()) print_section("Environment", settings);
}

// Writes the trial's sources, and has this very program build them.
Finished build_trial(const Request& request, Workspace& workspace, const Toolkit& toolkit) {
  write_file(workspace.path("main.cu"), trial_main);
  write_file(workspace.path("twice.cu"), trial_function);
  Command link = Command::of(real_path(this_program()),
                             {"--gpu-toolkit=" + toolkit.root, "--gpu-cache=off", workspace.path("main.cu"),
                              workspace.path("twice.cu"), "-o", program_file(workspace.path("trial"))});
  link.argv.front() = request.program;
  if (!request.options.host.empty()) link.argv.push_back("--gpu-host=" + request.options.host);
  if (!request.options.architectures.empty()) {
    link.argv.push_back("--gpu-arch=" + join(request.options.architectures, ","));
  }
  link.set["TMPDIR"] = workspace.folder();
  return run_command(link);
}

// Returns whether the trial was built and, if there is a GPU, ran well.
bool report_trial(const Request& request, Workspace& workspace, const Toolkit& toolkit, bool has_gpu) {
  Finished finished = build_trial(request, workspace, toolkit);
  const bool is_linked = finished.status == 0;
  Rows rows = {{is_linked ? "link: ok" : "link: failed"}};
  append(rows, lines_of(finished.errors));
  if (is_linked && has_gpu) {
    finished = run_command(Command::of(program_file(workspace.path("trial")), {}));
    rows.push_back({fmt::format("run: {} ({})", finished.status == 0 ? "ok" : "failed",
                                trim(finished.output + finished.errors))});
  } else if (is_linked) {
    rows.push_back({"run: not tried, as there is no GPU"});
  }
  print_section("Trial", rows);
  return finished.status == 0;
}

}  // namespace

int doctor(const Request& request, Workspace& workspace) {
  Answers answers;  // Nothing remembered is trusted here.
  log::print(fmt::format("{} on {}\n", trim(version_text()), this_machine()));
  const auto toolkit = report_toolkits(request.options, answers);
  report_hosts(request, toolkit, workspace, answers);
  const bool has_gpu = report_gpus(toolkit);
  log::print("\n" + cache_statistics(request.options));
  report_environment();
  if (!toolkit) {
    print_section("Trial", {{"not tried, as there is no toolkit"}});
    return 1;
  }
  return report_trial(request, workspace, *toolkit, has_gpu) ? 0 : 1;
}

std::string cache_statistics(const Options& options) {
  if (options.cache.empty()) return "Cache\n  off\n";
  const Cache::Statistics statistics = Cache(options.cache, options.cache_size).statistics();
  const Rows rows = {{"folder", options.cache},
                     {"entries", std::to_string(statistics.entries)},
                     {"size", format_size(statistics.size)},
                     {"limit", format_size(options.cache_size)},
                     {"hits", std::to_string(statistics.hits)},
                     {"misses", std::to_string(statistics.misses)}};
  return "Cache\n" + table(rows);
}

}  // namespace gpu_ld
