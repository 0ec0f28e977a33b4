#include "packing.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <mutex>
#include <utility>

#include "../../engine/ordered_words.hpp"
#include "../system/bitmaps.hpp"
#include "../system/vectors.hpp"

namespace safe_sycl::host {
namespace {

using namespace engine;
using Field = Packing::Field;
using Part = Field::Part;

template <class T, Part Which>
SAFE_NUMBERS_INLINE auto part_of(const std::byte* values, std::size_t row) {
  unsigned_t<T> bits;
  std::memcpy(&bits, values + row * sizeof bits, sizeof bits);
  if constexpr (!is_wide<T>) {
    return ordered_bits<T>(bits);
  } else if constexpr (Which == Part::low) {
    return ordered_bits<std::int64_t>(bits.low);
  } else {
    // Adding the low part's sign gives all the values that fit an i64 the same high part.
    return bits.high + (bits.low >> 63);
  }
}

// Calls visit<T, Which>() for a field that holds some of a value.
template <class Visit>
void with_part(Type type, Part part, Visit visit) {
  with_type(type, [&]<class T>(T /*type*/) {
    if constexpr (is_wide<T>) {
      if (part == Part::high) return visit.template operator()<T, Part::high>();
    }
    visit.template operator()<T, Part::low>();
  });
}

struct Extent {
  std::uint64_t least = UINT64_MAX;
  std::uint64_t greatest = 0;
};

template <class T, Part Which>
Extent extent_of(const std::byte* values, RowRange rows) {
  auto least = part_of<T, Which>(values, rows.first);
  auto greatest = least;
  for (std::size_t i = rows.first; i < rows.end; ++i) {
    const auto part = part_of<T, Which>(values, i);
    least = std::min(least, part);
    greatest = std::max(greatest, part);
  }
  return {least, greatest};
}

// The field with a shift of 0 is the first in its word, so it overwrites the word.
template <class T, Part Which>
void pack_part(const std::byte* values, RowRange rows, Field field,
               std::uint64_t* __restrict words) {
  const auto bits = [&](std::size_t i) {
    return (std::uint64_t{part_of<T, Which>(values, rows.first + i)} - field.least) & field.mask;
  };
  if (field.shift == 0) {
    for (std::size_t i = 0; i < rows.size(); ++i) words[i] = bits(i);
  } else {
    for (std::size_t i = 0; i < rows.size(); ++i) words[i] |= bits(i) << field.shift;
  }
}

void clear_nulls(const std::uint8_t* valid, std::size_t rows, std::uint64_t bits,
                 std::uint64_t* __restrict words) {
  for (std::size_t i = 0; i < rows; ++i) words[i] &= ~(bits & (std::uint64_t{valid[i]} - 1));
}

// A field of validity is packed as 1, and then cleared for a null as the key's other fields are.
void pack_field(const KeyColumn& key, const Field& field, RowRange rows, std::uint64_t* words) {
  if (field.part == Part::validity) {
    const std::uint64_t bit = std::uint64_t{1} << field.shift;
    for (std::size_t i = 0; i < rows.size(); ++i) words[i] = bit == 1 ? bit : words[i] | bit;
  } else {
    with_part(key.type, field.part, [&]<class T, Part Which>() {
      vectorised<pack_part<T, Which>>(key.values, rows, field, words);
    });
  }
  if (key.validity == nullptr) return;
  std::array<std::uint8_t, keys_in_a_tile> valid{};
  rows.in_parts(valid.size(), [&](RowRange part) {
    read_bits(key.validity, key.first_bit + part.first, part.size(), valid.data());
    vectorised<clear_nulls>(valid.data(), part.size(), field.mask << field.shift,
                            words + (part.first - rows.first));
  });
}

// The last key comes first, and so gets the lowest bits. Rows in the order of their keys then
// ascend.
std::vector<Field> fields_of(std::span<const KeyColumn> keys, bool may_get_nulls) {
  std::vector<Field> fields;
  for (std::size_t key = keys.size(); key-- > 0;) {
    const std::size_t bits = 8 * bytes_of(keys[key].type);
    fields.push_back({key, Part::low, 0, UINT64_MAX >> (64 - std::min<std::size_t>(bits, 64))});
    if (bits > 64) fields.push_back({key, Part::high, 0, UINT64_MAX});
    if (may_get_nulls || keys[key].validity != nullptr)
      fields.push_back({key, Part::validity, 0, 1});
  }
  return fields;
}

}  // namespace

Packing::Packing(std::vector<Field> fields) : fields_(std::move(fields)) {
  std::erase_if(fields_, [](const Field& field) { return field.mask == 0; });
  std::vector<int> used{0};
  for (Field& field : fields_) {
    const auto bits = static_cast<int>(std::bit_width(field.mask));
    auto word = std::ranges::find_if(used, [&](int taken) { return taken + bits <= 64; });
    if (word == used.end()) word = used.insert(word, 0);
    field.word = static_cast<std::size_t>(word - used.begin());
    field.shift = std::exchange(*word, *word + bits);
    bits_ += bits;
  }
  words_ = used.size();
}

Packing Packing::measured(std::span<const KeyColumn> keys, const Blocks& blocks) {
  std::vector<Field> fields = fields_of(keys, false);
  std::vector<Extent> extents(fields.size());
  std::mutex merging;
  blocks.for_each([&](RowRange block) {
    for (std::size_t i = 0; i < fields.size(); ++i) {
      const KeyColumn& key = keys[fields[i].key];
      Extent found{0, 1};
      if (fields[i].part != Part::validity) {
        with_part(key.type, fields[i].part, [&]<class T, Part Which>() {
          found = vectorised<extent_of<T, Which>>(key.values, block);
        });
      }
      const std::lock_guard lock(merging);
      extents[i] = {std::min(extents[i].least, found.least),
                    std::max(extents[i].greatest, found.greatest)};
    }
  });
  for (std::size_t i = 0; i < fields.size(); ++i) {
    const auto [least, greatest] = extents[i];
    fields[i].least = least;
    fields[i].mask = least < greatest ? UINT64_MAX >> std::countl_zero(greatest - least) : 0;
  }
  return Packing(std::move(fields));
}

Packing Packing::for_any_rows(std::span<const KeyColumn> keys) {
  return Packing(fields_of(keys, true));
}

void Packing::pack(std::span<const KeyColumn> keys, RowRange rows, std::uint64_t* packed,
                   std::size_t stride) const {
  if (fields_.empty()) std::fill_n(packed, rows.size(), 0);
  for (const Field& field : fields_) {
    pack_field(keys[field.key], field, rows, packed + field.word * stride);
  }
}

}  // namespace safe_sycl::host
