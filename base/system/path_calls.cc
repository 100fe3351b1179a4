#include "base/system/path_calls.h"

#include <elf.h>
#include <fcntl.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/uio.h>

#include <array>
#include <climits>
#include <cstring>

#include <linux/audit.h>
#include <linux/seccomp.h>

namespace leitai {
namespace {

constexpr int kNone = -1;

struct PathCall {
  int number;
  // Its number for 32-bit x86 programs.
  int narrow_number;
  PathUse use;
  // The positions of its arguments: the folder that a relative path starts from, the path, and the
  // flags of an open, which openat2 has at the start of a structure.
  int folder;
  int path;
  int flags = kNone;
};

// A call with two paths has two rows.
constexpr std::array kPathCalls = std::to_array<PathCall>({
#ifdef __x86_64__
    {SYS_open, 5, PathUse::kRead, kNone, 0, 1},      {SYS_creat, 8, PathUse::kWrite, kNone, 0},
    {SYS_stat, 195, PathUse::kLook, kNone, 0},       {SYS_lstat, 196, PathUse::kLook, kNone, 0},
    {SYS_access, 33, PathUse::kLook, kNone, 0},      {SYS_readlink, 85, PathUse::kLook, kNone, 0},
    {SYS_mkdir, 39, PathUse::kWrite, kNone, 0},      {SYS_mknod, 14, PathUse::kWrite, kNone, 0},
    {SYS_symlink, 83, PathUse::kWrite, kNone, 1},    {SYS_unlink, 10, PathUse::kWrite, kNone, 0},
    {SYS_chmod, 15, PathUse::kUpdate, kNone, 0},     {SYS_rename, 38, PathUse::kUpdate, kNone, 0},
    {SYS_rename, 38, PathUse::kWrite, kNone, 1},     {SYS_link, 9, PathUse::kUpdate, kNone, 0},
    {SYS_link, 9, PathUse::kWrite, kNone, 1},
#endif
    {SYS_openat, 295, PathUse::kRead, 0, 1, 2},      {SYS_openat2, 437, PathUse::kRead, 0, 1, 2},
    {SYS_newfstatat, 300, PathUse::kLook, 0, 1},     {SYS_statx, 383, PathUse::kLook, 0, 1},
    {SYS_faccessat, 307, PathUse::kLook, 0, 1},      {SYS_faccessat2, 439, PathUse::kLook, 0, 1},
    {SYS_readlinkat, 305, PathUse::kLook, 0, 1},     {SYS_execve, 11, PathUse::kRun, kNone, 0},
    {SYS_execveat, 358, PathUse::kRun, 0, 1},        {SYS_chdir, 12, PathUse::kEnter, kNone, 0},
    {SYS_mkdirat, 296, PathUse::kWrite, 0, 1},       {SYS_mknodat, 297, PathUse::kWrite, 0, 1},
    {SYS_symlinkat, 304, PathUse::kWrite, 1, 2},     {SYS_unlinkat, 301, PathUse::kWrite, 0, 1},
    {SYS_truncate, 193, PathUse::kUpdate, kNone, 0}, {SYS_fchmodat, 306, PathUse::kUpdate, 0, 1},
    {SYS_utimensat, 320, PathUse::kUpdate, 0, 1},    {SYS_renameat, 302, PathUse::kUpdate, 0, 1},
    {SYS_renameat, 302, PathUse::kWrite, 2, 3},      {SYS_renameat2, 353, PathUse::kUpdate, 0, 1},
    {SYS_renameat2, 353, PathUse::kWrite, 2, 3},     {SYS_linkat, 303, PathUse::kUpdate, 0, 1},
    {SYS_linkat, 303, PathUse::kWrite, 2, 3},
});

#ifdef __x86_64__
constexpr uint32_t kOwnArchitecture = AUDIT_ARCH_X86_64;
#else
constexpr uint32_t kOwnArchitecture = AUDIT_ARCH_AARCH64;
#endif

PathUse UseOfOpen(uint64_t flags) {
  if ((flags & O_PATH) != 0) return PathUse::kLook;
  if ((flags & O_ACCMODE) == O_WRONLY || (flags & (O_TRUNC | O_EXCL)) != 0 ||
      (flags & O_TMPFILE) == O_TMPFILE) {
    return PathUse::kWrite;
  }
  return (flags & O_ACCMODE) == O_RDWR ? PathUse::kUpdate : PathUse::kRead;
}

void AddRules(uint32_t architecture, int PathCall::* number, std::vector<sock_filter>& program) {
  std::vector<sock_filter> rules = {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr))};
  const auto add = [&](uint32_t call, uint32_t action) {
    rules.push_back(BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 1));
    rules.push_back(BPF_STMT(BPF_RET | BPF_K, action));
  };
  for (uint32_t row = 0; row < kPathCalls.size(); ++row)
    add(kPathCalls[row].*number, SECCOMP_RET_TRACE | row);
  // A ring opens files with no system call. Programs do without it, as they do in containers.
  add(SYS_io_uring_setup, SECCOMP_RET_ERRNO | ENOSYS);
  rules.push_back(BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW));
  program.push_back(
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, architecture, 0, static_cast<uint8_t>(rules.size())));
  program.insert(program.end(), rules.begin(), rules.end());
}

