#include "gpu_ld/formats/sharing_record.hpp"

#include <nlohmann/json.hpp>

#include "gpu_ld/embedded/stub_table.h"
#include "gpu_ld/formats/cuda_object.hpp"

namespace gpu_ld::sharing {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Module, id, key)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Use, library, reason, modules, hook, fatbins)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Record, hook, modules, joined, borrowed, tables, borrowed_tables)

std::uint64_t key_of(Bytes fatbin) {
  std::uint64_t key = 0;
  for (std::size_t at = 0; at + sizeof key <= fatbin.size(); at += sizeof key) {
    const auto word = load<std::uint64_t>(fatbin, at, "device code");
    key = std::rotr((key ^ word) * GPU_LD_KEY_FACTOR, GPU_LD_KEY_ROTATION);
  }
  return key;
}

Strings Use::entries() const {
  if (!hook.empty()) return {hook};
  Strings names;
  for (const Module& module : modules) names.push_back(fmt::format("{}{}", cuda::register_prefix, module.id));
  return names;
}

std::string encode(const Record& record) {
  nlohmann::json json = record;
  json["version"] = version;
  return json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) + '\0';
}

std::vector<Record> records_in(const elf::File& linked) try {
  std::vector<Record> records;
  const std::optional<elf::Section> found = linked.find_section(section);
  if (!found) return records;
  for (const std::string& text : split(found->data, std::string(1, '\0'))) {
    const auto json = nlohmann::json::parse(text);
    if (json.at("version") == version) records.push_back(json.get<Record>());
  }
  return records;
} catch (const nlohmann::json::exception&) {
  throw Error("its record of shared device code is damaged");
}

}  // namespace gpu_ld::sharing
