#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "../interpreter/tile.hpp"

namespace safe_sycl::host {

// Packs a row's keys into 64-bit words. Compared first word first, those order the rows by their
// keys, ascending with null last.
class KeyLayout {
 public:
  struct Key {
    std::int64_t value;
    Type type;
    std::size_t word;  // a 128-bit key has this word and the next
    int shift;
    bool nullable;
    std::size_t null_word;
    int null_shift;
  };

  // `values` are the positions of the instructions that make the keys.
  KeyLayout(const Program& program, const std::vector<std::int64_t>& values);

  [[nodiscard]] std::size_t words() const { return words_; }
  [[nodiscard]] const std::vector<Key>& keys() const { return keys_; }

  // Word w of row i goes to packed[w * tile.capacity + i].
  void pack(Tile& tile, std::uint64_t* packed) const;

  // Writes one key of a group, and returns false if it is null.
  template <class T>
  static bool unpack(const Key& key, const std::uint64_t* words, T& value) {
    const bool is_null = key.nullable && (words[key.null_word] >> key.null_shift & 1) != 0;
    if constexpr (is_wide<T>) {
      value = T{words[key.word], words[key.word + 1]};
    } else {
      value = static_cast<T>(words[key.word] >> key.shift);
    }
    value = is_null ? T{0} : static_cast<T>(value ^ min_of<T>);
    return !is_null;
  }

 private:
  std::vector<Key> keys_;
  std::size_t words_ = 0;
};

}  // namespace safe_sycl::host