bool TransferRegisters(pid_t thread, user_regs_struct& registers, bool write) {
#ifdef __x86_64__
  // Unlike a register set, this has one layout for 32-bit and 64-bit programs.
  return ptrace(write ? PTRACE_SETREGS : PTRACE_GETREGS, thread, nullptr, &registers) == 0;
#else
  iovec buffer{&registers, sizeof registers};
  return ptrace(write ? PTRACE_SETREGSET : PTRACE_GETREGSET, thread, NT_PRSTATUS, &buffer) == 0;
#endif
}

}  // namespace

std::vector<sock_filter> PathCallFilter() {
  std::vector<sock_filter> program = {
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, arch))};
  AddRules(kOwnArchitecture, &PathCall::number, program);
#ifdef __x86_64__
  AddRules(AUDIT_ARCH_I386, &PathCall::narrow_number, program);
#endif
  // A program whose files we could not follow must not run at all.
  program.push_back(BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS));
  return program;
}

std::optional<StoppedCall> StoppedCall::Of(pid_t thread) {
  StoppedCall call(thread);
  if (!TransferRegisters(thread, call.registers_, false)) return std::nullopt;
#ifdef __x86_64__
  constexpr uint64_t kNarrowCodeSegment = 0x23;
  call.narrow_ = call.registers_.cs == kNarrowCodeSegment;
#endif
  return call;
}

unsigned long long& StoppedCall::Register(int position) {
#ifdef __x86_64__
  user_regs_struct& all = registers_;
  return *(narrow_ ? std::array{&all.rbx, &all.rcx, &all.rdx, &all.rsi}
                   : std::array{&all.rdi, &all.rsi, &all.rdx, &all.r10})[position];
#else
  return registers_.regs[position];
#endif
}

uint64_t StoppedCall::Argument(int position) {
  return narrow_ ? static_cast<uint32_t>(Register(position)) : Register(position);
}

std::string StoppedCall::ReadText(uint64_t address) const {
  // Aligned words never reach into a page beyond the text's end.
  const size_t skipped = address % sizeof(long);
  std::string text;
  for (uint64_t at = address - skipped; text.size() < PATH_MAX; at += sizeof(long)) {
    errno = 0;
    const long word = ptrace(PTRACE_PEEKDATA, thread_, at, nullptr);
    if (errno != 0) break;
    const size_t start = std::max(text.size(), skipped);
    text.append(reinterpret_cast<const char*>(&word), sizeof word);
    if (const size_t end = text.find('\0', start); end != std::string::npos)
      return text.substr(skipped, end - skipped);
  }
  return "";
}

std::vector<StoppedCall::Path> StoppedCall::Paths() {
  unsigned long row = 0;
  if (ptrace(PTRACE_GETEVENTMSG, thread_, nullptr, &row) != 0 || row >= kPathCalls.size())
    return {};
  std::vector<Path> paths;
  for (const PathCall& call : kPathCalls) {
    if (call.number != kPathCalls[row].number) continue;
    std::filesystem::path path = ReadText(Argument(call.path));
    if (path.empty()) continue;
    if (path.is_relative()) {
      const int folder = call.folder == kNone ? AT_FDCWD : static_cast<int>(Argument(call.folder));
      std::error_code closed;
      path = std::filesystem::read_symlink(folder == AT_FDCWD
                                               ? fmt::format("/proc/{}/cwd", thread_)
                                               : fmt::format("/proc/{}/fd/{}", thread_, folder),
                                           closed) /
             path;
    }
    if (path.is_relative()) continue;
    uint64_t flags = call.flags == kNone ? 0 : Argument(call.flags);
    if (call.number == SYS_openat2) flags = ptrace(PTRACE_PEEKDATA, thread_, flags, nullptr);
    paths.push_back(
        {call.path, std::move(path), call.flags == kNone ? call.use : UseOfOpen(flags)});
  }
  return paths;
}

std::optional<uint64_t> StoppedCall::Push(const std::string& text) {
  // A function may keep data this far beyond the stack pointer.
  constexpr uint64_t kRedZone = 128;
  std::vector<long> words(text.size() / sizeof(long) + 1);
  std::memcpy(words.data(), text.c_str(), text.size() + 1);
  pushed_bytes_ += words.size() * sizeof(long);
#ifdef __x86_64__
  const uint64_t top = registers_.rsp;
#else
  const uint64_t top = registers_.sp;
#endif
  const uint64_t address = top - top % sizeof(long) - kRedZone - pushed_bytes_;
  for (size_t i = 0; i < words.size(); ++i) {
    if (ptrace(PTRACE_POKEDATA, thread_, address + i * sizeof(long), words[i]) != 0)
      return std::nullopt;
  }
  return address;
}

uint64_t StoppedCall::Replace(int position, uint64_t value) {
  const uint64_t before = std::exchange(Register(position), value);
  TransferRegisters(thread_, registers_, true);
  return before;
}

void StoppedCall::Restore(int position, uint64_t value) {
  // On ARM the first argument's register now holds the result.
  if (kOwnArchitecture != AUDIT_ARCH_AARCH64 || position > 0) Replace(position, value);
}

}  // namespace leitai
