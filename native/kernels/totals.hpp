// Finds the groups of a piece's rows, and adds the rows to partial totals that the host then
// merges. Arrays of several words for each row or group hold all their first words first.
#pragma once

#include <cstdint>

#include "values.hpp"

namespace safe_numbers::builtin {

// Adds one key to the words of KeyLayout, which start as zero. `null_shift` is negative for none.
struct pack_key {
  static constexpr bool checks_no_index = true;

  void operator()(sycl::id<1> item, in<std::uint64_t> program, std::uint32_t value,
                  std::uint64_t rows, std::uint32_t word, std::uint8_t shift,
                  std::uint32_t null_word, std::int8_t null_shift,
                  inout<std::uint64_t> words) const {
    const row_of row{program, item[0]};
    std::uint64_t* const own = words.data() + row.index;
    if (row.status(value) != present) {
      if (null_shift >= 0) own[null_word * rows] |= std::uint64_t{1} << null_shift;
      return;
    }
    const any_value key = order_key(row.value(value), row.type(value));
    const bool wide = bytes_of(row.type(value)) > sizeof key.low;
    own[word * rows] |= wide ? key.upper() : key.low << shift;
    if (wide) own[(word + 1) * rows] = key.low;
  }
};

// `table` is a hash table of row numbers, which starts as zeros. Its size is a power of two above
// the number of rows. The first row to claim a place in it leads its group: it numbers the group
// and copies its keys. Other rows compare their keys with the leader's in `words`, so that none of
// them can read a key that is only half written.
struct find_groups {
  static constexpr bool checks_no_index = true;

  void operator()(sycl::id<1> item, in<std::uint8_t> kept, in<std::uint64_t> words,
                  std::uint32_t words_in_key, std::uint64_t seed, inout<std::uint32_t> table,
                  out<std::uint32_t> leaders, out<std::uint32_t> numbers, out<std::uint64_t> keys,
                  inout<std::uint32_t> groups) const {
    const std::uint64_t rows = kept.size();
    const auto row = static_cast<std::uint32_t>(item[0]);
    if (kept.data()[row] == 0) return;
    const auto word_of = [&](std::uint32_t of, std::uint64_t k) {
      return words.data()[k * rows + of];
    };
    std::uint64_t hash = seed;
    for (std::uint32_t k = 0; k < words_in_key; ++k) hash = mix(hash, word_of(row, k));
    std::uint32_t leader = row;
    for (std::uint64_t at = hash >> 32;; ++at) {
      std::uint32_t& place = table.data()[at & (table.size() - 1)];
      std::uint32_t holder = place;
      if (holder == 0 &&
          global_atomic<std::uint32_t>(place).compare_exchange_strong(holder, row + 1))
        break;
      bool same = true;
      for (std::uint32_t k = 0; k < words_in_key; ++k)
        same &= word_of(holder - 1, k) == word_of(row, k);
      if (!same) continue;
      leader = holder - 1;
      break;
    }
    leaders.data()[row] = leader;
    if (leader != row) return;
    const std::uint32_t number = global_atomic<std::uint32_t>(groups.data()[0]).fetch_add(1);
    numbers.data()[row] = number;
    for (std::uint32_t k = 0; k < words_in_key; ++k)
      keys.data()[k * rows + number] = word_of(row, k);
  }
};

// Finds which digits of a Partial::float_total the values of a sink's operand reach, so that each
// of many groups needs words for those alone. It raises range[0] to the number of digits from the
// lowest one on, and range[1] to one more than the highest.
struct find_float_digits {
  static constexpr bool checks_no_index = true;

