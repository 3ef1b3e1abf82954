#include "gpu_ld/compile/compile.hpp"

#include "gpu_ld/compile/flags.hpp"
#include "gpu_ld/compile/for_windows.hpp"
#include "gpu_ld/support/environment.hpp"
#include "gpu_ld/support/hash.hpp"
#include "gpu_ld/support/paths.hpp"
#include "gpu_ld/toolchain/architecture_requests.hpp"
#include "gpu_ld/toolchain/toolkit_search.hpp"

namespace gpu_ld {
namespace {

constexpr std::string_view target_placeholder = "gpu_ld_target";

std::string c_string(const std::string& text) {
  return fmt::format("\"{}\"",
                     replace_all(replace_all(replace_all(text, "\\", "\\\\"), "\"", "\\\""), "\n", "\\n"));
}

// nvcc puts a source's name in double quotes for its shell, where only these characters mean anything, and
// hands the name without its folder to fatbinary in a list with commas.
bool is_source_fit_for_nvcc(const std::string& path) {
  return path.find_first_of("$`\"\\\n") == std::string::npos && !contains(file_name_of(path), ",") &&
         !starts_with_any(path, {"-", "/dev/"});
}

// How an #include can name the file, if it can. No escape works there.
std::optional<std::string> header_name_of(const std::string& path) {
  if (contains_any(path, {"\n", "\r", "??"}) || path.ends_with('\\')) return std::nullopt;
  if (!contains(path, "\"")) return fmt::format("\"{}\"", path);
  if (!contains(path, ">")) return fmt::format("<{}>", path);
  return std::nullopt;
}

bool is_output_fit_for_nvcc(const std::string& path) {
  return is_plain_word(path) && !path.starts_with('-') && !path.starts_with("/dev/");
}

class Planner {
 public:
  explicit Planner(const Probes& probes)
      : request_(probes.request),
        probes_(probes),
        is_link_(request_.mode == Mode::link),
        lists_only_(request_.last_of({Effect::list_dependencies, Effect::list_user_dependencies}) !=
                    nullptr) {}

  CompilePlan plan() && {
    std::vector<Replacement> removed;
    for (std::size_t i = 0; i < request_.link.words.size(); ++i) {
      const LinkerWord& word = request_.link.words[i];
      if (word.language != Language::cuda) continue;
      if (removed.empty()) start(word.text);
      add(word.text, i);
      removed.push_back({{i, 1}, {}});
    }
    plan_.host = rest_for_host(probes_, removed);
    return std::move(plan_);
  }

 private:
  // Builds the part of the command that all sources share.
  void start(const std::string& source) {
    flags_ = flags_for_cuda(request_, source);
    enforce(flags_.refusals, request_.options.lenient);
    plan_.warnings = flags_.refusals;
    const Toolkit& toolkit = plan_.toolkit.emplace(require_toolkit(
        {request_.options.toolkit, this_machine()}, probes_.answers, source + " needs nvcc to compile it"));
    const Host& host = plan_.nvcc_host.emplace(choose_nvcc_host(probes_, toolkit)).host;
    const Probes about(request_, host, probes_.workspace, probes_.answers);
    takes_side_names_ = !about.host_is_clang() && about.host_version() >= 11;
    Nvcc nvcc(toolkit, probes_.workspace.folder(), probes_.workspace.folder());
    nvcc.use_host(host);
    hide_choice_of_host(nvcc.command);
    plan_.job.files = std::move(nvcc.files);
    nvcc_ = std::move(nvcc.command);
    append(nvcc_.argv, architecture_flags(toolkit));
    for (const nvcc::Match& match :
         request_.nvcc ? request_.nvcc->for_compiling : std::vector<nvcc::Match>{}) {
      // To a toolkit that is older than an option such as -Wconversion, it is only gcc's.
      if (!match.is_shared || has_option(toolkit, match.option->long_name, probes_.answers))
        append(nvcc_.argv, match.words);
    }

    append(nvcc_.argv, flags_.for_nvcc);

    std::string includes;
    for (const std::string& file : flags_.includes) includes += fmt::format("#include \"{}\"\n", file);
    if (!includes.empty()) {
      const std::string file = write("includes.h", includes);
      append(nvcc_.argv, {"-include", file});
      shared_stand_ins_.push_back({file, {}});
    }
  }

