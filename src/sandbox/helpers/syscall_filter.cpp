#include "sandbox/helpers/syscall_filter.hpp"

#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace proctor::init {
namespace {

#ifdef __x86_64__
constexpr std::uint32_t native_architecture = AUDIT_ARCH_X86_64;
#elifdef __aarch64__
constexpr std::uint32_t native_architecture = AUDIT_ARCH_AARCH64;
#else
#error "add this processor's AUDIT_ARCH value"
#endif

constexpr std::uint32_t first_x32_call = 0x40000000;

sock_filter load(std::uint32_t offset) { return {.code = BPF_LD | BPF_W | BPF_ABS, .k = offset}; }

sock_filter give(std::uint32_t action) { return {.code = BPF_RET | BPF_K, .k = action}; }

// Skips `if_so` or `if_not` instructions.
sock_filter test(std::uint16_t comparison, std::uint32_t value, std::uint8_t if_so,
                 std::uint8_t if_not) {
  return {.code = static_cast<std::uint16_t>(BPF_JMP | comparison | BPF_K),
          .jt = if_so,
          .jf = if_not,
          .k = value};
}

std::vector<std::uint32_t> calls_that_change_owners() {
  std::vector<std::uint32_t> calls{SYS_fchown,    SYS_fchownat,  SYS_setuid,
                                   SYS_setgid,    SYS_setreuid,  SYS_setregid,
                                   SYS_setresuid, SYS_setresgid, SYS_setgroups};
#ifdef SYS_chown
  calls.insert(calls.end(), {SYS_chown, SYS_lchown});
#endif
  return calls;
}

}  // namespace

bool install_syscall_filter(Ownership ownership) {
  const sock_filter absent = give(SECCOMP_RET_ERRNO | ENOSYS);
  // Another calling convention has other numbers, and would slip past the tests below.
  std::vector<sock_filter> program{
      load(offsetof(seccomp_data, arch)), test(BPF_JEQ, native_architecture, 1, 0), absent,
      load(offsetof(seccomp_data, nr)),   test(BPF_JGE, first_x32_call, 0, 1),      absent};
  // The kernel's keyring is inherited from the operator, and shared between trials.
  for (const std::uint32_t call : {SYS_add_key, SYS_request_key, SYS_keyctl}) {
    program.insert(program.end(), {test(BPF_JEQ, call, 0, 1), absent});
  }
  if (ownership == Ownership::pretended) {
    for (const std::uint32_t call : calls_that_change_owners()) {
      program.insert(program.end(), {test(BPF_JEQ, call, 0, 1), give(SECCOMP_RET_ERRNO)});
    }
  }
  // A new user namespace opens much of the kernel. clone3's flags cannot be read from here, and
  // programs do without it.
  program.insert(program.end(), {test(BPF_JEQ, SYS_clone3, 0, 1), absent});
  for (const std::uint32_t call : {SYS_clone, SYS_unshare}) {
    program.insert(program.end(), {test(BPF_JEQ, call, 0, 4), load(offsetof(seccomp_data, args)),
                                   test(BPF_JSET, CLONE_NEWUSER, 0, 1),
                                   give(SECCOMP_RET_ERRNO | EPERM), give(SECCOMP_RET_ALLOW)});
  }
  // By lowering pid 1's limits a command could kill it, and so void its own failure.
  program.insert(program.end(), {test(BPF_JEQ, SYS_prlimit64, 0, 3),
                                 load(offsetof(seccomp_data, args)), test(BPF_JEQ, 1, 0, 1),
                                 give(SECCOMP_RET_ERRNO | EPERM), give(SECCOMP_RET_ALLOW)});

  const sock_fprog filter{.len = static_cast<std::uint16_t>(program.size()),
                          .filter = program.data()};
  return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
         prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) == 0;
}

}  // namespace proctor::init
