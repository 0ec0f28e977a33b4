// The steps that apply the library's rules, and those that test a value's range.
#pragma once

#include <cstdint>

#include "../../engine/element_operation.hpp"
#include "../../engine/totals/float_rules.hpp"
#include "chunk_of_rows.hpp"

namespace safe_numbers::builtin {

// Computes each row of `like`, which gives the nulls and the failures so far. `compute` gives an
// outcome.
template <class Compute>
SAFE_NUMBERS_INLINE Value computed(Value like, Compute compute) {
  Value made = like;
  made.fail(rows_where([&](unsigned r) {
    decltype(compute(r)) result;
    [[clang::always_inline]] result = compute(r);
    made.rows[r] = held(result.value);
    return result.failed;
  }));
  return made;
}

SAFE_NUMBERS_INLINE Value of_both(const Given& in) {
  return {{}, in.a.nulls | in.b.nulls, in.a.failed | in.b.failed};
}

// A copy of a long rule for each row would make the interpreter slow to load.
template <class Rule, class T>
[[gnu::noinline]] static outcome<T> apply_apart(T a, T b) {
  return Rule::apply(a, b);
}

template <class Row, class T, class... Second>
struct applied {
  using Rule = typename Row::rule;
  static constexpr unsigned operands = 1 + sizeof...(Second);

  SAFE_NUMBERS_INLINE static Value run(const Given& in) {
    return computed(operands == 2 ? of_both(in) : in.a, [&](unsigned r) {
      if constexpr (is_wide<T> && std::is_base_of_v<rules::division<Rule>, Rule>) {
        return apply_apart<Rule>(as<T>(in.a.rows[r]), as<T>(in.b.rows[r]));
      } else {
        return apply_rule<Rule>(rounding::toward_zero, as<T>(in.a.rows[r]),
                                as<Second>(in.b.rows[r])...);
      }
    });
  }
};

// The exact product of two values that are known to fit an i64.
SAFE_NUMBERS_INLINE Value product_of_64(const Given& in) {
  return computed(of_both(in), [&](unsigned r) {
    return outcome<raw::i128>{
        whole_product(as<raw::i64>(in.a.rows[r]), as<raw::i64>(in.b.rows[r]))};
  });
}

SAFE_NUMBERS_INLINE bool is_narrow(const Value& value) {
  return !in_any_row([&](unsigned r) { return !fits_i64(value.rows[r]); });
}

SAFE_NUMBERS_INLINE Value product(const Given& in) {
  if (both(is_narrow(in.a), is_narrow(in.b))) [[likely]]
    return product_of_64(in);
  return computed(of_both(in), [&](unsigned r) {
    return apply_apart<rules::mul>(raw::i128{in.a.rows[r]}, raw::i128{in.b.rows[r]});
  });
}

// `a`, which fails outside a range. The words are the range's least value, and its length less one.
SAFE_NUMBERS_INLINE Value fit_range(const Given& in) {
  const any_value least{in.step.words[1], in.step.words[0]};
  const any_value span{in.step.words[3], in.step.words[2]};
  Value made = in.a;
  made.fail(rows_where([&](unsigned r) { return span < in.a.rows[r] - least; }));
  return made;
}

// `a`, which fails where its bits without the sign exceed the second word. The first masks them.
SAFE_NUMBERS_INLINE Value refuse_floats(const Given& in) {
  Value made = in.a;
  made.fail(rows_where(
      [&](unsigned r) { return (in.a.rows[r].low & in.step.words[0]) > in.step.words[1]; }));
  return made;
}

// The integer that orders as the float `a` does. The shape is the float's Type.
SAFE_NUMBERS_INLINE Value ordered_float(const Given& in) {
  return computed(in.a, [&](unsigned r) {
    return outcome<raw::i64>{static_cast<Type>(in.step.shape) == Type::f32
                                 ? to_ordered(as<float>(in.a.rows[r]))
                                 : to_ordered(as<double>(in.a.rows[r]))};
  });
}

}  // namespace safe_numbers::builtin
