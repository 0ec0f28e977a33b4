// The one door through which a failure leaves an operation: a throw on the host, the error record
// in a kernel, and a compile error in a constant expression.
#pragma once

#include <safe_numbers/detail/config.hpp>
#include <safe_numbers/detail/device_report.hpp>
#include <safe_numbers/detail/failure.hpp>
#include <string>
#include <type_traits>

namespace safe_numbers::detail {

// Not constexpr, so the compiler stops here and names it.
inline void operation_fails_in_a_constant_expression() {}

#ifdef SAFE_NUMBERS_ENABLE_SYCL
[[noreturn, gnu::cold]] inline void throw_located(failure what, location where) {
  throw_as(what.kind,
           std::string(where.file) + ':' + std::to_string(where.line) + ": " + what.message);
}
#endif

// `explain()` gives the failure. A kernel may call it, and ignore the answer, when `failed` is
// false, so it must be harmless for any operands. Call this unconditionally rather than under
// `if (failed)`: see may_report.
template <class Explain>
SAFE_NUMBERS_INLINE constexpr void check(bool failed, [[maybe_unused]] location where,
                                         [[maybe_unused]] Explain explain) {
  if (std::is_constant_evaluated()) {
    if (failed) operation_fails_in_a_constant_expression();
    return;
  }
#if !defined(SAFE_NUMBERS_ENABLE_SYCL)
  if (failed) [[unlikely]] {
    const failure what = explain();
    throw_as(what.kind, what.message);
  }
#elif !defined(SAFE_NUMBERS_DETAIL_ON_DEVICE)
  if (failed) [[unlikely]]
    throw_located(explain(), where);
#elif defined(SAFE_NUMBERS_DETAIL_HOST_KERNELS)
  const item_mark mark = host_mark;
  const std::uint64_t item = host_item();
  if (failed) [[unlikely]]
    report_apart(explain, where.file, where.line, item);
  // This shows the optimiser that the call has not changed it.
  host_mark = mark;
#elif defined(SAFE_NUMBERS_DETAIL_HAS_ERROR_RECORD) && defined(__NVPTX__)
  if (failed) [[unlikely]]
    report_apart(explain_apart(explain), where.file, where.line, marked_item());
#elif defined(SAFE_NUMBERS_DETAIL_HAS_ERROR_RECORD)
  const position at = this_position();
  if (may_report(failed, at)) report(failed, at, explain(), where);
#endif
}

// Applies a rule (see rules/rule.hpp) and reports its failure.
template <class Rule, class... Operands>
SAFE_NUMBERS_INLINE constexpr auto apply_checked(location where, Operands... operands) {
  const auto result = Rule::apply(operands...);
  if constexpr (requires { Rule::explain(operands...); }) {
    check(result.failed, where, [=] { return Rule::explain(operands...); });
  }
  return result.value;
}

}  // namespace safe_numbers::detail
