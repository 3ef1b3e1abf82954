// Remembers what tools have answered, such as the version that an nvcc prints, so that a later link need not
// start the tool again. A question is a list of strings, and its answer is stored under their digest.
#pragma once

#include <functional>
#include <map>

#include "gpu_ld/support/text.hpp"

namespace gpu_ld {

class Answers {
 public:
  // With no folder, answers last for this run only.
  explicit Answers(std::string cache_folder = {}) : cache_folder_(std::move(cache_folder)) {}

  // Returns the known answer, or calls `ask` for it. `question` must hold everything that the answer depends
  // on. An empty answer counts as a failure, and is not stored for later runs.
  const std::string& recall(const Strings& question, const std::function<std::string()>& ask);

  // These are the two halves of `recall`, for an answer that other work gives only sometimes.
  std::optional<std::string> find(const Strings& question);
  void remember(const Strings& question, std::string text);

  // Writes the new answers to the cache folder. It is a step of its own because --explain writes nothing.
  void save() const;

 private:
  struct Answer {
    std::string text;
    bool is_new = false;  // Whether it was learnt in this run, and so is not in the folder.
  };

  // Looks in memory and then in the folder. Returns null if the answer is in neither.
  const Answer* look_up(const std::string& key);

  std::string cache_folder_;
  std::map<std::string, Answer> known_;
};

}  // namespace gpu_ld
