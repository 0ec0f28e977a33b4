#include "key_words.hpp"

#include <cstring>

#include "../../engine/ordered_words.hpp"
#include "../system/bitmaps.hpp"
#include "../system/vectors.hpp"

namespace safe_sycl::host::sorting {
namespace {

using namespace engine;

// A 128-bit key has 2^63 added, which makes three words with the carry. Small values of either
// sign then differ only in the last.
template <class T>
void convert(const std::byte* values, bool descending, std::size_t rows,
             std::uint64_t* __restrict words) {
  const std::uint64_t flip = descending ? ~std::uint64_t{0} : 0;
  for (std::size_t i = 0; i < rows; ++i) {
    if constexpr (is_wide<T>) {
      constexpr std::uint64_t top = std::uint64_t{1} << 63;
      std::uint64_t low = 0;
      std::uint64_t high = 0;
      std::memcpy(&low, values + i * sizeof(T), sizeof low);
      std::memcpy(&high, values + i * sizeof(T) + sizeof low, sizeof high);
      low ^= flip;
      high ^= flip ^ (is_signed<T> ? top : 0);
      const std::uint64_t sum = high + (low >> 63);
      words[i] = (high & ~sum) >> 63;
      words[rows_in_load + i] = sum;
      words[2 * rows_in_load + i] = low ^ top;
    } else {
      unsigned_t<T> bits = 0;
      std::memcpy(&bits, values + i * sizeof bits, sizeof bits);
      words[i] = ordered_bits<T>(bits) ^ flip;
    }
  }
}

void compare_words(const std::uint64_t* words, std::size_t pairs, std::int8_t* __restrict signs) {
  for (std::size_t i = 0; i < pairs; ++i) {
    const auto sign = static_cast<std::int8_t>((words[i] < words[i + 1] ? 1 : 0) -
                                               (words[i] > words[i + 1] ? 1 : 0));
    signs[i] = signs[i] != 0 ? signs[i] : sign;
  }
}

}  // namespace

KeyWords::KeyWords(const KeyColumn& column, std::size_t rows) : column_(column), rows_(rows) {
  if (column.validity != nullptr && all_bits_set(column.validity, column.first_bit, rows))
    column_.validity = nullptr;
  if (column_.validity != nullptr) {
    count_ = 2;
    while (stand_in_ + 1 < rows && !bit_at(column.validity, column.first_bit + stand_in_))
      ++stand_in_;
  }
  if (bytes_of(column.type) > sizeof(std::uint64_t)) count_ = most_key_words;
}

void KeyWords::load(Rows rows, Words& words) const {
  with_type(column_.type, [&]<class T>(T /*type*/) {
    const bool descending = column_.descending;
    const std::byte* const values = column_.values;
    const std::byte* const validity = column_.validity;
    std::uint64_t* const first = words[is_wide<T> ? 0 : count_ - 1].data();
    if (rows.listed == nullptr && validity == nullptr)
      return vectorised<convert<T>>(values + rows.first * sizeof(T), descending, rows.count, first);

    std::array<std::byte, rows_in_load * sizeof(T)> gathered;
    std::array<std::uint8_t, rows_in_load> is_null;
    for (std::size_t i = 0, last = rows_ - 1, stand_in = stand_in_; i < rows.count; ++i) {
      // A list may lie in an array that JavaScript can change.
      std::size_t row = std::min<std::size_t>(rows[i], last);
      if (validity != nullptr) {
        is_null[i] = bit_at(validity, column_.first_bit + row) ? 0 : 1;
        row = is_null[i] != 0 ? stand_in : row;
      }
      std::memcpy(&gathered[i * sizeof(T)], values + row * sizeof(T), sizeof(T));
    }
    vectorised<convert<T>>(gathered.data(), descending, rows.count, first);
    // The first word puts the nulls last. For a 128-bit key it also holds the carry.
    for (std::size_t i = 0; validity != nullptr && i < rows.count; ++i)
      words[0][i] = is_wide<T> ? words[0][i] + 2 * std::uint64_t{is_null[i]} : is_null[i];
  });
}

Signs KeyWords::compare_neighbours(Rows rows) const {
  Words words;
  load(rows, words);
  Signs signs{};
  for (std::size_t w = 0; w < count_; ++w)
    vectorised<compare_words>(words[w].data(), rows.count - 1, signs.data());
  return signs;
}

}  // namespace safe_sycl::host::sorting
