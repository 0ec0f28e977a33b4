#include "division.hpp"

// The other hosts that packs have code for are Arm, which gives such a division a value.
#if defined(__linux__) && defined(__x86_64__)

#include <ucontext.h>

#include <csignal>
#include <cstddef>
#include <cstdint>
#include <mutex>

namespace safe_sycl::platform {
namespace {

thread_local unsigned on_this_thread = 0;
std::mutex counting;
unsigned in_process = 0;
struct sigaction earlier_action{};

// The length of an x86 instruction's operand: its ModRM byte, and any SIB byte and displacement.
std::size_t operand_length(const std::uint8_t* operand) {
  const unsigned mode = operand[0] >> 6U;
  if (mode == 3) return 1;
  const std::size_t sib = (operand[0] & 7U) == 4 ? 1 : 0;
  const bool is_far = mode == 2 || (mode == 0 && (operand[sib] & 7U) == 5);
  return 1 + sib + (is_far ? 4 : mode);
}

// The dividend is already where the quotient belongs. So this clears the remainder, and steps over
// the instruction: prefixes, then the opcode for bytes or for wider integers, then the divisor.
void divide_by_one(greg_t* registers) {
  constexpr std::uint8_t bytes = 0xf6;
  constexpr std::uint8_t wider = 0xf7;
  const auto* code = reinterpret_cast<const std::uint8_t*>(registers[REG_RIP]);
  while (*code != bytes && *code != wider) ++code;
  if (*code == bytes) registers[REG_RAX] &= ~greg_t{0xff00};
  if (*code == wider) registers[REG_RDX] = 0;
  registers[REG_RIP] = reinterpret_cast<greg_t>(code + 1 + operand_length(code + 1));
}

void on_signal(int signal, siginfo_t* info, void* context) {
  if (on_this_thread > 0 && info->si_code == FPE_INTDIV) {
    return divide_by_one(static_cast<ucontext_t*>(context)->uc_mcontext.gregs);
  }
  sigaction(signal, &earlier_action, nullptr);
  std::raise(signal);
}

}  // namespace

TolerantDivision::TolerantDivision() {
  ++on_this_thread;
  const std::lock_guard lock(counting);
  if (in_process++ > 0) return;
  struct sigaction action{};
  action.sa_sigaction = on_signal;
  action.sa_flags = SA_SIGINFO;
  sigaction(SIGFPE, &action, &earlier_action);
}

TolerantDivision::~TolerantDivision() {
  --on_this_thread;
  const std::lock_guard lock(counting);
  if (--in_process == 0) sigaction(SIGFPE, &earlier_action, nullptr);
}

}  // namespace safe_sycl::platform

#else

safe_sycl::platform::TolerantDivision::TolerantDivision() = default;
safe_sycl::platform::TolerantDivision::~TolerantDivision() = default;

#endif
