#include "gpu_ld/cache/answers.hpp"

#include "gpu_ld/cache/store.hpp"
#include "gpu_ld/support/hash.hpp"

namespace gpu_ld {

const Answers::Answer* Answers::look_up(const std::string& key) {
  if (const auto known = known_.find(key); known != known_.end()) return &known->second;
  if (cache_folder_.empty()) return nullptr;
  const std::string file = read_file(store::path_of(cache_folder_, store::answers, key)).value_or("");
  const auto text = store::verify(key, file);
  if (!text) return nullptr;
  return &(known_[key] = {.text = std::string(*text), .is_new = false});
}

const std::string& Answers::recall(const Strings& question, const std::function<std::string()>& ask) {
  const std::string key = Hasher().fields(question).digest();
  if (const Answer* answer = look_up(key)) return answer->text;
  return (known_[key] = {.text = ask(), .is_new = true}).text;
}

std::optional<std::string> Answers::find(const Strings& question) {
  const Answer* answer = look_up(Hasher().fields(question).digest());
  if (answer == nullptr) return std::nullopt;
  return answer->text;
}

void Answers::remember(const Strings& question, std::string text) {
  known_[Hasher().fields(question).digest()] = {.text = std::move(text), .is_new = true};
}

void Answers::save() const {
  if (cache_folder_.empty()) return;
  for (const auto& [key, answer] : known_) {
    if (answer.is_new && !answer.text.empty()) store::put(cache_folder_, store::answers, key, {answer.text});
  }
}

}  // namespace gpu_ld