  void operator()(sycl::id<1> item, in<std::uint64_t> program, std::uint32_t at,
                  in<std::uint8_t> kept, inout<std::uint64_t> range) const {
    const row_of row{program, item[0]};
    const std::int64_t operand = row.program[at].instruction.a;
    if (kept.data()[row.index] == 0 || row.status(operand) != present) return;
    const Type type = row.type(operand);
    const FloatParts parts = float_parts(row.value(operand), type);
    if (parts.whole == 0) return;
    const auto lowest_bit = static_cast<unsigned>(parts.exponent - lowest_float_digit);
    const unsigned highest_bit = lowest_bit + (type == Type::f32 ? 23 : 52);
    raise_to(range.data()[0], float_digits - lowest_bit / 32);
    raise_to(range.data()[1], highest_bit / 32 + 1);
  }
};

// One partial total: `length` words that lie `stride` apart.
struct partial_total {
  std::uint64_t* words;
  std::uint64_t stride;
  std::uint32_t length;
  std::uint32_t skipped_digits;

  void add(const row_of& row, const Instruction& instruction, Partial kind,
           bool second_pass) const {
    if (kind == Partial::rows || kind == Partial::count) return add_to(words[0], 1);
    const Type type = row.type(instruction.a);
    const any_value a = row.value(instruction.a);
    if (kind == Partial::min || kind == Partial::max) {
      const any_value key = kind == Partial::max ? order_key(a, type) : ~order_key(a, type);
      // The upper half is settled first, and then the lower one among the rows that have it.
      const bool wide = bytes_of(type) > sizeof key.low;
      if (wide && !second_pass) return raise_to(words[stride], key.upper());
      if (!wide || words[stride] == key.upper()) raise_to(words[0], key.low);
      return;
    }
    term product = term_of(a, type);
    u256 size{0, product.size};
    if (instruction.b != none) {
      const term other = term_of(row.value(instruction.b), type);
      size = multiply_whole(product.size, other.size);
      product = {0, product.exponent + other.exponent, product.negative != other.negative};
    }
    const int place = is_float(type) ? product.exponent - lowest_float_digit : 0;
    size = size << place % 32;
    // The test of `length` matters only if the caller changed an array after find_float_digits.
    for (std::uint32_t k = static_cast<unsigned>(place) / 32 - skipped_digits;
         size != 0 && k < length; ++k, size = size >> 32) {
      const std::uint64_t digit = lower_half(size.low.low);
      add_to(words[k * stride], product.negative ? 0 - digit : digit);
    }
  }

 private:
  struct term {
    raw::u128 size;
    int exponent;
    bool negative;
  };

  static term term_of(any_value value, Type type) {
    if (!is_float(type)) {
      const bool negative = type != Type::u128 && raw::i128{value} < 0;
      return {negative ? -value : value, 0, negative};
    }
    const FloatParts parts = float_parts(value, type);
    return {magnitude(parts.whole), parts.exponent, parts.whole < 0};
  }
};

// Each group has `copies` partial totals, so that fewer work-items want the same word. `width` is
// how many there are in all. With no `leaders` there is one group.
struct add_to_totals {
  static constexpr bool checks_no_index = true;

  void operator()(sycl::id<1> item, in<std::uint64_t> program, std::uint32_t at, std::uint8_t kind,
                  bool second_pass, in<std::uint8_t> kept, in<std::uint32_t> leaders,
                  in<std::uint32_t> numbers, std::uint32_t copies, std::uint64_t width,
                  std::uint32_t words, std::uint32_t skipped_digits,
                  inout<std::uint64_t> totals) const {
    const row_of row{program, item[0]};
    const Instruction& instruction = row.program[at].instruction;
    const auto partial = static_cast<Partial>(kind);
    if (kept.data()[row.index] == 0 ||
        (partial != Partial::rows && row.inherited(instruction) != present))
      return;
    const std::uint64_t group = leaders.size() != 0 ? numbers.data()[leaders.data()[row.index]] : 0;
    const std::uint64_t copy = static_cast<std::uint32_t>(row.index) % copies;
    const partial_total total{totals.data() + group * copies + copy, width, words, skipped_digits};
    total.add(row, instruction, partial, second_pass);
  }
};

}  // namespace safe_numbers::builtin
