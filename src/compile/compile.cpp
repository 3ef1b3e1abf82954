#include "gpu_ld/compile/compile.hpp"

#include "gpu_ld/compile/architecture_flags.hpp"
#include "gpu_ld/compile/flags.hpp"
#include "gpu_ld/compile/for_windows.hpp"
#include "gpu_ld/compile/gpu_nvcc_compiles.hpp"
#include "gpu_ld/compile/source_options.hpp"
#include "gpu_ld/support/environment.hpp"
#include "gpu_ld/support/hash.hpp"
#include "gpu_ld/support/paths.hpp"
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
  explicit Planner(const Context& context)
      : request_(context.request),
        context_(context),
        is_link_(request_.mode == Mode::link),
        lists_only_(request_.last_of({Effect::list_dependencies, Effect::list_user_dependencies}) !=
                    nullptr) {}

  CompilePlan plan() && {
    std::vector<Replacement> removed;
    for (std::size_t i = 0; i < request_.link.words.size(); ++i) {
      const LinkerWord& word = request_.link.words[i];
      if (word.language != Language::cuda) continue;
      source_ = options_of_source(request_, word.text);
      if (removed.empty()) choose_tools(word.text);
      add(word.text, i);
      removed.push_back({{i, 1}, {}});
    }
    plan_.host = rest_for_host(context_, removed);
    return std::move(plan_);
  }

 private:
  // Builds the part of the command that all sources share.
  void choose_tools(const std::string& source) {
    const Toolkit& toolkit = plan_.toolkit.emplace(require_toolkit(
        {request_.options.toolkit, this_machine()}, context_.answers, source + " needs nvcc to compile it"));
    const Host& host = plan_.nvcc_host.emplace(choose_nvcc_host(context_, source_.request, toolkit)).host;
    const Probes about(request_, host, context_.workspace, context_.answers);
    takes_side_names_ = !about.host_is_clang() && about.host_version() >= 11;

    Nvcc nvcc(toolkit, context_.workspace.folder(), context_.workspace.folder());
    nvcc.use_host(host);
    hide_choice_of_host(nvcc.command);
    plan_.job.files = std::move(nvcc.files);
    nvcc_ = std::move(nvcc.command);
  }

  // nvcc with the options for this source.
  Command nvcc_for(const std::string& source, Compile& compile) {
    const Request& request = source_.request;
    flags_ = flags_for_cuda(request, source);
    enforce(flags_.refusals, request.options.lenient);
    append(plan_.warnings, flags_.refusals);
    append(plan_.given, source_.given);

    Command nvcc = nvcc_;
    hide_replaced_variables(nvcc, source_.pragmas);
    if (source_.has_pragmas) flags_.for_host.emplace_back("-Wno-unknown-pragmas");
    append(nvcc.argv, architecture_flags(request, *plan_.toolkit, action() == "-dc", context_.answers));
    for (const nvcc::Match& match :
         request.nvcc_options ? request.nvcc_options->for_compiling : std::vector<nvcc::Match>{}) {
      // To a toolkit that is older than an option such as -Wconversion, it is only gcc's.
      if (!match.is_shared || has_option(*plan_.toolkit, match.option->long_name, context_.answers)) {
        append(nvcc.argv, match.words);
      }
    }
    append(nvcc.argv, flags_.for_nvcc);

    std::string includes;
    for (const std::string& file : flags_.includes) includes += fmt::format("#include \"{}\"\n", file);
    if (!includes.empty()) {
      const std::string file = write("includes.h", includes);
      append(nvcc.argv, {"-include", file});
      compile.stand_ins.push_back({file, {}});
    }

    compile.settings.programs = {plan_.nvcc_host->host.compiler};
    append(compile.settings.programs, compilers_of(*plan_.toolkit));
    for (const std::string& word : nvcc.argv) {
      compile.settings.words.push_back(replace_all(word, context_.workspace.folder(), ""));
    }
    append(compile.settings.words, flags_.for_host);
    append(compile.settings.words, {includes, is_relocatable() ? "-dc" : "-c"});
    return nvcc;
  }

  std::string write(std::string_view name, std::string text) {
    return plan_.job.files.texts.emplace_back(context_.workspace.unique_path(name), std::move(text)).first;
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
    return is_relocatable() ? "-dc" : "-c";
  }

  bool is_relocatable() const {
    return !source_.request.nvcc_options || source_.request.nvcc_options->is_relocatable;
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
    Compile compile;
    Command nvcc = nvcc_for(source, compile);
    Strings& argv = nvcc.argv;
    Strings flags = flags_.for_host;
    append(flags, flags_.side_file_names);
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
    const std::string made = is_direct ? *destination : context_.workspace.unique_path(object);
    append(argv, {"-x", "cu", input});
    const Command without_action = nvcc;
    if (!flags_.for_preprocessed_text.empty()) {
      append(argv, {"-Xcompiler", "@" + write("form.rsp", to_response_file(flags_.for_preprocessed_text))});
    }
    append(argv, {action(), "-o", made});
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
    if (lists_only_) append(argv, rule_flags());
    if (action() == "-E") {
      add_preprocessing(source, std::move(nvcc), without_action, std::move(compile), side_name);
      return;
    }
    if (rule.is_wanted && !lists_only_) {
      const std::string list = context_.workspace.unique_path("dependencies.d");
      append(argv, rule_flags());
      append(argv, {rule.has_system_headers ? "-MD" : "-MMD", "-MF", list});
      compile.deliveries.push_back(delivery_of_rule(list, compile, source, side_name));
    }
    plan_.job.steps.push_back({"compiling " + source, std::move(nvcc)});
    plan_.compiles.push_back(std::move(compile));
  }

  // nvcc prints one pass of several. A second step lists the files that all of them read.
  void add_preprocessing(const std::string& source, Command nvcc, Command lister, Compile compile,
                         const std::string& side_name) {
    const CudaFlags::Dependencies& rule = flags_.dependencies;
    const std::string list = context_.workspace.unique_path("dependencies.d");
    append(lister.argv, rule_flags());
    append(lister.argv, {rule.has_system_headers ? "-M" : "-MM", "-o", list});

    Compile listing{.stand_ins = compile.stand_ins, .repeats_messages = true};
    if (rule.is_wanted) listing.deliveries.push_back(delivery_of_rule(list, compile, source, side_name));
    for (Delivery& delivery : compile.deliveries) delivery.ingredients = list;

    plan_.job.steps.push_back({"preprocessing " + source, std::move(nvcc)});
    plan_.compiles.push_back(std::move(compile));
    plan_.job.steps.push_back({"listing the files that it reads", std::move(lister)});
    plan_.compiles.push_back(std::move(listing));
  }

  Strings rule_flags() const {
    Strings flags = {"-MT", std::string(target_placeholder)};
    if (flags_.dependencies.has_phony_targets) flags.emplace_back("-MP");
    return flags;
  }

  Delivery delivery_of_rule(const std::string& list, const Compile& compile, const std::string& source,
                            const std::string& side_name) const {
    const CudaFlags::Dependencies& rule = flags_.dependencies;
    const std::string output = request_.value_of(Effect::output);
    const std::string usual_file = output.empty() ? side_name + ".d" : with_suffix(output, ".d");
    const bool names_output = rule.names_output && !output.empty() && !request_.has(Effect::preprocess);
    return {.temporary = list,
            .destination = rule.file.empty() ? usual_file : rule.file,
            .stand_ins = for_make(compile, names_output ? output : with_suffix(file_name_of(source), ".o"))};
  }

  const Request& request_;
  const Context& context_;
  bool is_link_;
  bool lists_only_;
  bool takes_side_names_ = false;
  Command nvcc_;
  SourceOptions source_;  // These two are of the source in hand.
  CudaFlags flags_;
  CompilePlan plan_;
};

}  // namespace

std::optional<Command> rest_for_host(const Context& context, const std::vector<Replacement>& cuda_sources) {
  const Request& request = context.request;
  if (request.mode == Mode::link) return std::nullopt;
  if (cuda_sources.empty()) return context.host.command(request.plain_arguments());
  const auto sources = std::ranges::count_if(
      request.link.words, [](const LinkerWord& word) { return word.language != Language::none; });
  if (sources > 1 && !request.link.output.empty())
    throw Error("cannot specify -o with -c, -S or -E and several sources");
  if (sources == std::ssize(cuda_sources)) return std::nullopt;
  return context.host.command(request.host_arguments(cuda_sources));
}

CompilePlan plan_compiles(const Context& context) {
  if (context.request.gpu_nvcc_line) return plan_gpu_nvcc_compiles(context);
  const bool is_for_windows = context.request.has_cuda_sources() && context.probes.host_is_for_windows();
  return is_for_windows ? plan_compiles_for_windows(context) : Planner(context).plan();
}

}  // namespace gpu_ld