  Strings architecture_flags(const Toolkit& toolkit) const {
    const auto is_from_nvcc_flag = [&](const std::string& name) {
      return is_one_of(name, request_.nvcc->codes);
    };
    const bool wants_lto = request_.nvcc && request_.nvcc->device_lto;
    // gcc's flag keeps the machine code too, for any link that cannot use the other.
    const bool adds_lto = request_.lto_wish() == Effect::lto && !wants_lto && action() == "-dc" &&
                          !request_.device_link_flags.has_debug_info;
    if (request_.nvcc && !request_.nvcc->architecture_flags.empty() &&
        std::ranges::all_of(request_.options.architectures, is_from_nvcc_flag)) {
      Strings flags = request_.nvcc->architecture_flags;
      if (wants_lto && !request_.nvcc->names_lto_code) flags.emplace_back("-dlto");
      return flags;
    }
    Strings names = architectures_to_compile(request_, toolkit);
    if (names.empty() && adds_lto) names = {default_architecture(toolkit, probes_.answers).name()};
    if (names.size() == 1 && means_all(names.front()) && !wants_lto && !adds_lto)
      return {"-arch=" + names.front()};
    if (std::ranges::any_of(names, means_all))
      names = expand_all(names, supported_architectures(toolkit, probes_.answers));
    Strings flags;
    for (const auto& request : parse_architectures(names, &toolkit)) {
      const Architecture architecture = request.architecture;
      Strings codes;
      if (request.lto || request.machine_code) {
        codes.push_back(architecture.name(request.lto || wants_lto ? "lto_" : "sm_"));
      }
      if (request.machine_code && adds_lto) codes.push_back(architecture.name("lto_"));
      if (request.ptx) codes.push_back(architecture.name("compute_"));
      append_unique(
          flags, fmt::format("-gencode=arch={},code=[{}]", architecture.name("compute_"), join(codes, ",")));
    }
    if (flags.empty() && wants_lto) flags.emplace_back("-dlto");
    return flags;
  }

  std::string write(std::string_view name, std::string text) {
    return plan_.job.files.texts.emplace_back(probes_.workspace.unique_path(name), std::move(text)).first;
  }

  // Where the user wants the result: a file, or stdout if the name is empty.
  std::optional<std::string> destination_of(const std::string& source) const {
    if (is_link_ || request_.has(Effect::check_syntax)) return std::nullopt;
    const std::string& output = request_.link.output;
    if (lists_only_ && !flags_.dependencies.file.empty()) return flags_.dependencies.file;
    if (!output.empty()) return output == "-" ? "" : output;
    if (request_.has(Effect::preprocess) || lists_only_) return "";
    return with_suffix(file_name_of(source), request_.has(Effect::assemble) ? ".s" : ".o");
  }

  // What gcc's side files, such as those of --coverage, are called before their suffix: `app-k` for `k.cu -o
  // app`.
  std::string side_name_of(const std::string& source, const std::optional<std::string>& destination) const {
    std::string stem = with_suffix(file_name_of(source), "");
    const std::string output = is_link_ ? request_.value_of(Effect::output) : destination.value_or("");
    if (!is_link_) return output.empty() || output.starts_with("/dev/") ? stem : with_suffix(output, "");
    if (output.empty() || output.starts_with("/dev/")) return "a-" + stem;
    if (file_name_of(output) == "a.out") return with_suffix(output, "") + "-" + stem;
    return file_name_of(output) == stem && request_.link.items.size() == 1 ? output : output + "-" + stem;
  }

