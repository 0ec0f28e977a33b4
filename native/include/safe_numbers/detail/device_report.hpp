// How a work-item writes the error record, and how it avoids paying for that when nothing fails.
#pragma once

#include <cstdint>
#include <safe_numbers/detail/config.hpp>
#include <safe_numbers/detail/error_record.hpp>
#include <safe_numbers/detail/failure.hpp>
#include <safe_numbers/detail/host_item.hpp>

#ifdef SAFE_NUMBERS_DETAIL_HAS_ERROR_RECORD

namespace safe_numbers::detail {

inline namespace SAFE_NUMBERS_UNIT {
inline sycl::ext::oneapi::experimental::device_global<error_record> device_record;
}

SAFE_NUMBERS_INLINE error_record& own_record() {
#ifdef SAFE_NUMBERS_DETAIL_HOST_KERNELS
  return *host_record;
#else
  return device_record.get();
#endif
}

// A linear id, as a part that a row of a work-group shares and a narrow part that it does not.
// A vectorised kernel keeps the second in registers for every lane.
struct position {
  std::uint64_t base;
  std::uint32_t offset = 0;
  std::uint64_t row_start = 0;
};

SAFE_NUMBERS_INLINE position this_position() {
#if defined(SAFE_NUMBERS_DETAIL_HOST_KERNELS)
  return {host_item()};
#elif defined(SAFE_NUMBERS_DETAIL_HAS_WORK_ITEM_ID)
  // Three dimensions describe every launch: the missing ones have a size of one.
  const auto item = sycl::ext::oneapi::this_work_item::get_nd_item<3>();
  const std::uint64_t row =
      item.get_global_id(0) * item.get_global_range(1) + item.get_global_id(1);
  const std::uint64_t row_start = row * item.get_global_range(2);
  return {row_start + item.get_group(2) * item.get_local_range(2),
          static_cast<std::uint32_t>(item.get_local_id(2)), row_start};
#else
  return {unknown_item};
#endif
}

// An NVIDIA thread may run several work-items of a range, so its own id does not say which one it
// is at. The pack builder joins these two marks through a register (see ptx-strides.ts). Left as
// they are, they give `own_item`.
inline constexpr std::uint64_t own_item = ~std::uint64_t{0};

#ifdef __NVPTX__
SAFE_NUMBERS_INLINE void mark_item(std::uint64_t item) {
  asm volatile("// safe_numbers: the item is %0" ::"l"(item));
}
#endif

SAFE_NUMBERS_INLINE std::uint64_t marked_item() {
  std::uint64_t item = own_item;
#if defined(__NVPTX__) && defined(SAFE_NUMBERS_DETAIL_HAS_WORK_ITEM_ID)
  asm volatile("mov.u64 %0, -1; // safe_numbers: the item" : "=l"(item));
#endif
  return item;
}

// Where the work-item is that an author's code is running.
SAFE_NUMBERS_INLINE position item_position(std::uint64_t marked = marked_item()) {
  return marked == own_item ? this_position() : position{marked};
}

#if defined(__SPIR__) && defined(SAFE_NUMBERS_DETAIL_HAS_WORK_ITEM_ID)
#define SAFE_NUMBERS_DETAIL_HAS_GATES 1

// True if `condition` is, and perhaps because it was for another work-item with the same `mark`.
//
// The CPU device runs work-items as vector lanes and executes a branch that differs by lane under a
// mask, taken or not, so a rare branch would cost every element in full. A masked store to one
// address is the exception: it becomes one test of all lanes. Lanes that want the branch therefore
// open a gate in memory, and all lanes read it back, which makes the branch the same for all.
SAFE_NUMBERS_INLINE bool through_gate(bool condition, unsigned which, std::uint32_t mark) {
  std::uint32_t* const gates = own_record().gates;
  const auto item = sycl::ext::oneapi::this_work_item::get_nd_item<3>();
  const std::size_t gate =
      item.get_group(2) % error_record::gate_count * error_record::gate_stride + which;
  // Always zero, but the compiler cannot tell, so it keeps the load apart from the store.
  const std::size_t zero = item.get_local_range(2) >> 48;
  if (condition) gates[gate] = mark;
  return __builtin_expect(gates[gate + zero] == mark, 0);
}
#endif

// False only if this work-item has nothing to report. It may be true for one that did not fail.
SAFE_NUMBERS_INLINE bool may_report(bool failed, [[maybe_unused]] position at) {
  // A check that the optimiser has proved leaves no trace, not even a look at the gate.
  if (__builtin_constant_p(failed) && !failed) return false;
#ifdef SAFE_NUMBERS_DETAIL_HAS_GATES
  if (!through_gate(failed, 0, 1)) return false;
  return own_record().key < tag_of(at.base);
#else
  if (__builtin_expect(!failed, 1)) return false;
  const error_record& record = own_record();
  return record.key < tag_of(at.base + at.offset) || record.trap != 0;
#endif
}

SAFE_NUMBERS_INLINE std::uint64_t raise_word(std::uint64_t& word, std::uint64_t value) {
#if defined(__SPIR__) && defined(__INTEL_LLVM_COMPILER)
  // sycl::atomic_ref would stay a chain of calls inside write_report, which is not optimised.
  using global_word = __attribute__((opencl_global)) std::uint64_t;
  return __spirv_AtomicUMax((global_word*)&word, __spv::Scope::Device,
                            __spv::MemorySemanticsMask::None, value);
#else
  return sycl::atomic_ref<std::uint64_t, sycl::memory_order::relaxed, sycl::memory_scope::device,
                          sycl::access::address_space::global_space>(word)
      .fetch_max(value);
#endif
}

// write_report takes all this through one pointer. The CPU device widens each argument to a vector,
// and those that it has to pass on the stack crash a kernel whose local memory has misaligned it.
struct pending_report {
  error_record* record;
  std::uint64_t base;
  std::uint64_t row_start;
  const char* message;
  const char* file;
  const void* operands;
  std::uint32_t offset;
  std::uint32_t line;
  std::uint8_t operand_bytes;
  error_kind kind;
  bool failed;
};

// Vectorising this function would take the CPU device's compiler many times longer than the kernel.
#ifdef __SPIR__
[[clang::optnone]]
#endif
[[gnu::noinline]] inline void write_report(const pending_report& pending) {
  if (!pending.failed) return;
  error_record& record = *pending.record;
  const std::uint64_t item = pending.base + pending.offset;
  const std::uint64_t tag = ~item << 8;
  // Reading first spares the atomics when many fail. An equal tag is this work-item's own earlier
  // failure, or an earlier kernel's, and stands.
  if (*static_cast<volatile std::uint64_t*>(&record.key) >= tag) return;
  if (raise_word(record.key, tag) >= tag) return;
  if (record.alarm != nullptr) {
    *record.alarm = 1;
#ifdef __SPIR__
    reinterpret_cast<volatile located_alarm*>(record.alarm)->record =
        reinterpret_cast<std::uintptr_t>(&record);
#endif
  }

  const report_header header{item - pending.row_start, pending.line,
                             static_cast<std::uint16_t>(pending.kind), pending.operand_bytes};
  const void* const parts[] = {&header, pending.operands, pending.message, pending.file};
  const unsigned sizes[] = {sizeof header, pending.operand_bytes, error_record::longest_message,
                            error_record::report_size};
  unsigned word = 0;
  for (unsigned part = 0; part < 4; ++part) {
    const bool is_text = part >= 2;
#ifdef __NVPTX__
#pragma nounroll  // its registers count against every kernel, and limit the threads that fit a card
#endif
    for (unsigned i = 0; i < sizes[part] && word < error_record::report_size; ++i) {
      unsigned char byte = static_cast<const unsigned char*>(parts[part])[i];
      if (is_text && i + 1 == sizes[part]) byte = 0;
      raise_word(record.report[word++], tag | byte);
      if (is_text && byte == 0) break;
    }
  }
}

SAFE_NUMBERS_INLINE void report(bool failed, position at, failure what, location where,
                                const void* operands = nullptr, std::uint8_t operand_bytes = 0) {
  error_record& record = own_record();
  write_report({&record, at.base, at.row_start, what.message, where.file, operands, at.offset,
                where.line, operand_bytes, what.kind, failed});
#ifdef __NVPTX__
  // `trap` would end the process's use of the GPU; `exit` ends one thread.
  if (failed && record.trap != 0) asm volatile("exit;");
#endif
}

#ifdef __NVPTX__
// A kernel is given the registers of its deepest chain of calls, taken or not, and the more it has,
// the fewer threads fit a card. So a failed check makes two short calls, one after the other.
template <class Explain>
[[gnu::noinline, gnu::cold]] failure explain_apart(Explain explain) {
  return explain();
}

[[gnu::noinline, gnu::cold]] inline void report_apart(failure what, const char* file, unsigned line,
                                                      std::uint64_t marked) {
  error_record& record = own_record();
  const position at = item_position(marked);
  [[clang::always_inline]] write_report({&record, at.base, at.row_start, what.message, file,
                                         nullptr, at.offset, line, 0, what.kind, true});
  if (record.trap != 0) asm volatile("exit;");
}
#elif defined(SAFE_NUMBERS_DETAIL_HOST_KERNELS)
// A vector loop repeats this call for each lane, and would do part of anything around it every
// time.
template <class Explain>
[[gnu::noinline, gnu::cold]] static void report_apart(Explain explain, const char* file,
                                                      unsigned line, std::uint64_t item) noexcept {
  const failure what = explain();
  write_report({host_record, item, 0, what.message, file, nullptr, 0, line, 0, what.kind, true});
}
#endif

}  // namespace safe_numbers::detail

#endif
