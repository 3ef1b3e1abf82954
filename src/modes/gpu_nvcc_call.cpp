#include "gpu_ld/modes/gpu_nvcc_call.hpp"

#include "gpu_ld/compile/gpu_nvcc_compiles.hpp"
#include "gpu_ld/report/explain.hpp"
#include "gpu_ld/toolchain/overlay.hpp"
#include "gpu_ld/toolchain/real_nvcc.hpp"

namespace gpu_ld {
namespace {

Ending leave_to_nvcc(const Request& request, Workspace& workspace, Answers& answers) {
  const CompilePlan plan = plan_for_nvcc_alone(request, answers);
  if (request.options.explain != Explain::no) {
    print(explain(request, plan), request.options.explain);
    return 0;
  }
  if (request.explains_and_runs() && request.has_sources()) tell_aside(explain(request, plan), request);
  const Command& nvcc = plan.job.steps.front().command;
  if (preprocesses_for_cache(request)) return preprocess_for_cache(request, nvcc, workspace, answers);
  return nvcc;
}

}  // namespace

std::optional<Ending> begin_as_gpu_nvcc(const Call& call, Request& request, Workspace& workspace,
                                        Answers& answers) {
  // The nvcc in an overlay stands for that of the overlay's toolkit.
  const std::string name =
      nvcc_behind_overlay(call.called_as, request.options, answers).value_or(request.program);
  request.underlying_nvcc = find_real_nvcc(name, request.options, answers);
  const bool is_for_nvcc = !request.gpu_nvcc_line->why_left_to_nvcc.empty() || line_is_final();
  if (is_for_nvcc) return leave_to_nvcc(request, workspace, answers);
  return std::nullopt;
}

}  // namespace gpu_ld
