// Makes the loops of rule_loops.hpp from the rules.
#pragma once

#include <algorithm>
#include <cstring>
#include <utility>

#include "../../../engine/element_operation.hpp"
#include "../../../engine/status.hpp"
#include "../../system/prefetcher.hpp"
#include "../../system/vectors.hpp"
#include "rule_loops.hpp"

namespace safe_sycl::host {

template <class Rule>
inline constexpr bool is_conversion = false;
template <class To>
inline constexpr bool is_conversion<rules::convert<To>> = !is_wide<To>;

// The rules that become vector instructions, and are common enough to repay a loop for each set.
template <class Rule, class T>
constexpr bool is_hot() {
  using namespace rules;
  if constexpr (one_of<Rule, add, sub, mul, eq, ne, lt, le, gt, ge>) return true;
  if constexpr (is_wide<T>) return false;
  if constexpr (std::same_as<Rule, rules::div>) return raw_float<T>;
  return (is_conversion<Rule> && raw_integer<T>) ||
         one_of<Rule, neg, rules::abs, least, greatest, bit_and, bit_or, bit_xor, bit_not, identity,
                popcount, widening_mul, rules::sqrt, rules::fma, rules::floor, rules::ceil,
                rules::trunc, rules::rint, convert<double>, convert<float>>;
}

// Multiplies narrow unsigned integers, and returns whether any product overflowed. The rule itself
// is not used, because compilers turn its test into an instruction that has no vector form.
template <class T>
SAFE_NUMBERS_INLINE bool multiply_unsigned(std::size_t rows, T* __restrict result, const T* a,
                                           const T* b) {
  double_width_t<T> products = 0;
  for (std::size_t i = 0; i < rows; ++i) {
    const auto product = multiply_whole(a[i], b[i]);
    result[i] = static_cast<T>(product);
    products |= product;
  }
  return products > max_of<T>;
}

// Multiplies two i128 values, with a shortcut where one of them fits 64 bits. That covers nearly
// every product that does not overflow, and takes half as many steps as the rule does.
SAFE_NUMBERS_INLINE outcome<raw::i128> multiply_wide(raw::i128 a, raw::i128 b) {
  const auto sign_of = [](std::uint64_t x) {
    return static_cast<std::uint64_t>(static_cast<std::int64_t>(x) >> 63);
  };
  const bool b_is_short = b.upper() == sign_of(b.low);
  if (std::min(b.upper() ^ sign_of(b.low), a.upper() ^ sign_of(a.low)) != 0) [[unlikely]]
    return rules::mul::apply(a, b);
  const std::uint64_t swap = b_is_short ? 0 : a.low ^ b.low;
  const std::uint64_t factor = b.low ^ swap;
  const std::uint64_t low = a.low ^ swap;
  const std::uint64_t high = a.upper() ^ b.upper() ^ sign_of(factor);
  const __uint128_t bottom = static_cast<__uint128_t>(low) * factor;
  const __int128_t top =
      static_cast<__int128_t>(static_cast<std::int64_t>(high)) * static_cast<std::int64_t>(factor) +
      static_cast<std::uint64_t>(bottom >> 64) - (low & sign_of(factor));
  return {{static_cast<std::uint64_t>(top), static_cast<std::uint64_t>(bottom)},
          top != static_cast<std::int64_t>(top)};
}

template <class Rule>
struct Quickly {
  template <class... T>
  SAFE_NUMBERS_INLINE auto operator()(T... x) const {
    if constexpr (std::same_as<Rule, rules::mul> && (std::same_as<T, raw::i128> && ...)) {
      return multiply_wide(x...);
    } else {
      return Rule::apply(x...);
    }
  }
};

template <class Row, class... T>
struct MakeLoops {
  using Operation = element_operation<Row, T...>;
  using R = typename Operation::R;
  using Positions = std::index_sequence_for<T...>;

