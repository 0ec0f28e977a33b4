// The element-wise kernel for any policy, nulls, bounds and rounding. Given no result array, it
// only checks.
#pragma once

#include <cstdint>

#include "elementwise.hpp"

namespace safe_numbers::builtin {

// In the order of POLICIES in lib/core/operations.ts.
enum class policy : std::uint8_t { throwing, saturating, wrapping, overflowing, checked };

// Specialised by the generated sources, for the rows of the table that have policies.
template <class Rule>
inline constexpr bool has_policies = false;

template <class Rule, class... T>
struct general_judge {
  using R = result_t<Rule, T...>;
  static constexpr bool always_stores = false;
  static constexpr bool takes_bounds = !std::same_as<value_t<Rule, T...>, bool>;

  std::uint64_t count;
  bitmap validity;
  policy chosen;
  rounding mode;
  bool bounded;
  R lo;
  R hi;

  SAFE_NUMBERS_INLINE verdict<R> operator()(std::uint64_t index, T... operands) const {
    const auto result = apply_rule<Rule>(mode, operands...);
    verdict<R> judged{result.value, result.failed, false};
    if constexpr (has_policies<Rule>) {
      if constexpr (raw_integer<R>) {
        const R limit = Rule::saturate(operands...);
        if (both(result.failed, chosen == policy::saturating)) judged.value = limit;
      }
      if (both(result.failed, chosen == policy::checked)) judged.value = R{0};
      judged.flagged = result.failed;
      judged.failed = either(both(result.failed, chosen == policy::throwing),
                             both(is_undefined<Rule>(operands...), chosen != policy::checked));
    }
    if constexpr (takes_bounds) {
      if (bounded) judged.failed |= (is_outside(judged.value) | ... | is_outside(operands));
    }
    if (validity.present && !validity.holds(index)) return {R{0}, false, chosen == policy::checked};
    if constexpr (chunk_length<R, T...> > 1) judged.flagged &= index < count;
    return judged;
  }

  [[nodiscard]] SAFE_NUMBERS_INLINE failure explain(T... operands) const {
    failure what{};
    if constexpr (takes_bounds) {
      if (bounded) {
        // An operand outside the bounds could never have been built, so that is said first.
        if ((explain_operand(operands, what) || ...)) return what;
        return with_rounding<Rule>(
            mode, [&](auto... x) { return rules::bounded<Rule>::explain(lo, hi, x...); },
            operands...);
      }
    }
    const auto explain_rule = [&](auto... x) {
      if constexpr (requires { Rule::explain(x...); }) what = Rule::explain(x...);
    };
    with_rounding<Rule>(mode, explain_rule, operands...);
    return what;
  }

 private:
  // Bounds belong to the result's type. An operand of another type, such as a count, has none.
  template <class Value>
  [[nodiscard]] SAFE_NUMBERS_INLINE unsigned is_outside([[maybe_unused]] Value value) const {
    if constexpr (std::same_as<Value, R>) {
      return rules::within_bounds::apply(lo, hi, value).failed;
    } else {
      return 0;
    }
  }

  template <class Value>
  SAFE_NUMBERS_INLINE bool explain_operand(Value value, [[maybe_unused]] failure& what) const {
    if constexpr (std::same_as<Value, R>) what = rules::within_bounds::explain(lo, hi, value);
    return is_outside(value) != 0;
  }
};

template <class Rule, class... T>
struct general {
  using R = result_t<Rule, T...>;
  static constexpr unsigned length = chunk_length<R, T...>;
  static constexpr bool checks_no_index = true;

  void operator()(sycl::id<1> item, std::uint64_t count, out<R> result, in<T>... arrays,
                  T... scalars, in<std::uint8_t> validity, inout<std::uint32_t> flags,
                  std::uint8_t policy_number, std::uint8_t rounding_mode, bool bounded, R lo,
                  R hi) const {
    const std::uint64_t first = item[0] * length;
    if (first >= count) return;
    const general_judge<Rule, T...> judge{count,
                                          {validity, count},
                                          static_cast<policy>(policy_number),
                                          static_cast<rounding>(rounding_mode),
                                          bounded,
                                          lo,
                                          hi};
    const std::uint32_t flagged =
        map_chunk(judge, item, result, operand<length>(arrays, scalars, count, item)...);

    if constexpr (has_policies<Rule>) {
      if (flags.size() < (count + 31) / 32) return;
      // The host fills the mask: with zeros for `overflowed`, and with ones for `validity`, whose
      // bits past the end are cleared here.
      std::uint32_t flips = flagged << first % 32;
      if (judge.chosen == policy::checked && first + length >= count && count % 32 != 0) {
        flips |= ~std::uint32_t{0} << count % 32;
      }
      if (flips == 0) return;
      sycl::atomic_ref<std::uint32_t, sycl::memory_order::relaxed, sycl::memory_scope::device,
                       sycl::access::address_space::global_space>(flags.data()[first / 32]) ^=
          flips;
    }
  }
};

}  // namespace safe_numbers::builtin
