// The steps that read memory: columns at the rows in hand, and tables where a value says.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include "chunk_of_rows.hpp"

namespace safe_numbers::builtin {

// On an NVIDIA card the array is aligned to a whole chunk, and its last chunk may be read whole.
template <class T>
SAFE_NUMBERS_INLINE Value read_rows(const Given& in, std::uint64_t address) {
  constexpr unsigned at_once = std::min(rows_in_chunk, chunk_length<T>);
  Value made{};
#pragma unroll
  for (unsigned r = 0; r < rows_in_chunk; r += at_once) {
    const T* const from =
        on_nvidia ? at_address<T>(address) + in.chunk.row(0) + r
                  : at_address<T>(address) + std::min(in.chunk.row(r), in.launch.rows - 1);
    const chunk<T, at_once> read = load<at_once>(from, 0);
#pragma unroll
    for (unsigned k = 0; k < at_once; ++k) made.rows[r + k] = held(read[k]);
  }
  return made;
}

// The rows whose bits are set. `start` is the bit of the piece's first row, and is less than 8.
SAFE_NUMBERS_INLINE std::uint32_t read_bits(const Given& in, std::uint64_t address,
                                            std::uint32_t start) {
  const std::uint32_t first = start + in.chunk.row(0);
  const std::uint32_t last = start + std::min(in.chunk.row(rows_in_chunk - 1), in.launch.rows - 1);
  const auto* const bytes = at_address<std::uint8_t>(address);
  return (bytes[first / 8] | std::uint32_t{bytes[last / 8]} << 8) >> first % 8 & all_rows;
}

// For every load, the shape is a Nulls. The words are the address and the first bit of the column,
// and then those of its validity.
SAFE_NUMBERS_INLINE Value with_nulls(const Given& in, Value value) {
  const auto nulls = static_cast<Nulls>(in.step.shape);
  if (nulls == Nulls::none) return value;
  const std::uint64_t address = in.step.words[2];
  value.nulls = all_rows ^ (nulls == Nulls::mask
                                ? read_rows<raw::u8>(in, address).holds()
                                : read_bits(in, address, static_cast<raw::u8>(in.step.words[3])));
  value.failed &= ~value.nulls;
  return value;
}

template <class T>
SAFE_NUMBERS_INLINE Value load_column(const Given& in) {
  return with_nulls(in, read_rows<T>(in, in.step.words[0]));
}

SAFE_NUMBERS_INLINE Value load_bits(const Given& in) {
  const auto start = static_cast<raw::u8>(in.step.words[1]);
  return with_nulls(in, condition(read_bits(in, in.step.words[0], start), 0, 0));
}

SAFE_NUMBERS_INLINE Value load_256(const Given& in) {
  Value made{};
  made.failed = rows_where([&](unsigned r) {
    const raw::i256 x =
        at_address<raw::i256>(in.step.words[0])[std::min(in.chunk.row(r), in.launch.rows - 1)];
    made.rows[r] = x.low;
    return raw::i256{raw::i128{x.low}} != x;
  });
  return with_nulls(in, made);
}

// The shape is 1 for null. The words are the value's bits.
SAFE_NUMBERS_INLINE Value constant(const Given& in) {
  Value made{{}, in.step.shape != 0 ? all_rows : 0, 0};
  each_row([&](unsigned r) { made.rows[r] = {in.step.words[1], in.step.words[0]}; });
  return made;
}

// The word is the index of the piece's first row.
SAFE_NUMBERS_INLINE Value row_index(const Given& in) {
  Value made{};
  each_row([&](unsigned r) { made.rows[r] = in.step.words[0] + in.chunk.row(r); });
  return made;
}

// How many rows before this one an earlier pass kept. It is null if that did not keep this row. The
// words are the addresses of each chunk's kept rows, and of the running sum of their numbers.
SAFE_NUMBERS_INLINE Value kept_position(const Given& in) {
  const std::uint32_t kept = at_address<std::uint8_t>(in.step.words[0])[in.chunk.index];
  const std::uint32_t end = at_address<std::uint32_t>(in.step.words[1])[in.chunk.index];
  Value made{{}, all_rows ^ kept, 0};
  each_row([&](unsigned r) {
    made.rows[r] = end - static_cast<std::uint32_t>(std::popcount(kept >> r));
  });
  return made;
}

template <class T>
SAFE_NUMBERS_INLINE T sign_bit(const Given& in) {
  return (in.step.shape & has_sign) != 0 ? static_cast<T>(T{1} << (bits_of<T> - 1)) : T{0};
}

// For this step and `is_in_integers`, the shape is the bytes in an element of the table, plus
// some of TableShape. The words are the table's address and its length, and here the address and
// the first bit of its validity.
SAFE_NUMBERS_INLINE Value lookup(const Given& in) {
  const auto [address, length, validity, start] = in.step.words;
  const bool is_short = (in.step.shape & has_short_indexes) != 0;
  const auto index = [&](unsigned r) -> std::uint64_t {
    return is_short ? as<raw::u32>(in.a.rows[r]) : in.a.rows[r].low;
  };
  const auto is_inside = [&](unsigned r) {
    return is_short ? as<raw::u32>(in.a.rows[r]) < static_cast<raw::u32>(length)
                    : in.a.rows[r] < length;
  };
  Value made = in.a;
  made.fail(rows_where([&](unsigned r) { return !is_inside(r); }));
  if ((in.step.shape & has_validity) != 0) {
    made.nulls |= rows_where([&](unsigned r) {
      const std::uint64_t bit = start + index(r);
      return is_inside(r) && !has_row(at_address<raw::u8>(validity)[bit / 8], bit % 8);
    });
  }
  with_bytes(in.step.shape & (has_sign - 1), [&]<class T>(T /*type*/) {
    each_row([&](unsigned r) {
      const T x = is_inside(r) ? at_address<T>(address)[index(r)] : T{0};
      made.rows[r] = (in.step.shape & has_sign) != 0
                         ? held(static_cast<integer_t<bits_of<T>, true>>(x))
                         : held(x);
    });
  });
  return made;
}

// Bisects a table that is not empty. `wanted(r)` and `read(place)` must order as the table does.
template <class Wanted, class Read>
SAFE_NUMBERS_INLINE Value search(const Given& in, Wanted wanted, Read read) {
  std::array<std::uint32_t, rows_in_chunk> place{};
#pragma nounroll
  for (auto left = static_cast<std::uint32_t>(in.step.words[1]); left > 1; left -= left / 2)
    each_row([&](unsigned r) { place[r] += wanted(r) < read(place[r] + left / 2) ? 0 : left / 2; });
  return condition(rows_where([&](unsigned r) { return read(place[r]) == wanted(r); }), in.a.nulls,
                   in.a.failed);
}

SAFE_NUMBERS_INLINE Value is_in_integers(const Given& in) {
  Value made;
  with_bytes(in.step.shape & (has_sign - 1), [&]<class T>(T /*type*/) {
    const auto ordered = [&](T x) { return static_cast<T>(x ^ sign_bit<T>(in)); };
    made = search(
        in, [&](unsigned r) { return ordered(as<T>(in.a.rows[r])); },
        [&](std::uint32_t place) { return ordered(at_address<T>(in.step.words[0])[place]); });
  });
  return made;
}

// Both zeros are equal, and a NaN equals nothing in a table.
template <class T>
SAFE_NUMBERS_INLINE Value is_in_floats(const Given& in) {
  const auto* const table = at_address<unsigned_t<T>>(in.step.words[0]);
  return search(
      in, [&](unsigned r) { return rank(as<T>(in.a.rows[r])); },
      [&](std::uint32_t place) { return rank(as<T>(table[place])); });
}

}  // namespace safe_numbers::builtin
