// The steps that look for each row's value in a table, and give a u32 or else null. Their words are
// the table's address and its length.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "../../engine/index_table.hpp"
#include "../../engine/ordered_words.hpp"
#include "sources.hpp"

namespace safe_numbers::builtin {

using NumberInEachRow = std::array<std::uint32_t, rows_in_chunk>;

// `from` has the nulls and the failures of the operands.
SAFE_NUMBERS_INLINE Value found_numbers(const NumberInEachRow& numbers, const Value& from) {
  Value made{{}, from.nulls, from.failed};
  made.nulls |= rows_where([&](unsigned r) { return numbers[r] == not_found; });
  each_row([&](unsigned r) { made.rows[r] = numbers[r]; });
  return made;
}

// The shape is 1 if `b` is given.
template <bool Wide>
SAFE_NUMBERS_INLINE Value find_in_table(const Given& in) {
  const auto table =
      IndexTable<Wide>::of(at_address<std::uint64_t>(in.step.words[0]), in.step.words[1]);
  const auto key_of = [&](unsigned r) {
    return index_key(in.a.rows[r], in.step.shape != 0 ? as<raw::u32>(in.b.rows[r]) : 0);
  };
  NumberInEachRow numbers;
  if (table.is_direct()) {
    // The test of the table's form is outside the loop, so that the rows' loads start together.
    const auto* const places = at_address<std::uint32_t>(address_of(table.body));
    each_row([&](unsigned r) {
      const std::uint64_t place = table.place_of(key_of(r));
      // With no groups, a place cannot exceed 32 bits, which saves half the comparisons.
      const std::uint64_t at = in.step.shape != 0 ? place : static_cast<std::uint32_t>(place);
      numbers[r] = (at < table.size ? places[at] : 0) - 1;
    });
  } else {
    each_row([&](unsigned r) { numbers[r] = table.find(key_of(r)); });
  }
  Value operands = in.a;
  if (in.step.shape != 0) operands.inherit(in.b);
  return found_numbers(numbers, operands);
}

// The shape is as that of `lookup`.
SAFE_NUMBERS_INLINE Value search_in_range(const Given& in) {
  Value operands = in.a;
  operands.inherit(in.b);
  operands.inherit(in.c);
  NumberInEachRow start;
  NumberInEachRow end;
  each_row([&](unsigned r) {
    start[r] = as<raw::u32>(in.b.rows[r]);
    const std::uint64_t last =
        std::min<std::uint64_t>(as<raw::u32>(in.c.rows[r]), in.step.words[1]);
    end[r] = has_row(operands.present(), r) ? static_cast<std::uint32_t>(last) : 0;
  });
  with_bytes(in.step.shape & (has_sign - 1), [&]<class T>(T /*type*/) {
    const auto ordered = [&](T x) {
      if constexpr (sizeof(T) == sizeof(float) || sizeof(T) == sizeof(double)) {
        using Float = std::conditional_t<sizeof(T) == sizeof(float), float, double>;
        if ((in.step.shape & holds_floats) != 0) return ordered_bits<Float>(x);
      }
      return static_cast<T>(x ^ sign_bit<T>(in));
    };
    // Among floats, only a NaN has the greatest word.
    if ((in.step.shape & holds_floats) != 0) {
      operands.nulls |=
          rows_where([&](unsigned r) { return ordered(as<T>(in.a.rows[r])) == max_of<T>; });
    }
#pragma nounroll
    while (in_any_row([&](unsigned r) { return start[r] < end[r]; })) {
      each_row([&](unsigned r) {
        const bool goes_on = start[r] < end[r];
        const std::uint32_t middle = start[r] + (end[r] - start[r]) / 2;
        const T element = goes_on ? at_address<T>(in.step.words[0])[middle] : T{0};
        const bool is_above = ordered(as<T>(in.a.rows[r])) < ordered(element);
        if (both(goes_on, is_above)) end[r] = middle;
        if (both(goes_on, !is_above)) start[r] = middle + 1;
      });
    }
  });
  NumberInEachRow last;
  each_row([&](unsigned r) {
    last[r] = start[r] != as<raw::u32>(in.b.rows[r]) ? start[r] - 1 : not_found;
  });
  return found_numbers(last, operands);
}

}  // namespace safe_numbers::builtin
