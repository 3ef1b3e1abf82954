// `--explain`: the plan, for people or as JSON.
#pragma once

#include "gpu_ld/compile/compile.hpp"
#include "gpu_ld/plan/plan.hpp"

namespace gpu_ld {

// What the two forms share.
struct Explanation {
  const Link* link = nullptr;  // These two are null if nothing is linked.
  const Plan* plan = nullptr;
  const Toolkit* toolkit = nullptr;
  const NvccHost* nvcc_host = nullptr;
  std::vector<GivenOption> options;
  std::vector<LeftOut> left_out;

  struct {
    std::string state = "unused";
    std::string folder;
    std::string reason = "there is no device link to do";
  } cache;

  struct Step : gpu_ld::Step {
    bool is_cached = false;  // So it would be skipped.
  };
  std::vector<Step> steps;
};

Explanation explain(const Request& request, const CompilePlan& compiles);
Explanation explain(const CompilePlan& compiles, const Link& link, const Plan& plan);

std::string to_text(const Explanation& explanation);
std::string to_json(const Explanation& explanation);

void print(const Explanation& explanation, Explain form);

// For a plan that is carried out too: under --gpu-explain-to, or in a compile behind gcc.

void tell_aside(const Explanation& explanation, const Request& request);

}  // namespace gpu_ld
