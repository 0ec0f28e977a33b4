#include "key_layout.hpp"

#include <algorithm>
#include <utility>

namespace safe_sycl::host {
namespace {

// With its sign bit flipped, a signed value orders as an unsigned one.
template <class T>
SAFE_NUMBERS_INLINE unsigned_t<T> flipped(T x) {
  return static_cast<unsigned_t<T>>(x ^ min_of<T>);
}

// A null is packed as zero bits, so that all nulls are one key whatever their rows' values hold.
template <class T, bool First>
void pack_values(const T* values, const Status* status, int shift, std::size_t rows,
                 std::uint64_t* __restrict words, std::size_t stride) {
  const auto put = [&](std::size_t i, unsigned_t<T> bits) {
    if constexpr (is_wide<T>) {
      words[i] = bits.upper();
      words[stride + i] = bits.low;
    } else {
      words[i] = (First ? 0 : words[i]) | std::uint64_t{bits} << shift;
    }
  };
  if (status == nullptr) {
    for (std::size_t i = 0; i < rows; ++i) put(i, flipped(values[i]));
  } else {
    for (std::size_t i = 0; i < rows; ++i) put(i, status[i] == present ? flipped(values[i]) : 0);
  }
}

}  // namespace

KeyLayout::KeyLayout(const Program& program, const std::vector<std::int64_t>& values) {
  const std::vector<bool> nullable = program.nullable();
  // Bits are given out from the last key and the lowest bit upward, so that a few narrow keys make
  // a small number.
  int used = 64;
  const auto take = [&](int bits) {
    if (used + bits > 64) {
      words_ += bits > 64 ? 2 : 1;
      used = 0;
    }
    return std::exchange(used, std::min(used + bits, 64));
  };
  keys_.resize(values.size());
  for (std::size_t i = values.size(); i-- > 0;) {
    Key& key = keys_[i];
    key.value = values[i];
    key.type = program[key.value].type;
    key.shift = take(static_cast<int>(8 * bytes_of(key.type)));
    key.word = words_;
    key.nullable = nullable[static_cast<std::size_t>(key.value)];
    key.null_shift = key.nullable ? take(1) : 0;
    key.null_word = words_;
  }
  for (Key& key : keys_) {
    key.word = words_ - key.word;
    key.null_word = words_ - key.null_word;
  }
}

void KeyLayout::pack(Tile& tile, std::uint64_t* packed) const {
  // The field with a shift of 0 is packed first in each word, so it overwrites the word.
  for (auto key = keys_.rbegin(); key != keys_.rend(); ++key) {
    Node& node = tile.node(key->value);
    const Status* const status = key->nullable ? node.value.status : nullptr;
    with_type(key->type, [&]<class T>(T /*type*/) {
      if constexpr (raw_integer<T>) {
        const auto loop =
            key->shift == 0 ? vectorised<pack_values<T, true>> : vectorised<pack_values<T, false>>;
        loop(tile.values<T>(node), status, key->shift, tile.rows,
             packed + key->word * tile.capacity, tile.capacity);
      }
    });
    std::uint64_t* const nulls = packed + key->null_word * tile.capacity;
    if (key->nullable && key->null_shift == 0) std::fill_n(nulls, tile.rows, 0);
    for (std::size_t i = 0; status != nullptr && i < tile.rows; ++i) {
      nulls[i] |= std::uint64_t{status[i] != present} << key->null_shift;
    }
  }
}

}  // namespace safe_sycl::host