  template <class Use, std::size_t... I>
  SAFE_NUMBERS_INLINE static auto at(std::size_t row, const Operands& operands, Use use,
                                     std::index_sequence<I...> /*positions*/) {
    return use(static_cast<const T*>(std::get<I>(operands))[row]...);
  }

  static Operation operation_for(const RuleOptions& options) {
    Operation made{options.policy, options.mode, options.low != nullptr, {}, {}};
    if (made.bounded) {
      std::memcpy(&made.low, options.low, sizeof(R));
      std::memcpy(&made.high, options.high, sizeof(R));
    }
    return made;
  }

  static bool quick(std::size_t rows, void* __restrict result, const void* a, const void* b,
                    const void* c) {
    if constexpr (std::same_as<typename Row::rule, rules::mul> && raw_unsigned<R> &&
                  sizeof(R) < 8) {
      return multiply_unsigned(rows, static_cast<R*>(result), static_cast<const R*>(a),
                               static_cast<const R*>(b));
    }
    const Operands operands{a, b, c};
    // The flag is as wide as the values, so that each vector lane can keep one of its own.
    using Flag = integer_t<std::min(bits_of<R>, 64), false>;
    Flag failed = 0;
    for (std::size_t i = 0; i < rows; ++i) {
      if constexpr (std::same_as<typename Row::rule, rules::mul> && raw_integer<R> &&
                    sizeof(R) >= 8) {
        prefetch_beyond(static_cast<const R*>(a) + i, static_cast<const R*>(b) + i,
                        static_cast<R*>(result) + i);
      }
      const auto made = at(i, operands, Quickly<typename Row::rule>{}, Positions{});
      static_cast<R*>(result)[i] = made.value;
      failed |= made.failed ? static_cast<Flag>(-1) : Flag{0};
    }
    return failed != 0;
  }

  static std::uint8_t general(std::size_t rows, void* __restrict result, const Operands& given,
                              const RuleOptions& options, std::uint8_t* __restrict flags) {
    const Operands operands = given;
    const Operation decide = operation_for(options);
    std::uint8_t seen = 0;
    for (std::size_t i = 0; i < rows; ++i) {
      const element_result<R> made = at(i, operands, decide, Positions{});
      static_cast<R*>(result)[i] = made.value;
      flags[i] = (made.failed ? row_failed : 0) | (made.flagged ? row_flagged : 0);
      seen |= flags[i];
    }
    return seen;
  }

  static failure explain(std::size_t row, const Operands& operands, const RuleOptions& options) {
    return at(
        row, operands, [&](T... x) { return operation_for(options).explain(x...); }, Positions{});
  }

  template <class Own>
  static constexpr RuleLoops loops() {
    if constexpr (!is_hot<typename Row::rule, Own>()) {
      return {nullptr, general, explain};
    } else if constexpr (Row::has_policies && !is_wide<Own>) {
      return {vectorised<quick>, vectorised<general>, explain};
    } else {
      return {vectorised<quick>, general, explain};
    }
  }
};

template <bool Wanted, class Row>
const RuleLoops* loops_in_row([[maybe_unused]] Type type) {
  if constexpr (Wanted) {
    return with_type(type, []<class T>(T /*type*/) -> const RuleLoops* {
      if constexpr (Row::takes(type_of<T>())) {
        static constexpr RuleLoops made = Row::template at<MakeLoops, T>::template loops<T>();
        return &made;
      }
      return nullptr;
    });
  }
  return nullptr;
}

template <std::size_t Part>
const RuleLoops* loops_in_part(Rule rule, Type type) {
#define SAFE_SYCL_FIND(name, ...) \
  loops_in_row<static_cast<std::size_t>(Rule::name) % rule_parts == Part, rows::name>,
  static constexpr std::array finders{SAFE_SYCL_RULES(SAFE_SYCL_FIND)};
#undef SAFE_SYCL_FIND
  return finders.at(static_cast<std::size_t>(rule))(type);
}

}  // namespace safe_sycl::host
