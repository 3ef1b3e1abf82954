#include "gpu_ld/plan/host_link.hpp"

#include "gpu_ld/cli/ghc_omissions.hpp"
#include "gpu_ld/libraries/flags.hpp"
#include "gpu_ld/plan/line_editor.hpp"
#include "gpu_ld/plan/own_kernels.hpp"

namespace gpu_ld {
namespace {

// Our files go on the line as plain names, or as options that the compiler hands to the linker unread.
enum class PassTo { compiler, linker };

Strings file_arguments(const Strings& files, PassTo receiver) {
  Strings words;
  for (const std::string& file : files) append(words, file_argument(file, receiver == PassTo::linker));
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
                           PassTo receiver) {
  Strings words = file_arguments(edits.first_files, receiver);
  for (const std::string& symbol : edits.needed_symbols) append(words, linker_option("-u", symbol));
  for (const std::string& symbol : edits.exported_symbols)
    append(words, linker_option("--export-dynamic-symbol", symbol));
  append(words, file_arguments(edits.scripts, receiver));
  append(words, middle);
  append(words, file_arguments(edits.last_files, receiver));
  append(words, file_arguments(edits.last_options, PassTo::linker));
  append(words, library_flags(link.resolved(), plan.libraries, receiver == PassTo::linker));
  append(words, plan.run_paths.flags);
  return words;
}

// Makes `command` the one step of the job that has our files.
Job job_with_command(const Link& link, const Plan& plan, Job job, Command command) {
  for (const Addition& addition : plan.additions) {
    if (!addition.search_path.empty()) command.set["PATH"] = addition.search_path;
  }
  // The host compiler's temporary files are then removed with ours, even if it is killed.
  command.set["TMPDIR"] = link.context().workspace.folder();
  job.steps = {{.purpose = "the host link", .command = std::move(command)}};
  return job;
}

Job job_for_host_compiler(const Link& link, const Plan& plan, LineEdits& edits, const Strings& middle) {
  const Request& request = link.request();
  // A plain file name would be caught by -x, and would change how gcc names the sources' side files.
  const bool has_sources_or_x = request.has_sources() || request.has(Effect::language);
  const PassTo receiver = has_sources_or_x ? PassTo::linker : PassTo::compiler;
  Strings words = with_our_arguments(middle, link, plan, edits, receiver);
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
  const Strings words = with_our_arguments(middle, link, plan, edits, PassTo::compiler);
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
