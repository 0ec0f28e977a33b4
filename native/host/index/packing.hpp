// Packs a row's keys into as few 64-bit words as their values need. Two rows get the same words
// just when they have the same keys.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "../key_commands.hpp"
#include "blocks.hpp"

namespace safe_sycl::host {

class Packing {
 public:
  // A value of 128 bits has two fields, and a key that can be null has one for that.
  struct Field {
    enum class Part : std::uint8_t { low, high, validity };

    std::size_t key;
    Part part;
    // The field holds its part less `least`, cut to `mask`. So it keeps to its own bits even if
    // JavaScript changes a key after it was measured.
    std::uint64_t least;
    std::uint64_t mask;
    std::size_t word = 0;
    int shift = 0;
  };

  // For just these rows, whose least and greatest values it finds.
  static Packing measured(std::span<const KeyColumn> keys, const Blocks& blocks);
  // For any values of the keys' types, and for nulls. It serves all the batches of a stream.
  static Packing for_any_rows(std::span<const KeyColumn> keys);

  [[nodiscard]] std::size_t words() const { return words_; }
  // How many bits the fields take. If there is one word, they are its lowest.
  [[nodiscard]] int bits() const { return bits_; }

  // Word w of the range's row i goes to packed[w * stride + i].
  void pack(std::span<const KeyColumn> keys, RowRange rows, std::uint64_t* packed,
            std::size_t stride) const;

 private:
  explicit Packing(std::vector<Field> fields);

  std::vector<Field> fields_;
  std::size_t words_ = 1;
  int bits_ = 0;
};

}  // namespace safe_sycl::host
