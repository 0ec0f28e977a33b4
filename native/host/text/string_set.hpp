// A hash table that keeps a copy of each different string, and numbers them from 1 as they are
// added. Finding a string touches two places in memory, its slot and its entry, and each can be
// prefetched.
//
// The slots are divided into shards by the strings' hashes, so that threads can add to different
// shards at once. All the shards lie in one array, and all the entries in another, because large
// arrays get huge pages, without which most of the time goes into translating addresses.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "../system/pages.hpp"

namespace safe_sycl::host {

struct HashedString {
  std::string_view text;
  std::uint64_t hash;
  std::uint32_t* number;  // where its number goes
};

class StringSet {
 public:
  static constexpr int shard_bits = 5;
  static constexpr std::size_t shards = std::size_t{1} << shard_bits;

  // Strings that the set lacks, which need not differ from each other.
  class Additions {
   public:
    Additions() = default;
    explicit Additions(std::span<const HashedString> strings);

    [[nodiscard]] std::span<const HashedString> to_shard(std::size_t shard) const {
      return std::span(strings_).subspan(starts_[shard], starts_[shard + 1] - starts_[shard]);
    }

   private:
    List<HashedString> strings_;  // in the order of their shards
    std::array<std::size_t, shards + 1> starts_{};
  };

  [[nodiscard]] std::size_t size() const { return entries_.size(); }
  [[nodiscard]] std::size_t bytes() const { return words_used_ * sizeof(Word); }

  std::string_view operator[](std::size_t number) const { return text_at(entries_[number - 1]); }

  void prefetch_slot(std::uint64_t hash) const {
    if (size() != 0) __builtin_prefetch(shard_of(hash) + (hash & last_slot_));
  }

  void prefetch_entry(const HashedString& string) const {
    if (size() == 0) return;
    const Word entry = search(string.hash, [](Word /*entry*/) { return true; }).entry;
    if (entry == none) return;
    // An entry often lies across two lines of the cache.
    __builtin_prefetch(words() + entry);
    __builtin_prefetch(words() + std::min(entry + words_for(string.text) - 1, words_used_));
  }

  // The string's number, or 0 if it has none.
  [[nodiscard]] std::uint32_t find(const HashedString& string) const {
    if (size() == 0) return 0;
    const auto matches = [&](Word entry) { return text_at(entry) == string.text; };
    const Word entry = search(string.hash, matches).entry;
    return entry == none ? 0 : words()[entry];
  }

  // Adds the strings, and writes their numbers. If it throws, the set may not be used again.
  void add(std::span<const Additions> additions);

 private:
  // An entry is the string's number, its length in bytes and its text. It goes by its first word.
  using Word = std::uint32_t;
  static constexpr std::size_t header_words = 2;
  static constexpr Word none = 0;

  struct Slot {
    std::uint32_t hash;
    Word entry;
  };

  struct Newcomer;

  static std::size_t shard_number(std::uint64_t hash) { return hash >> (64 - shard_bits); }
  static std::size_t words_for(std::string_view text) {
    return header_words + (text.size() + 3) / 4;
  }

  [[nodiscard]] Word* words() const { return words_.as<Word>(); }

  [[nodiscard]] std::string_view text_at(Word entry) const {
    return {reinterpret_cast<const char*>(words() + entry + header_words), words()[entry + 1]};
  }

  [[nodiscard]] Slot* shard_of(std::uint64_t hash) const {
    return slots_.as<Slot>() + shard_number(hash) * (last_slot_ + 1);
  }

  // The first slot that is empty, or has that hash and an entry that `matches`.
  template <class Matches>
  [[nodiscard]] Slot& search(std::uint64_t hash, Matches matches) const {
    Slot* const shard = shard_of(hash);
    for (std::size_t at = hash & last_slot_;; at = (at + 1) & last_slot_) {
      Slot& slot = shard[at];
      if (slot.entry == none) return slot;
      if (slot.hash == static_cast<std::uint32_t>(hash) && matches(slot.entry)) return slot;
    }
  }

  void make_slots(std::size_t strings_in_a_shard, std::size_t threads);
  void make_words(std::size_t count);
  std::span<Newcomer> claim_slots(std::size_t shard, std::span<const Additions> additions,
                                  Newcomer* room, Word* places);
  void write_entries(std::span<const Newcomer> newcomers, std::size_t number, std::size_t entry);

  Pages slots_;
  std::size_t last_slot_ = 0;  // of a shard, which is also the mask of a hash
  std::array<std::size_t, shards> sizes_{};
  Pages words_;
  std::size_t words_used_ = 1;  // so that no entry is `none`
  List<Word> entries_;          // by number, from 1
};

}  // namespace safe_sycl::host
