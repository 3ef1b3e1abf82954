#include "gpu_ld/libraries/msvc_runtime.hpp"

#include <array>

#include "gpu_ld/formats/coff.hpp"
#include "gpu_ld/libraries/library.hpp"

namespace gpu_ld {
namespace {

// A function or a variable of MSVC's runtime, for x64. A function gets its first argument in rcx, or in xmm0
// if that is a floating-point number.
struct RuntimePart {
  std::string_view names;       // These symbols, separated by spaces, all get the one definition.
  std::string_view section;     // This is the directive that selects the section.
  std::string_view definition;  // This is in the language of GNU's assembler.
};

constexpr auto runtime_parts = std::to_array<RuntimePart>({
    // Every object that uses floating point refers to this variable.
    {.names = "_fltused", .section = ".data", .definition = ".long 0"},
    // These return the sign bit of a float and of a double, which is also MSVC's long double.
    {.names = "_fdsign",
     .section = ".text",
     .definition = "movd %xmm0, %eax; shr $16, %eax; and $0x8000, %eax; ret"},
    {.names = "_dsign _ldsign",
     .section = ".text",
     .definition = "movq %xmm0, %rax; shr $48, %rax; and $0x8000, %eax; ret"},

    // This touches each page of a new stack frame of rax bytes, in order. It changes no register but r10 and
    // r11.
    {.names = "__chkstk",
     .section = ".text",
     .definition =
         "lea 8(%rsp), %r10; mov %r10, %r11; sub %rax, %r11; "
         "1: sub $4096, %r10; cmp %r11, %r10; jb 2f; testb %al, (%r10); jmp 1b; 2: testb %al, (%r11); ret"},

    // These are the checks for buffer overruns, from the option /GS. The cookie is a constant, so it finds
    // accidents, but is no defence against an attack. `int $0x29` ends the process, with the reason in ecx.
    {.names = "__security_cookie", .section = ".data", .definition = ".quad 0x2b992ddfa233"},
    {.names = "__security_check_cookie",
     .section = ".text",
     .definition = "cmp __security_cookie(%rip), %rcx; jne 1f; ret; 1: mov $2, %ecx; int $0x29"},
    {.names = "__report_rangecheckfailure", .section = ".text", .definition = "mov $8, %ecx; int $0x29"},
    // This handler lets every exception pass.
    {.names = "__GSHandlerCheck", .section = ".text", .definition = "mov $1, %eax; ret"},

    // These let one thread construct a local static. Its guard is 0 at first, and -1 during the construction.
    // It is ready when the guard is not above the epoch, so the footer sets it to the lowest int.
    {.names = "_Init_thread_epoch", .section = ".section .tls$,\"w\"", .definition = ".long 0x80000000"},
    {.names = "_Init_thread_header",
     .section = ".text",
     .definition =
         "1: pause; xor %eax, %eax; mov $-1, %edx; lock cmpxchg %edx, (%rcx); cmp %edx, %eax; je 1b; ret"},
    {.names = "_Init_thread_footer", .section = ".text", .definition = "movl $0x80000000, (%rcx); ret"},
    {.names = "_Init_thread_abort", .section = ".text", .definition = "movl $0, (%rcx); ret"},

    // These stand for the checks of a debug build and of /guard:cf, and check nothing.
    {.names = "_RTC_InitBase _RTC_Shutdown _RTC_CheckStackVars", .section = ".text", .definition = "ret"},
    {.names = "__guard_dispatch_icall_fptr",
     .section = ".data",
     .definition = ".quad 1f; .text; 1: jmp *%rax"},

    // These are new and new[], which end the program where they would throw, and then the forms of delete.
    {.names = "??2@YAPEAX_K@Z ??_U@YAPEAX_K@Z",
     .section = ".text",
     .definition = "sub $40, %rsp; call malloc; test %rax, %rax; jnz 1f; call abort; 1: add $40, %rsp; ret"},
    {.names = "??3@YAXPEAX@Z ??3@YAXPEAX_K@Z ??_V@YAXPEAX@Z ??_V@YAXPEAX_K@Z",
     .section = ".text",
     .definition = "jmp free"},
    {.names = "__std_terminate", .section = ".text", .definition = "jmp abort"},
});

// Whether the link needs `name`, and neither its inputs nor MinGW's own libraries define it.
bool is_missing_from_mingw(const ResolvedInputs& resolved, const std::string& name) {
  const auto symbol = resolved.inputs.symbols().find(name);
  if (!symbol || !resolved.resolution[*symbol].is_undefined()) return false;
  return !resolved.reader.default_libraries_define(*symbol);
}

// MSVC's C++ names start with a question mark, and must be quoted. Other names are not, because old
// assemblers know no quotes.
std::string global_label(const std::string& name) {
  const std::string label = name.starts_with('?') ? fmt::format("\"{}\"", name) : name;
  return fmt::format(".globl {0}\n{0}:\n", label);
}

}  // namespace

std::optional<MsvcParts> supply_msvc_parts(const ResolvedInputs& resolved) {
  const Inputs& inputs = resolved.inputs;
  if (inputs.machine != coff::machine_x64 || !inputs.request().is_final()) return std::nullopt;
  if (first_with_cuda(resolved.resolution) == nullptr) return std::nullopt;

  MsvcParts supplied;
  std::string source;
  for (const RuntimePart& part : runtime_parts) {
    std::string labels;
    for (const std::string& name : split(part.names, " ")) {
      if (!is_missing_from_mingw(resolved, name)) continue;
      supplied.names.push_back(name);
      labels += global_label(name);
    }
    if (!labels.empty())
      source += fmt::format("{}\n.balign 8\n{}{}\n", part.section, labels, part.definition);
  }
  if (source.empty()) return std::nullopt;
  supplied.object = resolved.context.probes.assemble(source);
  return supplied;
}

std::optional<Strings> notes_on_msvc_symbol(std::string_view name) {
  name = coff::undecorated(name, coff::machine_x64);
  const std::string or_make_dll = "or make a DLL of it with nvcc --shared, and link to that";
  if (starts_with_any(name, {"__stdio_common_", "__acrt_", "_invalid_parameter", "_invoke_watson"}))
    return Strings{
        "that is in the Universal C Runtime: use a MinGW for UCRT, as GHC's and MSYS2's ucrt64 are",
        or_make_dll};
  if (starts_with_any(name, {"__Cxx", "_Cxx", "__GSHandlerCheck_", "__std_exception"}) ||
      name == "??_7type_info@@6B@")
    return Strings{"that is for MSVC's exceptions and type information: compile with -Xcompiler /EHs-c-,/GR-",
                   or_make_dll};
  if (name.starts_with('?') && contains(name, "@std@@"))
    return Strings{"that is in MSVC's C++ library, which MinGW cannot link: keep std out of the CUDA sources",
                   or_make_dll};
  if (starts_with_any(name, {"__security_", "__GS", "_RTC_", "__guard_", "__isa_", "__std_", "__vcrt_",
                             "_Mtx_", "_Thrd_"}))
    return Strings{"that is in MSVC's runtime, which MinGW lacks: compile with -Xcompiler /GS-,/O2",
                   or_make_dll};
  if (name.starts_with('?'))
    return Strings{
        "MSVC and MinGW spell C++ names differently, so declare what passes between them extern \"C\""};
  return std::nullopt;
}

}  // namespace gpu_ld
