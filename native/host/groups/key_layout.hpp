#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "../interpreter/tile.hpp"

namespace safe_sycl::host {

// The words from `least` to `greatest` inclusive. By default it is empty.
struct KeyRange {
  std::uint64_t least = UINT64_MAX;
  std::uint64_t greatest = 0;

  void include(KeyRange other) {
    least = std::min(least, other.least);
    greatest = std::max(greatest, other.greatest);
  }
  [[nodiscard]] bool is_empty() const { return least > greatest; }
  [[nodiscard]] bool holds(std::uint64_t key) const { return least <= key && key <= greatest; }
  [[nodiscard]] std::uint64_t span() const { return greatest - least; }
};

// Packs a row's keys into 64-bit words. Compared first word first, those order the rows by their
// keys, ascending with null last.
//
// A key's code is its value with the sign bit flipped, which orders as an unsigned number. A full
// layout packs all the bits of each code. A narrow one packs its distance from the start of a
// window, so that several keys, or a wide one, can make one small number.
class KeyLayout {
 public:
  struct Key {
    std::int64_t value;
    Type type;
    // The window is the 2^bits codes from `least` on. A 128-bit key with fewer bits than 128 has
    // the codes of an i64.
    int bits;
    std::uint64_t least;
    KeyRange needed;   // what the window must hold
    std::size_t word;  // a key of 128 bits has this word and the next
    int shift;
    bool nullable;
    std::size_t null_word;
    int null_shift;
  };

  // A full layout. `values` are the positions of the instructions that make the keys.
  KeyLayout(const Program& program, const std::vector<std::int64_t>& values);

  // Empties the windows, so that there are no words until something is included. A lone key that
  // is one word already stays full.
  void make_narrow();
  // Each of these widens the windows to hold more: the keys of the kept rows, or codes of one key.
  void include(Tile& tile);
  void include(std::size_t key, KeyRange codes);

  [[nodiscard]] std::size_t words() const { return words_; }
  // Whether all the keys together take at most 32 bits.
  [[nodiscard]] bool is_short() const { return is_short_; }
  [[nodiscard]] const std::vector<Key>& keys() const { return keys_; }
  [[nodiscard]] bool packs_as(const KeyLayout& other) const;

  // Word w of row i goes to packed[w * tile.capacity + i]. A Word is a u64, or for a short layout
  // a u32. False if a key is outside its window, in any row or, with `only_kept`, in a kept one.
  template <class Word>
  bool pack(Tile& tile, Word* packed, bool only_kept = false) const;

  // Packs the keys of a group anew, from a layout that this one was widened from.
  void repack(const KeyLayout& from, const std::uint64_t* old_words, std::uint64_t* words) const;

  // Writes one key of a group, and returns false if it is null.
  template <class T>
  static bool unpack(const Key& key, const std::uint64_t* words, T& value) {
    if (is_null(key, words)) return value = T{0}, false;
    if constexpr (!is_wide<T>) {
      value = static_cast<T>(static_cast<T>(code_of(key, words)) ^ min_of<T>);
    } else if (key.bits == 128) {
      value = T{words[key.word], words[key.word + 1]} ^ min_of<T>;
    } else {
      value = static_cast<T>(static_cast<std::int64_t>(code_of(key, words)) ^ INT64_MIN);
    }
    return true;
  }

 private:
  static bool is_null(const Key& key, const std::uint64_t* words) {
    return key.nullable && (words[key.null_word] >> key.null_shift & 1) != 0;
  }
  static std::uint64_t code_of(const Key& key, const std::uint64_t* words) {
    return key.least + (words[key.word] >> key.shift & UINT64_MAX >> (64 - key.bits));
  }

  void fit_windows();
  void give_out_bits();

  std::vector<Key> keys_;
  std::size_t words_ = 0;
  bool is_short_ = false;
};

}  // namespace safe_sycl::host
