// The whole driver as far as the plan, on a command line with one word to a line. What follows an empty line
// is a file called `f`. The line may also name the real objects and libraries in the folder FUZZ_FILES.
//
// No word of the line ever reaches a tool: the host compiler gets none of its flags, and the trials are
// faked.
#include "gpu_ld/plan/glance.hpp"
#include "gpu_ld/report/explain.hpp"
#include "gpu_ld/support/environment.hpp"
#include "harness.hpp"

namespace gpu_ld::fuzz {
namespace {

struct WithoutTrials : Probes {
  using Probes::Probes;

  Linker linker() const override { return static_cast<Linker>(request.arguments.size() % 4); }
  bool links_as_needed() const override { return request.arguments.size() % 8 < 4; }
  unsigned lld_version() const override { return 18; }
  bool may_call_toolkit(const LinkerWord&) const override { return true; }
  std::optional<std::string> compile_source(const LinkerWord&) const override { return "main.o"; }
  std::optional<std::string> compile_intermediate_code(const Origin&, Bytes) const override {
    return "twice.o";
  }
  std::vector<Origin> trace_link(const TraceRequest&) const override {
    return {{"libk.a", "caller.o"}, {"f"}};
  }
};

void plan(const Context& context) {
  glance_at(context);
  CompilePlan compiles = plan_compiles(context);
  if (context.request.mode == Mode::compile) return print(explain(context.request, compiles), Explain::json);
  for (auto& [word, object] : compiles.objects) object = "caller.o";
  const Link link = settle_link(InputReader::named_by(context, compiles.objects));
  const Plan plan = make_plan(link);
  require(plan.host_link.steps.size() == 1, "a plan has one host link");
  for (const Explain form : {Explain::text, Explain::json}) print(explain(compiles, link, plan), form);
}

}  // namespace

void test_one(Bytes input) {
  static const std::string files = variable("FUZZ_FILES");
  static const std::string path = variable("PATH");
  const std::string text = confine(input);
  static const Host host = [] {
    require(is_folder(files), "FUZZ_FILES names a folder");
    for (const std::string& name : names_in(files)) link_or_copy(path_join(files, name), name);
    setenv("PATH", path.c_str(), 1);
    return find_host("gpu-ld", {});
  }();
  static Answers answers;
  static Workspace workspace;

  const std::size_t end = std::min(text.find("\n\n"), text.size());
  provide("f", std::string_view(text).substr(std::min(end + 2, text.size())));
  const Request request = parse(read_call(split(text.substr(0, std::min(end, text.find('\0'))), "\n")));
  const WithoutTrials probes(request, host, workspace, answers);
  if (is_one_of(request.mode, {Mode::link, Mode::compile})) plan(Context(probes));
}

}  // namespace gpu_ld::fuzz