  std::string action() const {
    if (lists_only_) return flags_.dependencies.has_system_headers ? "-M" : "-MM";
    if (request_.has(Effect::preprocess)) return "-E";
    return !request_.nvcc || request_.nvcc->is_relocatable ? "-dc" : "-c";
  }

  std::string dependency_target(const std::string& object) const {
    const Strings& targets = flags_.dependencies.targets;
    return targets.empty() ? escaped_for_make(object) : join(targets, " ");
  }

  // How to turn what nvcc writes for make into what gcc would have.
  std::vector<StandIn> for_make(const Compile& compile, const std::string& object) const {
    std::vector<StandIn> stand_ins = {
        {fmt::format("{} :", target_placeholder), dependency_target(object) + ":"}};
    for (const StandIn& stand_in : compile.stand_ins) {
      if (stand_in.name.empty()) stand_ins.push_back({stand_in.temporary + ":", ""});
      stand_ins.push_back({stand_in.temporary, escaped_for_make(stand_in.name)});
    }
    return stand_ins;
  }

  // A file under a plain name that compiles as `source` would. It includes the source where it lies, so that
  // every header is found as from there.
  std::string stand_in_for(const std::string& source, Strings& argv, Strings& host_flags, Compile& compile) {
    const std::string name = with_suffix(file_name_of(source), ".cu");
    const std::string path = absolute_path(source);
    // nvcc makes the module's id from this path, and ours is another in every run.
    append(argv, {"-Xcudafe", "--orig_src_path_name=/" + Hasher().field(real_path(source)).digest()});

    if (const auto header_name =
            is_file(source) && !source.starts_with("/dev/") ? header_name_of(path) : std::nullopt) {
      std::string file = write(name, fmt::format("#include {}\n", *header_name));
      if (path != source && !contains(source, "="))
        host_flags.push_back(fmt::format("-fmacro-prefix-map={}={}", path, source));
      compile.stand_ins.push_back({file, {}});
      compile.stand_ins.push_back({path, source});
      return file;
    }

    // What is left has to be copied. Its own folder then serves its headers' includes too.
    const std::string text =
        source == "-" ? read_standard_input() : std::string(MappedFile::require(source).bytes());
    std::string file = write(name, fmt::format("#line 1 {}\n{}", c_string(source), text));
    host_flags.insert(host_flags.begin(), {"-iquote", parent_of(source)});
    compile.stand_ins.push_back({file, source});
    return file;
  }

  void add(const std::string& source, std::size_t word) {
    Compile compile{{}, {}, shared_stand_ins_};
    Strings& argv = plan_.job.steps.emplace_back(Step{"compiling " + source, nvcc_}).command.argv;
    Strings flags = flags_.for_host;
    const std::string input =
        is_source_fit_for_nvcc(source) ? source : stand_in_for(source, argv, flags, compile);
    const auto destination = destination_of(source);
    const std::string object = with_suffix(file_name_of(source), ".o");
    const bool makes_object = !lists_only_ && !request_.has(Effect::preprocess);
    const bool is_direct = destination && is_output_fit_for_nvcc(*destination) && makes_object;
    const std::string side_name = side_name_of(source, destination);
    if (makes_object && !is_direct && !request_.has(Effect::side_file_name) && takes_side_names_)
      append(flags, {"-dumpdir", "", "-dumpbase", side_name + ".cu", "-dumpbase-ext", ".cu"});

    // In a response file, which nvcc passes on unread, no shell can get at -I and -D.
    append(argv, {"-Xcompiler", "@" + write("flags.rsp", to_response_file(flags))});
    const std::string made = is_direct ? *destination : probes_.workspace.unique_path(object);
    append(argv, {"-x", "cu", action(), input, "-o", made});
    if (destination && is_same_file(*destination, source)) {
      throw Error(fmt::format("the output {} is also an input", source));
    }
    compile.output = destination.value_or("");
    if (destination && !is_direct) {
      compile.deliveries.push_back(
          {made, *destination, lists_only_ ? for_make(compile, object) : std::vector<StandIn>{}});
    }
    if (is_link_) plan_.objects[word] = made;

    const CudaFlags::Dependencies& rule = flags_.dependencies;
    const bool lists_too = rule.is_wanted && !lists_only_;
    if (lists_only_ || lists_too) append(argv, {"-MT", std::string(target_placeholder)});
    if ((lists_only_ || lists_too) && rule.has_phony_targets) argv.emplace_back("-MP");
    if (lists_too) {
      const std::string list = probes_.workspace.unique_path("dependencies.d");
      const std::string output = request_.value_of(Effect::output);
      const std::string file = output.empty() ? side_name + ".d" : with_suffix(output, ".d");
      append(argv, {rule.has_system_headers ? "-MD" : "-MMD", "-MF", list});
      compile.deliveries.push_back(
          {list, rule.file.empty() ? file : rule.file,
           for_make(compile, rule.names_output && !output.empty() ? output : object)});
    }
    plan_.compiles.push_back(std::move(compile));
  }

