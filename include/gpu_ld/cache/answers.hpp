#pragma once

#include <functional>
#include <map>

#include "gpu_ld/support/text.hpp"

namespace gpu_ld {

// Spares a link the child processes whose answers it has had before.
class Answers {
 public:
  // With no folder, answers last for this run only.
  explicit Answers(std::string cache_folder = {}) : cache_folder_(std::move(cache_folder)) {}

  // `question` must hold everything that the answer depends on. An empty answer counts as a failure and
  // is not stored.
  const std::string& recall(const Strings& question, const std::function<std::string()>& ask);

  // The two halves of that, for an answer that only sometimes comes of other work.
  std::optional<std::string> find(const Strings& question);
  void remember(const Strings& question, std::string text);

  // Stores what was learnt. It is a step of its own because --explain writes nothing.
  void save() const;

 private:
  struct Answer {
    std::string text;
    bool is_new = false;
  };

  const Answer* look_up(const std::string& key);

  std::string cache_folder_;
  std::map<std::string, Answer> known_;
};

}  // namespace gpu_ld
