#include "gpu_ld/cli/gpu_nvcc.hpp"

#include "gpu_ld/support/environment.hpp"
#include "gpu_ld/support/error.hpp"
#include "gpu_ld/support/paths.hpp"

namespace gpu_ld {
namespace {

using nvcc::Use;

// Whether the option asks for another job than a link, or makes nvcc show, keep or describe its own steps.
bool needs_real_nvcc(const nvcc::Option& option) {
  using enum Effect;
  return is_one_of(option.use,
                   {Use::nvcc_alone, Use::compile_module, Use::compile_whole, Use::dry_run, Use::verbose}) ||
         is_one_of(option.effect,
                   {compile, preprocess, list_dependencies, list_user_dependencies, write_dependencies,
                    write_user_dependencies, relocatable, save_temps, probe, version});
}

// nvcc passes the values of -Xcompiler and -Xlinker through a shell, and gpu-ld does not. This says whether
// that shell would fill in a variable, run a command or expand a path. $ORIGIN and its like do not count,
// because they are meant for the loader.
bool needs_a_shell(const nvcc::Match& match) {
  if (!is_one_of(match.option->use, {Use::compiler_list, Use::linker_list})) return false;
  std::string text = match.value;
  for (const char* name : {"$ORIGIN", "${ORIGIN}", "$LIB", "$PLATFORM"}) text = replace_all(text, name, "");
  return contains_any(text, {"$", "`", "*", "~/"});
}

// An option that we do not know may be one of a newer nvcc, even under -forward-unknown-to-host-compiler. So
// we forward only those that surely are gcc's.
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

// nvcc links with the C++ driver where it knows that one's name: g++ for gcc, and clang++ for clang.
std::string cxx_driver_for(const std::string& compiler) {
  const std::string name = file_name_of(compiler);
  if (name == "clang") return compiler + "++";
  if (name == "gcc") return compiler.substr(0, compiler.size() - name.size()) + "g++";
  return compiler;
}

// Reads the line in two passes. The first sorts the words into inputs, libraries, linker options and other
// options, because nvcc does not keep their order. The second gives them to an `NvccReader` in nvcc's order.
class GpuNvccReader {
 public:
  std::pair<NvccLine, GpuNvccLine> read(const Strings& words) && {
    separate_own_options(words);
    NvccReader reader;
    reader.add_other(own_options_);
    try {
      sort_words(nvcc::flags_in("NVCC_PREPEND_FLAGS"), Origin::variable, 0);
      sort_words(result_.line, Origin::typed, 0);
      sort_words(nvcc::flags_in("NVCC_APPEND_FLAGS"), Origin::variable, 0);
      check_input_suffixes();
      add_in_order_of_nvcc(reader);
    } catch (const Error& error) {
      leave_to_nvcc(error.what());
    }
    NvccLine line = std::move(reader).finish();

    std::string& host = line.options.host;
    if (host.empty()) host = compiler_named_by(variable("NVCC_CCBIN"));
    host = cxx_driver_for(host);

    check_whole_line(line.settings);
    return {std::move(line), std::move(result_)};
  }

 private:
  enum class Origin { typed, variable };

  // Only the first reason is kept.
  void leave_to_nvcc(const std::string& reason) {
    if (result_.why_left_to_nvcc.empty()) result_.why_left_to_nvcc = reason;
  }

  void separate_own_options(std::span<const std::string> words) {
    while (!words.empty()) {
      std::size_t length = 1;
      Strings* destination = &result_.line;
      if (const auto match = nvcc::match(words)) {
        length = match->words.size();
      } else if (const std::size_t own_length = own_option_length(words); own_length != 0) {
        length = own_length;
        destination = &own_options_;
      }
      const std::span<const std::string> argument = words.first(length);
      destination->insert(destination->end(), argument.begin(), argument.end());
      words = words.subspan(length);
    }
  }

