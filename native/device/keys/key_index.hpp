// An index of keys in a device's memory, which kernels/formula/key_index.hpp probes and adds to. It
// lasts from one launch, piece or batch to the next.
#pragma once

#include <cstdint>
#include <memory>

#include "../launcher.hpp"

namespace safe_sycl::device {

class KeyIndex {
 public:
  // Slots are counted in 32 bits.
  static constexpr std::uint64_t most_keys = std::uint64_t{1} << 29;

  // `words` is the length of a key. It has no room until it is given some.
  explicit KeyIndex(std::uint64_t words) : words_(words) {}

  [[nodiscard]] std::uint64_t size() const { return size_; }
  [[nodiscard]] std::uint64_t words() const { return words_; }
  [[nodiscard]] std::uint64_t capacity() const { return keys_.bytes / (words_ * word_bytes); }
  // The words of each key, by its number and XORed with seed().
  [[nodiscard]] Array keys() const { return {keys_.address, size_ * words_ * word_bytes}; }
  static std::uint64_t seed();
  [[noreturn]] static void no_room();

  // Makes room for `capacity` keys, and forgets those that found none. Keys below `direct` will
  // need no hashing.
  void reserve(Launcher& space, std::uint64_t capacity, std::uint64_t direct);
  // The launch may add keys until there are `most`, which must not exceed the capacity.
  void give_to(Call& call, std::uint64_t most) const;
  // Takes in the keys that a launch has added.
  void set_size(std::uint64_t size) { size_ = size; }

 private:
  std::uint64_t words_;
  std::uint64_t size_ = 0;
  std::shared_ptr<const Block> memory_;
  Array slots_;
  Array keys_;
};

}  // namespace safe_sycl::device
