#include "gpu_ld/libraries/msvc_runtime.hpp"

#include <array>

#include "gpu_ld/formats/coff.hpp"
#include "gpu_ld/libraries/library.hpp"

namespace gpu_ld {
namespace {

// Definitions for x64, in GNU's assembly. An argument comes in rcx, and is the address of anything larger.
struct Part {
  std::string_view names;
  std::string_view section;
  std::string_view definition;
};

constexpr auto runtime_parts = std::to_array<Part>({
    {"_fltused", ".data", ".long 0"},
    // The sign bit of a float and of a double, which is also MSVC's long double.
    {"_fdsign", ".text", "movd %xmm0, %eax; shr $16, %eax; and $0x8000, %eax; ret"},
    {"_dsign _ldsign", ".text", "movq %xmm0, %rax; shr $48, %rax; and $0x8000, %eax; ret"},

    // Touches each page of a frame of rax bytes, in order, and changes no register but r10 and r11.
    {"__chkstk", ".text",
     "lea 8(%rsp), %r10; mov %r10, %r11; sub %rax, %r11; "
     "1: sub $4096, %r10; cmp %r11, %r10; jb 2f; testb %al, (%r10); jmp 1b; 2: testb %al, (%r11); ret"},

    // /GS. The cookie is a constant, so it finds accidents, but is no defence.
    {"__security_cookie", ".data", ".quad 0x2b992ddfa233"},
    {"__security_check_cookie", ".text",
     "cmp __security_cookie(%rip), %rcx; jne 1f; ret; 1: mov $2, %ecx; int $0x29"},
    {"__report_rangecheckfailure", ".text", "mov $8, %ecx; int $0x29"},
    {"__GSHandlerCheck", ".text", "mov $1, %eax; ret"},  // Lets an exception pass.

    // A local static's guard is 0 at first and -1 while it is built. It is ready when it is not above the
    // epoch.
    {"_Init_thread_epoch", ".section .tls$,\"w\"", ".long 0x80000000"},
    {"_Init_thread_header", ".text",
     "1: pause; xor %eax, %eax; mov $-1, %edx; lock cmpxchg %edx, (%rcx); cmp %edx, %eax; je 1b; ret"},
    {"_Init_thread_footer", ".text", "movl $0x80000000, (%rcx); ret"},
    {"_Init_thread_abort", ".text", "movl $0, (%rcx); ret"},

    // The checks of a debug build, and of /guard:cf, which are left undone.
    {"_RTC_InitBase _RTC_Shutdown _RTC_CheckStackVars", ".text", "ret"},
    {"__guard_dispatch_icall_fptr", ".data", ".quad 1f; .text; 1: jmp *%rax"},

    // new and new[], which end the program where they would throw; and the forms of delete.
    {"??2@YAPEAX_K@Z ??_U@YAPEAX_K@Z", ".text",
     "sub $40, %rsp; call malloc; test %rax, %rax; jnz 1f; call abort; 1: add $40, %rsp; ret"},
    {"??3@YAXPEAX@Z ??3@YAXPEAX_K@Z ??_V@YAXPEAX@Z ??_V@YAXPEAX_K@Z", ".text", "jmp free"},
    {"__std_terminate", ".text", "jmp abort"},
});

}  // namespace

std::optional<MsvcParts> supply_msvc_parts(const ResolvedInputs& resolved) {
  const Inputs& inputs = resolved.inputs;
  if (inputs.machine != coff::machine_x64 || !inputs.request().is_final() ||
      first_with_cuda(resolved.resolution) == nullptr)
    return std::nullopt;
  MsvcParts supplied;
  std::string source;
  for (const auto& [names, section, definition] : runtime_parts) {
    std::string labels;
    for (const std::string& name : split(names, " ")) {
      const auto symbol = inputs.symbols().find(name);
      if (!symbol || !resolved.resolution[*symbol].is_undefined() ||
          resolved.reader.default_libraries_define(*symbol))
        continue;
      supplied.names.push_back(name);
      // Old assemblers know no quotes.
      labels += fmt::format(".globl {0}\n{0}:\n", name.starts_with('?') ? fmt::format("\"{}\"", name) : name);
    }
    if (!labels.empty()) source += fmt::format("{}\n.balign 8\n{}{}\n", section, labels, definition);
  }
  if (source.empty()) return std::nullopt;
  supplied.object = resolved.context.probes.assemble(source);
  return supplied;
}

std::optional<Strings> notes_on_msvc_symbol(std::string_view name) {
  name = coff::undecorated(name, coff::machine_x64);
  const std::string dll = "or make a DLL of it with nvcc --shared, and link to that";
  if (starts_with_any(name, {"__stdio_common_", "__acrt_", "_invalid_parameter", "_invoke_watson"}))
    return Strings{
        "that is in the Universal C Runtime: use a MinGW for UCRT, as GHC's and MSYS2's ucrt64 are", dll};
  if (starts_with_any(name, {"__Cxx", "_Cxx", "__GSHandlerCheck_", "__std_exception"}) ||
      name == "??_7type_info@@6B@")
    return Strings{"that is for MSVC's exceptions and type information: compile with -Xcompiler /EHs-c-,/GR-",
                   dll};
  if (name.starts_with('?') && contains(name, "@std@@"))
    return Strings{"that is in MSVC's C++ library, which MinGW cannot link: keep std out of the CUDA sources",
                   dll};
  if (starts_with_any(name, {"__security_", "__GS", "_RTC_", "__guard_", "__isa_", "__std_", "__vcrt_",
                             "_Mtx_", "_Thrd_"}))
    return Strings{"that is in MSVC's runtime, which MinGW lacks: compile with -Xcompiler /GS-,/O2", dll};
  if (name.starts_with('?'))
    return Strings{
        "MSVC and MinGW spell C++ names differently, so declare what passes between them extern \"C\""};
  return std::nullopt;
}

}  // namespace gpu_ld
