// Links of real little objects, decided against a host compiler, a linker and a toolkit that are made up.
#pragma once

#include <deque>

#include "gpu_ld/plan/plan.hpp"
#include "helpers.hpp"

namespace gpu_ld::test {

// What the probes answer, and what they were asked.
struct World {
  Linker linker = Linker::bfd;
  bool as_needed = false;
  std::string driver = "gcc version 12\n collect2 -lgcc -lc";
  std::string machine = "x86_64-linux-gnu";
  unsigned lld_version = 18;
  std::optional<Toolkit> toolkit;
  std::map<std::string, std::string> compiled;  // By the name of a source or of intermediate code.
  std::vector<Origin> traced;
  Strings asked;
};

class FakeProbes : public Probes {
 public:
  FakeProbes(const Request& what, const Host& compiler, Workspace& folder, Answers& known, World& world)
      : Probes(what, compiler, folder, known), world_(world) {}

  Strings library_folders() const override { return note("folders", Strings{"system"}); }
  Linker linker() const override { return note("linker", world_.linker); }
  bool links_as_needed() const override { return world_.as_needed; }
  unsigned lld_version() const override { return world_.lld_version; }
  std::string machine() const override { return world_.machine; }
  std::optional<Toolkit> find_toolkit(const ToolkitRequest&) const override {
    return note("toolkit", world_.toolkit);
  }
  bool may_call_toolkit(const LinkerWord& source) const override { return contains(source.text, "cuda"); }
  std::optional<std::string> compile_source(const LinkerWord& source) const override {
    return compile(source.text);
  }
  std::optional<std::string> compile_intermediate_code(const Origin& origin, Bytes) const override {
    return compile(origin.name());
  }
  std::vector<Origin> trace_link(const TraceRequest&) const override { return note("trace", world_.traced); }

 private:
  std::string ask_driver() const override { return world_.driver; }

  template <typename Answer>
  Answer note(const std::string& question, Answer answer) const {
    world_.asked.push_back(question);
    return answer;
  }

  std::optional<std::string> compile(const std::string& name) const {
    return note("compile " + name,
                world_.compiled.contains(name) ? std::optional(world_.compiled[name]) : std::nullopt);
  }

  World& world_;
};

class FakeLink : public InScratch {
 protected:
  // In `symbols`, a plain name is defined. "?name" is needed, "~name" weak, "~?name" weakly needed, and
  // "%name" common.
  static std::string source_of(std::string_view symbols) {
    std::string text;
    for (const std::string& word : words(symbols)) {
      const std::string name = word.substr(word.find_first_not_of("?~%"));
      if (word[0] == '%') text += fmt::format(".comm {},8\n", name);
      if (word[0] != '%') text += fmt::format(".{} {}\n", word[0] == '~' ? "weak" : "globl", name);
      if (word[0] != '%') text += contains(word, "?") ? ".quad " + name + "\n" : name + ": .quad 0\n";
    }
    return ".section .note.GNU-stack\n.data\n" + text;
  }

  static void put(const std::string& path, Bytes contents) {
    make_folders(parent_of(path));
    write_file(path, contents);
  }

  static void object(const std::string& path, std::string_view symbols) {
    put(path, made_by("as", {source_of(symbols)}, ".s"));
  }

  static void shared(const std::string& path, std::string_view symbols) {
    put(path, made_by("ld -shared", {made_by("as", {source_of(symbols)}, ".s")}));
  }

  static void archive(const std::string& path, std::string_view members) {
    make_folders(parent_of(path));
    run(words(fmt::format("ar rcs {} {}", path, members)));
  }

  // An archive whose one member is called after its first symbol.
  static void library(const std::string& path, std::string_view symbols) {
    const std::string first = words(symbols).front();
    const std::string member = first.substr(first.find_first_not_of("?~%")) + ".o";
    object(member, symbols);
    archive(path, member);
  }

  void install_toolkit() {
    library("cuda/lib/libcudart_static.a", "cudaMalloc");
    library("cuda/lib/libcudadevrt.a", "cudaLaunchDevice");
    shared("cuda/lib/libcudart.so", "cudaMalloc");
    world.toolkit = {"cuda", "", "cuda/bin", "", "", {"cuda/lib"}, {13, 9}, "13.9.0"};
  }

  // This is for tests that go as far as a device link's commands, which need to ask a real nvcc.
  void use_toolkit_on_path() {
    const std::string tools = real_folder_of_nvcc(first_on_path("nvcc").value(), answers_);
    world.toolkit = open_toolkit(parent_of(tools), world.machine, answers_).value();
  }

  const Context& context_for(std::string_view line) {
    world.asked.clear();
    const Probes& probes = probes_.emplace_back(
        requests_.emplace_back(parse(read_call(words(fmt::format("gpu-ld --gpu-cache=c {}", line))))), host,
        workspaces_.emplace_back(), answers_, world);
    return contexts_.emplace_back(probes);
  }

  Link settle(std::string_view line) { return settle_link(InputReader::named_by(context_for(line), {})); }

  // The archive members that the link takes, as in "libk.a(f.o) libk.a(g.o)".
  std::string members(std::string_view line) {
    Strings names;
    const Link link = settle(line);
    for (const Taken& taken : link.resolution().taken) {
      const bool is_users = link.inputs().sequence[taken.position].toolkit_library.empty();
      if (taken.object->origin.member && is_users) names.push_back(taken.object->origin.name());
    }
    return join(names, " ");
  }

  World world;
  Host host{"gcc", "gcc", "/no/such/gcc"};

 private:
  Answers answers_;
  std::deque<Request> requests_;
  std::deque<Workspace> workspaces_;
  std::deque<FakeProbes> probes_;
  std::deque<Context> contexts_;
};

}  // namespace gpu_ld::test
