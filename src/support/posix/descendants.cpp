#include "gpu_ld/support/posix/descendants.hpp"

#include <unistd.h>

#include <map>

#include "gpu_ld/support/files.hpp"

namespace gpu_ld {

namespace {

// Maps each process of the system to its children, except to those in `left_out`.
std::multimap<pid_t, pid_t> children_by_parent(const std::set<pid_t>& left_out) {
  std::multimap<pid_t, pid_t> children;
  for (const std::string& name : names_in("/proc")) {
    const auto number = parse_number(name);
    if (!number || left_out.contains(static_cast<pid_t>(*number))) continue;
    // The file reads "pid (name) state parent ...", where the name may hold any character.
    const std::string stat = read_file(fmt::format("/proc/{}/stat", name)).value_or("");
    const Strings fields = split(stat.substr(stat.rfind(')') + 1), " ");
    if (fields.size() > 1) children.emplace(parse_number(fields[1]).value_or(0), *number);
  }
  return children;
}

}  // namespace

std::vector<pid_t> descendants(const std::set<pid_t>& left_out) {
  std::multimap<pid_t, pid_t> children = children_by_parent(left_out);
  // This is a breadth-first search from our own process, with `found` as its queue.
  std::vector<pid_t> found = {getpid()};
  for (std::size_t i = 0; i < found.size(); ++i) {
    const auto [first, last] = children.equal_range(found[i]);
    for (auto child = first; child != last; ++child) found.push_back(child->second);
    children.erase(first, last);
  }
  found.erase(found.begin());
  return found;
}

}  // namespace gpu_ld
