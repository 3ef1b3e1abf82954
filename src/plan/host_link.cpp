#include "gpu_ld/plan/host_link.hpp"

#include "gpu_ld/cli/ghc_omissions.hpp"
#include "gpu_ld/libraries/flags.hpp"
#include "gpu_ld/plan/line_editor.hpp"
#include "gpu_ld/plan/own_kernels.hpp"

namespace gpu_ld {
namespace {

Strings file_arguments(const Strings& files, bool to_linker) {
  Strings words;
  for (const std::string& file : files) append(words, file_argument(file, to_linker));
  return words;
}

// Returns the arguments of those additions that replace nothing of the user's.
Strings added_arguments(const Plan& plan) {
  Strings words;
  for (const Addition& addition : plan.additions) {
    if (addition.replaces.empty()) append(words, addition.arguments);
  }
  return words;
}

// Returns `middle`, which is usually the user's line, with our files, options and libraries on both sides.
Strings with_our_arguments(const Strings& middle, const Link& link, const Plan& plan, const LineEdits& edits,
                           bool files_to_linker) {
  Strings words = file_arguments(edits.first_files, files_to_linker);
  for (const std::string& symbol : edits.needed_symbols) append(words, linker_option("-u", symbol));
  for (const std::string& symbol : edits.exported_symbols)
    append(words, linker_option("--export-dynamic-symbol", symbol));
  append(words, file_arguments(edits.scripts, files_to_linker));
  append(words, middle);
  append(words, file_arguments(edits.last_files, files_to_linker));
  append(words, file_arguments(edits.last_options, /*to_linker=*/true));
  append(words, library_flags(link.resolved(), plan.libraries, files_to_linker));
  append(words, plan.run_paths.flags);
  return words;
}

// Makes `command` the one step of the job that has our files.
Job job_with_command(const Link& link, const Plan& plan, Job job, Command command) {
  for (const Addition& addition : plan.additions) {
    if (!addition.search_path.empty()) command.set["PATH"] = addition.search_path;
  }
  // The host's temporary files then go with ours, even if it is killed.
  command.set["TMPDIR"] = link.context().workspace.folder();
  job.steps = {{"the host link", std::move(command)}};
  return job;
}

Job job_for_host_compiler(const Link& link, const Plan& plan, LineEdits& edits, const Strings& middle) {
  const Request& request = link.request();
  // A plain file name would be caught by -x, and would change how gcc names the sources' side files.
  const bool files_to_linker = request.has_sources() || request.has(Effect::language);
  Strings words = with_our_arguments(middle, link, plan, edits, files_to_linker);
  append(words, added_arguments(plan));
  return job_with_command(link, plan, std::move(edits.job), link.context().host.final_command(words));
}

Job job_for_edited_line(const Link& link, const Plan& plan, LineEdits edits) {
  return job_for_host_compiler(link, plan, edits, link.request().host_arguments(edits.replacements));
}

}  // namespace

Command command_as_typed(const Context& context) {
  if (context.request.wrapped) return *context.request.wrapped;
  Strings arguments = context.request.plain_arguments();
  for (const Addition& addition : additions_for_ghc(context.request)) append(arguments, addition.arguments);
  return context.host.command(arguments);
}

Job host_link_as_typed(const Context& context) {
  return {.steps = {{"the host link", command_as_typed(context)}}};
}

Job host_link_with_compiled_sources(const Link& link, const Plan& plan) {
  LineEditor editor(link, plan);
  editor.replace_inputs();
  return job_for_edited_line(link, plan, std::move(editor).finish());
}

Job host_link_for_linux(const Link& link, const Plan& plan,
                        const std::optional<elf::NewObject>& sanitizer_options) {
  LineEditor editor(link, plan);
  editor.add_device_links();
  if (sanitizer_options) editor.add_first_object("asan-options.o", *sanitizer_options);
  editor.add_references(bind_own_kernels(link));
  editor.apply_selection();
  editor.keep_libraries();
  editor.export_for_joined_libraries();
  editor.replace_options();
  return job_for_edited_line(link, plan, std::move(editor).finish());
}

Job host_link_for_windows(const Link& link, const Plan& plan, const std::string& msvc_object) {
  LineEditor editor(link, plan);
  editor.add_device_links();
  if (!msvc_object.empty()) editor.add_first_object("msvc.o", msvc_object);
  editor.add_references();
  editor.apply_selection();
  editor.replace_options();
  return job_for_edited_line(link, plan, std::move(editor).finish());
}

Job host_link_for_other_driver(const Link& link, const Plan& plan, const std::string& driver) {
  LineEditor editor(link, plan);
  editor.apply_selection();
  editor.export_for_joined_libraries();
  editor.replace_options();
  LineEdits edits = std::move(editor).finish();

  // Here the additions go in front of the user's arguments.
  Strings middle = added_arguments(plan);
  append(middle, link.request().host_arguments(edits.replacements));
  const Strings words = with_our_arguments(middle, link, plan, edits, /*files_to_linker=*/false);
  return job_with_command(link, plan, std::move(edits.job), Command::of(driver, words));
}

Job host_link_for_object(const Link& link, const Plan& plan) {
  LineEditor editor(link, plan);
  editor.add_device_links();
  editor.add_references();
  editor.apply_selection();
  editor.export_for_joined_libraries();
  editor.replace_options();
  return job_for_edited_line(link, plan, std::move(editor).finish());
}

Job host_link_for_device_link_object(const Link& link, const Plan& plan) {
  LineEditor editor(link, plan);
  editor.add_device_links();
  editor.add_record_of_device_link();
  editor.add_modules_of_device_files();
  LineEdits edits = std::move(editor).finish();

  // None of the user's arguments is passed on but those that choose the target.
  Strings middle = {"-r", "-nostdlib", "-o", plan.output};
  append(middle, link.request().target_flags());
  return job_for_host_compiler(link, plan, edits, middle);
}

}  // namespace gpu_ld
