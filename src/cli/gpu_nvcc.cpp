#include "gpu_ld/cli/gpu_nvcc.hpp"

#include "gpu_ld/support/environment.hpp"
#include "gpu_ld/support/error.hpp"
#include "gpu_ld/support/paths.hpp"

namespace gpu_ld {
namespace {

using nvcc::Use;
using Words = std::span<const std::string>;

// Other jobs than a link, and what makes nvcc show, keep or describe its own steps.
bool is_for_nvcc(const nvcc::Option& option) {
  using enum Effect;
  return is_one_of(option.use,
                   {Use::nvcc_alone, Use::compile_module, Use::compile_whole, Use::dry_run, Use::verbose}) ||
         is_one_of(option.effect,
                   {compile, preprocess, list_dependencies, list_user_dependencies, write_dependencies,
                    write_user_dependencies, relocatable, side_file, probe, version});
}

// nvcc's shell would fill in a variable or run a command there. The loader's own variables are meant for it.
bool needs_a_shell(const nvcc::Match& match) {
  if (!is_one_of(match.option->use, {Use::compiler_list, Use::linker_list})) return false;
  std::string text = match.value;
  for (const char* name : {"$ORIGIN", "${ORIGIN}", "$LIB", "$PLATFORM"}) text = replace_all(text, name, "");
  return contains_any(text, {"$", "`", "*", "~/"});
}

// Under -forward-unknown-to-host-compiler, an option that we do not know may still be one of a newer nvcc.
bool is_surely_gccs(const std::string& word) {
  return (starts_with_any(word, {"-W", "-f", "-m"}) && !word.starts_with("-fdevice")) ||
         is_one_of(word,
                   {"-pthread", "-pipe", "-pedantic", "-pie", "-no-pie", "-rdynamic", "-s", "-g0", "-g1",
                    "-g2", "-g3", "-ggdb", "-static-libgcc", "-static-libstdc++", "--coverage"}) ||
         starts_with_any(word, {"-gdwarf", "--sysroot="});
}

bool is_source(const std::string& file) {
  return is_one_of(suffix_of(file), {".cu", ".c", ".cc", ".cpp", ".cxx", ".i", ".ii"});
}

bool is_linkable(const std::string& file) {
  return is_one_of(suffix_of(file),
                   {".o", ".obj", ".a", ".lib", ".so", ".fatbin", ".cubin", ".ptx", ".ltoir"});
}

// nvcc links with the C++ driver, where it knows its name.
std::string linker_for(const std::string& compiler) {
  const std::string name = file_name_of(compiler);
  if (name == "clang") return compiler + "++";
  return name == "gcc" ? compiler.substr(0, compiler.size() - 2) + "++" : compiler;
}

class Sorter {
 public:
  std::pair<NvccLine, GpuNvccLine> read(const Strings& words) && {
    for (Words rest = words; !rest.empty();) {
      const auto match = nvcc::match(rest);
      const std::size_t own = match ? 0 : own_option_length(rest);
      const Words used = rest.first(match ? match->words.size() : std::max<std::size_t>(own, 1));
      append(own != 0 ? own_ : part_.line, {used.begin(), used.end()});
      rest = rest.subspan(used.size());
    }
    NvccReader reader;
    reader.add_other(own_);
    try {
      sort(nvcc::flags_in("NVCC_PREPEND_FLAGS"), 0);
      is_typed_ = true;
      sort(part_.line, 0);
      is_typed_ = false;
      sort(nvcc::flags_in("NVCC_APPEND_FLAGS"), 0);
      hand_to(reader);
    } catch (const Error& error) {
      leave(error.what());
    }
    NvccLine line = std::move(reader).finish();
    std::string& host = line.options.host;
    host = linker_for(host.empty() ? compiler_named_by(variable("NVCC_CCBIN")) : host);
    if (inputs_.empty()) leave("the line has no input file");
    if (!unknown_.empty() && !forwards_) leave("gpu-ld does not know " + unknown_.front());
    if (line.settings.device_link_only && (has_language_ || std::ranges::any_of(inputs_, is_source)))
      leave("it has sources and -dlink");
    return {std::move(line), std::move(part_)};
  }

 private:
  void leave(const std::string& reason) {
    if (part_.why_left.empty()) part_.why_left = reason;
  }

  void sort(Words words, int depth) {
    for (std::size_t length = 0; !words.empty(); words = words.subspan(length)) {
      const auto match = nvcc::match(words);
      length = match ? match->words.size() : 1;
      if (match && match->option->use == Use::options_file) {
        sort(options_in_files(*match, depth), depth + 1);
      } else if (match && has_nvccs_value(*match)) {
        add(*match);
      } else if (!words.front().starts_with('-')) {
        inputs_.push_back(words.front());
      } else if (is_surely_gccs(words.front()) && (!match || match->option->short_name == "-m")) {
        unknown_.push_back(words.front());
        part_.for_sources.push_back(words.front());
      } else {
        leave("gpu-ld does not know " + words.front());
      }
    }
  }

  void add(const nvcc::Match& match) {
    const nvcc::Option& option = *match.option;
    if (is_typed_) part_.typed_options.push_back(match);
    if (is_for_nvcc(option) || needs_a_shell(match)) return leave("it has " + match.words.front());
    forwards_ |= option.use == Use::forward_unknown;
    has_language_ |= option.effect == Effect::language;
    if (option.effect != Effect::output && option.long_name != "--link")
      append(part_.for_sources, match.words);
    if (option.effect == Effect::language) return;
    (option.use == Use::linker_list     ? for_linker_
     : option.effect == Effect::library ? libraries_
                                        : options_)
        .push_back(match);
  }

  // Wherever they stand on its line, nvcc gives the linker the files, then its own options, then the
  // libraries, all in one group.
  void hand_to(NvccReader& reader) {
    for (const std::string& file : inputs_) {
      if (!has_language_ && !is_source(file) && !is_linkable(file)) leave("nvcc must judge " + file);
    }
    for (const nvcc::Match& match : options_) reader.add(match);
    reader.add_other(unknown_);
    reader.add_other({"-Wl,--start-group"});
    if (has_language_) reader.add_other({"-x", "cu"});
    reader.add_other(inputs_);
    for (const nvcc::Match& match : for_linker_) reader.add(match);
    for (const nvcc::Match& match : libraries_) reader.add(match);
    reader.add_other({"-Wl,--end-group"});
  }

  GpuNvccLine part_;
  Strings own_, inputs_, unknown_;
  std::vector<nvcc::Match> options_, for_linker_, libraries_;
  bool is_typed_ = false;
  bool forwards_ = false;
  bool has_language_ = false;
};

}  // namespace

std::pair<NvccLine, GpuNvccLine> read_gpu_nvcc_line(const Strings& words) { return Sorter().read(words); }

bool is_nvccs_name(std::string_view program) {
  return is_one_of(file_name_of(program), {"gpu-nvcc", "nvcc"});
}

}  // namespace gpu_ld
