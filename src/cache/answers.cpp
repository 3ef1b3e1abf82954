#include "gpu_ld/cache/answers.hpp"

#include "gpu_ld/cache/store.hpp"
#include "gpu_ld/support/hash.hpp"

namespace gpu_ld {

namespace {

std::string key_of_question(const Strings& question) { return Hasher().fields(question).digest(); }

}  // namespace

const Answers::Answer* Answers::look_up(const std::string& key) {
  if (const auto known = known_.find(key); known != known_.end()) return &known->second;
  if (cache_folder_.empty()) return nullptr;
  const std::string file = read_file(store::path_of(cache_folder_, store::answers, key)).value_or("");
  const auto text = store::verify(key, file);
  if (!text) return nullptr;
  Answer& answer = known_[key];
  answer = {.text = std::string(*text), .is_new = false};
  return &answer;
}

const std::string& Answers::recall(const Strings& question, const std::function<std::string()>& ask) {
  const std::string key = key_of_question(question);
  if (const Answer* answer = look_up(key)) return answer->text;
  std::string text = ask();
  Answer& answer = known_[key];
  answer = {.text = std::move(text), .is_new = true};
  return answer.text;
}

std::optional<std::string> Answers::find(const Strings& question) {
  const Answer* answer = look_up(key_of_question(question));
  if (answer == nullptr) return std::nullopt;
  return answer->text;
}

void Answers::remember(const Strings& question, std::string text) {
  known_[key_of_question(question)] = {.text = std::move(text), .is_new = true};
}

void Answers::save() const {
  if (cache_folder_.empty()) return;
  for (const auto& [key, answer] : known_) {
    if (answer.is_new && !answer.text.empty()) store::put(cache_folder_, store::answers, key, {answer.text});
  }
}

}  // namespace gpu_ld
