#include "key_layout.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "../interpreter/neutral.hpp"

namespace safe_sycl::host {
namespace {

using Key = KeyLayout::Key;

std::uint64_t ones(int bits) { return UINT64_MAX >> (64 - bits); }

int code_bits(const Key& key) { return std::min(8 * static_cast<int>(bytes_of(key.type)), 64); }

// What turns a value into its code, by exclusive OR.
std::uint64_t flip_of(const Key& key) {
  const bool is_flipped =
      with_type(key.type, []<class T>(T /*type*/) { return is_wide<T> || is_signed<T>; });
  return is_flipped ? std::uint64_t{1} << (code_bits(key) - 1) : 0;
}

// Calls visit(values) with unsigned values. False if those of a 128-bit key do not all fit i64. The
// rows that are not `counted` get the first value of the key's window.
template <class Visit>
bool with_values(const Key& key, Tile& tile, const std::uint8_t* counted, Visit visit) {
  Node& node = tile.node(key.value);
  return with_size(bytes_of(key.type), [&]<class T>(T /*size*/) {
    const std::uint64_t first = key.least ^ flip_of(key);
    if constexpr (is_wide<T>) {
      const auto* const small = reinterpret_cast<const std::uint64_t*>(tile.small(node));
      return small != nullptr && visit(or_neutral(small, counted, first, tile), first);
    } else {
      const auto own = static_cast<T>(first);
      return visit(or_neutral(tile.values<T>(node), counted, own, tile), own);
    }
  });
}

// Returns the OR of the values' distances from `first`.
template <class T, class Word, bool Overwrites>
T pack_distances(const T* values, T first, int shift, std::size_t rows, Word* __restrict words) {
  T all = 0;
  for (std::size_t i = 0; i < rows; ++i) {
    const auto distance = static_cast<T>(values[i] - first);
    all |= distance;
    words[i] =
        Overwrites ? static_cast<Word>(distance) : words[i] | static_cast<Word>(distance) << shift;
  }
  return all;
}

template <class Word>
void pack_nulls(const Status* status, int shift, std::size_t rows, Word* __restrict words) {
  for (std::size_t i = 0; i < rows; ++i) words[i] |= Word{status[i] != present} << shift;
}

void pack_wide(const Key& key, Tile& tile, const std::uint8_t* counted, std::uint64_t* words) {
  const auto* const values = tile.values<raw::u128>(tile.node(key.value));
  const std::uint64_t flip = key.type == Type::i128 ? flip_of(key) : 0;
  for (std::size_t i = 0; i < tile.rows; ++i) {
    const bool counts = counted == nullptr || counted[i] != 0;
    words[i] = counts ? values[i].upper() ^ flip : 0;
    words[tile.capacity + i] = counts ? values[i].low : 0;
  }
}

// Gives the key a window of so many bits, with the codes that it needs in the middle.
void place_window(Key& key, int bits) {
  key.bits = std::min(bits, code_bits(key));
  const KeyRange needed = key.needed.is_empty() ? KeyRange{flip_of(key), flip_of(key)} : key.needed;
  const std::uint64_t below = std::min((ones(key.bits) - needed.span()) / 2, needed.least);
  key.least = std::min(needed.least - below, ones(code_bits(key)) - ones(key.bits));
}

}  // namespace

KeyLayout::KeyLayout(const Program& program, const std::vector<std::int64_t>& values) {
  const std::vector<bool> nullable = program.nullable();
  for (const std::int64_t value : values) {
    Key& key = keys_.emplace_back();
    key.value = value;
    key.type = program[value].type;
    key.bits = static_cast<int>(8 * bytes_of(key.type));
    key.nullable = nullable[static_cast<std::size_t>(value)];
  }
  give_out_bits();
}

// Bits are given out from the last key and the lowest bit upward, so that a few narrow keys make a
// small number.
void KeyLayout::give_out_bits() {
  words_ = 0;
  int used = 64;
  const auto take = [&](int bits) {
    if (used + bits > 64) {
      words_ += bits > 64 ? 2 : 1;
      used = 0;
    }
    return std::exchange(used, std::min(used + bits, 64));
  };
  for (auto key = keys_.rbegin(); key != keys_.rend(); ++key) {
    key->shift = take(key->bits);
    key->word = words_;
    key->null_shift = key->nullable ? take(1) : 0;
    key->null_word = words_;
  }
  for (Key& key : keys_) {
    key.word = words_ - key.word;
    key.null_word = words_ - key.null_word;
  }
  is_short_ = words_ == 1 && used <= 32;
}

void KeyLayout::make_narrow() {
  if (keys_.size() == 1 && !keys_.front().nullable && words_ == 1) return;
  for (Key& key : keys_) key.bits = 0;
  words_ = 0;
  is_short_ = false;
}

void KeyLayout::include(Tile& tile) {
  for (Key& key : keys_) {
    if (key.bits == 128) continue;
    const Status* const status = key.nullable ? tile.node(key.value).value.status : nullptr;
    const std::uint8_t* const counted = tile.counted(status);
    const std::uint64_t flip = flip_of(key);
    const bool has_codes = with_values(key, tile, nullptr, [&](const auto* values, auto /*first*/) {
      for (std::size_t i = 0; i < tile.rows; ++i) {
        const std::uint64_t code = values[i] ^ flip;
        if (counted == nullptr || counted[i] != 0) key.needed.include({code, code});
      }
      return true;
    });
    if (!has_codes) key.bits = 128;
  }
  fit_windows();
}

void KeyLayout::include(std::size_t key, KeyRange codes) {
  keys_[key].needed.include(codes);
  fit_windows();
}

// A window that changes at least doubles, and holds all that it did before.
void KeyLayout::fit_windows() {
  for (Key& key : keys_) {
    if (key.bits == 128) continue;
    if (key.bits != 0) {
      const KeyRange window{key.least, key.least + ones(key.bits)};
      if (key.needed.is_empty() ||
          (window.holds(key.needed.least) && window.holds(key.needed.greatest))) {
        continue;
      }
      key.needed.include(window);
    }
    // The values that are still to come may lie a little further out.
    const std::uint64_t span = key.needed.is_empty() ? 0 : key.needed.span();
    const std::uint64_t roomy = span + std::min(span / 16, UINT64_MAX - span);
    place_window(key, std::max(static_cast<int>(std::bit_width(roomy)), 1));
  }
  give_out_bits();
}

bool KeyLayout::packs_as(const KeyLayout& other) const {
  return std::ranges::equal(keys_, other.keys_, [](const Key& a, const Key& b) {
    return a.bits == b.bits && a.least == b.least;
  });
}

template <class Word>
bool KeyLayout::pack(Tile& tile, Word* packed, bool only_kept) const {
  bool fits = true;
  // The field with a shift of 0 is packed first in each word, so it overwrites the word.
  for (auto key = keys_.rbegin(); key != keys_.rend(); ++key) {
    const Status* const status = key->nullable ? tile.node(key->value).value.status : nullptr;
    // A null is packed as zero bits, so that all nulls are one key whatever their rows hold.
    const std::uint8_t* const counted =
        status != nullptr || only_kept ? tile.counted(status) : nullptr;
    Word* const words = packed + key->word * tile.capacity;
    if (key->bits == 128) {
      if constexpr (sizeof(Word) == 8) pack_wide(*key, tile, counted, words);
    } else {
      fits &= with_values(*key, tile, counted, [&]<class T>(const T* values, T first) {
        const auto loop = key->shift == 0 ? vectorised<pack_distances<T, Word, true>>
                                          : vectorised<pack_distances<T, Word, false>>;
        return loop(values, first, key->shift, tile.rows, words) <= ones(key->bits);
      });
    }
    Word* const nulls = packed + key->null_word * tile.capacity;
    if (key->nullable && key->null_shift == 0) std::fill_n(nulls, tile.rows, 0);
    if (status != nullptr) vectorised<pack_nulls<Word>>(status, key->null_shift, tile.rows, nulls);
  }
  return fits;
}

template bool KeyLayout::pack(Tile&, std::uint32_t*, bool) const;
template bool KeyLayout::pack(Tile&, std::uint64_t*, bool) const;

void KeyLayout::repack(const KeyLayout& from, const std::uint64_t* old_words,
                       std::uint64_t* words) const {
  std::fill_n(words, words_, 0);
  for (std::size_t i = 0; i < keys_.size(); ++i) {
    const Key& key = keys_[i];
    const Key& old = from.keys_[i];
    if (is_null(old, old_words)) {
      words[key.null_word] |= std::uint64_t{1} << key.null_shift;
    } else if (key.bits != 128) {
      words[key.word] |= (code_of(old, old_words) - key.least) << key.shift;
    } else if (old.bits == 128) {
      std::copy_n(old_words + old.word, 2, words + key.word);
    } else {
      const std::int64_t value = static_cast<std::int64_t>(code_of(old, old_words)) ^ INT64_MIN;
      words[key.word] =
          static_cast<std::uint64_t>(value >> 63) ^ (key.type == Type::i128 ? flip_of(key) : 0);
      words[key.word + 1] = static_cast<std::uint64_t>(value);
    }
  }
}

}  // namespace safe_sycl::host