  const Request& request_;
  const Probes& probes_;
  bool is_link_;
  bool lists_only_;
  bool takes_side_names_ = false;
  Command nvcc_;
  CudaFlags flags_;
  std::vector<StandIn> shared_stand_ins_;
  CompilePlan plan_;
};

// The sources of gpu-nvcc's link get its line as it is, with -c.
CompilePlan plan_as_nvcc(const Probes& probes) {
  const Request& request = probes.request;
  CompilePlan plan;
  for (std::size_t i = 0; i < request.link.words.size(); ++i) {
    const LinkerWord& source = request.link.words[i];
    if (source.language == Language::none) continue;
    Command command = request.real_nvcc.value();
    command.set["TMPDIR"] = probes.workspace.folder();
    command.unset = {"NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS"};
    plan.objects[i] = probes.workspace.unique_path(with_suffix(source.text, ".o"));
    append(command.argv, request.as_nvcc->for_sources);
    append(command.argv, {"-c", source.text, "-o", plan.objects[i]});
    plan.job.steps.push_back({"compiling " + source.text, std::move(command)});
    plan.compiles.emplace_back();
  }
  return plan;
}

}  // namespace

std::optional<Command> rest_for_host(const Probes& probes, const std::vector<Replacement>& cuda_sources) {
  const Request& request = probes.request;
  if (request.mode == Mode::link) return std::nullopt;
  if (cuda_sources.empty()) return probes.host.command(request.plain_arguments());
  const auto sources = std::ranges::count_if(
      request.link.words, [](const LinkerWord& word) { return word.language != Language::none; });
  if (sources > 1 && !request.link.output.empty())
    throw Error("cannot specify -o with -c, -S or -E and several sources");
  if (sources == std::ssize(cuda_sources)) return std::nullopt;
  return probes.host.command(request.host_arguments(cuda_sources));
}

// CMake's false values leave the choice to the compiler.
Strings architectures_to_compile(const Request& request, const Toolkit& toolkit) {
  Strings names = request.options.architectures;
  if (names.empty() && !is_one_of(lower_case(variable("CUDAARCHS")), {"off", "false", "no", "n", "0"}))
    names = split(variable("CUDAARCHS"), ",; ");
  return names.empty() ? names_of(installed_architectures(toolkit)) : names;
}

CompilePlan plan_compiles(const Probes& probes) {
  if (probes.request.as_nvcc) return plan_as_nvcc(probes);
  const bool is_for_windows = probes.request.has_cuda_sources() && probes.host_is_for_windows();
  return is_for_windows ? plan_compiles_for_windows(probes) : Planner(probes).plan();
}

}  // namespace gpu_ld
