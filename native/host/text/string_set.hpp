// A hash table that keeps a copy of each different string, with room for a number beside it.
// Finding a string touches two places in memory, its slot and its entry, and each can be prefetched.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "../system/pages.hpp"

namespace safe_sycl::host {

class StringSet {
 public:
  // Where a string's entry starts, in words. Entries lie in the order in which they were added.
  using Entry = std::uint32_t;
  static constexpr Entry none = 0;
  static constexpr Entry first = 1;

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::size_t bytes() const { return words_.size() * sizeof words_[0]; }

  [[nodiscard]] std::string_view text_at(Entry entry) const {
    return {reinterpret_cast<const char*>(words_.data() + entry + header_words), words_[entry + 1]};
  }
  [[nodiscard]] std::uint32_t number_at(Entry entry) const { return words_[entry]; }
  void set_number(Entry entry, std::uint32_t number) { words_[entry] = number; }
  [[nodiscard]] Entry after(Entry entry) const {
    return static_cast<Entry>(entry + words_for(words_[entry + 1]));
  }

  void prefetch_slot(std::uint32_t hash) const { __builtin_prefetch(slots_.data() + (hash & last_)); }

  void prefetch_entry(std::uint32_t hash, std::size_t length) const {
    if (size_ == 0) return;
    const Entry entry = slots_[search(hash, [](Entry /*entry*/) { return true; })].entry;
    const auto start = reinterpret_cast<std::uintptr_t>(words_.data() + entry);
    // An entry often lies across two lines of the cache.
    __builtin_prefetch(words_.data() + entry);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the address may lie past the end of the words.
    __builtin_prefetch(reinterpret_cast<const void*>(start + header_words * 4 + length - 1));
  }

  [[nodiscard]] Entry find(std::string_view text, std::uint32_t hash) const {
    return size_ == 0 ? none : slots_[slot_of(text, hash)].entry;
  }

  // Gives the string's entry, whether or not it is new.
  Entry add(std::string_view text, std::uint32_t hash);

 private:
  // An entry is the number, the length in bytes, and the text.
  static constexpr std::size_t header_words = 2;

  struct Slot {
    std::uint32_t hash;
    Entry entry;
  };

  static std::size_t words_for(std::size_t length) { return header_words + (length + 3) / 4; }

  // The first slot that is empty, or has that hash and an entry that `matches`.
  template <class Matches>
  [[nodiscard]] std::size_t search(std::uint32_t hash, Matches matches) const {
    for (std::size_t at = hash & last_;; at = (at + 1) & last_) {
      const Slot slot = slots_[at];
      if (slot.entry == none || (slot.hash == hash && matches(slot.entry))) return at;
    }
  }

  [[nodiscard]] std::size_t slot_of(std::string_view text, std::uint32_t hash) const {
    return search(hash, [&](Entry entry) { return text_at(entry) == text; });
  }

  void grow();

  List<Slot> slots_;
  std::size_t last_ = 0;  // slot, which is also the mask of a hash
  List<std::uint32_t> words_;
  std::size_t size_ = 0;
};

}  // namespace safe_sycl::host
