// The kernels that turn groups into columns of results. A work-item takes one group.
#pragma once

#include <cstdint>

#include "../../engine/totals/families.hpp"
#include "../memory.hpp"

namespace safe_numbers::builtin {

// Where one key lies among a group's words, as host::KeyLayout says. `null_shift` is negative if it
// cannot be null.
struct KeyPlace {
  Type type;
  std::uint32_t word;
  std::uint32_t shift;
  std::uint32_t null_word;
  std::int32_t null_shift;

  [[nodiscard]] std::uint32_t bytes() const { return static_cast<std::uint32_t>(bytes_of(type)); }
  [[nodiscard]] any_value sign() const {
    const bool has = with_type(type, []<class T>(T /*type*/) { return raw_signed<T>; });
    return any_value{has ? 1 : 0} << (8 * bytes() - 1);
  }
  [[nodiscard]] any_value read(const std::uint64_t* words, std::uint64_t flip) const {
    if (bytes() > sizeof flip) return {words[word] ^ flip, words[word + 1] ^ flip};
    return (words[word] ^ flip) >> shift & ~std::uint64_t{0} >> (64 - 8 * bytes());
  }
  [[nodiscard]] bool is_null(const std::uint64_t* words, std::uint64_t flip) const {
    return null_shift >= 0 && ((words[null_word] ^ flip) >> null_shift & 1) != 0;
  }
};

// Adds one key of the index to words that start as zeros, in a form that orders the groups: with
// its sign flipped, or as its element of `ranks`.
struct order_key {
  static constexpr bool checks_no_index = true;

  void operator()(sycl::id<1> item, std::uint8_t type, std::uint32_t word, std::uint32_t shift,
                  std::uint32_t null_word, std::int32_t null_shift, std::uint32_t words,
                  in<std::uint64_t> keys, std::uint64_t seed, in<std::uint32_t> ranks,
                  inout<std::uint64_t> ordered) const {
    const KeyPlace place{static_cast<Type>(type), word, shift, null_word, null_shift};
    const std::uint64_t* const from = keys.data() + item[0] * words;
    std::uint64_t* const to = ordered.data() + item[0] * words;
    if (place.is_null(from, seed)) {
      to[null_word] |= std::uint64_t{1} << null_shift;
      return;
    }
    any_value key = place.read(from, seed) ^ place.sign();
    if (key < ranks.size()) key = ranks.data()[key.low];
    const bool wide = place.bytes() > sizeof seed;
    to[word] |= wide ? key.high : key.low << shift;
    if (wide) to[word + 1] = key.low;
  }
};

struct finish_key {
  static constexpr bool checks_no_index = true;

  void operator()(sycl::id<1> item, std::uint8_t type, std::uint32_t word, std::uint32_t shift,
                  std::uint32_t null_word, std::int32_t null_shift, std::uint32_t words,
                  in<std::uint64_t> ordered, in<std::uint32_t> order, out<std::uint8_t> values,
                  out<std::uint8_t> states) const {
    const KeyPlace place{static_cast<Type>(type), word, shift, null_word, null_shift};
    const std::uint64_t* const from = ordered.data() + std::uint64_t{order.data()[item[0]]} * words;
    const bool absent = place.is_null(from, 0);
    const any_value key = absent ? 0 : place.read(from, 0) ^ place.sign();
    with_bytes(place.bytes(), [&]<class T>(T /*type*/) {
      at_address<T>(address_of(values.data()))[item[0]] = as<T>(key);
    });
    states.data()[item[0]] = static_cast<raw::u8>(absent ? TotalState::null : TotalState::present);
  }
};

// Most integer totals are plain sums, and a driver is slow to load all that a mean needs.
struct PlainSum : IntegerSum {
  TotalState finish(const Instruction& instruction, std::uint64_t /*count*/, std::byte* out) const {
    return give_decimal(within_digits(sum, instruction.digits), out);
  }
};

// Stands for the states of min and max at every type, which are small enough to share a kernel.
struct AnyExtreme {};
// Likewise for first and last, whose values are only copied.
struct AnyEnd {};

// The total takes `length` words from word `first` of each record, and `wide` is 0 or where
// the wide values of an extreme are, or the value of a first or a last. `count` is the word that
// counts its values, and is negative if there is at least one and their number does not matter.
// With no `order` there is one group. The other scalars are fields of the total's instruction.
template <class State>
struct finish {
  static constexpr bool checks_no_index = true;

  void operator()(sycl::id<1> item, in<std::int64_t> totals, std::uint32_t words,
                  std::uint32_t first, std::uint32_t length, std::int32_t lowest,
                  std::uint32_t wide, std::int32_t count, in<std::uint32_t> order, std::uint8_t op,
                  std::uint8_t type, std::int64_t mode, std::int64_t shift, std::int64_t digits,
                  out<std::uint8_t> values, out<std::uint8_t> states) const {
    const Instruction instruction{.op = static_cast<Op>(op),
                                  .type = static_cast<Type>(type),
                                  .rounding = mode,
                                  .shift = shift,
                                  .digits = digits};
    const std::uint64_t group = order.size() != 0 ? order.data()[item[0]] : 0;
    const std::int64_t* const record = totals.data() + group * words;
    const auto finish_as = [&](auto state) {
      state.absorb({record + first, length, lowest, wide != 0 ? record + wide : nullptr});
      states.data()[item[0]] = static_cast<std::uint8_t>(finish_total(
          state, instruction, count >= 0 ? static_cast<std::uint64_t>(record[count]) : 1,
          at_address<std::byte>(address_of(values.data())) + item[0] * result_bytes(instruction)));
    };
    if constexpr (std::same_as<State, AnyExtreme>) {
      with_type(instruction.type, [&]<class T>(T /*type*/) {
        instruction.op == Op::min ? finish_as(Least<T>{}) : finish_as(Greatest<T>{});
      });
    } else if constexpr (std::same_as<State, AnyEnd>) {
      with_bytes(static_cast<std::uint32_t>(bytes_of(instruction.type)),
                 [&]<class T>(T /*type*/) { finish_as(First<T>{}); });
    } else {
      finish_as(State{});
    }
  }
};

}  // namespace safe_numbers::builtin

#define SAFE_SYCL_FINISH_KERNEL(name, State)                                                    \
  using name = finish<State>;                                                                   \
  SAFE_NUMBERS_KERNEL(name, totals, words, first, length, lowest, wide, count, order, op, type, \
                      mode, shift, digits, values, states)