  // `depth` is the number of options files that the words are nested in.
  void sort_words(std::span<const std::string> words, Origin origin, int depth) {
    while (!words.empty()) {
      const std::string& word = words.front();
      const auto match = nvcc::match(words);
      // gcc's -march=native looks like nvcc's -m with a value that nvcc does not take.
      const bool may_be_gccs = !match || match->option->short_name == "-m";
      if (match && match->option->use == Use::options_file) {
        sort_words(options_in_files(*match, depth), origin, depth + 1);
      } else if (match && has_nvccs_value(*match)) {
        if (origin == Origin::typed) result_.typed_options.push_back(*match);
        sort_option(*match);
      } else if (!word.starts_with('-')) {
        inputs_.push_back(word);
      } else if (may_be_gccs && is_surely_gccs(word)) {
        gcc_options_.push_back(word);
        result_.for_sources.push_back(word);
      } else {
        leave_to_nvcc("gpu-ld does not know " + word);
      }
      words = words.subspan(match ? match->words.size() : 1);
    }
  }

  void sort_option(const nvcc::Match& match) {
    const nvcc::Option& option = *match.option;
    if (needs_real_nvcc(option) || needs_a_shell(match)) {
      leave_to_nvcc("it has " + match.words.front());
      return;
    }
    if (option.use == Use::forward_unknown) forwards_unknown_options_ = true;
    const bool is_for_link_only = option.effect == Effect::output || option.long_name == "--link";
    if (!is_for_link_only) append(result_.for_sources, match.words);

    if (option.effect == Effect::language) {
      has_language_ = true;
    } else if (option.use == Use::linker_list) {
      linker_options_.push_back(match);
    } else if (option.effect == Effect::library) {
      libraries_.push_back(match);
    } else {
      other_options_.push_back(match);
    }
  }

  // With -x every input is a source, whatever its suffix.
  void check_input_suffixes() {
    if (has_language_) return;
    for (const std::string& file : inputs_) {
      if (!is_source(file) && !is_linkable(file)) leave_to_nvcc("nvcc must judge " + file);
    }
  }

  // Wherever they stand on its line, nvcc gives the linker the files, then the -Xlinker options, then the
  // libraries, all in one group.
  void add_in_order_of_nvcc(NvccReader& reader) const {
    for (const nvcc::Match& match : other_options_) reader.add(match);
    reader.add_other(gcc_options_);
    reader.add_other({"-Wl,--start-group"});
    // This only marks the inputs as sources. nvcc gets the user's own -x when it compiles them.
    if (has_language_) reader.add_other({"-x", "cu"});
    reader.add_other(inputs_);
    for (const nvcc::Match& match : linker_options_) reader.add(match);
    for (const nvcc::Match& match : libraries_) reader.add(match);
    reader.add_other({"-Wl,--end-group"});
  }

  void check_whole_line(const NvccSettings& settings) {
    if (inputs_.empty()) leave_to_nvcc("the line has no input file");
    if (!gcc_options_.empty() && !forwards_unknown_options_) {
      leave_to_nvcc("gpu-ld does not know " + gcc_options_.front());
    }
    if (settings.device_link_only && (has_language_ || std::ranges::any_of(inputs_, is_source))) {
      leave_to_nvcc("it has sources and -dlink");
    }
  }

  GpuNvccLine result_;
  Strings own_options_;
  Strings inputs_;
  Strings gcc_options_;  // nvcc takes these only with -forward-unknown-to-host-compiler.
  std::vector<nvcc::Match> linker_options_;
  std::vector<nvcc::Match> libraries_;
  std::vector<nvcc::Match> other_options_;
  bool forwards_unknown_options_ = false;
  bool has_language_ = false;  // The line has -x.
};

}  // namespace

std::pair<NvccLine, GpuNvccLine> read_gpu_nvcc_line(const Strings& words) {
  return GpuNvccReader().read(words);
}

bool is_nvccs_name(std::string_view program) {
  return is_one_of(file_name_of(program), {"gpu-nvcc", "nvcc"});
}

}  // namespace gpu_ld
